"""Words that show a person what a worked-out table does."""

import re

from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.substituted import ByTable, Substituted
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source

_LONGEST, _A_GOOD_LENGTH, _MOST_WORDS = 40, 7, 3000


def is_by_table(change: Edit) -> bool:
    return bool(change.story.steps) and isinstance(change.story.steps[0], ByTable)


def examples_of(table: Substituted) -> dict[str, str]:
    """For each symbol, a word of the file that has it, and as few unsure ones besides as can be."""
    unsure, examples = {letter.symbol for letter in table.unsure}, dict[str, str]()
    words = list(dict.fromkeys(_word_pattern(table).findall(table.sample)))[:_MOST_WORDS]
    for word in sorted(
        words, key=lambda word: (len(unsure.intersection(word)), abs(len(word) - _A_GOOD_LENGTH))
    ):
        for symbol in word:
            examples.setdefault(symbol, word)
    return examples


def word_at(source: Source, reading: Reading, table: Substituted, place: int) -> str:
    """As the file has it. Any sign may be a letter there, so only what the table makes a space ends it."""
    page = reading.as_it_stands.page_at(source, place)
    index, syntax = page.index_at(place), reading.layout.syntax if reading.layout else None
    words = _word_pattern(table, syntax.separator if isinstance(syntax, Delimited) else "").finditer(
        page.text
    )
    return next((word[0] for word in words if word.end() > index), "")


def _word_pattern(table: Substituted, separator: str = "") -> re.Pattern[str]:
    spaces = "".join(letter.symbol for letter in table.letters if letter.text == " ")
    return re.compile(rf"[^ \t\r\n{re.escape(spaces + separator)}]{{1,{_LONGEST}}}")
