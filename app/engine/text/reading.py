"""A reading: one story of how a text became these bytes, which can be replayed on any part of them."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import pairwise
from typing import Literal, NamedTuple

from mojiscope.engine.charsets.catalogue import ENCODINGS, bom_length, for_reading
from mojiscope.engine.charsets.encoding import (
    UNDECODABLE_PATTERN,
    Encoding,
    Kind,
    has_undecodable,
    with_replacements,
)
from mojiscope.engine.formats.syntax import Page, Syntax
from mojiscope.engine.messages import stories as say
from mojiscope.engine.model.scorer import junk_score
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.repaired import Repaired
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.kept_texts import texts_kept_of
from mojiscope.engine.text.layout import Decided, LaidOut, Layout, RepairedValues
from mojiscope.engine.text.offsets import character_offsets
from mojiscope.engine.text.pages import PAGE, Section, pages_for
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.source import BytesSource, Progress, Source, no_progress

ProposalKind = Literal["declarative", "structural", "statistical"]


@dataclass(frozen=True)
class Proposal:
    """What one detector said for an encoding."""

    detector: str
    kind: ProposalKind
    encoding: str | None
    """None for a declaration of an encoding that does not exist."""
    reason: str


class Chunk(NamedTuple):
    start: int
    data: bytes
    text: str
    """Undecodable bytes are lone surrogates here."""
    section: Section
    repaired: Repaired | None
    decided: Decided | None = None
    """None where the user's choices have had the last word."""

    @property
    def end(self) -> int:
        return self.start + len(self.data)

    @property
    def without_binary(self) -> str:
        """Its text, in which a dump's binary values do not count as undecodable."""
        repairer = self.section.repairer
        if not isinstance(repairer, LaidOut) or not has_undecodable(self.text):
            return self.text
        if isinstance(self.repaired, RepairedValues) and self.repaired.is_all_decoded:  # no need to parse it
            return UNDECODABLE_PATTERN.sub(" ", self.text)
        return repairer.layout.without_binary(Page(self.text, repairer.states[0]))


