"""What must be known of a server's tables to update them, and what each kind of server must tell."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

BATCH = 500
"""In rows."""
Query = Callable[[str], Sequence[Sequence[Any]]]
Value = str | bytes | None
"""Bytes are text in no known encoding. What is not text comes as the server writes it."""


@dataclass(eq=False)
class Column:
    table: "Relation" = field(repr=False)
    name: str
    quoted: str
    type: str
    is_text: bool
    charset: str = ""
    collation: str = ""
    length: int | None = None
    structure: Literal["json", "array"] | None = None
    obstacle: str | None = None
    """Why it may not be updated."""
    is_rigid: bool = False
    """Whether something would stop a change of its type."""

    def __str__(self) -> str:
        return f"{self.table.name}.{self.name}"


class Unique(NamedTuple):
    name: str
    columns: list[Column]
    prefixes: list[int | None]
    is_computed: bool = False
    """From an expression of those columns."""


@dataclass(eq=False)
class Relation:
    name: str
    quoted: str
    count: int
    columns: list[Column] = field(default_factory=list)
    """Without those that the server computes."""
    key: list[Column] = field(default_factory=list)
    uniques: list[Unique] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """For whoever updates it."""

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if column.is_text or column in self.key]

    @property
    def read(self) -> list[Column]:
        """Those that are shown, and then those that only tell its rows apart."""
        telling = (
            [column for unique in self.uniques for column in unique.columns] if self.key else self.columns
        )
        return list(dict.fromkeys([*self.shown, *telling]))


class ForeignKey(NamedTuple):
    name: str
    pairs: Sequence[tuple[Column | None, Column | None]]
    """Each column that is referred to, with the one that refers to it. None is one that was not read."""
    drop: str
    add: str


class Size(NamedTuple):
    """Of a column's longest value, before or after its repair."""

    characters: int
    bytes: int


class Alteration(NamedTuple):
    statement: str
    undo: str
    types: Mapping[Column, str]


class Server:
    """It reads in one read-only transaction. Once it is closed, it still writes its dialect."""

    command: ClassVar[str]
    """That runs a script."""
    errors: type[Exception]
    """The driver's."""

    def __init__(self) -> None:
        self.relations: list[Relation] = []
        self.foreign_keys: list[ForeignKey] = []
        self.alike: list[list[Column]] = []
        """Columns that must be widened together."""
        self.remarks: list[str] = []

    def read_schema(self) -> None:
        raise NotImplementedError

    def batches(self, relation: Relation) -> Iterator[Sequence[Sequence[Any]]]:
        """The values of its `read` columns."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def holds(self, column: Column, text: str) -> bool:
        raise NotImplementedError

    def compared(self, column: Column, is_widened: bool) -> Callable[[str], str]:
        """Gives the same for all texts that a key may take for the same."""
        raise NotImplementedError

    def obstacle_to_widening(self, column: Column, text: str) -> str | None:
        """Why no type could make it hold this."""
        return None

    def widened(self, relation: Relation, sizes: Mapping[Column, Size]) -> Alteration | None:
        """None if the server would refuse."""
        raise NotImplementedError

    def update(self, column: Column, old: Value, new: Value, row: Mapping[Column, Value]) -> str:
        """It changes one cell, and only if that is as it was. `row` has the others that find it."""
        raise NotImplementedError

    def around(
        self,
        alterations: Sequence[str],
        is_undo: bool,
        widened: Sequence[ForeignKey],
        updated: Sequence[ForeignKey],
    ) -> tuple[list[str], list[str]]:
        """The statements before the updates, and after them. The keys are those whose columns change."""
        raise NotImplementedError

    def renewed(self, widened: Sequence[ForeignKey], updated: Sequence[ForeignKey]) -> Sequence[ForeignKey]:
        """Those that `around` drops and adds."""
        raise NotImplementedError
