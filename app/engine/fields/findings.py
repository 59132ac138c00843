"""Lists what is wrong with a text, each with its line and column, or its cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import UNDECODABLE_PATTERN, with_replacements
from mojiscope.engine.charsets.separators import LINE_END
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.places import cells_at, is_a_sheet
from mojiscope.engine.formats.data.tables import Delimited, column_letters
from mojiscope.engine.messages import findings as say
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.model.priors import SURE
from mojiscope.engine.repair.edits import Edit, replaced
from mojiscope.engine.repair.leftovers import junk_left, lost_places
from mojiscope.engine.repair.story import LOST_LETTERS
from mojiscope.engine.repair.substituted import ByTable
from mojiscope.engine.text.checkpoints import pages_of
from mojiscope.engine.text.reading import Chunk, Reading
from mojiscope.engine.text.source import Progress, Source, no_progress
from mojiscope.engine.text.survey import Survey

_QUOTED = 60
_FOREIGN = re.compile("[^\x00-\x7f]")
_BAD_BYTES = re.compile(f"{UNDECODABLE_PATTERN.pattern}+")
_WORD = re.compile(rf"\S{{0,{_QUOTED}}}")


class Problem(StrEnum):
    GARBLED = "garbled"
    NOT_UTF_8 = "not UTF-8"
    MISLABELLED = "mislabelled"
    UNDECODABLE = "undecodable"
    LOST = "lost"
    JUNK = "junk"
    NAME = "name"
    MORE = "more"


class Finding(NamedTuple):
    problem: Problem
    message: str
    is_sure: bool
    before: str | None = None
    after: str | None = None
    line: int = 1
    """In a sheet, its row."""
    column: int = 1
    """In characters of the text as it stands, from 1."""
    cell: str | None = None
    part: str | None = None
    is_in_sheet: bool = False


_Placed = tuple[int, Finding]


def findings_in(
    source: Source,
    diagnosis: Diagnosis,
    most: int,
    only_offers: bool = False,
    progress: Progress = no_progress,
    format_name: str | None = None,
) -> list[Finding]:
    """The first of them, in order. Doubtful ones never crowd out the sure."""
    if not diagnosis.has_text or diagnosis.verdict is Verdict.SOUND:
        return []
    kept: dict[bool, list[_Placed]] = {False: [], True: []}
    every = _offers(source, diagnosis.best, progress) if only_offers else _all(source, diagnosis, progress)
    for place, finding in every:
        if len(kept[finding.is_sure]) < most:
            kept[finding.is_sure].append((place, finding))
        elif only_offers:
            break
        elif finding.is_sure:
            kept[True].append((place, Finding(Problem.MORE, say.MORE(most), True)))
            break
    placed = sorted([*kept[True], *kept[False]], key=itemgetter(0))
    if not placed and not only_offers:
        is_sure = diagnosis.verdict is not Verdict.DOUBTFUL
        return [Finding(Problem.MISLABELLED if is_sure else Problem.JUNK, diagnosis.summary, is_sure)]
    if is_a_sheet(source):
        return list(_in_cells(source, placed))
    cells = cells_at(source, diagnosis.best, [place for place, _ in placed], format_name)
    found = _in_lines(source, diagnosis.best, placed)
    return [finding._replace(cell=cell) for finding, cell in zip(found, cells, strict=False)]


def _texts(source: Source, reading: Reading, progress: Progress) -> Iterator[tuple[int, str, Chunk]]:
    """Each chunk's text as it stands, with its place in characters."""
    place = 0
    for chunk in reading.chunks(source, progress=progress):
        yield place, (plain := chunk.repaired.plain if chunk.repaired else chunk.text), chunk
        place += len(plain)


def _offers(source: Source, reading: Reading, progress: Progress) -> Iterator[_Placed]:
    for place, _, chunk in _texts(source, reading, progress):
        if chunk.repaired and len(chunk.repaired.places) > chunk.repaired.repairs:
            offers = (edit for edit in chunk.repaired.edits if not edit.applied)
            yield from ((place + edit.start, _of_edit(edit, "")) for edit in offers)


