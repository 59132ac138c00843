"""Lists what a copy changes, value by value, for someone who must check it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import Kind
from mojiscope.engine.containers.export import ContainerExport, Treated
from mojiscope.engine.containers.tables.sheet import Sheet
from mojiscope.engine.fields.locations import Location, Locator, Value
from mojiscope.engine.fields.places import is_a_sheet, syntax_in
from mojiscope.engine.messages import review as say
from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.output.export import Export
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.story import Story
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, no_progress

_LONGEST = 2000
"""Of a longer value, only the words that change are given."""


class Change(NamedTuple):
    """With no location, it is about the whole file or part."""

    story: str
    before: str = ""
    after: str = ""
    is_made: bool | None = None
    """None for a mere note."""
    confidence: float | None = None
    restored: int = 0
    location: Location = Location()
    part: str = ""


def changes_of(export: Export, progress: Progress = no_progress) -> Iterator[Change]:
    yield from _conversion(export.reading, export.target)
    yield from _changes_in(export.source, export.reading, export.choices, export.format_name, progress)


def changes_of_parts(export: ContainerExport, progress: Progress = no_progress) -> Iterator[Change]:
    for treated in export.treated(progress):
        yield from changes_in_part(export, treated, progress)


def _changes_in(
    source: Source, reading: Reading, choices: Choices, format_name: str | None, progress: Progress
) -> Iterator[Change]:
    """For each value, one for the repairs that are made, and one for those that are only offered."""
    locator, has_lines, title_of = None, not is_a_sheet(source), cache(attrgetter("title"))
    in_table = source.placer() if isinstance(source, Sheet) else None

    def value_of(edit: Edit) -> tuple[Location, Value]:
        nonlocal locator
        locator = locator or Locator(source, reading, syntax_in(source, reading, format_name))
        location, value = locator.locate(edit.start)
        if not value or len(value.raw) > _LONGEST or edit.end > value.start + len(value.raw):
            value = Value(edit.start, edit.before, str)
        return location, value

    located = ((*value_of(edit), edit) for edit in _edits(source, reading, choices, progress))
    for _, run in groupby(located, key=lambda found: found[1].start):
        (location, value, first), *others = run
        location = location if has_lines else location._replace(line=None)
        location = in_table(location) if in_table else location
        yield from _of_value(location, value, [first, *(edit for *_, edit in others)], title_of)
    source.check_unchanged()


def _conversion(reading: Reading, target: Encoding) -> list[Change]:
    """The change of encoding, if there is one."""
    if reading.encodings == (target.label,):
        return []
    before = spoken().comma.join(ENCODINGS[label].short_name for label in reading.encodings)
    return [Change(say.ENCODING_CHANGED(), before, target.short_name, True)]


def changes_in_part(export: ContainerExport, treated: Treated, progress: Progress) -> Iterator[Change]:
    name = "" if export.container.is_transparent else treated.part.name
    return (change._replace(part=name) for change in _in_part(export, treated, progress))


def _in_part(export: ContainerExport, treated: Treated, progress: Progress) -> Iterator[Change]:
    part, diagnosis = treated.part, treated.diagnosis
    if part in export.decided:
        reading, choices = export.decided[part]
    elif diagnosis and not diagnosis.is_held:
        reading, choices = diagnosis.best if export.repair else diagnosis.best.unrepaired, NO_CHOICES
    else:
        yield Change(diagnosis.summary if diagnosis else str(treated.error), is_made=False)
        return
    if treated.copy not in (None, treated.source) and export.options:
        yield from _conversion(reading, export.options.target if part.kind is Kind.FILE else UTF_8)
    if treated.copy and diagnosis and diagnosis.headline:  # such as a label that was false
        yield Change(diagnosis.headline)
    if not diagnosis or diagnosis.has_text:
        changes = _changes_in(treated.source, reading, choices, None, progress)
        yield from (change._replace(is_made=False) for change in changes) if part.kept else changes
    notes = () if export.container.is_transparent else treated.notes
    yield from (Change(note, is_made=not part.kept) for note in notes)


def _edits(source: Source, reading: Reading, choices: Choices, progress: Progress) -> Iterator[Edit]:
    """Placed in the whole text."""
    place = 0
    for chunk in reading.chunks(source, choices, progress):
        for edit in chunk.repaired.edits if chunk.repaired else ():
            yield edit._replace(start=place + edit.start, end=place + edit.end)
        place += len(chunk.repaired.plain if chunk.repaired else chunk.text)


def _of_value(
    location: Location, value: Value, edits: Sequence[Edit], title_of: Callable[[Story], str]
) -> Iterator[Change]:
    def with_edits(taken: Sequence[Edit]) -> str:
        spans = ((edit.start - value.start, edit.end - value.start, edit.after) for edit in taken)
        return value.read(replaced(value.raw, spans))

    def change(own: Sequence[Edit], before: str, after: str) -> Change:
        story = spoken().comma.join(dict.fromkeys(title_of(edit.story) for edit in own))
        confidence, restored = min(edit.confidence for edit in own), sum(edit.restored for edit in own)
        return Change(story, before, after, bool(own[0].applied), confidence, restored, location)

    made, offered = ([edit for edit in edits if edit.applied == wanted] for wanted in (True, False))
    repaired = with_edits(made)
    if made:
        yield change(made, value.read(value.raw), repaired)
    if offered:
        yield change(offered, repaired, with_edits(edits))
