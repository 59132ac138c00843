"""What each story makes of a word, and what that costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mojiscope.engine.charsets.encoding import foreign_count
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import rough_costs, rough_tolerance
from mojiscope.engine.model.recent import Recent, rows_of
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import Costs, Indices, where
from mojiscope.engine.repair.chance import is_beyond_chance
from mojiscope.engine.repair.noise import Outcome, outcomes_of
from mojiscope.engine.repair.story import AS_IS, Story

IMPOSSIBLE = 1e4
_KEPT_WORDS, _BATCH = 60_000, 1500
_DECISIVE = 4.0
"""Beyond the error of a rough cost."""
_A_BETTER_GUESS = 25.0
"""The most that a word is taken to gain when its gaps are filled with care."""

Outcomes = list[Outcome | None]


@dataclass(frozen=True)
class Writer:
    """The part of a file that follows one story."""

    story: Story = AS_IS
    price: float = 0.0
    """Minus the log of its share of the lines."""
    trust: float = 1.0
    """The chance that the story happened to this file."""
    language: str | None = None
    lost_bytes: bool = False
    may_have_dropped_bytes: bool = False
    """In pairs, and without a mark. The bytes that are left then make rare characters by chance."""
    least_chance: float = priors.SURE
    """Of a repair that is applied."""

    @property
    def is_applied(self) -> bool:
        """Undecodable bytes are no text to keep, so their likeliest decoding is always applied."""
        return self.trust >= self.least_chance or not self.story.is_damage

    @cached_property
    def language_prices(self) -> Costs:
        named = priors.language_prices(
            (self.language,) if self.language else (), priors.NOT_THE_WRITERS_LANGUAGE
        )
        return named + priors.mismatch_prices(self.story.origin)


class WordTable:
    """Words recur, so the answers are kept."""

    def __init__(self, writers: tuple[Writer, ...]) -> None:
        self._writers, self._known = writers, Recent[str, tuple[bytes, Outcomes]](_KEPT_WORDS)

    def look_up(self, words: Sequence[str]) -> tuple[Costs, list[Outcomes]]:
        """For each word and writer, the cost above the word's cheapest, and the outcome."""
        known, new = self._known.look_up(words)
        for start in range(0, len(new), _BATCH):
            known |= self._known.keep(self._work_out(new[start : start + _BATCH]))
        found = [known[word] for word in words]
        costs = np.frombuffer(b"".join([row for row, _ in found]), dtype=np.float32)
        return costs.reshape(len(words), len(self._writers)), [outcomes for _, outcomes in found]

    def _work_out(self, words: list[str]) -> dict[str, tuple[bytes, Outcomes]]:
        """Filling gaps is slow, so unless bytes are known to be lost, a rough guess must come close first."""
        costs, outcomes = self._priced(words, False)
        close = [
            at
            for at, (row, options) in enumerate(zip(costs.tolist(), outcomes, strict=True))
            for cost, option, writer in zip(row, options, self._writers, strict=True)
            if option and option.price and cost < _A_BETTER_GUESS and not writer.lost_bytes
        ]
        rows = dict(zip(words, zip(rows_of(costs), outcomes, strict=True), strict=True))
        if again := [words[at] for at in dict.fromkeys(close)]:
            costs, outcomes = self._priced(again, True)
            rows |= zip(again, zip(rows_of(costs), outcomes, strict=True), strict=True)
        return rows

    def _priced(self, words: list[str], with_care: bool) -> tuple[Costs, list[Outcomes]]:
        by_writer = (
            outcomes_of(each.story, words, each.language_prices if with_care or each.lost_bytes else None)
            for each in self._writers
        )
        outcomes = list(map(list, zip(*by_writer, strict=True)))
        costs = np.full((len(words), len(self._writers)), IMPOSSIBLE, dtype=np.float32)
        contests = []
        for row, (word, options) in enumerate(zip(words, outcomes, strict=True)):
            rivals = {column: option for column, option in enumerate(options) if option}
            if any(self._is_beyond_chance(word, *rival) for rival in rivals.items()):
                rivals = {column: option for column, option in rivals.items() if option.text != word}
            for column, option in rivals.items():
                costs[row, column] = option.price
            contests += [
                (row, column, f" {each.guess} ") for column, each in rivals.items() if len(rivals) > 1
            ]
        if contests:
            rows, columns, texts = zip(*contests, strict=True)
            tolerances = [rough_tolerance(foreign_count(words[row])) + _DECISIVE for row in rows]
            costs[rows, columns] += self._text_costs(
                np.array(rows), np.array(columns), texts, costs, tolerances
            )
        costs -= costs.min(axis=1, keepdims=True)
        return costs, outcomes

    def _text_costs(
        self, rows: Indices, columns: Indices, texts: Sequence[str], prices: Costs, tolerances: list[float]
    ) -> Costs:
        """Of rivals for each row's word. The scorer is asked only where pairs of characters leave it open."""
        costs = rough_costs(texts)
        gaps = costs + prices[rows, columns]
        gaps -= _least_by_row(gaps, rows)
        is_close = gaps <= tolerances
        is_open = is_close & (np.bincount(rows, is_close).take(rows) > 1)
        if len(asked := where(is_open)):
            languages = np.array([each.language_prices for each in self._writers])[columns[asked]]
            exact = np.full(len(rows), np.inf, np.float32)
            exact[asked] = (text_costs([texts[at] for at in asked.tolist()]) + languages).min(axis=1)
            least = _least_by_row(exact + prices[rows, columns], rows)
            others = np.where(np.isfinite(least), least + gaps - prices[rows, columns], costs)
            costs = np.where(is_open, exact, others)
        return costs

    def _is_beyond_chance(self, word: str, column: int, outcome: Outcome) -> bool:
        checks_itself = self._writers[column].story.checks_itself
        return checks_itself and not outcome.price and is_beyond_chance(word, outcome.text)


def _least_by_row(costs: Costs, rows: Indices) -> Costs:
    least = np.full(rows[-1] + 1, np.inf, np.float32)
    np.minimum.at(least, rows, costs)
    return least.take(rows)


word_table = lru_cache(maxsize=8)(WordTable)
