"""Labelled examples for the fitted models: real text, as it is and after accidents that really happen."""

import random
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding, Kind, with_replacements
from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.repair.steps import LATIN_1, WINDOWS_1252, Step, misreading_prices
from mojiscope.training.losses import LOSSES, read_in_pairs
from mojiscope.training.spellings import old_spelling
from mojiscope.training.usage import decorated

Lines = Mapping[str, Sequence[str]]
"""By language. Those of no known language are under ""."""
_LATIN_LETTERS = "āēīōūâêîôûäëïöüãẽõñŋɛɔɨʉḍḥṣṭġħƙɓɗǝǃʻ"
_BORROWED_LETTERS = "βγδεθλχφωьъїєөүӏ"
"""Many Latin alphabets, and phonetic spellings, take a letter or two from Greek or Cyrillic."""
_NOT_LATIN = dict.fromkeys([*range(0x370, 0x1E00), *range(0x3000, 0xD800)])
_UNSPACED = ("ja", "zh", "zh-Hant")
_LINE_COUNTS = [1, 1, 1, 1, 1, 1, 2, 2, 3, 5, 8, 25]


@dataclass(frozen=True)
class Example:
    data: bytes
    text: str
    """What the writer wrote."""
    left_out: tuple[str, ...] = ()
    """Encodings that the catalogue is to do without."""
    weight: float = 1.0


