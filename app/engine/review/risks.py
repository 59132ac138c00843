"""Tells when the user's own text may break the file's format."""

from mojiscope.engine.charsets.separators import LINE_ENDS
from mojiscope.engine.containers.container import Container, Part
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.fields.hidden import has_lengths
from mojiscope.engine.fields.places import is_a_sheet
from mojiscope.engine.formats.syntax import Syntax
from mojiscope.engine.messages import review as say
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.output.export import Export
from mojiscope.engine.review.codes import legible
from mojiscope.engine.text.pieces import narrowed
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, no_progress


def risk_of(
    source: Source,
    reading: Reading,
    syntax: Syntax | None,
    old: str,
    new: str,
    progress: Progress = no_progress,
) -> str | None:
    """Of putting `new` in place of `old`. With no `syntax`, it is plain text, or has been escaped."""
    seen = legible(old) if reading.layout else old  # the backslash of a letter's code is no sign
    start, end, _ = narrowed(0, seen, legible(new) if reading.layout else new)
    signs = {*(syntax.structure + LINE_ENDS if syntax else ""), '"'}
    if (reading.layout or reading.syntax) and signs.isdisjoint(seen[start:end]):
        return None  # it is inside a value, which its format writes
    if syntax and syntax.structure:
        for sign in syntax.structure + LINE_ENDS:
            if old.count(sign) != new.count(sign):
                return say.CHANGES_STRUCTURE(sign=with_signs(sign))
    is_resized = len(old.encode(errors="replace")) != len(new.encode(errors="replace"))
    return (
        say.CHANGES_LENGTH()
        if is_resized and has_lengths(source, reading.sections[0].encoding, progress)
        else None
    )


def check_writable(container: Container, part: Part, changed: Export, old: str, progress: Progress) -> None:
    """Raises `ContainerError` now, where saving would: only a sheet's cells of text can be changed.

    It takes a trial save, so it is done only where `old` has no letter and may be a number or nothing.
    """
    if is_a_sheet(changed.source) and not any(map(str.isalpha, old)):
        for _ in container.blocks({part: Spool().add(changed.blocks(progress))}, [], progress):
            pass
