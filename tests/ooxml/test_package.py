import io
import zipfile

import pytest

from redraft.ooxml import xml
from redraft.ooxml.package import Package
from tests.support.workspace import refusal


def package():
    made = Package.blank()
    made.write("doc/main.xml", b"<main/>", "application/main+xml")
    made.relate("", "officeDocument", "doc/main.xml")
    made.write("media/a b.png", b"picture", "image/png")
    made.relate("doc/main.xml", "image", "media/a%20b.png")
    return Package.unzip(made.zip())


def test_links_resolve_to_parts_however_they_are_spelt():
    opened = package()
    assert opened.related(opened.main_part, "image") == "media/a b.png"
    assert opened.read("MEDIA/A%20B.PNG") == b"picture"
    assert opened.reachable() == {"doc/main.xml", "media/a b.png"}


def test_a_removed_part_takes_its_content_type_along():
    opened = package()
    opened.unrelate("doc/main.xml", opened.relationships("doc/main.xml")[0].id)
    opened.remove("media/a b.png")
    assert not any(b"a b.png" in opened.read(name) or b"a%20b" in opened.read(name) for name in opened.names())


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"plain text", "not a zip"),
        (package().zip()[:-40], "cut short"),
        (zipped("notes.txt", "hello"), "no Office document"),
        (b"\xd0\xcf\x11\xe0" + "Workbook".encode("utf-16-le"), "legacy"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    error = refusal(Package.unzip, data)
    assert (error.code, cause in error.message, bool(error.hint)) == ("invalid-file", True, True)


def test_an_entity_reads_no_file(tmp_path):
    (own := tmp_path / "own.txt").write_text("private")
    error = refusal(xml.parse, f'<!DOCTYPE a [<!ENTITY e SYSTEM "{own.as_uri()}">]><a>&e;</a>')
    assert error.code == "invalid-file"
    assert "private" not in error.message
