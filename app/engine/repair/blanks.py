"""Letters that lost all their bytes, as in `M�ller` and `M?ller`. They can only be guessed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.separators import LINE_ENDS
from mojiscope.engine.model import priors
from mojiscope.engine.model.gaps import Filling, Gap, fill
from mojiscope.engine.model.tables import COLUMNS, POOLED, code_points
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.noise import Letters, Outcome, outcome_from
from mojiscope.engine.repair.story import LOST_LETTERS

_MARK = "[?\ufffd]|ï¿½"
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏ]"
_WORD = re.compile(f"(?:{_MARK}|{_LETTER})+")
_ADDRESS_OR_CODE = re.compile(r"://|www\.|[=&\\{}|^$*+]|[(<]\?|\?[:(\[.]\w|\.\w+\?\w|\w/\w*\?")
_OPERATOR = re.compile(r"&&|\|\||=>|[=!]==|\)\{|\bvoid 0|\bfunction\(")
_AROUND = re.compile(r"[^\s,;\"<>]*<?")
_LINE_END = re.compile(f"[{LINE_ENDS}]")
_SENTENCE_END = re.compile(rf"""[{LINE_ENDS}"')\]]|\Z|[,;\t]\S| +[^a-z]""")
_SIGNS = "’‘“”„«»–—…€£°´·¿¡\xa0\xadºª"
_LONE_SIGNS = "«»–—…€£°·\xa0"
_LATIN = "".join(filter(str.isalpha, map(chr, [*range(0xC0, 0x180), *range(0x218, 0x21C)])))
LATIN_PAGES = [
    *(ENCODINGS[f"windows-{number}"] for number in (1252, 1250, 1254, 1257)),
    *(ENCODINGS[f"iso-8859-{number}"] for number in (3, 14)),
]
_MARK_FOR_EACH_BYTE = "[?\ufffd]{3}(?![?\ufffd])|[?\ufffd]{2}"
_MOST_MARKS, _KEPT_WORDS = 6, 100_000
_FROM_THE_FILE = 0.95


def marked_words(text: str, marks: str, by_byte: bool) -> Iterator[re.Match[str]]:
    """The words in which a match of the pattern `marks` may stand for a letter."""
    end = 0
    for mark in re.finditer(marks, text):
        if mark.start() < end:
            continue
        reach = max(end, mark.start() - 40)
        word = next(
            each for each in _WORD.finditer(text, reach, mark.end() + 40) if each.end() > mark.start()
        )
        end = word.end()
        count = len(re.findall(_marks(by_byte), word[0]))
        letters = len(re.findall(_LETTER, word[0].replace("ï¿½", "")))
        if count <= min(_MOST_MARKS, 2 * letters + 2) and ("?" not in word[0] or not _is_in_code(text, word)):
            yield word


def _marks(by_byte: bool) -> str:
    """The pattern for what stands for one character."""
    return f"{_MARK_FOR_EACH_BYTE}|{_MARK}" if by_byte else _MARK


def _is_in_code(text: str, word: re.Match[str]) -> bool:
    left = _LINE_END.split(text[max(0, word.start() - 100) : word.start()])[-1]
    right = _LINE_END.split(text[word.end() : word.end() + 100])[0]
    if ":" in right and _OPERATOR.search(left + word[0] + right):
        return True
    before, after = _AROUND.match(left[::-1]), _AROUND.match(right)
    return bool(before and after and _ADDRESS_OR_CODE.search(before[0][::-1] + word[0] + after[0]))


