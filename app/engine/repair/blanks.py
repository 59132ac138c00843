"""Letters that lost all their bytes, as in `M�ller` and `M?ller`. They can only be guessed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.separators import LINE_END, PHRASE_END
from mojiscope.engine.model import priors
from mojiscope.engine.model.gaps import Filling, Gap, Letters, fill
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.tables import COLUMNS, POOLED, code_points
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.noise import APOSTROPHE, Outcome, outcome_from
from mojiscope.engine.repair.story import LOST_LETTERS

_MARK = "[?\ufffd]|ï¿½"
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏ]"
_WORD = re.compile(f"(?:{_MARK}|{_LETTER})+")
_ADDRESS_OR_CODE = re.compile(r"://|www\.|[=&\\{}|^$*+]|[(<]\?|\?[:(\[.]\w|\.\w+\?\w|\w/\w*\?")
_OPERATOR = re.compile(r"&&|\|\||=>|[=!]==|\)\{|\bvoid 0|\bfunction\(")
_AROUND = re.compile(r"^[^\s,;\"<>]*<?")
_NEIGHBOUR = re.compile(r"^[^\w?\ufffd,;\t]*([\w?\ufffd]*)")
_SENTENCE_START = re.compile(r"(?:^|[^\W\d]{3}[.!] )\Z")
_SENTENCE_END = re.compile(r"""["'”’»)\]<*_!]|\Z|[,;\t|]\S| +(?:[^a-z?\ufffd]|\Z|http|www)""")
_NO_WORD = re.compile("[b-df-hj-np-tv-xz]{1,2}")
_SURE_LOSS = re.compile(r"\?[a-z](?!\w*=)|\? [a-z](?!ttp|ww)|\ufffd")
_PROSE = re.compile(r"\S\W+[a-z]|\b[a-z]\w*\W+\w|[¿']")
_SIGNS = "’‘“”„«»–—…€£°´·¿¡\xa0\xadºª"
_LONE_SIGNS = "«»–—…€£°·\xa0"
_LATIN = "".join(filter(str.isalpha, map(chr, [*range(0xC0, 0x180), *range(0x218, 0x21C)])))
LATIN_PAGES = [
    *(ENCODINGS[f"windows-{number}"] for number in (1252, 1250, 1254, 1257)),
    *(ENCODINGS[f"iso-8859-{number}"] for number in (3, 14)),
]
_MARK_FOR_EACH_BYTE = "[?\ufffd]{3}(?![?\ufffd])|[?\ufffd]{2}"
_ELISION = re.compile("(?i:[cdjlmns]|qu|[dns]?[aeu]ll)’[aeiouhéè][a-z]{3,}")
_MOST_MARKS, _TELLING_LENGTH, _KEPT_WORDS = 6, 4, 100_000
_FROM_THE_FILE = 0.95


class MarkedWord(NamedTuple):
    text: str
    starts_sentence: bool = False
    must_be_real: bool = False
    """Its last question mark stays, unless only a letter in its place makes a real word."""
    question_price: float = priors.QUESTION_IN_A_SENTENCE


def marked_words(text: str, marks: str, by_byte: bool) -> Iterator[re.Match[str]]:
    """The words in which a match of the pattern `marks` may stand for a letter."""
    end = 0
    for mark in re.finditer(marks, text):
        if mark.start() < end:
            continue
        reach = max(end, mark.start() - 40)
        nearby = _WORD.finditer(text, reach, mark.end() + 40)
        word = next(word for word in nearby if word.end() > mark.start())
        end = word.end()
        left, right = _sides(word)
        is_in_code = "?" in word[0] and _is_in_code(left, word[0], right)
        if not is_in_code and not _is_gone(left, word[0], right, by_byte):
            yield word


def _sides(word: re.Match[str]) -> tuple[str, str]:
    """What stands near it in its line."""
    text, (start, end) = word.string, word.span()
    return LINE_END.split(text[max(0, start - 100) : start])[-1], LINE_END.split(text[end : end + 100])[0]


