"""Solves a substitution from its text: the language, each letter, its case, and the signs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMN_PRICES, COLUMNS
from mojiscope.engine.repair.substituted import Letter, Substituted
from mojiscope.engine.substitution.alphabets import alphabet_of, letters_of
from mojiscope.engine.substitution.annealing import Annealer, Key
from mojiscope.engine.substitution.noticing import GLYPH_NUMBERS
from mojiscope.engine.substitution.polishing import ANY_DIGIT, polished
from mojiscope.engine.text.source import Progress, no_progress

_USUAL_LANGUAGES = "en de fr es it pt nl pl cs tr sv hu ro fi ru uk bg sr el he ar fa hy ka"
_FOR_THE_LANGUAGE, _MOST_SYMBOLS = 1200, 160
_SHORTEST, _LEAST_ORDER, _MOST_ORDER = 150, 1.15, 2.6
"""Pairs recur this much more often than by chance: less in random text, and more in records and code."""
_OFTEN, _MOST_LETTERS, _MOSTLY = 25, 6, 0.76
_LIGATURES = ["ff", "fi", "fl", "ffi"]
_ASCII_SIGNS, _OTHER_SIGNS = f".,-'\"():?!%{ANY_DIGIT}", "’“”„«»–—\xa0"


def may_be_solved(text: str, keeps_ascii: bool) -> bool:
    """Whether there is enough of it, with as much order as a language has."""
    if keeps_ascii:
        return not GLYPH_NUMBERS.search(text) or len(text) >= _SHORTEST
    pairs, singles = Counter(pairwise(text)), Counter(text)
    repeats = sum(count * (count - 1) for count in pairs.values())
    by_chance = sum(count * (count - 1) for count in singles.values()) ** 2 / len(text) ** 2
    is_figures = sum(singles[symbol] for symbol in "0123456789.,- ") > _MOSTLY * len(text)
    return (
        len(text) >= _SHORTEST
        and not is_figures
        and _LEAST_ORDER < repeats / max(1.0, by_chance) < _MOST_ORDER
    )


def solved(
    text: str,
    keeps_ascii: bool,
    languages: Sequence[str] = (),
    pins: Mapping[str, str] = {},
    progress: Progress = no_progress,
) -> Substituted:
    """With `keeps_ascii`, only what is outside ASCII is unknown. `pins` are symbols that someone has read."""
    counts = Counter(
        symbol for symbol in text if symbol not in " \n" and not (keeps_ascii and symbol.isascii())
    )
    pins = {**_space_in(text, counts), **pins}
    symbols = [symbol for symbol, _ in counts.most_common(_MOST_SYMBOLS) if symbol not in pins]
    # A pinned letter may be another symbol's own character, so the unknown ones get private names.
    names = {symbol: chr(0xF0000 + at) for at, symbol in enumerate(symbols)}
    puzzle = text.translate(str.maketrans({**pins, **names}))
    has_latin = keeps_ascii and _is_among_latin_letters(puzzle)
    if not symbols:
        return replace(Substituted.as_read(pins), sample=text, keeps_ascii=keeps_ascii)
    named = [code for code in languages if letters_of(code)]
    key = _best_key(puzzle, [*names.values()], has_latin, named, progress)
    choices = _choices(key, puzzle, _OTHER_SIGNS if keeps_ascii else _OTHER_SIGNS + _ASCII_SIGNS)
    table = polished(puzzle, choices, key.alphabet.language, progress)
    letters = [_as_shown(table[names[symbol]]._replace(symbol=symbol)) for symbol in symbols]
    letters = sorted(
        [*letters, *Substituted.as_read(pins).letters], key=lambda letter: -counts[letter.symbol]
    )
    return Substituted.of(letters, key.alphabet.language, text, keeps_ascii)


def _space_in(text: str, counts: Counter[str]) -> dict[str, str]:
    """Where the spaces were renumbered too, they are the commonest symbol."""
    (commonest, count), *_ = [*counts.most_common(1), ("", 0)]
    return {commonest: " "} if count > 4 * text.count(" ") and count > len(text) / 10 else {}


def _is_among_latin_letters(puzzle: str) -> bool:
    words = [word for word in puzzle.split() if not word.isascii()]
    return 2 * sum(bool(re.search("[A-Za-z]", word)) for word in words) > len(words)


def _best_key(puzzle: str, symbols: list[str], has_latin: bool, named: list[str], progress: Progress) -> Key:
    """A short run in many languages, and then long ones in those that the best results read like."""
    if named or has_latin:
        languages = named or _likeliest_languages(" ".join(filter(str.isascii, puzzle.split())), 4)
    else:
        start = puzzle[:_FOR_THE_LANGUAGE]
        first = Annealer(start, [symbol for symbol in symbols if symbol in start], False)
        keys = first.keys([*map(alphabet_of, _USUAL_LANGUAGES.split())], 3, 24, progress)
        # A short run often misses, and English is too common to leave to that.
        languages = [*(key.alphabet.language for key in keys[:3]), *_languages_like(keys[0], start), "en"]
    annealer = Annealer(puzzle, symbols, has_latin)
    keys = annealer.keys([*map(alphabet_of, dict.fromkeys(languages))], 8, 36, progress)
    others = [] if named else [code for code in _languages_like(keys[0], puzzle) if code not in languages]
    if others:
        keys += annealer.keys([*map(alphabet_of, others)], 8, 36, progress)
    return max(keys, key=lambda key: key.score)


def _languages_like(key: Key, puzzle: str) -> list[str]:
    return _likeliest_languages(
        puzzle.translate({ord(symbol): own[0] for symbol, own in key.letters.items()}), 2
    )


def _likeliest_languages(text: str, count: int) -> list[str]:
    costs = (text_costs([f" {text} "])[0] + COLUMN_PRICES)[: len(LANGUAGES)]
    return [code for code in (COLUMNS[at] for at in np.argsort(costs)) if letters_of(code)][:count]


def _choices(key: Key, puzzle: str, signs: str) -> dict[str, list[str]]:
    """A common symbol keeps its letter. Of two that share one, the rarer starts as the capital."""
    choices, taken = {}, set[str]()
    in_numbers = _in_numbers(key, puzzle) if ANY_DIGIT in signs else set()
    for symbol, letters in key.letters.items():
        first, is_common = letters[0], puzzle.count(symbol) >= _OFTEN
        likely = letters[:1] if is_common else letters[:_MOST_LETTERS]
        cased = [cased for letter in likely.replace(" ", "") for cased in _cases(letter, key)]
        if key.alphabet.is_latin and ANY_DIGIT in signs and not is_common:
            cased += _LIGATURES
        own = cased if is_common else [*cased, *signs]
        if first == " ":
            own = [*signs, *cased]
        if symbol in in_numbers:
            own.insert(0, ANY_DIGIT)
        elif first in taken:
            own.insert(0, _cases(first, key)[-1])
        choices[symbol] = [*dict.fromkeys(own)]
        if first != " ":
            taken.add(first)
    return choices


def _in_numbers(key: Key, puzzle: str) -> set[str]:
    """The symbols that mostly stand in words with no common letter."""
    common = {
        symbol for symbol, own in key.letters.items() if own[0] != " " and puzzle.count(symbol) >= _OFTEN
    }
    apart = Counter("".join(word for word in puzzle.split() if common.isdisjoint(word)))
    return {symbol for symbol in key.letters if apart[symbol] > 0.6 * puzzle.count(symbol)}


def _cases(letter: str, key: Key) -> list[str]:
    capital = "İ" if letter == "i" and "ı" in key.alphabet.letters else letter.upper()
    return [letter, capital] if len(capital) == 1 and capital != letter and letter != "ς" else [letter]


def _as_shown(letter: Letter) -> Letter:
    return Letter(letter.symbol, "\ufffd", 0.0) if letter.text == ANY_DIGIT else letter
