"""Past a limit the answer is a coded error, within a cap on resident memory, and no file makes us reach outside it."""

import re
import socket
import zipfile
from base64 import b64decode
from contextlib import closing

import pytest

from redraft.client.connection import TRUNK
from redraft.collab import content
from redraft.collab.records import Unit
from redraft.core import limits
from redraft.ooxml import archive
from redraft.runtime import jobs, screenshots
from redraft.server.pool import WorkerPool
from redraft.store import open_store
from redraft.units import SUFFIXES
from redraft.units.protocol import Context, Scope, Source
from tests.product.test_fuzz import sample_parts
from tests.support.workspace import refusal

UNIT = Unit(id="u", name="u", type="sheet", suffix=".xlsx", on_trunk=True)
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    """Workers that are killed past 400 MB, which gives another message than the limit under test."""
    with (
        pytest.MonkeyPatch.context() as patched,
        closing(open_store(tmp_path_factory.mktemp("capped") / "store.db")) as store,
        closing(WorkerPool(store)) as pool,
    ):
        patched.setattr(limits, "WORKER_BYTES", 400 * limits.MEGABYTE)
        yield pool


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as made, made.open(SHEET, "w") as part:
        for _ in range(450):
            part.write(b" " * limits.MEGABYTE)
    return path.read_bytes()


def many_parts(path):
    return archive.pack((f"{number}.png", b"") for number in range(limits.PACKAGE_PARTS + 1))


def deep_xml(path):
    parts = sample_parts("sheet")
    nested = parts[SHEET].replace(b"</worksheet>", b"<a>" * 100_000 + b"</a>" * 100_000 + b"</worksheet>")
    return archive.pack((parts | {SHEET: nested}).items())


@pytest.mark.parametrize(("make", "cause"), [(bomb, "unpacks to"), (many_parts, "parts"), (deep_xml, "nested")])
def test_a_file_past_a_limit_is_refused(capped, tmp_path, make, cause):
    error = refusal(capped, UNIT, content.read, Source(data=make(tmp_path / "file"), name="file", suffix=".xlsx"))
    assert (error.code, cause in error.message) == ("too-large", True)


def test_a_long_reply_is_cut(capped):
    reply = capped(UNIT, content.inspect, capped(UNIT, jobs.build_sample), "range", ["Budget!A1:XFD1048576"])
    assert 0 < sum(map(len, reply["values"])) <= limits.CELLS_IN_REPLY


@pytest.mark.parametrize(
    ("job", "arguments"),
    [
        (screenshots.take, (Scope(range="Budget!A1:ZZ50000"), 8, False, False)),
        (jobs.execute, ("workbook.sheets()[0].range('A1:Z1000000').set_value(1)", "write", 30, Context())),
        (jobs.execute, ("'x' * 10**9", "read", 30, Context())),
    ],
    ids=["pixels", "cells in a call", "script memory"],
)
def test_a_request_past_a_limit_is_refused(capped, job, arguments):
    error = refusal(capped, UNIT, job, capped(UNIT, jobs.build_sample), *arguments)
    assert (error.code, "needs over" in error.message) == ("too-large", False)


def test_a_large_body_is_not_read_before_its_credential(workspace):
    about = workspace.local.start_server()
    with socket.create_connection((about["host"], about["port"])) as channel:
        channel.sendall(b"POST /api/whoami HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n")
        assert channel.recv(12).endswith(b"401")


@pytest.mark.parametrize("type", SUFFIXES)
def test_no_link_or_zip_path_is_followed(workspace, tmp_path, type):
    (secret := tmp_path / "secret.png").write_bytes(b"private words")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        targets = [f"http://127.0.0.1:{listener.getsockname()[1]}/a.png", secret.as_uri()]
        links = "".join(
            f'<Relationship Id="out{index}" Target="{target}" TargetMode="External" '
            'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/image"/>'
            for index, target in enumerate(targets)
        )
        parts = {
            name: re.sub(b"(?=</Relationships>)", links.encode(), data) for name, data in sample_parts(type).items()
        }
        escaping = "../" * 12 + (tmp_path / "escaped.txt").as_posix().lstrip("/")
        (path := workspace.path(SUFFIXES[type][0])).write_bytes(archive.pack((parts | {escaping: b"x"}).items()))
        unit = workspace.add(path)
        replies = [workspace.agent.call(name, None, TRUNK, unit) for name in ("inspect", "screenshot", "lint")]
        exported = archive.unpack(b64decode(workspace.agent.call("export", None, TRUNK, unit)["data"]))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "private words" not in f"{replies}{exported}"
    assert targets[0] in str(exported)
    assert not (tmp_path / "escaped.txt").exists()
