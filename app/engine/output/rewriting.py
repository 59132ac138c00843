"""Makes an export's own changes value by value, so that they break no format.

A stand-in or NFC can give a cell a separator, and another encoding gives a serialized string another length.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.charsets.separators import LINE_END
from mojiscope.engine.fields.hidden import has_lengths
from mojiscope.engine.fields.places import syntax_in
from mojiscope.engine.formats.documents.plain import Pasted, Plain, Serialized
from mojiscope.engine.formats.known import AS_TEXT
from mojiscope.engine.formats.syntax import NotParsedError, Page, Role
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.text.checkpoints import checkpoints_of
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.lifting import with_edits
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source, no_progress
from mojiscope.engine.text.values import Depth

_FOREIGN = re.compile("[A-Za-z<=>]?[^\x00-\x7f]+")


def layout_to_respect(
    source: Source, reading: Reading, suffix: str, target: Encoding, changes_text: bool, changes_lines: bool
) -> Layout | None:
    """None where the text can be written as it comes."""
    encoding = reading.sections[0].encoding
    counted_in = UTF_8 if reading.layout else encoding
    if suffix == AS_TEXT or not (changes_text or changes_lines or counted_in is not target):
        return None
    is_serialized = has_lengths(source, encoding, no_progress)
    syntax = syntax_in(source, reading, suffix[1:] or None) if changes_text or is_serialized else None
    if not syntax or isinstance(syntax, Plain | Pasted):
        syntax = Serialized() if is_serialized else None
    with suppress(NotParsedError):
        if syntax and checkpoints_of(source, syntax, encoding):
            return Layout(syntax, counted_in, target=target)
    return None


def rewritten(page: Page, layout: Layout, as_written: Callable[[str], str], line_end: str | None) -> str:
    edits: list[Edit] = []
    for value in layout.values(page, depth=Depth.FORMAT):
        raw, changes = page.text[value.start : value.end], []
        if value.group.role is Role.TEXT and not raw.isascii():
            changes += [(run, as_written(run[0])) for run in _FOREIGN.finditer(value.text)]
        # Those that are escaped are no line ends of the file.
        if line_end and value.is_serialized and LINE_END.findall(raw) == LINE_END.findall(value.text):
            changes += [(old, line_end) for old in LINE_END.finditer(value.text)]
        if changes:
            own = (Edit(*old.span(), old[0], new, AS_IS, 1.0, True) for old, new in changes if new != old[0])
            edits += value.written(sorted(own))[0]
    return with_edits(page.text, [edit for edit in edits if not _is_only_an_escape(edit)])


def _is_only_an_escape(edit: Edit) -> bool:
    """Any encoding holds it as it is."""
    return edit.story == AS_IS and edit.before.isascii() and not LINE_END.search(edit.before)
