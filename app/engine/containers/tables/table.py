"""What a format says of one of its tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from mojiscope.engine.charsets.encoding import Encoding

Row = Sequence[object]
"""A `str` is text, and `bytes` are text in an encoding that must be found. Only those two ever change.

None is NULL, and a `memoryview` is binary data: both look empty. Anything else, such as a number, is shown as
`str` gives it. Values past the last column, such as a row's address, are not shown.
"""


def text_or_bytes(data: bytes) -> str | bytes:
    """As a `Row` has a value that should be in UTF-8."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: Sequence[str | bytes]
    rows: Callable[[], Iterable[Row]]
    """The same rows in the same order each time that it is called, which may be on any thread."""
    count: int = 0
    """About how many rows there are, for progress."""
    key: tuple[int, ...] = ()
    """The columns that tell a row from the others, for reports."""
    label: str | None = None
    """The encoding that readers take its `bytes` to be in. If they read rightly so, the table is sound.

    Empty where readers need one and have none.
    """
    usual: str | None = None
    """What many of them then assume. If that is right, the table only gets a label: its copy is its sheet."""
    label_instead: Callable[[Encoding], str | None] = lambda _: None
    """Likewise this encoding's label, if the table would not fit its format in UTF-8."""
    can_rename: bool = False
    """Whether the names of its columns may be repaired."""
    keeps_order: bool = True
    """False where repairing a key moves its row."""
    fixed: tuple[int, ...] = ()
    """Columns of text that are only shown, such as the names of files."""
    takes_any_bytes: bool = False
    """Whether bytes that nothing reads, such as half a letter, may stay in a value, as lone surrogates."""


Column = tuple[Table, int]


def families_of(links: Iterable[Sequence[Column]]) -> dict[Column, tuple[Column, ...]]:
    """Links that share a column are one. Columns that refer to no other come first."""
    links = list(links)
    referring = {column for link in links for column in link[1:]}
    families: dict[Column, tuple[Column, ...]] = {}
    for link in links:
        members = dict.fromkeys(chain.from_iterable(families.get(column, [column]) for column in link))
        families.update(dict.fromkeys(members, tuple(sorted(members, key=referring.__contains__))))
    return families