@dataclass(frozen=True)
class Reading:
    sections: tuple[Section, ...] = field(repr=False)
    confidence: float = 0.0
    """The probability that this reading's text is the right one."""
    language: str | None = None
    also: tuple[str, ...] = ()
    """Other encodings that give the same text in the sample."""
    evidence: tuple[Proposal, ...] = field(default=(), repr=False)
    """The detectors that proposed its encoding."""
    sample: str = field(default="", repr=False)
    """Its text of the excerpts that were scored, one on each line."""
    preview: str = ""
    syntax: Syntax | None = field(default=None, repr=False, compare=False)
    """That of a file which has not been parsed, since this reading changes nothing in it."""

    @classmethod
    def plain(cls, encoding: Encoding) -> "Reading":
        return cls((Section(encoding),))

    @classmethod
    def composed(cls, written: str, misread: str, saved: str = "utf-8", times: int = 1) -> "Reading":
        """One for "written as X, misread as Y", put together by hand."""
        return cls(
            (Section(for_reading(saved), Repairer.throughout(Story.misreading(written, misread, times))),)
        )

    @cached_property
    def encodings(self) -> tuple[str, ...]:
        """Every encoding that the bytes are in now, the commonest first."""
        return tuple(
            dict.fromkeys(label for section in self._distinct_sections for label in section.encodings)
        )

    @property
    def encoding(self) -> str:
        return self.encodings[0]

    @property
    def is_mixed(self) -> bool:
        return len(self.encodings) > 1

    @property
    def can_be_parsed(self) -> bool:
        """A format can be found only in one section, whose encoding has no shift states."""
        return len(self.sections) == 1 and self.sections[0].encoding.kind is not Kind.STATEFUL

    @property
    def layout(self) -> Layout | None:
        """How it reads the file value by value, if it does."""
        repairer = self.sections[0].repairer
        return repairer.layout if isinstance(repairer, LaidOut) else None

    @cached_property
    def stories(self) -> tuple[Story, ...]:
        """The damage that this reading undoes, the commonest first."""
        repairers = (section.repairer for section in self._distinct_sections if section.repairer)
        return tuple(dict.fromkeys(story for repairer in repairers for story in repairer.applied_stories))

    @property
    def steps(self) -> tuple[Step, ...]:
        """Those of the commonest damage, in the order in which they happened."""
        return self.stories[0].steps if self.stories else ()

    @property
    def story(self) -> str:
        """Such as "Written as Windows-1251, misread as Windows-1252, saved as UTF-8"."""
        if self.is_mixed:
            told = [
                say.SAVED_IN_PARTS(encodings=", ".join(self._names)),
                *(story.sentence() for story in self.stories),
            ]
        else:
            told = [story.sentence(self.encoding) for story in self.stories or (AS_IS,)]
        return reduce(lambda story, other: say.OTHER_PARTS(story=story, other=other), told)

    @property
    def title(self) -> str:
        """Such as "Cyrillic (Windows-1251)" or "UTF-8 misread as Windows-1252"."""
        if self.is_mixed:
            names = " + ".join(self._names)
            return say.TITLE_WITH_REPAIRS(encodings=names) if self.stories else names
        if len(self.stories) > 1:
            return say.TITLE_AND_MORE(len(self.stories) - 1, title=self.stories[0].title)
        return self.stories[0].title if self.stories else ENCODINGS[self.encoding].title

    @cached_property
    def junk(self) -> float:
        return junk_score(with_replacements(self.sample))

    @cached_property
    def unrepaired(self) -> "Reading":
        """Decodes every part, and undoes no damage to the text."""
        plain = {
            part.repairer: part.repairer.decoding_only() for part in self._distinct_sections if part.repairer
        }
        sections = tuple(
            replace(part, repairer=part.repairer and plain[part.repairer]) for part in self.sections
        )
        return replace(self, sections=sections) if plain else self

    @cached_property
    def guessing(self) -> "Reading":
        """Takes the likeliest letter wherever one was lost."""
        bold = {
            id(part.repairer): part.repairer and part.repairer.guessing() for part in self._distinct_sections
        }
        return replace(
            self, sections=tuple(replace(part, repairer=bold[id(part.repairer)]) for part in self.sections)
        )

    @cached_property
    def as_it_stands(self) -> "Reading":
        """What a program that knows the encoding shows."""
        if not any(section.repairer for section in self._distinct_sections):
            return self
        return Reading(tuple(replace(section, repairer=None) for section in self.sections))

    def decode(self, data: bytes) -> str:
        """The whole text, with the sure repairs made. Undecodable bytes become U+FFFD."""
        section = self.sections[0]
        if len(data) > PAGE or len(self.sections) > 1 or self.layout or section.start:
            return with_replacements("".join(chunk.text for chunk in self.chunks(BytesSource(data))))
        text = section.encoding.decode(data[bom_length(data[:4], section.encoding) :])
        return with_replacements(section.repairer.repair(text).text if section.repairer else text)

    def changes(self, data: bytes) -> list[Edit]:
        """Every span that this reading changes, or offers to."""
        return list(self.changes_in(BytesSource(data)))

    def changes_in(
        self, source: Source, only_doubtful: bool = False, progress: Progress = no_progress
    ) -> Iterator[Edit]:
        for chunk in self.chunks(source, progress=progress):
            repaired = chunk.repaired
            if repaired and len(repaired.places) > (repaired.repairs if only_doubtful else 0):
                for page in self.pages(source, chunk.start, chunk.end):
                    yield from (edit for edit in page.changes if not (only_doubtful and edit.applied))

    def chunks(
        self,
        source: Source,
        choices: Choices = NO_CHOICES,
        progress: Progress = no_progress,
        place: int = 0,
        only_text: bool = False,
    ) -> Iterator[Chunk]:
        """The text in order, in bounded memory, from the page that holds `place`. With `only_text`, a chunk
        may come without its edits."""
        kept = None if choices else texts_kept_of(source)
        for whole in self.sections[self._index_at(place) :]:
            pages, decode = pages_for(source, whole), whole.encoding.decoder()
            for edges in pages.chunks(place):
                start, end, section = edges[0], edges[-1], pages.section_for(edges)
                data = source.read(start, end)
                parts = [
                    decode(data[first - start : last - start], last == pages.end)
                    for first, last in pairwise(edges)
                ]
                progress(start, source.size)
                way = _way_of(section, parts) if kept else None
                if kept and way and only_text and (known := kept.text_of(way, (start, end))):
                    yield Chunk(start, data, known[0], section, None, known[1])
                    continue
                repaired = section.repairer.repair_apart(parts) if section.repairer else None
                decided = None if choices.bear_on((start, end)) else Decided.of(repaired)
                if not decided:
                    repaired = _as_chosen(choices, section, data, start, "".join(parts), repaired)
                text = repaired.text if repaired else "".join(parts)
                if kept and way and decided:
                    kept.add(way, (start, end), text, decided)
                yield Chunk(start, data, text, section, repaired, decided)

    def pages(self, source: Source, start: int, end: int, choices: Choices = NO_CHOICES) -> Iterator[Passage]:
        """The whole pages that hold this range of bytes."""
        while start < min(end, source.size):
            page = self.page_at(source, start, choices)
            start = max(page.offsets[-1], start + 1)
            yield page

    def page_at(self, source: Source, place: int, choices: Choices = NO_CHOICES) -> Passage:
        pages = pages_for(source, self.section_at(place))
        start, end = pages.page_at(place)
        return Passage.of(pages.section_for([start, end]), source.read(start, end), start, choices)

    def section_at(self, place: int) -> Section:
        return self.sections[self._index_at(place)]

    def _index_at(self, place: int) -> int:
        return max(0, bisect_right(self.sections, place, key=lambda section: section.start) - 1)

    @cached_property
    def _distinct_sections(self) -> list[Section]:
        return list({(section.encoding, id(section.repairer)): section for section in self.sections}.values())

    @property
    def _names(self) -> list[str]:
        return [ENCODINGS[label].short_name for label in self.encodings]


def _way_of(section: Section, parts: list[str]) -> Section | None:
    """What a repaired text depends on. A dump's labels are judged last, and few pages have any."""
    repairer = section.repairer
    if not isinstance(repairer, LaidOut):
        return section if repairer else None
    layout = repairer.layout
    if any(map(layout.syntax.has_labels, map(Page, parts, repairer.states))):
        return None
    return replace(section, repairer=replace(repairer, layout=replace(layout, false_labels=frozenset())))


def _as_chosen(
    choices: Choices, section: Section, data: bytes, start: int, plain: str, repaired: Repaired | None
) -> Repaired:
    def offsets() -> list[int]:
        return [start + offset for offset in character_offsets(section.encoding, data, plain)]

    span = start, start + len(data)
    edits = choices.edits(plain, repaired.edits if repaired else [], span, offsets, section.repairer)
    return Repaired(plain, edits)
