"""MySQL counts rows, keys and texts in bytes, so a table may outgrow its limits when it becomes utf8mb4."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mojiscope.engine.formats.data.sql_schema import NAME, unquoted
from mojiscope.engine.formats.data.sql_tokens import FLAGS

_TYPE = re.compile(rf"({NAME})\s*+(\w++)\s*+(?:\((\d+)\))?", FLAGS)
_KEY = re.compile(rf"(?:CONSTRAINT\s++{NAME}\s*+)?(PRIMARY|UNIQUE|KEY|INDEX)\b[^(]*+\((.*)\)", FLAGS)
_KEY_PART = re.compile(rf"({NAME})\s*+(?:\((\d+)\))?[^,]*+,?\s*+", FLAGS)
ROOM = {"tinytext": 255, "text": 65_535, "mediumtext": 16_777_215}
_WIDTH = {"utf8mb4": 4, "utf8mb3": 3}
_ROW, _INNODB_PAGE, _INLINE, _POINTER = 65_535, 8126, 255, 21
_LONGEST_KEY = {"myisam": 1000, "aria": 2300, "innodb": 3072}
_OLD_ROW_FORMAT, _OLD_KEY_PART = re.compile(r"ROW_FORMAT\s*=\s*(?:COMPACT|REDUNDANT)", FLAGS), 767
_EXACT_COLLATION = re.compile(r"_(?:bin|cs)\b|\bBINARY\b", FLAGS)


class _Column(NamedTuple):
    kind: str
    width: int
    """Of a character, in bytes."""
    size: int
    ignores_accents: bool


class Widened:
    """A table in which some columns become utf8mb4. Sizes are the least that they can be."""

    def __init__(
        self, definitions: Sequence[str], charsets: Mapping[str, str], false: Collection[str]
    ) -> None:
        """`definitions` end with the table's options. `charsets` is by name, in lower case."""
        *self._definitions, self._options = definitions
        engine = re.search(r"ENGINE\s*=\s*(\w+)", self._options, FLAGS)
        self._engine = engine[1].lower() if engine else "innodb"
        self._columns: dict[str, _Column] = {}
        self._widened: set[str] = set()
        for found in filter(None, map(_TYPE.match, self._definitions)):
            name, kind = unquoted(found[1]).lower(), found[2].lower()
            if name not in charsets or _KEY.match(found.string):
                continue
            if charsets[name] in false and kind.endswith(("char", "text", "enum", "set")):
                self._widened.add(name)
            width = 4 if name in self._widened else _WIDTH.get(charsets[name], 1)
            width = width if kind.endswith(("char", "text")) else 1
            size = width * int(found[3] or 1) if kind.endswith(("char", "binary")) else 1
            collated = (
                found.string if re.search("COLLATE|CHARACTER SET", found.string, FLAGS) else self._options
            )
            is_as_before = charsets[name].startswith("utf8") or _EXACT_COLLATION.search(collated)
            self._columns[name] = _Column(kind, width, size, not is_as_before)

    @property
    def rooms(self) -> dict[str, int]:
        """How many bytes each of its widened text columns holds. A longer value is cut with no error."""
        return {name: ROOM[kind] for name in self._widened if (kind := self._columns[name].kind) in ROOM}

    @property
    def is_too_wide(self) -> bool:
        return bool(self._widened) and (self._has_long_rows or any(map(self._is_long_key, self._definitions)))

    def compares_anew(self, names: Collection[str]) -> bool:
        """Whether `Bär` and `Bar` may now be the same in one of these columns."""
        return any(self._columns[name].ignores_accents for name in self._widened.intersection(names))

    @property
    def _has_long_rows(self) -> bool:
        # A varchar that is too long by itself is made a text.
        sizes = [column.size if column.size <= _ROW else 1 for column in self._columns.values()]
        inline = sum(size if size <= _INLINE else _POINTER for size in sizes)
        return sum(sizes) > _ROW or (self._engine == "innodb" and inline > _INNODB_PAGE)

    def _is_long_key(self, definition: str) -> bool:
        key = _KEY.match(definition)
        parts = [
            (unquoted(name).lower(), prefix) for name, prefix in _KEY_PART.findall(key[2] if key else "")
        ]
        if not key or self._widened.isdisjoint(name for name, _ in parts):
            return False
        if len(parts) == 1 and key[1].upper() in ("KEY", "INDEX"):  # the server shortens it
            return False
        sizes = [
            int(prefix) * column.width if prefix else column.size
            for name, prefix in parts
            if (column := self._columns.get(name))
        ]
        has_old_rows = _OLD_ROW_FORMAT.search(self._options)
        return sum(sizes) > _LONGEST_KEY.get(self._engine, 3072) or bool(
            has_old_rows and max(sizes) > _OLD_KEY_PART
        )
