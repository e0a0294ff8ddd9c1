"""A local workspace's folder, and starting and stopping its server.

Paths are plain strings here: importing pathlib would add a tenth to the time of a quick command.
"""

import json
import os
import sys
lazy import subprocess
lazy import threading
lazy from pathlib import Path
lazy from typing import Any, Literal

lazy from filelock import FileLock, Timeout

from redraft.core.errors import RedraftError
from redraft.core.version import __version__

LOCAL_ROLES: tuple[Literal["agent", "owner", "editor", "viewer"], ...] = ("agent", "owner", "editor", "viewer")
_FOLDER_NAME = ".redraft"
_STOP_SECONDS = 30


def installed_version() -> str:
    """Changes with every install, even of the same release."""
    return f"{__version__} {os.stat(__file__).st_mtime_ns}"


def nearest_workspace() -> str:
    folder = here = os.getcwd()
    while not os.path.isdir(os.path.join(folder, _FOLDER_NAME)):
        if (parent := os.path.dirname(folder)) == folder:
            return os.path.join(here, _FOLDER_NAME)
        folder = parent
    return os.path.join(folder, _FOLDER_NAME)


class LocalWorkspace:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = os.path.abspath(os.path.expanduser(folder))
        self.database = os.path.join(self.folder, "redraft.db")
        self.server_file = os.path.join(self.folder, "server.json")
        self.server_lock = os.path.join(self.folder, "server.lock")
        self.port_file = os.path.join(self.folder, "port")
        self.log = os.path.join(self.folder, "server.log")
        self._launch_lock = os.path.join(self.folder, "launch.lock")

    def make_folder(self) -> LocalWorkspace:
        try:
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            open(self.log, "ab").close()
        except OSError as error:
            message = f"The workspace {self.folder} cannot be used: {error.strerror}."
            raise RedraftError("unavailable", message, "Choose another folder with --workspace.") from None
        return self

    def announced_server(self) -> dict[str, Any] | None:
        """The port and tokens of a server of this version, which may have died since."""
        try:
            with open(self.server_file, "rb") as file:
                about: dict[str, Any] = json.load(file)
        except OSError, ValueError:
            return None
        return about if about.get("version") == installed_version() else None

    def start_server(self) -> dict[str, Any]:
        """Returns a live server of this version, in place of any other. Of commands that race, one starts it."""
        with FileLock(self.make_folder()._launch_lock):
            if not (self._server_is_alive() and self.announced_server()):
                self._stop()
                self._spawn()
            about = self.announced_server()
        if about is None:
            raise RedraftError("unavailable", "The workspace's server did not start.", f"See {self.log}.")
        return about

    def stop_server(self) -> bool:
        """Says whether one was running."""
        if not os.path.exists(self.server_lock):
            return False
        with FileLock(self._launch_lock):
            was_alive = self._server_is_alive()
            self._stop()
        return was_alive

    def _server_is_alive(self, wait: float = 0) -> bool:
        try:
            with FileLock(self.server_lock).acquire(timeout=wait, poll_interval=0.01):
                return False
        except Timeout:
            return True

    def _stop(self) -> None:
        Path(self.server_file).unlink(missing_ok=True)
        if self._server_is_alive(_STOP_SECONDS):
            raise RedraftError("timeout", "The workspace's server did not stop.", f"See {self.log}.")

    def _spawn(self) -> None:
        command = [sys.executable, "-P", "-m", "redraft.server.local", self.folder]
        detached: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            detached = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
        with open(self.log, "ab") as log:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
            server = subprocess.Popen(command, cwd=os.path.expanduser("~"), **streams, **detached)
        # In a long-lived client, such as the SDK, somebody has to collect the process when it ends.
        threading.Thread(target=server.wait, daemon=True).start()
        assert server.stdout
        with server.stdout as pipe:
            if error := json.loads(pipe.readline() or "{}").get("error"):
                raise RedraftError(**error)
