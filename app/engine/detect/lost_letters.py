"""Tells whether a file's marks stand for lost letters, and in which language."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMNS, POOLED, language_of
from mojiscope.engine.repair.blanks import LATIN_PAGES, Blanks, MarkedWord, marked_words, words_outside_ascii
from mojiscope.engine.settings.hints import Hints

_MOST_PLACES, _MOST_WORDS, _MOST_OWN_WORDS = 2000, 40, 20_000
_LANGUAGES_TRIED, _WORDS_TRIED, _IN_REACH = 4, 10, 8.0
_INSIDE_A_WORD = re.compile(r"[^\W\d_]\?+[a-z]|[A-Z]\?+[A-Z]{2}|^\?[a-z]{3}")
_SEVERAL = 4
_NO_QUESTIONS = [
    r"\?(?:(?<=[^\W\d_]\?)\?*[a-z]|(?<=[A-Z]\?)\?*[A-Z]{2}|(?<![\w?]\?)[a-z]{3})(?!\w*=)",
    r"\?(?<=[^\W\d_]\?)\?* [a-z]",
]
"""Inside a word but not in an address, and before a small letter. Chat is full of the second kind."""


def find_blanks(text: str, hints: Hints) -> Blanks | None:
    """`text` is repaired, but holds no U+FFFD that a repair made."""
    patterns, marks = list(_NO_QUESTIONS) if "?" in text else [], ""
    if "\ufffd" in text or "ï¿½" in text:
        patterns, marks = [*patterns, "\ufffd|ï¿½"], "\ufffd"
    found = (word[0] for mark in patterns for word in islice(marked_words(text, mark, True), _MOST_PLACES))
    words = [word for word in dict.fromkeys(found) if len(word) > 1 and re.search("[A-Za-z]", word)]
    if not words:
        return None
    words = words[:: 1 + len(words) // _MOST_WORDS]
    marks += "?" if any("?" in word for word in words) else ""
    runs = [run for word in words for run in re.findall("[?\ufffd]+(?=[^?\ufffd])", word)]
    by_byte = bool(runs) and min(map(len, runs)) > 1 and (len(runs) > 2 or max(map(len, runs)) == 3)
    start = max(0, text.index(words[0]) - 200)
    blanks = Blanks(marks, None, (), by_byte)
    language = _language(text[start : start + 1500], words[:_WORDS_TRIED], blanks, hints)
    blanks = replace(blanks, language=language, own_words=tuple(words_outside_ascii(text, _MOST_OWN_WORDS)))
    if "?" not in marks or _are_no_questions([word for word in words if "?" in word], blanks):
        return blanks
    return replace(blanks, marks="\ufffd") if "\ufffd" in marks else None


def _are_no_questions(words: Sequence[str], blanks: Blanks) -> bool:
    """Filling them in must make real words: the more of them stand inside words, the fewer."""
    inside = [word for word in words if _INSIDE_A_WORD.search(word)]
    guesses = [outcome.guess for outcome in blanks.guesses([*map(MarkedWord, words)])]
    real = [guess for guess in guesses if blanks.is_real(guess)]
    share = 0.1 if len(inside) >= _SEVERAL else 1 / 3 if inside else 0.7
    return any(len(word) > 3 for word in real) and len(real) >= share * len(words)


def _language(context: str, words: Sequence[str], blanks: Blanks, hints: Hints) -> str | None:
    """The whole words around suggest a few languages, and the marked words choose among them."""
    latin = {code for page in LATIN_PAGES for code in page.languages}
    costs = text_costs([re.sub(f"\\S*[{blanks.marks}]\\S*", "", context)])[0] + hints.language_prices
    columns = [at for at in np.argsort(costs).tolist() if COLUMNS[at] in latin or COLUMNS[at] == POOLED]
    dearest = costs[columns[0]] + _IN_REACH * len(words)
    close = [at for at in columns[:_LANGUAGES_TRIED] if costs[at] < dearest]
    if len(close) > 1:
        close.sort(key=lambda at: costs[at] + replace(blanks, language=language_of(COLUMNS[at])).cost(words))
    return language_of(COLUMNS[close[0]])