@dataclass(frozen=True)
class Blanks:
    """How one file's blanks are guessed."""

    marks: str
    language: str | None
    own_words: tuple[str, ...] = field(default=(), repr=False)
    """The file's words outside ASCII, as often as they came."""
    by_byte: bool = False
    """Whether each byte of UTF-8 got a mark, as in `M??ller`."""

    def edits(self, text: str, guess: bool) -> list[Edit]:
        """They are only offered, unless the user asked to `guess`. Each line is judged by itself."""
        marks = "|".join([*map(re.escape, self.marks), *["ï¿½"] * ("\ufffd" in self.marks)])
        words = list(marked_words(text, marks, self.by_byte))
        outcomes = self.guesses([(word[0], bool(_SENTENCE_END.match(text, word.end()))) for word in words])
        edits = []
        for word, outcome in zip(words, outcomes, strict=True):
            if outcome.alternatives and outcome.guess != word[0]:
                (after, chance), *others = outcome.alternatives
                edits.append(
                    Edit(*word.span(), word[0], after, LOST_LETTERS, chance, guess, (*others,), outcome.lost)
                )
        return edits

    def outcomes(self, words: Sequence[tuple[str, bool]]) -> list[Outcome]:
        """Each word comes with whether a sentence may end after it."""
        patterns = [self._pattern(*each) for each in words]
        own, names = (
            fill(patterns, COLUMNS.index(each)) if words else [] for each in (self.language or POOLED, POOLED)
        )
        found = []
        for (word, _), pattern, *fillings in zip(words, patterns, own, names, strict=True):
            prices = np.array([0, priors.A_NAME if word[0].isupper() else 2 * priors.A_NAME]) + [
                each.cost for each in fillings
            ]
            cost = -float(np.logaddexp.reduce(-prices))
            shares = list(zip(np.exp(cost - prices).tolist(), fillings, strict=True))
            if known := self._from_the_file(pattern):
                shares = [
                    (_FROM_THE_FILE, known),
                    *((share * (1 - _FROM_THE_FILE), each) for share, each in shares),
                ]
            found.append(outcome_from(pattern, _mixed(shares), 0.0))
        return found

    def cost(self, words: Sequence[str]) -> float:
        """Of all these words, in its language."""
        patterns = [self._pattern(each, False) for each in words]
        return sum(each.cost for each in fill(patterns, COLUMNS.index(self.language or POOLED)))

    def guesses(self, words: Sequence[tuple[str, bool]]) -> list[Outcome]:
        """`outcomes`, kept: words recur."""
        known = {word: self._known.get(word) for word in words}
        new = [word for word, outcome in known.items() if not outcome]
        known |= zip(new, self.outcomes(new), strict=True)
        self._known.update(
            {word: outcome for word in new[: _KEPT_WORDS - len(self._known)] if (outcome := known[word])}
        )
        return [outcome for word in words if (outcome := known[word])]

    @cached_property
    def _known(self) -> dict[tuple[str, bool], Outcome]:
        return {}

    def _pattern(self, word: str, may_end_sentence: bool) -> list[str | Gap]:
        items = re.findall(f"{_marks(self.by_byte)}|.", word)
        marks = [*self.marks, *["ï¿½"] * ("\ufffd" in self.marks)]
        price = 0.0 if may_end_sentence else priors.QUESTION_IN_A_SENTENCE
        return [
            _gap(
                self.language,
                price if {*items[at:]} == {"?"} else None,
                at > 0 and word[-1].islower(),
                len(items) == 1,
            )
            if (each[0] in marks and (each[1:] or not self.by_byte)) or each in marks[len(self.marks) :]
            else each[0]
            for at, each in enumerate(items)
        ]

    def _from_the_file(self, pattern: list[str | Gap]) -> Filling | None:
        masked = _masked("".join(each if isinstance(each, str) else "?" for each in pattern))
        words = [
            word
            for word in self._by_mask.get(masked, ())
            if all(
                isinstance(ours, Gap) or ours.lower() == theirs.lower()
                for ours, theirs in zip(pattern, word, strict=True)
            )
        ]
        if not words:
            return None
        is_upper = "".join(each for each in pattern if isinstance(each, str)).isupper() and len(pattern) > 2
        cased = [
            word.upper() if is_upper else word.capitalize() if word.isupper() else word for word in words
        ]
        counts = [
            Counter(word[at] for word in cased if len(word) == len(pattern))
            for at, each in enumerate(pattern)
            if isinstance(each, Gap)
        ]
        return Filling(
            0.0, [[(letter, count / len(words)) for letter, count in each.items()] for each in counts]
        )

    @cached_property
    def _by_mask(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word in self.own_words:
            found.setdefault(_masked(word), []).append(word)
        return found


def words_outside_ascii(text: str) -> list[str]:
    lines = (line for line in text.splitlines() if not line.isascii())
    words = _WORD.findall(unicodedata.normalize("NFC", "\n".join(lines)))
    return [word for word in words if not word.isascii() and not re.search(_MARK, word)]


def _masked(word: str) -> str:
    return word.encode("ascii", "replace").decode().lower()


def _mixed(shares: list[tuple[float, Filling]]) -> list[Letters]:
    mixed = []
    for gap in zip(*(each.letters for _, each in shares), strict=True):
        sums: Counter[str] = Counter()
        for (share, _), letters in zip(shares, gap, strict=True):
            sums.update({letter: share * chance for letter, chance in letters})
        mixed.append([(letter, float(chance)) for letter, chance in sums.most_common()])
    return mixed


@cache
def _gap(language: str | None, question_price: float | None, is_small: bool, is_alone: bool) -> Gap:
    """With a price, the mark may be a real question mark."""
    pages = [each for each in LATIN_PAGES if language in each.languages]
    letters = filter(str.islower, _LATIN) if is_small else _LATIN
    prices = {each: priors.FOREIGN_LETTER * bool(pages and each not in pages[0].table) for each in letters}
    prices |= dict.fromkeys(_LONE_SIGNS if is_alone else _SIGNS, 0.0) | (
        {} if question_price is None else {"?": question_price}
    )
    return Gap(code_points("".join(prices)), np.array([*prices.values()]), "é", is_guess=True)
