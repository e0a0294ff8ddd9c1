"""What a script can put on a slide."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from redraft.core import richtext
from redraft.core.tree import Node, Seed
from redraft.ooxml.charts import model
from redraft.ooxml.images import attached_image
from redraft.render.scene import Rect
from redraft.units import arguments
from redraft.units.slide import arranging, charts, formats, geometry, new_shapes
from redraft.units.slide.contrast import contrast, rgba
from redraft.units.slide.deck import ALT_TEXT, PLACEHOLDER
from redraft.units.slide.facade.base import NodeProxy
from redraft.units.slide.facade.chart import Chart, checked_data
from redraft.units.slide.facade.picture import Picture, blip, covering, fitted
from redraft.units.slide.facade.shape import Group, Shape, checked_box
from redraft.units.slide.facade.table import Table, checked_rows
from redraft.units.slide.flat import Props
from redraft.units.slide.geometry import EMU
from redraft.units.slide.theme import describe_theme

_Sides = tuple[float | None, float | None, float | None, float | None]
_WHITE = "#FFFFFF"
_CHART_FONT_SIZE = 14
_ROW_PER_FONT_SIZE = 2.4


class Adding(NodeProxy):
    def add_text_box(
        self,
        text: str,
        left: float,
        top: float,
        width: float,
        height: float,
        *,
        font_size: float | None = None,
        bold: bool | None = None,
        color: str | None = None,
        align: str | None = None,
    ) -> Shape:
        """Add a box of text that wraps; each line of `text` is a paragraph. Lengths are in points.

        Also: label, caption, write on a slide

        >>> presentation.slide(3).add_text_box("Unaudited", left=48, top=470, width=300, height=28, font_size=12).name
        'Text Box 1'
        """
        format = formats.character_changes(bold=bold, font_size=font_size, color=color)
        paragraphs = new_shapes.paragraphs(text, format, formats.paragraph_changes({}, False, align))
        props = new_shapes.text_box() | geometry.placed("shape", checked_box(left, top, width, height))
        return self._shape(self._add("shape", "Text Box", props, paragraphs))

    def add_shape(
        self,
        kind: str,
        left: float,
        top: float,
        width: float,
        height: float,
        *,
        text: str = "",
        fill: str | None = None,
        font_size: float | None = None,
        color: str | None = None,
    ) -> Shape:
        """Add a drawn shape with centred text, filled with the theme's first accent unless `fill` says otherwise.

        `kind` is rectangle, rounded_rectangle, ellipse, diamond, pill, document, cylinder, triangle, right_triangle,
        parallelogram, trapezoid, pentagon, hexagon, octagon, star, plus, ring, cloud, heart, chevron, step,
        right_arrow, left_arrow, up_arrow, down_arrow, double_arrow, callout, left_brace or right_brace.
        Without a `color`, the text is light or dark, whichever reads on the fill.

        Also: box, circle, card, flowchart, draw

        >>> presentation.slide(5).add_shape("ellipse", left=420, top=380, width=120, height=80, text="Go").kind
        'shape'
        """
        area = checked_box(left, top, width, height)
        props = new_shapes.drawn_shape(kind, area.width, area.height) | geometry.placed("shape", area)
        if fill is not None:
            props["spPr/fill"] = formats.fill_markup(fill)
            color = color or self._ink_on(fill)
        elif color is None and "brace" not in kind and (ink := self._ink_on("accent1")) != _WHITE:
            color = ink
        format = formats.character_changes(font_size=font_size, color=color)
        paragraphs = new_shapes.paragraphs(text, format, {"pPr/@algn": "ctr"})
        return self._shape(self._add("shape", kind.replace("_", " ").title(), props, paragraphs))

    def add_connector(self, start: Shape, end: Shape, *, route: str = "straight", arrows: str = "end") -> Shape:
        """Join two shapes at their facing sides. It follows them when they move.

        `route` is "straight", "elbow" or "curved"; `arrows` is "end", "start", "both" or "none".

        Also: arrow between shapes, link boxes, flowchart, diagram

        >>> slide = presentation.slide(5)
        >>> slide.add_connector(slide.shapes()[1], slide.shapes()[2], route="elbow").kind
        'connector'
        """
        ends = self._own([start, end])
        if any(self._deck.kind(each) in ("connector", "group") for each in ends):
            raise arguments.invalid("A connector cannot be tied to a connector or a group.", "Use add_line.")
        props = new_shapes.line(route, arrows) | new_shapes.tied(self._deck, self._id, ends[0], ends[1], route)
        return self._shape(self._add("connector", "Connector", props))

    def add_line(self, x1: float, y1: float, x2: float, y2: float, *, arrows: str = "none") -> Shape:
        """Add a straight line between two points.

        Also: divider, rule, arrow

        >>> presentation.slide(5).add_line(48, 480, 912, 480).set_line("#CCCCCC", width=1)
        """
        start, end = checked_box(x1, y1, 0, 0)[:2], checked_box(x2, y2, 0, 0)[:2]
        props = new_shapes.line("straight", arrows) | geometry.between(self._deck, self._id, start, end)
        return self._shape(self._add("connector", "Line", props))

    def add_image(
        self,
        image: str | bytes,
        left: float | None = None,
        top: float | None = None,
        width: float | None = None,
        height: float | None = None,
        *,
        alt_text: str = "",
        fit: str = "contain",
    ) -> Picture:
        """Add a picture: the name of a file given with `execute --attach FILE`, or its bytes.

        Given one side, it keeps its proportions. Given both, `fit` says how it meets that box: "contain", "cover"
        (cropped) or "stretch". Given no box, it takes the slide's first empty picture or content placeholder.

        Also: photo, logo, insert picture, screenshot

        >>> presentation.slide(1).add_image("logo.png", left=800, top=40, width=96, alt_text="Logo").get_box()["width"]
        96.0
        """
        found = attached_image(self._session.context.attachments, image)
        arguments.choice(fit, "The fit", ("contain", "cover", "stretch"))
        props: Props = {"blipFill/blip": blip(self._deck, found), ALT_TEXT: richtext.checked_text(alt_text) or None}
        area, mark = self._spot((left, top, width, height), "pic")
        if (width is None) != (height is None):
            area = checked_box(area.left, area.top, *found.sized(width, height))
        elif width is None and not mark and found.width <= area.width and found.height <= area.height:
            area = area._replace(width=found.width, height=found.height)
        elif fit == "cover" and area.width and area.height:
            props["blipFill/srcRect"] = covering(found, area.width, area.height)
        elif fit != "stretch":
            area = fitted(found, area)
        props |= {
            "nv/kind": '<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>',
            "spPr/geometry": new_shapes.preset("rect"),
        }
        props |= {"blipFill/mode": "<a:stretch><a:fillRect/></a:stretch>", **geometry.placed("picture", area)}
        return Picture(self._session, self._add("picture", "Picture", props, instead_of=mark))

    def add_table(
        self,
        rows: Sequence[Sequence[object]],
        left: float | None = None,
        top: float | None = None,
        width: float | None = None,
        height: float | None = None,
        *,
        header: bool = True,
        font_size: float = 16,
    ) -> Table:
        """Add a table in the theme's colours. Given no box, it takes the slide's first empty content placeholder.

        Values are shown as `str` gives them, so format numbers first. Columns of figures line up on the right.

        Also: grid, rows and columns

        >>> slide = presentation.add_slide("Title and Content", title="Headcount")
        >>> slide.add_table([["Team", "People"], ["Sales", 12], ["Support", 7]]).row_count
        3
        """
        texts, format = checked_rows(rows), formats.character_changes(font_size=font_size)
        area, mark = self._spot((left, top, width, height), "tbl")
        tall = area.height if height is not None else min(area.height, len(texts) * font_size * _ROW_PER_FONT_SIZE)
        props, children = new_shapes.table(self._deck, texts, area.width, tall, format, bool(header))
        props["xfrm/off"] = geometry.offset_markup(area.left, area.top)
        table = Table(self._session, self._add("table", "Table", props, children, mark))
        if header and (ink := self._ink_on("accent1")) != _WHITE:
            # The table's style sets its header in white, however pale the theme's accent is.
            for column in range(table.column_count):
                table.cell(1, column + 1).set_format(color=ink)
        return table

    def add_chart(
        self,
        kind: str,
        categories: Sequence[str | float | date],
        series: Mapping[str, Sequence[float | None]],
        left: float | None = None,
        top: float | None = None,
        width: float | None = None,
        height: float | None = None,
        *,
        title: str | None = None,
        stacked: bool | str = False,
        data_labels: bool = False,
        number_format: str = "General",
        colors: Mapping[str, str] | None = None,
        lines: Sequence[str] = (),
        secondary: Sequence[str] = (),
    ) -> Chart:
        """Add a native chart. Given no box, it takes the slide's first empty content placeholder.

        `kind` is column, bar, line, area, pie, doughnut or scatter, whose categories are the x values. `series` maps
        each name to its values. `stacked` may be "percent". By their names, series get `colors` ("#RRGGBB"), are drawn
        as `lines` over columns or areas, or use a `secondary` axis.

        Also: graph, plot, bar chart, pie chart, combo chart

        >>> slide = presentation.add_slide("Title and Content", title="Orders")
        >>> slide.add_chart("line", ["Jan", "Feb", "Mar"], {"Orders": [120, 135, 160]}).get_data()["kind"]
        'line'
        """
        data = checked_data(categories, series)
        for name in (*(colors or ()), *lines, *secondary):
            arguments.choice(name, "The series", list(map(str, series)))
        plotted = charts.series_of(data, [arguments.label(number_format, "The number format")])
        for each in plotted:
            each.color, each.secondary = (colors or {}).get(each.label), each.label in secondary
            each.kind = "line" if each.label in lines else None
        chart = model.Chart(
            kind=arguments.choice(kind, "The kind of chart", model.KINDS),
            series=plotted,
            title=title and richtext.checked_text(title),
            stacked=stacked,
            legend="bottom" if len(series) > 1 or kind in ("pie", "doughnut") else None,
            data_labels=bool(data_labels),
            font_size=_CHART_FONT_SIZE,
        )
        area, mark = self._spot((left, top, width, height), "chart")
        props = new_shapes.chart(self._deck, charts.new_chart(self._deck, chart, data)) | geometry.placed("chart", area)
        return Chart(self._session, self._add("chart", "Chart", props, instead_of=mark))

    def group(self, shapes: Sequence[Shape]) -> Group:
        """Group shapes, so that they move and scale as one.

        >>> slide = presentation.slide(5)
        >>> slide.group(slide.shapes()[1:3]).move_to(60, 200)
        """
        ids = self._own(shapes)
        if len({self._deck.parent(each) for each in ids}) > 1:
            raise arguments.invalid("Some of those shapes are in another group.", "Ungroup it first.")
        if any(self._deck.placeholder(each) or self._deck.kind(each) == "table" for each in ids):
            raise arguments.invalid("PowerPoint cannot group placeholders or tables.", "Leave them out.")
        return Group(self._session, arranging.group(self._deck, ids))

    def _own(self, shapes: Sequence[Shape]) -> list[int]:
        given = shapes if isinstance(shapes, list | tuple) else []
        ids = [each._id for each in given if isinstance(each, Shape) and self._deck.slide_of(each._id) == self._id]
        if len(set(ids)) != len(given) or len(ids) < 2:
            raise arguments.invalid(
                "That needs two or more different shapes of this slide.", "Get them from slide.shapes()."
            )
        return ids

    def _add(
        self, kind: str, noun: str, props: Props, children: Sequence[Seed] = (), instead_of: int | None = None
    ) -> int:
        deck, index = self._deck, None
        props = richtext.updated(arranging.named(deck, self._id, noun), props)
        if instead_of is not None:
            props[PLACEHOLDER], index = deck.props(instead_of)[PLACEHOLDER], deck.index(instead_of)
            deck.delete(instead_of)
        return deck.add(self._id, Seed(Node(kind, props), children), index)

    def _spot(self, sides: _Sides, type: str) -> tuple[Rect, int | None]:
        """The box for a picture, table or chart, and the empty placeholder that it takes the place of."""
        deck = self._deck
        width, height, title = deck.origin.width / EMU, deck.origin.height / EMU, deck.title_shape(self._id)
        margin = width / 20
        empty = [(each, deck.placeholder(each)) for each in deck.shapes(self._id) if deck.is_empty_placeholder(each)]
        fitting = [each for wanted in (type, "obj") for each, mark in empty if mark and mark[0] == wanted]
        if fitting and all(side is None for side in sides):
            area = geometry.box(deck, fitting[0])
            # Some layouts size a content placeholder for its prompt, and count on text to run past it.
            if (deck.placeholder(fitting[0]) or "-")[0] == "obj" and area.height < height / 4:
                others = [geometry.box(deck, each) for each in deck.shapes(self._id)]
                floor = min([height - 1.5 * margin, *(each.top - 6 for each in others if each.top >= area.bottom)])
                area = area._replace(height=max(area.height, floor - area.top))
            return area, fitting[0]
        below = min(geometry.box(deck, title).bottom + 12, height / 2) if title else margin
        corner = checked_box(margin if sides[0] is None else sides[0], below if sides[1] is None else sides[1], 0, 0)
        room = max(width - margin - corner.left, margin), max(height - margin - corner.top, margin)
        size = (rest if given is None else given for given, rest in zip(sides[2:], room, strict=True))
        return checked_box(corner.left, corner.top, *size), None

    def _ink_on(self, fill: str) -> str:
        color = fill if fill.startswith("#") else describe_theme(self._deck).get(fill)
        if not re.fullmatch("#[0-9A-Fa-f]{6}", color := color or ""):
            return "text1"
        return _WHITE if contrast(rgba(color), rgba(_WHITE)) >= 3.5 else "#1D2433"
