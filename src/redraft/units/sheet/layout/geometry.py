"""Where a sheet's cells lie."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from redraft.core.memo import remembered
from redraft.render.scene import Rect
from redraft.render.text import single_line
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.layout.lettering import Lettering, pitch, wraps
from redraft.units.sheet.layout.track import PIXEL, Track, snapped
from redraft.units.sheet.lines import LineFormat
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.worksheet import Worksheet

FITTED_ROWS = 1000
"""Excel fits rows of no stated height to their text. Doing so costs a read of each, so it stops here."""
TALLEST_ROW = 409.5

_STYLE_ID = re.compile(rb' s="(\d+)"')
_MERGE_BAND = 64


class Merges:
    """A sheet's merged areas, indexed by bands of rows."""

    def __init__(self, areas: Iterable[Area]) -> None:
        self._bands: dict[int, list[Area]] = {}
        for area in areas:
            first, last = area.top // _MERGE_BAND, area.bottom // _MERGE_BAND
            for band in range(first, last + 1) if last - first < 16 else [-1]:
                self._bands.setdefault(band, []).append(area)

    def at(self, row: int, column: int) -> Area | None:
        if not self._bands:
            return None
        near = (area for band in (row // _MERGE_BAND, -1) for area in self._bands.get(band, ()))
        return next((area for area in near if area.holds(row, column)), None)

    def touching(self, window: Area) -> list[Area]:
        bands = (-1, *range(window.top // _MERGE_BAND, window.bottom // _MERGE_BAND + 1))
        return sorted({area for band in bands for area in self._bands.get(band, ()) if area.overlap(window)})


class Geometry:
    def __init__(self, sheet: Worksheet, lettering: Lettering | None = None) -> None:
        self.sheet = sheet
        self.lettering = lettering or Lettering(sheet.book)
        self.key = sheet.book.snapshot().root, sheet.id
        """Names this content, for `remembered`."""
        defaults = sheet.setting("sheetFormatPr")
        self._defaults = {} if defaults is None else {str(name): str(value) for name, value in defaults.items()}

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether column A is on the right. Lengths across are measured from its outer edge all the same."""
        views = self.sheet.setting("sheetViews")
        return views is not None and any(is_true(view.get("rightToLeft")) for view in views[:1])

    @cached_property
    def merges(self) -> Merges:
        return remembered((self.key, "merges"), lambda: Merges(self.sheet.merged_areas()))

    @cached_property
    def columns(self) -> Track:
        digit = self.lettering.digit
        default = math.ceil((float(self._defaults.get("baseColWidth", 8)) * digit / PIXEL + 5) / 8) * 8 * PIXEL
        if "defaultColWidth" in self._defaults:
            default = snapped(float(self._defaults["defaultColWidth"]) * digit)
        runs = self.sheet.column_formats.runs(self.sheet.columns)
        return Track(MAX_COLUMNS, default, ((a, b, _size(format, digit, default, 255)) for a, b, format in runs))

    @cached_property
    def rows(self) -> Track:
        return remembered((self.key, "rows"), lambda: self._fitted(self.stated_rows, 1, FITTED_ROWS))

    @cached_property
    def stated_rows(self) -> Track:
        """The heights that the file gives, before any fitting."""
        usual = self.usual_height
        runs = self.sheet.row_formats.runs(self.sheet.rows)
        sizes = [(first, last, _size(format, 1, usual, TALLEST_ROW)) for first, last, format in runs]
        track = Track(MAX_ROWS, usual, sizes)
        if not is_true(self._defaults.get("zeroHeight")):
            return track
        # Only rows that the file lists are shown; those past the last listed one are all hidden.
        end = max(self.sheet.last_row(), self.sheet.last_imported_row, *(last for _, last, _ in sizes[-1:]), 1)
        return Track(MAX_ROWS, usual, [*sizes, (end + 1, MAX_ROWS, 0)])

    @cached_property
    def usual_height(self) -> float:
        stated = snapped(float(self._defaults.get("defaultRowHeight", 0)))
        return min(stated, TALLEST_ROW) or pitch(single_line([("", self.lettering.normal_font)]))

    def grows(self, row: int) -> bool:
        """Whether Excel makes a row as tall as its text, since nobody chose its height."""
        chosen = self.sheet.row_formats.get(self.sheet.rows.id_at(row)).get("custom")
        return not chosen and not is_true(self._defaults.get("customHeight"))

    def fit_rows(self, area: Area) -> None:
        """Fits the rows of an area too, even if they lie past FITTED_ROWS."""
        if area.bottom > FITTED_ROWS:
            top = max(area.top, FITTED_ROWS + 1)
            self.rows = self._fitted(self.rows, top, min(area.bottom, top + FITTED_ROWS))

    def rect(self, area: Area) -> Rect:
        left, top = self.columns.offset(area.left), self.rows.offset(area.top)
        return Rect(left, top, self.columns.offset(area.right + 1) - left, self.rows.offset(area.bottom + 1) - top)

    def area_under(self, box: Rect) -> Area:
        top, bottom = self.rows.position_at(box.top), self.rows.position_at(max(box.top, box.bottom - 0.1))
        left, right = self.columns.position_at(box.left), self.columns.position_at(max(box.left, box.right - 0.1))
        return Area(top, left, bottom, right)

    def needed_height(self, row: int, cells: Iterable[tuple[int, Cell]]) -> float:
        """What a row's text asks for. As in Excel, merged cells ask for nothing."""
        heights = [self.usual_height]
        for column, cell in cells:
            if cell.value is not None and self._is_tall(cell) and not self.merges.at(row, column):
                width, style = self.columns.size(column), self.sheet.book.styles.get(cell.style)
                if width and (block := self.lettering.set(cell, style, width)):
                    heights.append(snapped(block.size[1]))
        # Fonts differ a little from Excel's, so a pixel or two more is no reason to grow.
        return min(max(heights), TALLEST_ROW) if max(heights) > self.usual_height + 2 * PIXEL else self.usual_height

    def _fitted(self, track: Track, top: int, bottom: int) -> Track:
        if is_true(self._defaults.get("customHeight")):
            return track
        sheet, snapshot = self.sheet, self.sheet.book.snapshot()
        inputs = [sheet.raw_collection, "strings", "parts", "axes", sheet.feature_collection("mergeCell")]
        inputs += sheet.row_formats.collection, sheet.column_formats.collection
        key = "heights", sheet.id, top, bottom, self.usual_height, *map(snapshot.fingerprint, inputs)
        heights = dict(remembered(key, lambda: dict(self._imported_heights(top, bottom))))
        for first, count, position in sheet.rows.runs(top, bottom):
            edits = dict(snapshot.between(sheet.cells_collection, first, first + count - 1))
            results = dict(snapshot.between(sheet.results_collection, first, first + count - 1))
            for id in edits.keys() | results.keys():
                row, styles = position + id - first, {cell[1] for cell in edits.get(id, {}).values()}
                if row in heights or (self.grows(row) and any(self._is_tall(Cell(None, each)) for each in styles)):
                    cells = sheet.cells(Area(row, 1, row, MAX_COLUMNS))
                    heights[row] = self.needed_height(row, ((column, cell) for _, column, cell in cells))
        return track.resized({row: height for row, height in heights.items() if 0 < track.size(row) < height})

    def _imported_heights(self, top: int, bottom: int) -> Iterator[tuple[int, float]]:
        """For the rows that came with a tall style and no height, as they were before any edit."""
        sheet, snapshot = self.sheet, self.sheet.book.snapshot()
        is_tall = cache(lambda style: self._is_tall(Cell(None, int(style))))
        for first, count, position in sheet.rows.runs(top, bottom):
            for id, raw in snapshot.between(sheet.raw_collection, first, first + count - 1):
                if "size" not in sheet.row_formats.get(id) and any(map(is_tall, set(_STYLE_ID.findall(raw)))):
                    placed = (
                        (sheet.columns.position(column), cell) for column, cell in sheet.read_row(id, raw).items()
                    )
                    row = position + id - first
                    yield row, self.needed_height(row, ((column, cell) for column, cell in placed if column))

    def _is_tall(self, cell: Cell) -> bool:
        style = self.sheet.book.styles.get(cell.style)
        larger = style.get("font_size", 0) > self.lettering.normal_font.size
        return bool(larger or cell.rich or style.get("rotation") or wraps(style))


def _size(format: LineFormat, unit: float, default: float, largest: float) -> float:
    if format.get("hidden"):
        return 0
    return snapped(min(max(format["size"], 0), largest) * unit) if "size" in format else default