def _placed(word: re.Match[str]) -> MarkedWord | None:
    """None if it only ends a question. No model tells `Wer war da?` from `daß`, so prose keeps its marks."""
    (left, right), stem = _sides(word), word[0].rstrip("?")
    starts_sentence = bool(_SENTENCE_START.search(left)) and right.count(" ") > 2
    is_among_losses = _SURE_LOSS.search(f"{left}{stem} {right}")
    if stem == word[0] or not _SENTENCE_END.match(right):
        return MarkedWord(word[0], starts_sentence, must_be_real=stem != word[0] and not is_among_losses)
    is_prose = len(stem) < 3 or _PROSE.search(PHRASE_END.split(left)[-1] + stem)
    # In a line that lost letters, `p? Gotland` and `kwot? 800` need not end a sentence.
    may_go_on = is_among_losses and re.match(" ." if _NO_WORD.fullmatch(stem) else r" \d", right)
    if is_prose and not may_go_on and not re.search(_MARK, stem):
        return None
    return MarkedWord(word[0], starts_sentence, True, priors.QUESTION_AT_AN_END)


def _marks(by_byte: bool) -> str:
    """The pattern for what stands for one character."""
    return f"{_MARK_FOR_EACH_BYTE}|{_MARK}" if by_byte else _MARK


def _is_in_code(left: str, word: str, right: str) -> bool:
    if word.endswith("?") and right.startswith(">"):  # as XML's declaration ends
        return True
    if ":" in right and _OPERATOR.search(left + word + right):
        return True
    before, after = _AROUND.findall(left[::-1])[0], _AROUND.findall(right)[0]
    return bool(_ADDRESS_OR_CODE.search(before[::-1] + word + after))


