"""One music file: which kind of tags it has, and its copy with new ones."""

import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePath

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.tables.audio.comments import Mp4, Vorbis
from mojiscope.engine.containers.tables.audio.id3 import Id3
from mojiscope.engine.containers.tables.audio.tags import Tags, mutagen
from mojiscope.engine.containers.tables.sheet import comparable
from mojiscope.engine.messages import containers
from mojiscope.engine.messages import tables as say
from mojiscope.engine.output import read_back
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Source, suffix_of

_SUFFIXES = (".mp3", ".flac", ".ogg", ".oga", ".opus", ".spx", ".m4a", ".m4b", ".m4p")
_FULL_FIELDS = (28, 30)
_ID3, _MPEG_FRAME = re.compile(rb"ID3[\x02-\x04]"), re.compile(rb"\0*\xff[\xe2-\xe7\xf2-\xf7\xfa-\xfd]")


def may_be_track(path: PurePath) -> bool:
    return path.suffix.lower() in _SUFFIXES


def kind_of(source: Source) -> type[Tags] | None:
    """Films have some of the same signatures, so the suffix counts too, if there is one."""
    head, suffix = source.read(0, 4096), suffix_of(source)
    if suffix not in ("", *_SUFFIXES):
        return None
    if head.startswith((b"fLaC\0", b"fLaC\x80", b"OggS\0")) or (suffix == ".flac" and _ID3.match(head)):
        return Vorbis
    if head[4:8] == b"ftyp" and head[:2] == b"\0\0" and (suffix or head[8:10] == b"M4"):
        return Mp4
    return Id3 if _ID3.match(head) or (suffix == ".mp3" and _MPEG_FRAME.match(head)) else None


class Track:
    """It keeps only the texts, since pictures would fill the memory."""

    def __init__(self, source: Source, kind: type[Tags], name: str) -> None:
        self.source, self.name, self._kind = source, name, kind
        with _reading():
            self.texts = kind(source).texts

    def written(self, changes: Mapping[str, str], told: list[str]) -> Source:
        """Once it has been read back."""
        changes = {
            name: _without_half_a_letter(self.texts.get(name, ""), text) for name, text in changes.items()
        }
        with _reading():
            old = self._kind(self.source)
            copy = Spool().add(old.write(changes, told), suffix_of(self.source))
            if read_back.IS_ON:
                self._check(old, self._kind(copy), changes)
        self.source.check_unchanged()
        return copy

    def _check(self, old: Tags, new: Tags, changes: Mapping[str, str]) -> None:
        if _filled({**self.texts, **changes}) != _filled(new.texts):
            raise ReadBackError(self.name, containers.NOT_AS_DECIDED())
        if old.rest() != new.rest():
            raise ReadBackError(self.name, containers.CHANGED_UNASKED())


def _without_half_a_letter(old: str | bytes, new: str) -> str:
    """ID3v1 cuts a text at its field's end, even inside a letter, and players would show a mark for that."""
    is_cut = len(old) in _FULL_FIELDS and old[-1] != "\ufffd"
    return new.removesuffix("\ufffd") if is_cut else new


def _filled(texts: Mapping[str, str | bytes]) -> list[tuple[object, ...]]:
    """A text that was emptied may be gone, and a description that has become ASCII is no longer listed."""
    return sorted(
        comparable([name.rstrip("0123456789 "), text])
        for name, text in texts.items()
        if text and not (" description" in name and text.isascii())
    )


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (
        mutagen().MutagenError,
        struct.error,
        EOFError,
        LookupError,
        ArithmeticError,
        UnicodeError,
    ) as error:
        cause = re.sub(r"^<.*?> |^'.*?' ", "", str(error)) or containers.ENDS_TOO_SOON()
        raise ContainerError(containers.DAMAGED(format=say.TRACK(), cause=cause)) from error
