"""The local files that a stdio server may touch."""

from collections.abc import Sequence
from pathlib import Path

from redraft.core.errors import RedraftError


class Folders:
    """Relative paths start at the first folder. `private` is the workspace, whose files hold the owner's token."""

    def __init__(self, folders: Sequence[str], private: str) -> None:
        self._folders = [Path(folder).expanduser().resolve() for folder in folders]
        self._private = Path(private).resolve()

    def __str__(self) -> str:
        return ", ".join(map(str, self._folders))

    def within(self, path: object) -> str:
        """The real path, with links followed."""
        if not isinstance(path, str) or not path or "\0" in path:
            raise RedraftError("usage", "A path is needed.", f"Name a file under {self}.")
        real = (self._folders[0] / path).resolve()
        is_private = real.is_relative_to(self._private) or ".redraft" in real.parts
        if is_private or not any(real.is_relative_to(folder) for folder in self._folders):
            raise RedraftError(
                "forbidden", f"{path} is outside the folders that may be used.", f"Use a path under {self}."
            )
        return str(real)
