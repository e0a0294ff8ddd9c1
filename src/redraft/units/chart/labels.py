"""Data labels."""

from typing import NamedTuple

from redraft.render.text import Font
from redraft.units.chart.captions import Caption, placed, stated_turn
from redraft.units.chart.data import Plot, Series, text_of
from redraft.units.chart.look import Element, Look, amount, child, flag, setting
from redraft.units.chart.scales import format_code
from redraft.units.sheet.number_format import display

_GAP = 3
_MOST_LABELS = 1000


class Label(NamedTuple):
    """`position` is as the file has it, such as `outEnd`, or empty. `owner` holds its format."""

    caption: Caption
    position: str
    owner: Element


class Labels:
    """Collects them, so that they can be drawn over every series."""

    def __init__(self, look: Look, font: Font) -> None:
        self._look, self._font = look, font
        self._waiting: list[tuple[Label, tuple[float, float], tuple[float, float]]] = []

    def of(self, plot: Plot, series: Series) -> dict[int, Label]:
        """The label of each point that has one."""
        if (shared := child(series.element, "dLbls")) is None and (shared := child(plot.element, "dLbls")) is None:
            return {}
        own = {int(amount(each, "idx") or 0): each for each in shared.iterfind("{*}dLbl")}
        labels, total = {}, sum(abs(value or 0) for value in series.values.numbers)
        for index, value in enumerate(series.values.numbers[:_MOST_LABELS]):
            owner = own.get(index, shared)
            if (
                value is not None
                and not flag(owner, "delete")
                and (text := _text(plot, series, index, owner, shared, total))
            ):
                font = self._look.font(owner, self._look.font(shared, self._font))
                caption = Caption.of(text, font, self._look.scene.width / 4, stated_turn(owner) or 0)
                labels[index] = Label(caption, setting(owner, "dLblPos") or setting(shared, "dLblPos"), owner)
        return labels

    def put(self, label: Label, point: tuple[float, float], direction: tuple[float, float] = (0, 0)) -> None:
        """On a point, or beside it in a direction."""
        self._waiting.append((label, point, direction))

    def draw(self) -> None:
        scene = self._look.scene
        for label, (x, y), (across, down) in self._waiting:
            box = placed(label.owner, label.caption.box(x + across * _GAP, y + down * _GAP, across, down), scene)
            left, top = min(max(box.left, 0), scene.width - box.width), min(max(box.top, 0), scene.height - box.height)
            box = box._replace(left=left, top=top)
            if (frame := self._look.shape(child(label.owner, "spPr"))) != {"fill": "none"}:
                scene.rect(box.inset(-2, -1), **frame)
            label.caption.draw(scene, box)


def _text(plot: Plot, series: Series, index: int, owner: Element, shared: Element, total: float) -> str:
    value = series.values.numbers[index] or 0
    formatted = owner if child(owner, "numFmt") is not None else shared
    shows_share = plot.is_round and flag(owner, "showPercent")
    code, share_code = format_code(formatted, series.values.code), format_code(formatted, "0%")
    parts = {
        "SerName": series.name,
        "CatName": series.categories.texts[index] if index < len(series.categories.texts) else str(index + 1),
        "Val": display(value, series.values.code if shows_share and "%" in code else code).strip(),
        "Percent": display(abs(value) / (total or 1), share_code if "%" in share_code else "0%") if shows_share else "",
    }
    shown = [text for name, text in parts.items() if flag(owner, f"show{name}") and text]
    if shown and (typed := text_of(owner)):
        fields = {"[SERIES NAME]": "SerName", "[CATEGORY NAME]": "CatName", "[VALUE]": "Val", "[PERCENTAGE]": "Percent"}
        for field, name in fields.items():
            typed = typed.replace(field, parts[name])
        return typed
    separator = child(owner, "separator")
    return (("\n" if shows_share else ", ") if separator is None else separator.text or " ").join(shown)
