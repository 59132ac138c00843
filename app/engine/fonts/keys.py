"""A font that draws its own script over the codes of another."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property


def pairs(table: str) -> dict[str, str]:
    """Of words that are each one key and then what it draws."""
    return {word[0]: word[1:] for word in table.split()}


def is_frequent(key: str, sample: str, share: float) -> bool:
    return sample.count(key) > share * len(sample)


class Keys:
    def __init__(self, drawn: Mapping[str, str], in_order: Callable[[str], str]) -> None:
        self._drawn, self._in_order = str.maketrans(dict(drawn)), in_order

    def undo(self, line: str) -> str:
        """Only the font's own keys are reordered, so Unicode beside them stays as it is."""
        return self._run.sub(lambda run: self._in_order(run[0].translate(self._drawn)), line)

    @cached_property
    def _run(self) -> re.Pattern[str]:
        return re.compile(f"[{re.escape(''.join(map(chr, self._drawn)))}]+")
