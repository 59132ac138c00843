"""An alphabet that was moved by one fixed step: glyph numbers, a symbol font, or a lost high byte."""

from collections import Counter

import numpy as np

from mojiscope.engine.model.pairs import rough_costs
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMN_PRICES, COLUMNS, language_of
from mojiscope.engine.repair.substituted import Letter, Substituted
from mojiscope.engine.substitution.polishing import polished
from mojiscope.engine.text.source import no_progress

_ALPHABETS = [
    (range(0x20, 0x7F), "etaoinrs"),
    (range(0x410, 0x450), "оеаинтср"),
    (range(0x386, 0x3CF), "αοτεινσ"),
    (range(0x5D0, 0x5EB), "יוהלאתרמ"),
    (range(0x621, 0x64B), "اليمونت"),
    (range(0xE01, 0xE5C), "านรอกเง่"),
]
"""Each with its commonest letters."""
_PICTURES = range(0x2400, 0x2421)
_TRIED, _COMMONEST, _USUAL_LETTER = 240, 3, 4.0


def shifted(text: str) -> Substituted | None:
    """The step that makes the likeliest pairs of characters, if they are those of a language."""
    start, counts = text[:_TRIED], Counter(symbol for symbol in text if symbol not in " \n")
    steps = {
        (block, ord(letter) - _number(symbol)): None
        for symbol, _ in counts.most_common(_COMMONEST)
        for block, letters in _ALPHABETS
        for letter in letters
        if letter != symbol.lower()
    }
    numbers = [(_number(symbol), count) for symbol, count in counts.items()]
    steps = {shift: None for shift in steps if _moved(numbers, *shift) > 0.6 * counts.total()}
    tables = [_table({*start}, block, step) for block, step in steps]
    if not tables:
        return None
    costs = rough_costs([start.translate(table) for table in tables])
    if costs.min() > _USUAL_LETTER * len(start):
        return None
    block, step = [*steps][int(costs.argmin())]
    return _with_probabilities(text, _table(set(counts), block, step), block, step)


def _moved(numbers: list[tuple[int, int]], block: range, step: int) -> int:
    return sum(count for number, count in numbers if number + step in block)


def _table(symbols: set[str], block: range, step: int) -> dict[int, str]:
    others = symbols - {" ", "\n"}
    return {ord(symbol): chr(code) for symbol in others if (code := _number(symbol) + step) in block}


def _number(symbol: str) -> int:
    """A glyph number that would be white space comes from a PDF as its picture."""
    return code - _PICTURES.start if (code := ord(symbol)) in _PICTURES else code


def _with_probabilities(text: str, table: dict[int, str], block: range, step: int) -> Substituted:
    """Where only letters were moved, onto signs that stayed, a full stop may be either."""
    language = COLUMNS[int(np.argmin(text_costs([text.translate(table)])[0] + COLUMN_PRICES))]
    moved_signs = block.start < 0x80
    choices = {
        chr(code): [letter, chr(code)] if 0x20 < code < 0x7F and not moved_signs else [letter]
        for code, letter in table.items()
    }
    letters = polished(text, choices, language, no_progress)
    unseen = (code - step for code in block if chr(code - step if code >= step else 0) not in "\0 \t\r\n")
    rest = [Letter(chr(code), chr(code + step), 1.0) for code in unseen if code not in table]
    return Substituted.of([*letters.values(), *rest], language_of(language), text, is_a_shift=True)
