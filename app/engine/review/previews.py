"""A few telling lines of a file, before and after a reading."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.separators import LINE
from mojiscope.engine.containers.container import Container
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.containers.tables.audio.album import Album
from mojiscope.engine.detect.diagnosis import Verdict
from mojiscope.engine.fields.pipeline import diagnose_text
from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages.files import ABOUT_FILE
from mojiscope.engine.repair.steps import WINDOWS_1252
from mojiscope.engine.review.plain_verdict import plain_summary, short_story
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.navigation import Landmark, next_landmark
from mojiscope.engine.text.pages import PAGE
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import FileSource, Progress, Source, no_progress

_MOST_LINES = 40
_TELLING = re.compile(r"[^\t -~]")


class Line(NamedTuple):
    start: int
    before: str
    """Undecodable bytes are lone surrogates here."""
    after: str


def preview(
    source: Source,
    before: Reading,
    after: Reading,
    place: int = 0,
    choices: Choices = NO_CHOICES,
    progress: Progress = no_progress,
) -> list[Line]:
    """From `place` on, the lines that change or are not plain ASCII. With none, the first lines."""
    if not source.size:
        return []
    search = partial(next_landmark, source, [before], Landmark.FOREIGN)
    start, _ = search(place - 1, True, progress) or search(-1, True, progress) or (0, 0)
    new = Passage.joined(list(after.pages(source, start, start + 2 * PAGE, choices)))
    old = Passage.joined(list(before.pages(source, new.offsets[0], max(new.offsets[-1], start + 1))))
    spans = (
        (new.offsets[found.start()], new.offsets[found.end()], found[0]) for found in LINE.finditer(new.text)
    )
    lines = [Line(first, old.between(first, last).text, text) for first, last, text in spans if last > start]
    telling = [line for line in lines if line.before != line.after or _TELLING.search(line.before)]
    return (telling or lines)[:_MOST_LINES]


def as_garbled(reading: Reading) -> Reading:
    """What the user has probably seen of it."""
    western = ENCODINGS[WINDOWS_1252]
    if reading is not reading.as_it_stands or reading.encoding == UTF_8.label:
        return reading.as_it_stands
    return Reading.plain(UTF_8 if western.label in (reading.encoding, *reading.also) else western)


def preview_file(
    path: Path, hints: Hints, reading: Reading | None, choices: Choices, progress: Progress = no_progress
) -> tuple[str, list[Line]]:
    """What the file is, and its lines as most programs show them and as they would be written."""
    with FileSource(path) as source:
        if container := container_of(source, hints.format, progress, archives=False):
            container = container.only() if isinstance(container, Album) else container
            return _first_damaged_part(container, hints, progress)
        diagnosis = diagnose_text(source, hints, None, path, True, progress)
        if not diagnosis.has_text:
            return diagnosis.summary, []
        after = reading or diagnosis.best
        told = short_story(reading) if reading else plain_summary(diagnosis)
        return told, preview(source, as_garbled(after), after, 0, choices, progress)


def _first_damaged_part(container: Container, hints: Hints, progress: Progress) -> tuple[str, list[Line]]:
    for part, source, found, *_ in ContainerExport(container, hints, None).treated(progress):
        if found and found.has_text and found.verdict is not Verdict.SOUND:
            lines = preview(source, as_garbled(found.best), found.best, progress=progress)
            return ABOUT_FILE(path=part.name, remark=plain_summary(found)), lines
    return say.ALL_SOUND(format=container.title()), []
