"""Words recur, so what a mixture makes of each is worked out once, and then looked up."""

from collections.abc import Iterator
from itertools import chain, repeat
from threading import Lock
from typing import NamedTuple, cast

import numpy as np

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.model.tables import Costs, Flags, Indices, where
from mojiscope.engine.repair.components import Mixture
from mojiscope.engine.repair.noise import Outcome
from mojiscope.engine.repair.word_costs import contests

_MOST_KEPT, _BATCH = 60_000, 1500

Options = list[Outcome | None]
"""What each component makes of one word."""


class Words(NamedTuple):
    """Those of a text, in order."""

    costs: Costs
    """By word and component."""
    texts: Costs
    """Likewise, the numbers that `contests` gives the texts."""
    are_undecodable: Flags
    firsts: Indices
    """Where each word's options start in `all_options`."""
    all_options: Options

    def only(self, chosen: Flags) -> "Words":
        arrays = self.costs[chosen], self.texts[chosen], self.are_undecodable[chosen], self.firsts[chosen]
        return Words(*arrays, self.all_options)

    def options(self, word: int) -> Options:
        first = self.firsts.item(word)
        return self.all_options[first : first + self.costs.shape[1]]

    def outcomes(self, words: Indices, components: Indices) -> Iterator[Outcome]:
        """Each of these components must fit its word."""
        places = (self.firsts[words] + components).tolist()
        return cast(Iterator[Outcome], map(self.all_options.__getitem__, places))


class KnownWords:
    def __init__(self, mixture: Mixture) -> None:
        self._mixture, self._lock = mixture, Lock()
        self._start_afresh()

    def look_up(self, words: list[str]) -> Words:
        width = len(self._mixture)
        with self._lock:
            if len(self._numbers) > _MOST_KEPT:
                self._start_afresh()
            numbers = np.fromiter(map(self._numbers.get, words, repeat(-1)), np.intp, len(words))
            if unknown := [words[at] for at in where(numbers < 0).tolist()]:
                new = list(dict.fromkeys(unknown))
                for start in range(0, len(new), _BATCH):
                    self._learn(new[start : start + _BATCH])
                numbers[numbers < 0] = [*map(self._numbers.__getitem__, unknown)]
            rows = np.frombuffer(self._rows, np.float32).reshape(-1, 2 * width + 1).take(numbers, axis=0)
            return Words(rows[:, :width], rows[:, width:-1], rows[:, -1] > 0, numbers * width, self._options)

    def _learn(self, words: list[str]) -> None:
        costs, texts, outcomes = contests(words, self._mixture)
        self._rows += (
            np.column_stack((costs, texts, [*map(has_undecodable, words)])).astype(np.float32).tobytes()
        )
        self._options += chain.from_iterable(zip(*outcomes, strict=True))
        self._numbers |= {word: number for number, word in enumerate(words, len(self._numbers))}

    def _start_afresh(self) -> None:
        self._numbers, self._rows, self._options = dict[str, int](), bytearray(), Options()
