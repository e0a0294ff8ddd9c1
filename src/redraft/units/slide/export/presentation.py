"""The whole file: changed slides are written again, and what a deleted one left behind is swept out."""

from redraft.core.words import differing
from redraft.ooxml import xml
from redraft.ooxml.namespaces import fragment
from redraft.ooxml.package import Package
from redraft.ooxml.theme import THEME_TYPE
from redraft.units.slide import blank
from redraft.units.slide.deck import Deck, slide_digests
from redraft.units.slide.export.output import CONTENT_TYPE, Output, Relationships
from redraft.units.slide.export.slides import write_notes, write_slide
from redraft.units.slide.flat import whole

_LISTS = ("sldMasterIdLst", "notesMasterIdLst", "handoutMasterIdLst", "sldIdLst")


def write_package(deck: Deck) -> Package:
    deck.load_all()
    export = _Export(deck)
    rewritten = [export.slide(slide) for slide in deck.slides()]
    numbers = [deck.props(slide)["_number"] for slide in deck.slides()]
    if (is_reordered := numbers != list(export.output.originals)) or export.made_notes_master:
        export.list_slides(numbers)
    if is_reordered or any(rewritten):
        export.sweep(set(numbers))
        export.forget_titles(len(numbers))
    return export.package


class _Export:
    def __init__(self, deck: Deck) -> None:
        self.deck, self.output = deck, Output(deck)
        self.package, self.main = self.output.package, self.output.package.main_part
        self.notes_master = self.package.related(self.main, "notesMaster")
        self.made_notes_master = False

    def slide(self, slide: int) -> bool:
        """Returns whether anything was written."""
        deck, original = self.deck, self.output.originals.get(self.deck.props(slide)["_number"])
        shown, spoken = slide_digests(deck.seed(slide))
        if original and (shown, spoken) == (original.digest, original.notes_digest):
            return False
        notes_part = had_notes = self.package.related(original.part, "notesSlide") if original else None
        if (not original or spoken != original.notes_digest) and (had_notes or deck.text(deck.notes(slide))):
            notes_part = had_notes or self.output.reserve(
                "ppt/notesSlides/notesSlide{}.xml", CONTENT_TYPE.format("notesSlide")
            )
            write_notes(self.output, slide, notes_part, self.notes_master or self._make_notes_master())
        if not original or shown != original.digest or notes_part != had_notes:
            write_slide(self.output, slide, notes_part)
        return True

    def list_slides(self, numbers: list[int]) -> None:
        root, links = self.package.parse(self.main), Relationships(self.output, self.main)
        had = self.package.relationships(self.main)
        links.keep(had)
        ids = {link.target: link.id for link in had}
        parts = map(self.output.slide_part, numbers)
        entries = (
            f'<p:sldId id="{number}" r:id="{ids.get(part) or links.add("slide", part)}"/>'
            for number, part in zip(numbers, parts, strict=True)
        )
        _set_list(root, "sldIdLst", "".join(entries))
        if self.made_notes_master and self.notes_master:
            _set_list(
                root, "notesMasterIdLst", f'<p:notesMasterId r:id="{links.add("notesMaster", self.notes_master)}"/>'
            )
        _fill_sections(root, list(self.output.originals), numbers)
        self.package.write(self.main, root)
        links.save()

    def sweep(self, kept: set[int]) -> None:
        originals = self.deck.origin.slides
        if gone := {each.part for each in originals if each.number not in kept}:
            for source in self.package.reachable() - gone:
                self._unlink(source, gone)
            if originals[0].part in gone:
                self.package.unrelate("", *(link.id for link in self.package.relationships("", "thumbnail")))
        self.output.declare()
        if gone or self.output.has_dropped_links:
            self.package.remove(*(self.output.original.reachable() - self.package.reachable()))

    def forget_titles(self, count: int) -> None:
        """The file's properties repeat the slides' old titles."""
        kinds = ("extended-properties", "extendedProperties")
        for part in filter(None, (self.package.related("", kind) for kind in kinds)):
            root = self.package.parse(part)
            root[:] = [each for each in root if xml.local_name(each) not in ("HeadingPairs", "TitlesOfParts")]
            for total in root.iter("{*}Slides"):
                total.text = str(count)
            self.package.write(part, root)

    def _unlink(self, source: str, gone: set[str]) -> None:
        if not (ids := {link.id for link in self.package.relationships(source) if link.target in gone}):
            return
        root = self.package.parse(source)
        for element in list(root.iter("{*}*")):
            if any(key.endswith("relationships}id") and value in ids for key, value in element.items()):
                next(element.iterancestors()).remove(element)
        self.package.write(source, root)
        self.package.unrelate(source, *ids)

    def _make_notes_master(self) -> str:
        master = self.output.reserve("ppt/notesMasters/notesMaster{}.xml", CONTENT_TYPE.format("notesMaster"))
        theme = self.output.reserve("ppt/theme/theme{}.xml", THEME_TYPE)
        self.output.write(master, blank.notes_master(self.deck.origin.strict))
        self.output.write(theme, blank.theme(self.deck.origin.strict))
        self.package.relate(master, "theme", theme)
        self.notes_master, self.made_notes_master = master, True
        return master


def _set_list(root: xml.Element, name: str, entries: str) -> None:
    root[:] = [each for each in root if xml.local_name(each) != name]
    if entries:
        earlier = sum(xml.local_name(each) in _LISTS[: _LISTS.index(name)] for each in root)
        root.insert(earlier, fragment(f"<p:{name}>{entries}</p:{name}>", root)[0])


def _fill_sections(root: xml.Element, old: list[int], new: list[int]) -> None:
    """A slide that is new, or has moved, joins the section of the one before it."""
    sections = root.findall(".//{*}sectionLst/{*}section/{*}sldIdLst")
    homes = {whole(entry.get("id")): section for section in sections for entry in section}
    moved = {number for hunk in differing(old, new) for number in new[hunk.new_start : hunk.new_end]}
    for section in sections:
        section.clear()
    current = next(iter(sections), None)
    for number in new if current is not None else ():
        current = current if number in moved else homes.get(number, current)
        if current is not None:
            xml.add_child(current, "sldId", {"id": str(number)})