class Examples:
    def __init__(self, lines: Lines, names: Lines, seed: int) -> None:
        self._lines, self._names, self._rng = lines, names, random.Random(seed)
        self._languages = [code for code in lines if lines[code]]
        self._weights = [exp(-0.5 * LANGUAGES[code].price) if code else 0.4 for code in self._languages]

    def sound(self) -> Example:
        """Most sound text is no test, so half of these are lines that some misreading would fit."""
        language, text = self._text()
        if self._rng.random() < 0.5:
            lines = [self._line(language) for _ in range(40)]
            tricky = [
                each
                for each in decorated([*lines, *map(str.upper, lines)], False, self._rng)
                if _fits_by_chance(each)
            ]
            if tricky:
                return _sought_out(self._rng.choice(tricky))
        return Example(text.encode(), text)

    def strange(self) -> Example:
        """Sound text that the model cannot know: an invented spelling, or signs that make no words."""
        rng = self._rng
        text = self._text()[1]
        page = rng.choices(_single_byte_pages(), [exp(-0.6 * each.rarity) for each in _single_byte_pages()])[
            0
        ]
        stock = [each for each in page.table[0x80:] if each.isprintable()]
        letters, signs = (
            [each for each in stock if each.islower()] or stock,
            [each for each in stock if not each.isalpha()] or stock,
        )
        if rng.random() < 0.55 and text.translate(_NOT_LATIN) == text:
            plain = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
            plain = plain.translate(
                str.maketrans("aeiouptkmn", "".join([*rng.sample("aeiou", 5), *rng.sample("ptkmn", 5)]))
            )
            own = [each for each in letters if each < "\u0250"] or _LATIN_LETTERS
            spelling = {
                each: rng.choice(rng.choice([own, own, own, _LATIN_LETTERS, "´’‘`·", _BORROWED_LETTERS]))
                for each in rng.sample("aeiouncszgl", rng.randint(1, 4))
            }
            text = "".join(
                spelling[each] if each in spelling and rng.random() < 0.35 else each for each in plain
            )
        else:
            words = text.split(" ")
            for _ in range(rng.choice([1, 1, 2, 5])):
                few, at = rng.choices(signs, k=rng.randint(1, 3)), rng.randrange(len(words))
                start, stretched = rng.randrange(len(stock)), rng.choice(letters)
                face = "".join(rng.choices([*few, *"()_^o."], [4] * len(few) + [1] * 6, k=rng.randint(1, 9)))
                chart = rng.choice(["", " "]).join(stock[start : start + rng.randint(2, 12)])
                words[at] = rng.choice([
                    face,
                    words[at] + "".join(few),
                    words[at].upper() + rng.choice(letters).upper() + few[0],
                    f"{rng.randrange(99)}{rng.choice(stock)}{few[0]}",
                    words[at][:1] + stretched.upper() + stretched * rng.randint(1, 4),
                    chart,
                ])  # fmt: skip
            text = " ".join(words[max(0, at - 5) : at + 5] if rng.random() < 0.5 else words)
        return Example(text.encode(), text)

    def garbled(self) -> Example:
        rng = self._rng
        language, text = self._text()
        page = self._page_for(language, text) if rng.random() < 0.45 else None
        text = old_spelling(language, text) if page else text
        steps = [Step((page or UTF_8).label, self._misreading(page))]
        while rng.random() < (0.03 if page else 0.15):
            steps.append(Step("utf-8", steps[-1].misread if rng.random() < 0.7 else self._misreading(None)))
        if not page and rng.random() < 0.08:
            steps = [Step("utf-8", WINDOWS_1252), Step("macintosh", rng.choice([WINDOWS_1252, LATIN_1]))]
        elif rng.random() < 0.015 and len(text.encode()) % 2 == 0:
            steps = [Step("utf-8", "utf-16le")]
        garbled = text
        for step in steps:
            data = step.origin.encode_what_fits(garbled)
            data = data.replace(b"?", b"_") if step.written == "macintosh" else data
            garbled = with_replacements(ENCODINGS[step.misread].decode(data))
        if not page and rng.random() < 0.06:
            garbled = read_in_pairs(
                text, _page_of(language, rng), rng.choice(["by byte", "by pair", "as Windows"])
            )
        elif not page and rng.random() < 0.3:
            garbled = rng.choice(list(LOSSES.values()))(garbled)
        words, garbled_words = text.split(" "), garbled.split(" ")
        if rng.random() < 0.12 and len(words) == len(garbled_words):  # a value that was put into a sentence
            at = rng.choice([at for at, each in enumerate(words) if not each.isascii()] or [0])
            end = at + rng.randint(1, 3)
            garbled = " ".join([*words[:at], *garbled_words[at:end], *words[end:]])
        if rng.random() < 0.3:  # among sound lines
            other = language if rng.random() < 0.7 else self._language()
            rest = "".join(f"\n{self._line(other)}" for _ in range(rng.choice([1, 3, 10, 20])))
            text, garbled = text + rest, garbled + rest
        return Example(garbled.encode(), text)

    def legacy(self, is_known: bool) -> Example | None:
        """In a code page of the catalogue, or in one that it lacks: a made-up one, or a real one left out."""
        rng = self._rng
        language, text = self._text(rng.choice([*_LINE_COUNTS, 3, 3, 12, 40, 100]))
        page = self._page_for(language, text)
        if not page:
            return None
        data = page.encode_what_fits(old_spelling(language, text))
        text = page.decode(data)
        if is_known:
            return Example(data, text)
        if page.kind is not Kind.SINGLE_BYTE or rng.random() < 0.5:
            return Example(
                data, text, tuple(each.label for each in ENCODINGS.values() if each.decode(data) == text)
            )
        moved = rng.sample(range(0x80, 0x100), rng.choice([32, 128, 128]))
        return Example(data.translate(bytes.maketrans(bytes(sorted(moved)), bytes(moved))), text)

    def _language(self) -> str:
        return self._rng.choices(self._languages, self._weights)[0]

    def _text(self, count: int = 0) -> tuple[str, str]:
        rng, language = self._rng, self._language()
        count, kind = count or rng.choice(_LINE_COUNTS), rng.random()
        if kind < 0.2 and self._names.get(language):
            lines = [
                f"{at};{self._name(language)} {self._name(language)}"[(count == 1) * 2 :]
                for at in range(count)
            ]
        elif kind > 0.88:
            lines = [self._record(language) for _ in range(max(count, rng.randint(1, 6)))]
        else:
            lines = self._neighbours(language, count)
            if kind < 0.3:
                lines = list(decorated(lines, language in _UNSPACED, rng))
            elif kind < 0.55:
                lines = [self._part(line) for line in lines]
        text = "\n".join(lines)
        return language, text.upper() if rng.random() < 0.06 else text

    def _neighbours(self, language: str, count: int) -> list[str]:
        start = self._rng.randrange(len(self._lines[language]))
        return [line[:220] for line in self._lines[language][start : start + count]]

    def _line(self, language: str) -> str:
        return self._neighbours(language, 1)[0]

    def _part(self, line: str) -> str:
        """A few words, or a few characters cut anywhere."""
        place = self._rng.choice([at for at, each in enumerate(line) if not each.isascii()] or [0])
        length = self._rng.choice([4, 8, 12, 20, 40])
        start, end = max(0, place - self._rng.randrange(length)), place + 1 + self._rng.randrange(length)
        if " " in line and self._rng.random() < 0.7:
            start, end = line.rfind(" ", 0, start) + 1, (line + " ").find(" ", min(end, len(line)))
        return line[start:end]

    def _name(self, language: str) -> str:
        """The lexicon has these very names, and lacks most of those in real files. So half are spliced."""
        first, second = self._rng.choices(self._names[language], k=2)
        return (
            first
            if self._rng.random() < 0.5
            else first[: len(first) // 2 + 1] + second[len(second) // 2 + 1 :]
        )

    def _record(self, language: str) -> str:
        """Fields of made-up names, as in a list of addresses. Few languages have a list of real ones."""
        rng, is_unspaced = self._rng, language in _UNSPACED
        words = [
            word for word in re.findall(r"[^\W\d_]+", " ".join(self._neighbours(language, 12))) if word[1:]
        ]
        words = [word for word in words if not word.isascii() or rng.random() < 0.3] or ["x"]

        def name() -> str:
            if is_unspaced:
                return "".join(rng.choices("".join(words), k=rng.randint(2, 4)))
            first, second = rng.choices(words, k=2)
            spliced = first[: rng.randint(2, 5)] + second[-rng.randint(2, 5) :]
            return str.title(first if rng.random() < 0.3 else spliced)

        number = rng.choice([str(rng.randrange(99)), rng.choice("ABCDE")])
        street = f"{name()}{number}{name()[0]}" if is_unspaced else f"{name()} {number}"
        return ";".join([name() if is_unspaced else f"{name()} {name()}", street, name()])

    def _page_for(self, language: str, text: str) -> Encoding | None:
        text = unicodedata.normalize("NFC", old_spelling(language, text))
        served = [
            each
            for each in _legacy_pages()
            if (language in each.languages if language else each.rarity < 2 and each.kind is Kind.SINGLE_BYTE)
        ]
        foreign = sum(not each.isascii() for each in text)
        fitting = [
            each
            for each in served
            if 10 * (each.encode_what_fits(text).count(b"?") - text.count("?")) < foreign
        ]
        return (
            self._rng.choices(fitting, [exp(-0.6 * each.rarity) for each in fitting])[0] if fitting else None
        )

    def _misreading(self, written: Encoding | None) -> str:
        labels = [label for label in misreading_prices() if ENCODINGS[label] is not written]
        prices = (Step((written or UTF_8).label, label).price for label in labels)
        return self._rng.choices(labels, [exp(-0.8 * price) for price in prices])[0]


def _page_of(language: str, rng: random.Random) -> str:
    pages = {"ja": "cp932", "zh": "gbk", "ko": "cp949", "zh-Hant": "cp950"}
    return pages.get(language) or rng.choice(list(pages.values()))


@cache
def _legacy_pages() -> list[Encoding]:
    return [
        each for each in ENCODINGS.values() if each.ascii_compatible and each.languages and each.rarity <= 7
    ]


@cache
def _single_byte_pages() -> list[Encoding]:
    return [each for each in _legacy_pages() if each.kind is Kind.SINGLE_BYTE]


def _fits_by_chance(line: str) -> bool:
    pages = (WINDOWS_1252, "macintosh", "windows-1250", "windows-1251", "cp437", "cp850")
    words = [word for word in line.split() if not word.isascii()]
    return any(Step("utf-8", page).undo(word) for page in pages for word in words)


def pieces_of(documents: Sequence[str], rng: random.Random) -> Iterator[Example]:
    """Each document whole, and a few of its lines by themselves."""
    for text in documents:
        lines = [line[:300] for line in text.split("\n") if not line.isascii()]
        tricky = [line for line in rng.sample(lines, min(len(lines), 60)) if _fits_by_chance(line)]
        yield from map(_sought_out, dict.fromkeys(tricky[:4]))
        for piece in dict.fromkeys([text[:40_000], *rng.sample(lines, min(len(lines), 2))]):
            yield Example(piece.encode(), piece)


def _sought_out(text: str) -> Example:
    """Picked from dozens for being hard, so it stands for fewer texts than the others do."""
    return Example(text.encode(), text, weight=0.2)
