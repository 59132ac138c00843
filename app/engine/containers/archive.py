"""What zip and tar share. Their names are judged as one group, and each member as a file."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from enum import Enum, auto
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from mojiscope.engine.containers.container import Container, Copies, Kind, Part, as_lines, from_lines
from mojiscope.engine.containers.mail.framing import is_mail
from mojiscope.engine.containers.member_names import Repairs
from mojiscope.engine.containers.tables.audio.track import may_be_track
from mojiscope.engine.formats.signatures import DBASE, SQLITE, file_kind
from mojiscope.engine.messages import archives
from mojiscope.engine.messages import containers as say
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Source

HEAD = 8192
_PACKAGES = (".xlsx", ".xlsm", ".docx", ".pptx", ".ods", ".odt", ".odp", ".epub", ".parquet")
_NOT_DATA = {".git", ".hg", ".svn", "__MACOSX"}


class MemberType(Enum):
    FILE = auto()
    FOLDER = auto()
    SYMBOLIC_LINK = auto()
    HARD_LINK = auto()
    SPECIAL = auto()


class Member(NamedTuple):
    name: bytes
    type: MemberType
    mode: int | None
    time: float
    content: Callable[[], Iterable[bytes]]
    """A link's is its target."""


class Archive(Container):
    holds_files = True

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._groups: dict[Part, list[bytes]] = {}
        self.containers: set[Part] = set()
        """The members that may have parts of their own."""
        self.unopened: list[str] = []
        """Those that could be repaired outside it, where they have their neighbours."""

    def members(self) -> Iterator[Member]:
        """To extract them. Raises `ContainerError` if one cannot be."""
        raise NotImplementedError

    def _add_names(self, kind: Kind, pieces: Iterable[bytes], origins: tuple[str, ...] = ()) -> None:
        # A folder's name is judged once, or its members could end up in two folders.
        if distinct := list(dict.fromkeys(pieces)):
            title = say.NAMES if kind is Kind.NAMES else say.UNICODE_NAMES
            part = Part(title(), partial(as_lines, distinct), kind, is_names=True, origins=origins)
            self._groups[part] = distinct
            self.parts.append(part)

    def _add_file(
        self, name: bytes, head: Callable[[], bytes], opener: Callable[[str], Source]
    ) -> Part | None:
        """`opener` gets the suffix. A file that is known not to be text gets no part."""
        path = PurePosixPath(name.decode(errors="surrogateescape"))
        if not _NOT_DATA.isdisjoint(path.parts) or path.name.startswith("._"):
            return None
        start, suffix = head(), path.suffix.lower()
        part = Part(str(path), partial(opener, suffix), Kind.FILE, member=str(path))
        if suffix in _PACKAGES or is_mail(start, suffix):
            self.containers.add(part)
        elif kind := file_kind(start):
            if kind in (DBASE, SQLITE) or may_be_track(path) or suffix == ".xls":
                self.unopened.append(str(path))
            return None
        self.parts.append(part)
        return part

    def _wanted(self, copies: Copies) -> Repairs:
        return {
            old: new.encode()
            for part, olds in self._groups.items()
            if part in copies
            for old, new in zip(olds, from_lines(copies[part], olds, part), strict=True)
        }

    def _made(self, copies: Copies, told: list[str]) -> Repairs:
        """Those that are wanted, less those that the user was told are not made."""
        said = set(told)
        return {
            old: new
            for old, new in self._wanted(copies).items()
            if say.NAME_KEPT(old=old.decode(errors="surrogateescape"), new=new.decode()) not in said
        }


def steps_as_read(names: Source, reading: Reading) -> dict[str, str]:
    """Each line of a part that lists names, spelt as in its members' parts, and its repair."""
    olds = names.read(0, names.size).decode(errors="surrogateescape").split("\n")
    news = "".join(chunk.text for chunk in reading.chunks(names)).split("\n")
    return dict(zip(olds, news, strict=True)) if len(olds) == len(news) else {}


def names_alone(container: Container | None, source: Source) -> Container:
    """The same file, with no parts but its members' names. Any other file is left with none."""
    if container:
        narrowed = copy(container)
        narrowed.parts = [part for part in container.parts if part.is_names]
        narrowed.gives_text = False
    else:
        narrowed = Container(source)
        narrowed.title = archives.FILE
    narrowed.remarks = (
        [*narrowed.remarks, archives.ONLY_NAMES()] if narrowed.holds_files else [archives.NO_ARCHIVE()]
    )
    return narrowed
