"""What a file that is made of parts must tell the engine: its parts, and how to put their copies back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from pathlib import Path, PurePath
from typing import ClassVar, NamedTuple

from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.formats.known import LINES
from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages.message import Message
from mojiscope.engine.output import read_back
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.text.source import BytesSource, FileSource, Progress, Source, suffix_of

MOST_EXPANSION, _ALWAYS_ALLOWED = 250, 64 << 20


class ContainerError(ValueError):
    """It is damaged or past a limit, or a change cannot be written into it."""


class NoRightCopyError(read_back.ReadBackError):
    """Known before it is written, and the file is held likewise. The message is a whole sentence."""

    def __init__(self, reason: str) -> None:
        super().__init__("", reason)
        self.args = (reason,)

    def __str__(self) -> str:
        return self.reason


class Sister(NamedTuple):
    """A file that must be saved with the copy."""

    original: FileSource | None
    target: Path
    copy: Source | None
    """None where it stays as it is."""


class Kind(Enum):
    FILE = auto()
    """Any bytes. Its copy is written as the export's options say; that of any other kind is in UTF-8."""
    NAMES = auto()
    """In an encoding that nothing names."""
    LABELLED = auto()
    """It may stay in any encoding, so long as its label is true."""
    UNICODE = auto()
    TABLE = auto()
    """A `tables.sheet.Sheet`."""


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    """For people."""
    open: Callable[[], Source]
    kind: Kind = Kind.UNICODE
    label: str | None = None
    like: "Part | None" = None
    """A longer one that probably has the same history."""
    book: "Container | None" = None
    """Of a sheet, which may look up the texts of the others."""
    member: str | None = None
    """The file in an archive that it is, or is in."""
    is_names: bool = False
    """Whether it lists the names of an archive's members."""
    origins: tuple[str, ...] = ()
    """The encodings that it is likeliest to be in, if it is `NAMES`."""
    font: str = ""
    """The name of the one that all its text is set in."""
    doubt: str = ""
    """Why it cannot be sound, however it reads."""
    kept: str = ""
    """Why it is only judged, and gets no copy."""


Copies = Mapping[Part, Source]
"""Of the parts that have changed."""


class Container:
    """A new one fills in `parts`, overrides `blocks` and `read_back`, and joins `known.container_of`."""

    title: Message
    reader: str
    """The library that `read_back` uses."""
    is_transparent: ClassVar[bool] = False
    """Whether it is spoken of as its only part is."""
    holds_files = False
    """Whether it is an archive."""
    gives_text = False
    """Whether its copy is a text file, which must never take its place or its suffix."""
    copy_suffix: ClassVar[str | None] = None
    """What its copy's name should end in, if that cannot have its own format."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.parts: list[Part] = []
        self.remarks: list[str] = []
        self.obstacle: str | None = None
        """Why no part may be changed."""

    @property
    def takes_options(self) -> bool:
        """Whether an encoding, a BOM and line ends can be chosen for any of it."""
        return any(part.kind is Kind.FILE for part in self.parts)

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        """The whole file. What the user should know of it is added to `told`."""
        raise NotImplementedError

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        """Raises `ReadBackError` unless `copy`, which `blocks` gave, is the original with these parts.

        A value may be as it was only where `told` says so.
        """
        raise NotImplementedError

    def written(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        """The whole file, once it has been read back. Raises `ReadBackError`."""
        copy = Spool().add(self.blocks(copies, told, progress), suffix_of(self.source))
        if read_back.IS_ON:
            self.read_back(copy, copies, told, progress)
        return copy

    def unpacked(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        """The same, without the compression around it, if it has any."""
        return self.written(copies, told, progress) if copies else self.source

    def saved_as(self, target: PurePath, options: ExportOptions) -> "Container":
        """One with the same parts, whose `unpacked` copy is in the format that this name asks for."""
        return self

    def sisters(self, target: Path, is_changed: bool) -> list[Sister]:
        """Of the copy that was last written, or of the unchanged file, if it is saved as `target`."""
        return []

    def check_expansion(self, packed: int, unpacked: int) -> None:
        if unpacked > _ALWAYS_ALLOWED + MOST_EXPANSION * packed:
            raise ContainerError(say.EXPANDS_TOO_FAR(format=self.title(), times=MOST_EXPANSION))

    def damaged(self, cause: object) -> ContainerError:
        return ContainerError(say.DAMAGED(format=self.title(), cause=cause))


def is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def as_lines(values: Sequence[bytes]) -> Source:
    """Short values, to be judged together."""
    return BytesSource(b"".join(value + b"\n" for value in values), LINES)


def from_lines(copy: Source, values: Sequence[bytes], part: Part) -> list[str]:
    text = copy.read(0, copy.size).decode().removesuffix("\n")
    return split_like(text, [value.count(b"\n") for value in values], part.name)


def split_like(text: str, line_ends: Sequence[int], name: str) -> list[str]:
    """Into values that have so many line ends inside them."""
    if text.count("\n") + 1 != len(line_ends) + sum(line_ends):
        raise ContainerError(say.LINES_CHANGED(name=name))
    lines = iter(text.split("\n"))
    return ["\n".join(islice(lines, count + 1)) for count in line_ends]
