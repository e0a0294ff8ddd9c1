"""A file that was exported and edited elsewhere, as an edit of the revision that it came from."""

from redraft.core.changes import Notice
from redraft.core.snapshot import Snapshot
from redraft.core.tree import plant
from redraft.core.tree_align import align
from redraft.core.tree_delta import Delta
from redraft.core.tree_tables import reshaped, touched_tables
from redraft.ooxml.package import Package
from redraft.units.doc import tables, toc
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.reread.reconcile import Faithful
from redraft.units.doc.reread.restructured import align_visible
from redraft.units.doc.reread.rewritten import Rewritten
from redraft.units.doc.reread.translate import Translator

_REWRITERS = (b"LibreOffice", b"OpenOffice", b"Collabora")


def reread(package: Package, base: Snapshot) -> tuple[Snapshot, list[Notice]]:
    rewritten = _was_rewritten(package, Package.stored(base))
    translator = Translator(base, package, with_styles=not rewritten)
    stories = translator.stories()
    base = translator.base.snapshot()
    editor = Snapshot(base.pages).edit()
    plant(editor, stories)
    if rewritten:
        tree = align_visible(Rewritten(translator), base, editor.snapshot())
    else:
        tree = DIALECT.tree(align(Faithful(), base, editor.snapshot()))
    delta = Delta(DIALECT, base, tree.snapshot())
    for table in touched_tables(delta):
        if table in tree and reshaped(delta, table):
            tables.rekey(tree, table, delta.base)
    if toc.lists_the_headings(tree):
        toc.note_current(tree)
    message = (
        "LibreOffice saved this file, and it rewrites all formatting. Text, structure, styles, character formats, "
        "alignment, lists, shading and page size were taken from it. Other formatting, content controls and the "
        "look of comments and frames stay as they were."
    )
    return tree.snapshot(), [Notice("formatting-kept", message)] if rewritten else []


def _was_rewritten(file: Package, base: Package) -> bool:
    new, old = (each.read(part) if (part := each.related("", "extended-properties")) else b"" for each in (file, base))
    return new != old and any(name in new for name in _REWRITERS)
