"""Tells where a file's damage is: in which column, key or element, how much, and with what story."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from mojiscope.engine.fields.columns import layout_for, readable_name
from mojiscope.engine.fields.locations import Locator
from mojiscope.engine.fields.pipeline import suffix_for
from mojiscope.engine.formats.data.sql import Sql
from mojiscope.engine.formats.data.tables import SHEET, Delimited
from mojiscope.engine.formats.documents.plain import Pasted, Plain
from mojiscope.engine.formats.known import formats_of, syntax_of
from mojiscope.engine.formats.syntax import LOOSE, Group, NotParsedError, Page, Role, Syntax
from mojiscope.engine.messages import formats as say
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import Story
from mojiscope.engine.text.checkpoints import head_of, pages_of
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BLOCK, Progress, Source, no_progress

_MOST_EDITS = 100_000


@dataclass
class Damage:
    """That of one group."""

    repairs: int = 0
    offers: int = 0
    stories: Counter[Story] = field(default_factory=Counter)

    def add(self, edit: Edit) -> None:
        self.repairs += edit.applied
        self.offers += not edit.applied
        self.stories[edit.story] += 1

    @property
    def title(self) -> str:
        return next((story.title for story, _ in self.stories.most_common(1)), "")

    def story(self, encoding: str) -> str:
        """The commonest, or nothing."""
        return next((story.sentence(encoding) for story, _ in self.stories.most_common(1)), "")


@dataclass(frozen=True)
class Place:
    where: str
    """Such as "column name", for people."""
    name: str
    """The column or key, with its table. Empty for other text."""
    repairs: int
    offers: int
    line: int
    """Of the first. In a sheet, its row."""
    cell: str | None
    story: str
    is_all: bool = True
    """Otherwise the counting stopped early."""
    is_in_sheet: bool = False

    def __str__(self) -> str:
        first = say.AT_CELL(cell=self.cell) if self.cell and self.is_in_sheet else say.AT_LINE(line=self.line)
        message = say.DAMAGE_IN if self.is_all else say.MUCH_DAMAGE_IN
        return message(self.repairs + self.offers, where=self.where, first=first, story=self.story)


def syntax_in(source: Source, reading: Reading, format_name: str | None = None) -> Syntax | None:
    if reading.layout and format_name != "text":
        return reading.layout.syntax
    if not reading.can_be_parsed or reading.sections[0].is_garbled_by_pattern:
        return None
    syntax = syntax_of(head_of(source, reading.sections[0].encoding), suffix_for(source, format_name))
    return None if isinstance(syntax, Pasted) else syntax


def cells_at(
    source: Source, reading: Reading, places: Sequence[int], format_name: str | None = None
) -> list[str | None]:
    """For characters of the text as it stands, in order. Only tables and dumps have cells."""
    syntax = syntax_in(source, reading, format_name) if places else None
    if not isinstance(syntax, Delimited | Sql):
        return [None] * len(places)
    locator = Locator(source, reading, syntax)
    return [locator.locate(place)[0].cell for place in places]


def format_of(source: Source, reading: Reading, syntax: Syntax | None, format_name: str | None) -> str | None:
    """For people."""
    formats = formats_of(head_of(source, reading.sections[0].encoding), suffix_for(source, format_name))
    titles = [*(known.title for known in formats), None if isinstance(syntax, Plain | None) else syntax.title]
    return next((title() for title in titles if title), None)


def edits_by_page(
    source: Source, reading: Reading, syntax: Syntax, progress: Progress
) -> Iterator[tuple[Page, list[Edit]]]:
    """Every page, with its edits placed in its text."""
    section = reading.sections[0]
    for pages in _batches(page for _, page in pages_of(source, syntax, section.encoding, progress)):
        starts = [0, *accumulate(len(page.text) for page in pages)]
        edits: list[list[Edit]] = [[] for _ in pages]
        if section.repairer:
            layout, texts = reading.layout, (page.text for page in pages)
            repaired = layout.repair(pages) if layout else section.repairer.repair("".join(texts))
            for edit in repaired.edits:
                start = starts[at := bisect_right(starts, edit.start) - 1]
                edits[at].append(Edit(edit.start - start, edit.end - start, *edit[2:]))
        yield from zip(pages, edits, strict=True)


def damaged_places(
    source: Source, reading: Reading, syntax: Syntax, is_sheet: bool = False, progress: Progress = no_progress
) -> list[Place]:
    """In the order of their first edits."""
    found: dict[Group, tuple[int, Damage]] = {}
    page_start = seen = 0
    try:
        for page, edits in edits_by_page(source, reading, syntax, progress):
            for edit, group in _with_groups(edits, page, syntax):
                found.setdefault(group, (page_start + edit.start, Damage()))[1].add(edit)
            page_start, seen = page_start + len(page.text), seen + len(edits)
            if seen > _MOST_EDITS:
                break
    except NotParsedError:
        return []
    layout, locator, places = layout_for(reading, syntax), Locator(source, reading, syntax), []
    for group, (first, damage) in found.items():
        named, location = group._replace(name=readable_name(group, layout)), locator.locate(first)[0]
        name = ".".join(filter(None, [group.table, named.name or str(group.column + 1)]))
        places.append(
            Place(
                syntax.name_of(named),
                "" if group.is_loose else name,
                damage.repairs,
                damage.offers,
                (location.row if is_sheet else location.line) or 1,
                location.cell,
                damage.story(layout.encoding.label),
                seen <= _MOST_EDITS,
                is_sheet,
            )
        )
    return places


def _with_groups(edits: list[Edit], page: Page, syntax: Syntax) -> Iterator[tuple[Edit, Group]]:
    """Those that are in text."""
    fields = list(syntax.fields(page)) if edits else []
    for edit in edits:
        at = bisect_right(fields, edit.end - 1, key=lambda field: field.start) - 1
        group = fields[at].group if at >= 0 and edit.start < fields[at].end else LOOSE
        if group.role is Role.TEXT:
            yield edit, group._replace(labels=())


def is_a_sheet(source: Source) -> bool:
    return suffix_for(source, None) == SHEET


def _batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    batch, size = [], 0
    for page in pages:
        batch.append(page)
        if (size := size + len(page.text)) >= BLOCK:
            yield batch
            batch, size = [], 0
    yield batch