def _is_gone(left: str, word: str, right: str, by_byte: bool) -> bool:
    """Too little is left to guess from. Marks alone are a short word or a sign only among Latin words."""
    rest, count = re.subn(_marks(by_byte), "", word)
    neighbours = [found for side in (left[::-1], right) if (found := _NEIGHBOUR.findall(side)[0])]
    has_context = rest or (neighbours and all(re.search("[A-Za-z0-9]", side) for side in neighbours))
    return not has_context or count > min(_MOST_MARKS, 2 * len(rest) + 2)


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
        marked = marked_words(text, "|".join(map(re.escape, self._spellings)), self.by_byte)
        words, edits = {word: placed for word in marked if (placed := _placed(word))}, []
        for word, outcome in zip(words, self.guesses([*words.values()]), strict=True):
            if outcome.alternatives and outcome.guess != word[0]:
                (after, chance), *others = outcome.alternatives
                edits.append(
                    Edit(*word.span(), word[0], after, LOST_LETTERS, chance, guess, (*others,), outcome.lost)
                )
        return edits

    def is_real(self, word: str) -> bool:
        if not word.isalpha():
            is_contraction = APOSTROPHE.search(word) and word.replace("’", "").isascii()
            return bool(is_contraction or _ELISION.fullmatch(word))
        return word in self._by_mask.get(_masked(word), ()) or bool(terms_in(word).listed.all())

    def _outcomes(self, words: Sequence[MarkedWord]) -> list[Outcome]:
        found = dict(zip(words, self._filled(words), strict=True))
        ends = [word for word in words if word.must_be_real]
        stems = self._filled([MarkedWord(word.text.rstrip("?"), word.starts_sentence) for word in ends])
        for word, stem in zip(ends, stems, strict=True):
            is_whole = stem.lost and len(stem.guess) >= _TELLING_LENGTH and self.is_real(stem.guess)
            if is_whole or not self.is_real(found[word].guess):
                end = word.text[len(word.text.rstrip("?")) :]
                guesses = tuple((guess + end, chance) for guess, chance in stem.alternatives)
                found[word] = stem._replace(guess=stem.guess + end, alternatives=guesses)
        return [*found.values()]

    def _filled(self, words: Sequence[MarkedWord]) -> list[Outcome]:
        if not words:
            return []
        patterns, found = [self._pattern(word) for word in words], []
        as_words = fill(patterns, COLUMNS.index(self.language or POOLED))
        as_names = fill(patterns, COLUMNS.index(POOLED))
        for word, pattern, as_word, as_name in zip(words, patterns, as_words, as_names, strict=True):
            name_price = priors.A_NAME if word.text[:1].isupper() else 2 * priors.A_NAME
            prices = np.array([as_word.cost, as_name.cost + name_price])
            cost = -float(np.logaddexp.reduce(-prices))
            shares = list(zip(np.exp(cost - prices).tolist(), (as_word, as_name), strict=True))
            if known := self._from_the_file(pattern):
                rest = [(share * (1 - _FROM_THE_FILE), filling) for share, filling in shares]
                shares = [(_FROM_THE_FILE, known), *rest]
            found.append(outcome_from(pattern, _mixed(shares), 0.0))
        return found

    def cost(self, words: Sequence[str]) -> float:
        """Of all these words, in its language."""
        patterns = [self._pattern(MarkedWord(word)) for word in words]
        return sum(filling.cost for filling in fill(patterns, COLUMNS.index(self.language or POOLED)))

    def guesses(self, words: Sequence[MarkedWord]) -> list[Outcome]:
        """`_outcomes`, kept: words recur."""
        known = {word: self._known.get(word) for word in words}
        new = [word for word, outcome in known.items() if not outcome]
        known |= zip(new, self._outcomes(new), strict=True)
        room = _KEPT_WORDS - len(self._known)
        self._known.update({word: outcome for word in new[:room] if (outcome := known[word])})
        return [outcome for word in words if (outcome := known[word])]

    @cached_property
    def _known(self) -> dict[MarkedWord, Outcome]:
        return {}

    @cached_property
    def _spellings(self) -> list[str]:
        """Of its marks. U+FFFD may itself have been garbled."""
        return [*self.marks, "ï¿½"] if "\ufffd" in self.marks else [*self.marks]

    def _pattern(self, word: MarkedWord) -> list[str | Gap]:
        items = re.findall(f"{_marks(self.by_byte)}|.", word.text)
        first_case = str.isupper if word.starts_sentence else str.isalpha
        later_case = str.islower if word.text[-1:].islower() else str.isalpha
        pattern: list[str | Gap] = [item[0] for item in items]
        for at, item in enumerate(items):
            is_a_mark = item in self._spellings or item[0] in self.marks
            if is_a_mark and (len(item) > 1 or not self.by_byte):
                price = word.question_price if {*items[at:]} == {"?"} else None
                pattern[at] = _gap(self.language, price, later_case if at else first_case, len(items) == 1)
        return pattern

    def _from_the_file(self, pattern: list[str | Gap]) -> Filling | None:
        masked = _masked("".join(item if isinstance(item, str) else "?" for item in pattern))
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
        is_upper = "".join(item for item in pattern if isinstance(item, str)).isupper() and len(pattern) > 2
        cased = [
            word.upper() if is_upper else word.capitalize() if word.isupper() else word for word in words
        ]
        cased = [word for word in cased if len(word) == len(pattern)]
        gaps = [at for at, item in enumerate(pattern) if isinstance(item, Gap)]
        counts = (Counter(word[at] for word in cased) for at in gaps)
        return Filling(0.0, [[(letter, n / len(words)) for letter, n in gap.items()] for gap in counts])

    @cached_property
    def _by_mask(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word in self.own_words:
            found.setdefault(_masked(word), []).append(word)
        return found


def words_outside_ascii(text: str, most: int) -> list[str]:
    """From about `most` places, spread evenly."""
    pieces = [] if text.isascii() else [piece for piece in text.split() if not piece.isascii()]
    words = _WORD.findall(unicodedata.normalize("NFC", " ".join(pieces[:: 1 + len(pieces) // most])))
    return [word for word in words if not word.isascii() and not re.search(_MARK, word)]


def _masked(word: str) -> str:
    return word.encode("ascii", "replace").decode().lower()


def _mixed(shares: list[tuple[float, Filling]]) -> list[Letters]:
    mixed = []
    for gap in zip(*(filling.letters for _, filling in shares), strict=True):
        sums: Counter[str] = Counter()
        for (share, _), letters in zip(shares, gap, strict=True):
            sums.update({letter: share * chance for letter, chance in letters})
        mixed.append([(letter, float(chance)) for letter, chance in sums.most_common()])
    return mixed


@cache
def _gap(
    language: str | None, question_price: float | None, is_in_case: Callable[[str], bool], is_alone: bool
) -> Gap:
    """With a price, the mark may be a real question mark."""
    own = next((page.table for page in LATIN_PAGES if language in page.languages), _LATIN)
    letters = filter(is_in_case, _LATIN)
    prices = {letter: 0.0 if letter in own else priors.FOREIGN_LETTER for letter in letters}
    prices |= dict.fromkeys(_LONE_SIGNS if is_alone else _SIGNS, 0.0)
    if question_price is not None:
        prices["?"] = question_price
    return Gap(code_points("".join(prices)), np.array([*prices.values()]), "é", is_guess=True)
