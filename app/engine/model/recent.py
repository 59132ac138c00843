"""A cache for batches of words. Those of `cachetools` take longer for each key than pricing it does."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from mojiscope.engine.model.tables import Costs

Key = TypeVar("Key")
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """Keeps two generations, and drops the older whole. Threads need no lock: at worst they miss."""

    def __init__(self, size: int) -> None:
        self._generation = size // 2
        self._new: dict[Key, Value] = {}
        self._old: dict[Key, Value] = {}

    def look_up(self, keys: Iterable[Key]) -> tuple[dict[Key, Value], list[Key]]:
        """The values that are known, and the other keys."""
        new, old, distinct = self._new, self._old, dict.fromkeys(keys)
        known = {key: new[key] for key in distinct if key in new}
        if old:
            known |= self.keep({key: old[key] for key in distinct if key in old and key not in known})
        return known, [key for key in distinct if key not in known]

    def keep(self, values: dict[Key, Value]) -> dict[Key, Value]:
        if len(self._new) > self._generation:
            self._old, self._new = self._new, {}
        self._new.update(values)
        return values


def rows_of(table: Costs) -> list[bytes]:
    rows: list[bytes] = table.view(f"V{table.shape[1] * table.itemsize}").ravel().tolist()
    return rows
