"""Sound text of the kinds that people have: sentences, snippets, names, records and columns."""

import random
import re
from collections.abc import Mapping, Sequence
from math import exp

from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.training.usage import UNSPACED, decorated

Lines = Mapping[str, Sequence[str]]
"""By language. Those of no known language are under ""."""
LINE_COUNTS = [1, 1, 1, 1, 1, 1, 2, 2, 3, 5, 8, 25]
_AMOUNTS = [
    "{} €", "€{}", "£{}", "{} °C", "{}°", "{} m²", "{}\xa0%", "{} – 9", "{} × 4", "{}½", "§ {}", "±{}",
    "{} µm", "{}µF", "{} μg", "{} Ω", "{}kΩ", "Ø {}",
]  # fmt: skip
_SIGNS = [*"—–", "’s", *"…→•✓©®™·😀👍≥", "«x»", "“x”", "‘x’", *"\xa0─àéèåüÉαβλσπ", "ΔT"]


class Texts:
    def __init__(self, lines: Lines, names: Lines, rng: random.Random) -> None:
        self._lines, self._names, self._rng = lines, names, rng
        self._languages = [code for code in lines if lines[code]]
        self._weights = [exp(-0.5 * LANGUAGES[code].price) if code else 0.4 for code in self._languages]

    def has_names(self, language: str) -> bool:
        return bool(self._names.get(language))

    def column(self, language: str, rows: int) -> list[str]:
        """Of one kind of value: names from one country or from many, words, notes or amounts."""
        rng, kind = self._rng, self._rng.random()
        countries = [code for code in self._names if self._names[code]]
        if kind < 0.2 and countries:
            some = rng.sample(countries, min(len(countries), rng.choice([3, 10, 40])))
            return [self._full_name(rng.choice(some)) for _ in range(rows)]
        if kind < 0.5 and self.has_names(language):
            return [self._full_name(language) for _ in range(rows)]
        if kind < 0.7:
            return [self._record(language).split(";")[rng.randrange(3)] for _ in range(rows)]
        if kind < 0.93:
            return [self._part(self.line(language)) for _ in range(rows)]
        return [self._amount() for _ in range(rows)]

    def with_signs(self) -> str:
        """English, code or figures, with nothing outside ASCII but a sign or two."""
        rng, lines = self._rng, []
        for _ in range(rng.choice(LINE_COUNTS)):
            words = self.line("" if "" in self._languages else self.language()).split(" ")
            words = [word for word in words if word.isascii()][: rng.choice([0, 2, 12])]
            sign, at = rng.choice([*_SIGNS, *[self._amount()] * 8]), rng.randint(0, len(words))
            space = "" if sign in "’s®™…\xa0" else " "
            lines.append(" ".join(words[:at]) + space + " ".join([sign, *words[at:]]))
        return "\n".join(line.strip(" ") for line in lines)

    def _amount(self) -> str:
        return self._rng.choice(_AMOUNTS).format(self._rng.randrange(200))

    def _full_name(self, language: str) -> str:
        if language in (*UNSPACED, "ko") and self._rng.random() < 0.7:
            # The lexicon has no pair that joins a family name to a given one.
            family, given = self._rng.choices(self._names[language], k=2)
            return family[: 2 if language == "ja" else 1] + given[:2]
        return " ".join(self.name(language) for _ in range(self._rng.choice([1, 2, 2])))

    def language(self) -> str:
        return self._rng.choices(self._languages, self._weights)[0]

    def text(self, count: int = 0, language: str | None = None) -> tuple[str, str]:
        rng, language = self._rng, self.language() if language is None else language
        count, kind = count or rng.choice(LINE_COUNTS), rng.random()
        if kind < 0.2 and self.has_names(language):
            lines = [self._full_name(language) for _ in range(count)]
            if count > 1:
                lines = [f"{at};{name}" for at, name in enumerate(lines)]
        elif kind > 0.88:
            lines = [self._record(language) for _ in range(max(count, rng.randint(1, 6)))]
        else:
            lines = self._neighbours(language, count)
            if kind < 0.3:
                lines = list(decorated(lines, language in UNSPACED, rng))
            elif kind < 0.55:
                lines = [self._part(line) for line in lines]
        text = "\n".join(lines)
        return language, text.upper() if rng.random() < 0.06 else text

    def _neighbours(self, language: str, count: int) -> list[str]:
        start = self._rng.randrange(len(self._lines[language]))
        return [line[:220] for line in self._lines[language][start : start + count]]

    def line(self, language: str) -> str:
        return self._neighbours(language, 1)[0]

    def _part(self, line: str) -> str:
        """A few words, or a few characters cut anywhere."""
        place = self._rng.choice([at for at, character in enumerate(line) if not character.isascii()] or [0])
        length = self._rng.choice([4, 8, 12, 20, 40])
        start, end = max(0, place - self._rng.randrange(length)), place + 1 + self._rng.randrange(length)
        if " " in line and self._rng.random() < 0.7:
            start, end = line.rfind(" ", 0, start) + 1, (line + " ").find(" ", min(end, len(line)))
        return line[start:end]

    def name(self, language: str) -> str:
        """The lexicon has these very names, and lacks most of those in real files. So half are spliced."""
        first, second = self._rng.choices(self._names[language], k=2)
        return (
            first
            if self._rng.random() < 0.5
            else first[: len(first) // 2 + 1] + second[len(second) // 2 + 1 :]
        )

    def _record(self, language: str) -> str:
        """Fields of made-up names, as in a list of addresses. Few languages have a list of real ones."""
        rng, is_unspaced = self._rng, language in UNSPACED
        words = [
            word
            for word in re.findall(r"[^\W\d_]+", " ".join(self._neighbours(language, 12)))
            if len(word) > 1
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
