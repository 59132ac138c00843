"""Finds the next place of interest, or the next match, from any point in a file of any size."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import groupby

from mojiscope.engine.charsets.encoding import UNDECODABLE_PATTERN, has_undecodable
from mojiscope.engine.repair.leftovers import junk_left, lost_places
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.pages import CHUNK, pages_for
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BytesSource, Progress, Source, Span, no_progress
from mojiscope.engine.text.survey import Survey

_FOREIGN = re.compile("[^\x00-\x7f]+")


class Landmark(Enum):
    DISAGREEMENT = "place where the readings disagree"
    DAMAGE = "damage"
    UNDECODABLE = "undecodable byte"
    FOREIGN = "character outside ASCII"


def next_landmark(
    source: Source,
    readings: Sequence[Reading],
    landmark: Landmark,
    place: int,
    forward: bool = True,
    progress: Progress = no_progress,
) -> Span | None:
    """The nearest one that starts after `place`, or before it. Only disagreement uses several readings."""
    lead, is_damaged = readings[0], bool(readings[0].stories)
    for start, end in _pages(source, lead, place, forward, progress):
        data = source.read(start, end)
        sections = [reading.section_at(start) for reading in readings]
        is_ascii = data.isascii() and all(section.encoding.ascii_compatible for section in sections)
        if is_ascii and b"?" not in data and not lead.layout:
            continue
        sections[0] = pages_for(source, sections[0]).section_for([start, end])
        text = sections[0].encoding.decode(data)
        repaired = sections[0].repairer.repair(text) if sections[0].repairer else None
        text, spans = repaired.text if repaired else text, []
        if landmark is Landmark.DISAGREEMENT:
            if any(section.repairer or section.encoding.decode(data) != text for section in sections[1:]):
                passages = [
                    Passage.joined(list(reading.pages(source, start, end))).between(start, end)
                    for reading in readings
                ]
                spans = disagreements(passages[0], passages[1:])
        elif landmark is Landmark.FOREIGN:
            spans = _matches(_FOREIGN, lead.page_at(source, start))
        elif has_undecodable(text) or (
            landmark is Landmark.DAMAGE
            and (lost_places(text) or junk_left(text, is_damaged) or (repaired and len(repaired.places)))
        ):
            page = lead.page_at(source, start)
            spans = _matches(re.compile(UNDECODABLE_PATTERN.pattern + "+"), page)
            if landmark is Landmark.DAMAGE:
                spans += [(change.start, change.end) for change in page.changes]
                spans += [
                    (page.offsets[at], page.offsets[at + 1])
                    for runs in [*lost_places(page.text).values(), junk_left(page.text, is_damaged)]
                    for at in runs
                ]
        if found := _nearest(spans, place, forward):
            return found
    return None


def first_place_of_interest(source: Source, reading: Reading, found: Survey | None) -> Span | None:
    """The first damage, or else the first letter outside ASCII. With no survey, only the head is searched."""
    if not found:
        source = BytesSource(source.read(0, 1 << 16))
        found = Survey(first_damage=0 if reading.stories else None, first_foreign=0)
    for landmark, start in ((Landmark.DAMAGE, found.first_damage), (Landmark.FOREIGN, found.first_foreign)):
        if start is not None and (place := next_landmark(source, [reading], landmark, start - 1)):
            return place
    return None


def find_text(
    source: Source,
    reading: Reading,
    text: str,
    place: int,
    forward: bool = True,
    choices: Choices = NO_CHOICES,
    progress: Progress = no_progress,
) -> Span | None:
    """Searches the text as this reading shows it, in any letter case."""
    pattern = re.compile(re.escape(text), re.IGNORECASE)
    for start, end in _pages(source, reading, place, forward, progress):
        section, beyond = reading.section_at(start), end + 16 * len(text)
        plain = section.encoding.decode(source.read(start, beyond))
        if (
            choices
            or reading.layout
            or pattern.search(section.repairer.repair(plain).text if section.repairer else plain)
        ):
            spans = _matches(pattern, Passage.joined(list(reading.pages(source, start, beyond, choices))))
            if found := _nearest(spans, place, forward):
                return found
    return None


def find_bytes(
    source: Source, wanted: bytes, place: int, forward: bool = True, progress: Progress = no_progress
) -> Span | None:
    for start in range(place + 1, source.size, CHUNK) if forward else range(place - CHUNK, -CHUNK, -CHUNK):
        progress(max(0, start), source.size)
        data = source.read(max(0, start), start + CHUNK + len(wanted) - 1)
        if (found := data.find(wanted) if forward else data.rfind(wanted)) >= 0:
            return max(0, start) + found, max(0, start) + found + len(wanted)
    return None


def differing(passage: Passage, others: Sequence[Passage]) -> list[bool]:
    """For each character, whether any of the others has something else at its first byte."""
    flags = [False] * len(passage.text)
    for other in others:
        if other.text != passage.text:
            theirs = set(zip(other.offsets, other.text, strict=False))
            flags = [
                flag or ours not in theirs
                for flag, ours in zip(flags, zip(passage.offsets, passage.text, strict=False), strict=True)
            ]
    return flags


def disagreements(passage: Passage, others: Sequence[Passage]) -> list[Span]:
    spans, index = [], 0
    for differs, run in groupby(differing(passage, others)):
        end = index + len(list(run))
        if differs:
            spans.append((passage.offsets[index], passage.offsets[end]))
        index = end
    return spans


def _pages(source: Source, reading: Reading, place: int, forward: bool, progress: Progress) -> Iterator[Span]:
    place = min(max(0, place), source.size - 1)
    while 0 <= place < source.size:
        progress(place, source.size)
        section = reading.section_at(place)
        pages = pages_for(source, section)
        start, end = pages.page_at(place)
        yield start, end
        place = max(end, place + 1) if forward else (start if start > pages.start else section.start) - 1


def _matches(pattern: re.Pattern[str], passage: Passage) -> list[Span]:
    return [
        (passage.offsets[match.start()], passage.offsets[match.end()])
        for match in pattern.finditer(passage.text)
    ]


def _nearest(spans: list[Span], place: int, forward: bool) -> Span | None:
    if forward:
        return min((span for span in spans if span[0] > place), default=None)
    return max((span for span in spans if span[0] < place), default=None)