def _all(source: Source, diagnosis: Diagnosis, progress: Progress) -> Iterator[_Placed]:
    reading, survey = diagnosis.best, diagnosis.survey or Survey()
    is_utf8 = reading.encodings == (UTF_8.label,)
    if diagnosis.is_held or not (is_utf8 or reading.is_mixed):
        is_sure = not is_utf8 or bool(survey.undecodable or diagnosis.obstacle)
        first = _first_foreign(source, reading, progress)
        yield first, Finding(Problem.NOT_UTF_8, diagnosis.summary, is_sure)
    has_leftovers = survey.lost or survey.junk or survey.undecodable
    if diagnosis.is_held or not (survey.repairs or survey.offers or has_leftovers):
        return
    for place, plain, chunk in _texts(source, reading, progress):
        edits = chunk.repaired.edits if chunk.repaired else []
        found_here = [
            (edit.start, _of_edit(edit, reading.encoding))
            for edit in edits
            if edit.story.is_damage or not edit.story.steps or reading.is_mixed
        ]
        if has_leftovers:
            blanked = [(edit.start, edit.end, " " * (edit.end - edit.start)) for edit in edits]
            rest = replaced(chunk._replace(text=plain).without_binary, blanked)
            found_here += _leftovers(rest, survey, bool(reading.stories))
        yield from ((place + at, finding) for at, finding in sorted(found_here, key=itemgetter(0)))


def _first_foreign(source: Source, reading: Reading, progress: Progress) -> int:
    """In UTF-16 and UTF-32, even ASCII is not as UTF-8 has it."""
    if reading.sections[0].encoding.unit == 1:
        for place, plain, _ in _texts(source, reading.as_it_stands, progress):
            if found := _FOREIGN.search(plain):
                return place + found.start()
    return 0


def _of_edit(edit: Edit, encoding: str) -> Finding:
    story, before, after = edit.story, with_replacements(edit.before), with_replacements(edit.after)
    quotes = {"before": _short(before), "after": _short(after)}
    if edit.applied:
        problem = Problem.NOT_UTF_8 if story.steps and not story.is_damage else Problem.GARBLED
        message = say.SHOULD_BE(0, **quotes, story=story.sentence(encoding))
        return Finding(problem, message, True, before, after)
    message = say.MAY_BE(0, **quotes, confidence=percent(edit.confidence))
    if story == LOST_LETTERS:
        return Finding(Problem.LOST, message, "\ufffd" in before, before, after)
    is_sure = edit.confidence >= SURE and any(isinstance(step, ByTable) for step in story.steps)
    return Finding(Problem.GARBLED, message, is_sure, before, after)


def _leftovers(text: str, survey: Survey, is_damaged: bool) -> Iterator[_Placed]:
    def word(at: int) -> str:
        return with_replacements(next(_WORD.finditer(text, at))[0])

    for run in _BAD_BYTES.finditer(text) if survey.undecodable else ():
        yield run.start(), Finding(Problem.UNDECODABLE, say.UNDECODABLE(len(run[0])), True)
    for mark, places in lost_places(text).items() if survey.lost else ():
        for at in places:
            # A mark that stands alone may be meant, as in a program that looks for it.
            neighbours = text[max(0, at - 1) : at] + word(at).lstrip(mark)[:1]
            is_sure = mark != "???" and any(map(str.isalpha, neighbours))
            yield at, Finding(Problem.LOST, say.LOST(mark=mark), is_sure or is_damaged, word(at))
    for at in junk_left(text, is_damaged) if survey.junk else ():
        yield at, Finding(Problem.JUNK, say.JUNK(word=word(at)), is_damaged, word(at))


def _short(text: str) -> str:
    return text if len(text) <= _QUOTED else text[:_QUOTED] + "…"


def _by_text(texts: Iterable[str], placed: Sequence[_Placed]) -> Iterator[tuple[str, list[_Placed]]]:
    """Each text up to the last that has findings, with its own, placed in it."""
    start, done = 0, 0
    for text in texts if placed else ():
        own = []
        for place, finding in islice(placed, done, None):
            if place >= start + len(text):
                break
            own.append((place - start, finding))
        yield text, own
        start, done = start + len(text), done + len(own)
        if done == len(placed):
            return


def _in_lines(source: Source, reading: Reading, placed: Sequence[_Placed]) -> Iterator[Finding]:
    line, column = 1, 1
    for text, own in _by_text((chunk.text for chunk in reading.as_it_stands.chunks(source)), placed):
        done = 0
        for place, finding in [*own, (len(text), None)]:
            *before, last = LINE_END.split(text[done:place])
            line, column, done = line + len(before), (1 if before else column) + len(last), place
            if finding:
                yield finding._replace(line=line, column=column)


def _in_cells(source: Source, placed: Sequence[_Placed]) -> Iterator[Finding]:
    table, first = Delimited(), 1
    for text, own in _by_text((page.text for _, page in pages_of(source, table, UTF_8)), placed):
        for (_, finding), (row, column) in zip(own, table.cells_at(text, [at for at, _ in own]), strict=True):
            cell = f"{column_letters(column)}{first + row}"
            yield finding._replace(line=first + row, column=column + 1, cell=cell, is_in_sheet=True)
        first += len(table.widths(text))
