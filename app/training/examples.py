"""Labelled examples for the fitted models: real text, as it is and after accidents that really happen."""

import random
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, compress
from math import exp

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding, Kind, as_utf8, with_replacements
from mojiscope.engine.repair.steps import LATIN_1, WINDOWS_1252, Step, misreading_prices
from mojiscope.training.losses import LOSSES, read_in_pairs
from mojiscope.training.spellings import old_spelling
from mojiscope.training.strange import strange
from mojiscope.training.texts import LINE_COUNTS, Lines, Texts
from mojiscope.training.usage import decorated

COLUMN_END = "\n\f\n"
"""Parts the columns of a table."""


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
        self._rng = random.Random(seed)
        self._texts = Texts(lines, names, self._rng)

    def sound(self) -> Example:
        """Most sound text is no test, so half of these are lines that some misreading would fit."""
        language, text = self._texts.text()
        if self._rng.random() < 0.5:
            lines = [self._texts.line(language) for _ in range(15)]
            lines += [*map(str.upper, lines), *map(_with_no_break_spaces, lines), self._rating(lines[0])]
            if tricky := [*filter(_fits_by_chance, decorated(lines, False, self._rng))]:
                return _sought_out(self._rng.choice(tricky))
        return Example(text.encode(), text)

    def _rating(self, line: str) -> str:
        """A number and its unit, which is one of the line's letters, tied to what follows."""
        rng = self._rng
        letter = rng.choice([*filter(str.isalpha, line), "V"]).upper()
        following = rng.choice([*re.findall("[A-Za-z]{2,8}", line), str(rng.randrange(99))])
        return f"{rng.randrange(400)}{rng.choice(['', ' '])}{letter}\xa0{following}"

    def strange(self) -> Example:
        text = self._texts.text(self._rng.choice([*LINE_COUNTS, 5, 12, 25, 40]))[1]
        text = strange(text, self._rng)
        return Example(text.encode(), text)

    def garbled(self) -> Example:
        rng = self._rng
        language, text = ("en", self._texts.with_signs()) if rng.random() < 0.08 else self._texts.text()
        page = self._page_for(language, text) if rng.random() < 0.45 and language != "en" else None
        text = old_spelling(language, text) if page else text
        garbled = self._accident(language, page)(text)
        words, garbled_words = text.split(" "), garbled.split(" ")
        if rng.random() < 0.12 and len(words) == len(garbled_words):  # a value that was put into a sentence
            at = rng.choice([at for at, word in enumerate(words) if not word.isascii()] or [0])
            end = at + rng.randint(1, 3)
            garbled = " ".join([*words[:at], *garbled_words[at:end], *words[end:]])
        if rng.random() < 0.3:  # among sound lines
            other = language if rng.random() < 0.7 and language != "en" else self._texts.language()
            rest = "".join(f"\n{self._texts.line(other)}" for _ in range(rng.choice([1, 3, 10, 20, 100])))
            text, garbled = text + rest, garbled + rest
        return Example(garbled.encode(), text)

    def table(self, is_garbled: bool) -> Example:
        """One accident hit the whole of it, or one column, or some of a column's rows."""
        rng, language = self._rng, self._texts.language()
        rows = rng.choice([2, 3, 3, 5, 5, 5, 10, 10, 20, 40, 150])
        own, others = rng.choice([(1, 0), (1, 1), (1, 2), (2, 0), (3, 0), (3, 0)])
        columns = [self._texts.column(language, rows) for _ in range(own)]
        page = self._page_for(language, " ".join(chain(*columns))) if rng.random() < 0.7 else None
        columns = [
            [old_spelling(language, value) if page else value for value in values] for values in columns
        ]
        # Misread UTF-8 is also pasted in, a value at a time.
        shares = [1, 1, 1, 0.5, 0.2] if page else [1, 1, 0.5, 0.2, 1 / rows, 1 / rows]
        accident, share = self._accident(language, page), rng.choice(shares)
        twice = 0 if page else 0.04

        def befallen(value: str) -> str:
            if rng.random() >= share or not is_garbled or (page and b"?" in page.encode_what_fits(value)):
                return value
            return accident(accident(value) if rng.random() < twice else value)

        sound = [self._texts.column(self._texts.language(), rows) for _ in range(others)]
        given = [[*map(befallen, values)] for values in columns] + sound
        data, text = (COLUMN_END.join(map("\n".join, table)) for table in (given, columns + sound))
        return Example(data.encode(), text)

    def mixed(self) -> Example | None:
        """Lines in two or three encodings, of which UTF-8 may be one. The first has most of them."""
        rng, language = self._rng, self._texts.language()
        data, texts = [], []
        for counts in [[3, 8, 25, 100], *[[1, 1, 2, 3, 6]] * rng.choice([1, 1, 2])]:
            language, text = self._texts.text(rng.choice(counts), language if rng.random() < 0.4 else None)
            page = (self._page_for(language, text) if rng.random() < 0.65 else None) or UTF_8
            data.append(page.encode_what_fits(old_spelling(language, text)))
            texts.append(page.decode(data[-1]))
        return None if UTF_8.decode_strictly(b"".join(data)) else Example(b"\n".join(data), "\n".join(texts))

    def spread(self, example: Example) -> Example:
        """Now and then its lines go to several columns, as a document's go to its elements.

        Columns that agree are then no sign of damage by themselves: they share a spelling too.
        """
        given, written = UTF_8.decode(example.data).split("\n"), example.text.split("\n")
        if self._rng.random() < 0.6 or not 1 < len(given) == len(written):
            return example
        columns = self._rng.choices(range(4), [6, 2, 1, 1], k=len(given))

        def in_columns(lines: list[str]) -> str:
            own = (compress(lines, [column == at for column in columns]) for at in sorted({*columns}))
            return COLUMN_END.join(map("\n".join, own))

        return replace(example, data=as_utf8(in_columns(given)), text=in_columns(written))

    def _accident(self, language: str, page: Encoding | None) -> Callable[[str], str]:
        """To text that was written in `page`, or else in UTF-8."""
        rng = self._rng
        steps = [Step((page or UTF_8).label, self._misreading(page))]
        while rng.random() < (0.03 if page else 0.15):
            steps.append(Step("utf-8", steps[-1].misread if rng.random() < 0.7 else self._misreading(None)))
        if not page and rng.random() < 0.06:
            steps = [Step("utf-8", WINDOWS_1252), Step("macintosh", rng.choice([WINDOWS_1252, LATIN_1]))]
        elif not page and rng.random() < 0.03:
            steps = [Step("utf-8", "utf-16le")]
        elif not page and rng.random() < 0.06:
            decoder = rng.choice(["by byte", "by pair", "as Windows"])
            return partial(read_in_pairs, codec=_page_of(language, rng), decoder=decoder)
        may_lose = not page or page.kind is Kind.MULTI_BYTE
        loss = rng.choice(list(LOSSES.values())) if may_lose and rng.random() < 0.3 else str

        def befall(text: str) -> str:
            for step in steps:
                data = step.origin.encode_what_fits(text)
                data = data.replace(b"?", b"_") if step.written == "macintosh" else data
                text = with_replacements(ENCODINGS[step.misread].decode(data))
            return loss(text)

        return befall

    def legacy(self, is_known: bool) -> Example | None:
        """In a code page of the catalogue, or in one that it lacks: a made-up one, or a real one left out."""
        rng = self._rng
        language, text = self._texts.text(rng.choice([*LINE_COUNTS, 3, 3, 12, 40, 100]))
        page = self._page_for(language, text)
        if not page:
            return None
        data = page.encode_what_fits(old_spelling(language, text))
        text = page.decode(data)
        if is_known:
            return Example(data, text)
        if page.kind is not Kind.SINGLE_BYTE or rng.random() < 0.5:
            return Example(
                data,
                text,
                tuple(encoding.label for encoding in ENCODINGS.values() if encoding.decode(data) == text),
            )
        moved = rng.sample(range(0x80, 0x100), rng.choice([32, 128, 128]))
        return Example(data.translate(bytes.maketrans(bytes(sorted(moved)), bytes(moved))), text)

    def _page_for(self, language: str, text: str) -> Encoding | None:
        text = unicodedata.normalize("NFC", old_spelling(language, text))
        served = [
            page
            for page in _legacy_pages()
            if (language in page.languages if language else page.rarity < 2 and page.kind is Kind.SINGLE_BYTE)
        ]
        foreign = sum(not character.isascii() for character in text)
        fitting = [
            page
            for page in served
            if 10 * (page.encode_what_fits(text).count(b"?") - text.count("?")) < foreign
        ]
        return (
            self._rng.choices(fitting, [exp(-0.6 * page.rarity) for page in fitting])[0] if fitting else None
        )

    def _misreading(self, written: Encoding | None) -> str:
        if self._rng.random() < 0.3 and written is not ENCODINGS[WINDOWS_1252]:
            return WINDOWS_1252
        labels = [label for label in misreading_prices() if ENCODINGS[label] is not written]
        prices = (Step((written or UTF_8).label, label).price for label in labels)
        return self._rng.choices(labels, [exp(-0.8 * price) for price in prices])[0]


def _page_of(language: str, rng: random.Random) -> str:
    pages = {"ja": "cp932", "zh": "gbk", "ko": "cp949", "zh-Hant": "cp950"}
    return pages.get(language) or rng.choice(list(pages.values()))


@cache
def _legacy_pages() -> list[Encoding]:
    return [
        page for page in ENCODINGS.values() if page.ascii_compatible and page.languages and page.rarity <= 7
    ]


def _with_no_break_spaces(line: str) -> str:
    """Typographers tie a word of one letter to the next, which may be a number or a name in Latin letters."""
    return re.sub(r"\b(\w) (?=[A-Z\d])", lambda found: f"{found[1].upper()}\xa0", line)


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
