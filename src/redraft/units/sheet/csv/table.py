"""Bytes into rows of fields."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.units.protocol import Source

_SAMPLE_CHARACTERS = 1 << 18
_SAMPLE_ROWS = 500
_DECLARED = re.compile(r'"?sep=([^\w\r\n"])"?(?:\r\n?|\n)', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"-?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+")
_ENCODING_HINT = "Name its encoding with --encoding, such as cp1252, big5, gb18030, shift_jis or utf-16-le."


def read_table(source: Source) -> tuple[list[list[str]], str]:
    """The rows, and the delimiter."""
    text = _decode(source)
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text[:_SAMPLE_CHARACTERS], source.suffix)
    csv.field_size_limit(limits.FILE_BYTES)
    try:
        return _rows(text, delimiter, quoted=True), delimiter
    except RedraftError:
        # Plain tab-separated text has no quoting: a quote there is part of its field.
        if delimiter != "\t":
            raise
        return _rows(text, delimiter, quoted=False), delimiter


def _decode(source: Source) -> str:
    if source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise RedraftError(
            "invalid-file",
            "The file is a workbook or an archive, not text.",
            "Give it its own extension, such as .xlsx.",
        )
    marked = source.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = source.encoding or ("utf-16" if marked else "utf-8")
    try:
        text = source.data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise RedraftError("invalid-file", f"The file is not {encoding} text ({error}).", _ENCODING_HINT) from None
    except LookupError, ValueError:
        raise RedraftError("invalid-argument", f"There is no text encoding {encoding!r}.", _ENCODING_HINT) from None
    if "\0" in text:
        raise RedraftError("invalid-file", f"The file is not {encoding} text: it has null bytes.", _ENCODING_HINT)
    if not text.strip():
        raise RedraftError("invalid-file", "The file is empty.", "For a blank workbook, use `redraft unit create`.")
    return text


def _delimiter(sample: str, suffix: str) -> str:
    """The one that splits the most rows alike. A title or a footer does not sway it."""
    if suffix == ".tsv" and ("\t" in sample or "\n" not in sample.strip()):
        return "\t"
    title, *lines = [line.strip() for line in sample.splitlines() if line.strip()] or [""]
    if lines and "," not in title and all(_DECIMAL_COMMA.fullmatch(line) or line.isdigit() for line in lines):
        return ";"
    # On a tie the rarer character wins: commas also turn up in numbers and prose.
    scores = {delimiter: _evenness(sample, delimiter) for delimiter in "\t;,|"}
    best = max(scores, key=scores.__getitem__)
    if suffix == ".tsv" and scores[best] < min(len(lines) + 1, _SAMPLE_ROWS):
        return "\t"
    return best if scores[best] else ","


def _evenness(sample: str, delimiter: str) -> float:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = list(islice(filter(None, reader), _SAMPLE_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (delimiter == "|" and widths.total() < len(rows) * 0.9):
        return 0
    # Splitting at the wrong character leaves quotes in the middle of fields.
    torn = sum(any(field.count('"') % 2 for field in row) for row in rows)
    return (widths.total() + max(widths.values())) / 2 - torn / 2


def _rows(text: str, delimiter: str, quoted: bool) -> list[list[str]]:
    sample = text[:_SAMPLE_CHARACTERS]
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=sample.count(f"{delimiter} ") > 0.7 * sample.count(delimiter),
        strict=True,
    )
    rows: list[list[str]] = []
    last_line = 0
    try:
        for row in reader:
            rows.append(row)
            last_line = reader.line_num
    except csv.Error as error:
        raise RedraftError(
            "invalid-file",
            f"The row that starts on line {last_line + 1} has a stray or unclosed quote ({error}).",
            'Put that field in quotes and double each quote inside it, as in "5"" pipe".',
        ) from None
    return rows
