"""Readings that the ranking passed over, for a person who says that the text still looks wrong."""

from collections.abc import Iterator
from dataclasses import replace

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding, with_replacements
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import Step, misreading_prices
from mojiscope.engine.repair.story import Story
from mojiscope.engine.review.previews import preview
from mojiscope.engine.review.selection import options_for
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, no_progress

_SEARCHED, _PREVIEW, _LINES_RANKED = 1 << 16, 100, 6
_MOST_BY_WORD, _SECOND_MISREADINGS = 6, 24


def has_known_word(source: Source, reading: Reading, hints: Hints, place: int) -> bool:
    """In the stretch of the file around `place`."""
    pages = reading.pages(source, *_around(place))
    return bool(hints.known_word) and hints.is_known_in(page.text for page in pages)


def far_fetched(
    source: Source, shown: Reading, hints: Hints, place: int, progress: Progress = no_progress
) -> list[Reading]:
    """Each gives another text than `shown` near `place`."""
    encoding = shown.section_at(place).encoding
    plain = Reading.plain(encoding)
    lines = preview(source, plain, shown, place, progress=progress)[:_LINES_RANKED]
    if not lines:
        return []
    text = encoding.decode(source.read(*_around(place)))
    by_word = sorted(_giving_known_word(text, encoding, hints, progress), key=lambda story: story.price)
    ranked = options_for("\n".join(line.before for line in lines), encoding, hints, progress=progress)
    found: dict[str, Reading] = {}
    for story in dict.fromkeys([*by_word[:_MOST_BY_WORD], *(option.story for option in ranked)]):
        progress(0, 1)
        reading = _undoing(story, encoding)
        tried = preview(source, plain, reading, place)[:_LINES_RANKED]
        after = with_replacements(" … ".join(line.after.strip() for line in tried))
        found.setdefault(after, replace(reading, preview=after[:_PREVIEW], sample=after))
    found.pop(with_replacements(" … ".join(line.after.strip() for line in lines)), None)
    return list(found.values())


def _around(place: int) -> tuple[int, int]:
    start = max(0, place - _SEARCHED // 2) // 4 * 4  # at the start of a unit of UTF-16 or UTF-32
    return start, start + _SEARCHED


def _undoing(story: Story, encoding: Encoding) -> Reading:
    if len(story.steps) == 1 and story.steps[0] == Step(story.origin.label, encoding.label):
        return Reading.plain(story.origin)
    return Reading((Section(encoding, Repairer.throughout(story) if story.steps else None),))


def _giving_known_word(text: str, encoding: Encoding, hints: Hints, progress: Progress) -> Iterator[Story]:
    """The word is garbled in every way, once and twice, and looked for."""
    known, misreadings = hints.known_word, [ENCODINGS[label] for label in misreading_prices()]
    words = {word for word in (known, known.lower(), known.title(), known.upper()) if not word.isascii()}
    letters = set(text)

    def is_there(garbled: str) -> bool:
        return letters.issuperset(garbled) and garbled in text

    for at, written in enumerate(hints.encodings):
        progress(at, len(hints.encodings))
        for word in words:
            if written.decode(data := written.encode_what_fits(word)) != word:
                continue
            for misread in dict.fromkeys([encoding, *misreadings]):
                if (once := misread.decode(data)) == word:
                    continue
                first = Step(written.label, misread.label)
                if is_there(once):
                    yield Story((first,))
                saved = UTF_8.encode_what_fits(once)
                for again in misreadings[:_SECOND_MISREADINGS]:
                    if is_there(again.decode(saved)):
                        yield Story((first, Step(UTF_8.label, again.label)))
