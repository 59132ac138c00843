"""What happened to a text, as one of its words went through it."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.messages import review as say
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import LOST_LETTERS, Story
from mojiscope.engine.review.previews import as_garbled
from mojiscope.engine.review.sentences import widened
from mojiscope.engine.review.table_words import is_by_table
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source

_MOST_STORIES, _MOST_LOOKED_AT = 3, 400


class Stage(NamedTuple):
    caption: str
    word: str
    is_garbled: bool


def stages_of(
    source: Source, reading: Reading, changes: Iterable[Edit], place: int | None
) -> list[list[Stage]]:
    """A chain for each story among the `changes`. With none, that of the word at `place`."""
    examples: dict[Story, Edit] = {}
    for change in sorted(islice(changes, _MOST_LOOKED_AT), key=_how_poor_an_example):
        if change.after:
            examples.setdefault(change.story, change)
    if examples or place is None:
        return [_of_change(_one_word(change)) for change in list(examples.values())[:_MOST_STORIES]]
    page = reading.page_at(source, place)
    word = widened(page, at := max(0, page.index_at(place)), min(at + 1, len(page.text)))
    encoding, other = reading.section_at(place).encoding, as_garbled(reading).sections[0].encoding
    if encoding is UTF_8:
        return []
    data, text = source.read(word.offsets[0], word.offsets[-1]), with_replacements(word.text)
    return [
        [
            Stage(say.WRITTEN_AS(encoding=encoding.short_name), text, False),
            Stage(say.OPENED_AS(encoding=other.short_name), with_replacements(other.decode(data)), True),
            Stage(say.IN_THE_COPY(), text, False),
        ]
    ]


def _how_poor_an_example(change: Edit) -> tuple[bool, bool, bool]:
    return not change.applied, bool(change.lost or change.restored), not 4 <= len(change.after) <= 16


def _one_word(change: Edit) -> Edit:
    """Neighbouring words are repaired as one change."""
    old, new = change.before.split(" "), change.after.split(" ")
    words = [pair for pair in zip(old, new, strict=False) if pair[0] != pair[1] and len(old) == len(new)]
    before, after = max(words, key=lambda pair: len(pair[1]), default=(change.before, change.after))
    return change._replace(before=before, after=after)


def _of_change(change: Edit) -> list[Stage]:
    story, steps = change.story, change.story.steps
    last = Stage(say.IN_THE_COPY() if change.applied else say.IF_ACCEPTED(), change.after, False)
    if not steps or is_by_table(change):
        caption = say.LETTER_LOST() if story == LOST_LETTERS else story.title
        return [Stage(say.PROBABLY_WRITTEN(), change.after, False), Stage(caption, change.before, True), last]
    stages = [Stage(say.WRITTEN_AS(encoding=story.origin.short_name), change.after, False)]
    for done, step in enumerate(steps, 1):
        later = Story(steps[done:])
        word = with_replacements(later.undo(change.before) or later.undo_roughly(change.before))
        if step.wording or step.misread not in ENCODINGS:
            caption = Story((step,)).sentence()
        else:
            opened = say.OPENED_AS if step.misread == UTF_8.label else say.OPENED_AND_SAVED
            caption = opened(encoding=ENCODINGS[step.misread].short_name)
        stages.append(Stage(caption, word, True))
    return [*stages, last]
