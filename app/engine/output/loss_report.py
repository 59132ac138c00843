"""Goes through a file to list what its export would lose, and where."""

import re
from collections import Counter

from mojiscope.engine.charsets.encoding import UNDECODABLE_PATTERN
from mojiscope.engine.output.losses import Loss, count_lost, round_trip
from mojiscope.engine.output.respelling import Respelling
from mojiscope.engine.text.choices import Choices
from mojiscope.engine.text.lines import Lines
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, Span

_MOST_LOSSES = 200


def losses_in(
    source: Source, reading: Reading, choices: Choices, respelling: Respelling, progress: Progress
) -> list[Loss]:
    """Undecodable bytes, and then the commonest characters."""
    target, counts = respelling.target, Counter[str | None]()
    first_chunks: dict[str | None, Span] = {}
    for chunk in reading.chunks(source, choices, progress):
        found = count_lost(target, respelling.as_near_as_can_be(chunk.without_binary))
        counts += found
        first_chunks = dict.fromkeys(found, (chunk.start, chunk.end)) | first_chunks
    if not counts:
        return []
    listed: dict[str | None, int] = {None: counts.pop(None)} if None in counts else {}
    listed.update(counts.most_common(_MOST_LOSSES))
    places = _first_places(source, reading, choices, {lost: first_chunks[lost] for lost in listed})
    lines = Lines(source, reading)
    lines.count(progress)
    losses = []
    for character, count in listed.items():
        place, swapped_for = places[character], round_trip(target, character) if character else None
        losses.append(Loss(character, count, lines.number_at(place) or 1, place, swapped_for))
    return losses


def _first_places(
    source: Source, reading: Reading, choices: Choices, chunks: dict[str | None, Span]
) -> dict[str | None, int]:
    """Of each character, within the chunk that it first comes in. None stands for an undecodable byte."""
    places: dict[str | None, int] = {}
    for span in set(chunks.values()):
        wanted = {character for character in chunks if chunks[character] == span}
        for page in reading.pages(source, *span, choices):
            for character in list(wanted):
                if found := re.search(re.escape(character) if character else UNDECODABLE_PATTERN, page.text):
                    places[character] = page.offsets[found.start()]
                    wanted.remove(character)
            if not wanted:
                break
        places |= dict.fromkeys(wanted, span[0])  # made by NFC, so not in the text as it is shown
    return places
