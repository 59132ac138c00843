"""The tags of an MP3 file. Only the frames that change are written anew; all others keep their bytes."""

import io
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mojiscope.engine.containers.container import NoRightCopyError
from mojiscope.engine.containers.spool import span_blocks
from mojiscope.engine.containers.tables.audio.tags import by_column, mutagen
from mojiscope.engine.messages import tables as say
from mojiscope.engine.text.source import Source

_NAMES = {
    "TIT2": "title", "TPE1": "artist", "TALB": "album", "TPE2": "albumartist", "TCOM": "composer",
    "TCON": "genre", "COMM": "comment", "USLT": "lyrics", "TRCK": "tracknumber", "TPOS": "discnumber",
    "TCOP": "copyright", "TPUB": "publisher", "TENC": "encodedby", "TEXT": "lyricist", "TPE3": "conductor",
    "TIT1": "grouping", "TIT3": "subtitle", "TSSE": "encoder", "TOPE": "originalartist", "TXXX": "other",
}  # fmt: skip
# Each version has frames of its own for these.
_DATES = {"TYER", "TDAT", "TIME", "TORY", "TDRC", "TDOR", "TDRL", "TDEN", "TDTG"}
_HEADER, _HAS_FOOTER, _V1_SIZE, _UTF_16, _PADDING = 10, 0x10, 131, 1, 1024


class _Slot(NamedTuple):
    place: int
    """Of the frame in the tag that holds it, which may be a chapter."""
    frame: Any
    attribute: str
    item: int | None = None

    @property
    def text(self) -> str:
        value = getattr(self.frame, self.attribute)
        return str(value if self.item is None else value[self.item])

    def set(self, text: str) -> None:
        old = getattr(self.frame, self.attribute)
        new = text if self.item is None else [*old[: self.item], text, *old[self.item + 1 :]]
        setattr(self.frame, self.attribute, new)
        self.frame.encoding = _UTF_16


class Id3:
    def __init__(self, source: Source) -> None:
        self._source, head = source, source.read(0, _HEADER)
        self._old_version, self._size = (head[3], _size_of(head)) if head.startswith(b"ID3") else (0, 0)
        tag = source.read(0, self._size)
        self._whole = _loaded(tag) if tag else mutagen("id3").ID3()
        # Windows and car players read 2.3.
        self._tag = tag if self._old_version in (0, 3) else _as_version_3(tag) or tag
        self.texts: dict[str, str | bytes] = {name: slot.text for name, slot in self._opened()[2].items()}

    def write(self, changes: Mapping[str, str], told: list[str]) -> Iterator[bytes]:
        version = self._tag[3] if self._tag else 3
        if version < 3:
            raise NoRightCopyError(say.FRAMES_WOULD_BE_LOST())
        if version == 4:
            told.append(say.STAYS_VERSION_4())
        raw, frames, slots = self._opened()
        for name, text in changes.items():
            slots[name].set(text)
        changed = {slots[name].place for name in changes}
        # Players that find a new tag no longer look at the old one, so it must have all of that.
        if not self._tag:
            changed.update(frames)
        written = {**dict(enumerate(raw)), **{at: _rendered(frames[at], version) for at in sorted(changed)}}
        data = b"".join(written.values())
        yield _tag_of(data + bytes(max(self._size - _HEADER - len(data), _PADDING)), version)
        yield from span_blocks(self._source, self._size, self._source.size)

    def rest(self) -> object:
        others = (frame for frame in self._whole.values() if not _holds_text(frame))
        audio = self._source.size - self._size
        # Pictures are described anew in 2.3, and dates are split.
        return audio, sorted(bytes(frame.data) for frame in others if hasattr(frame, "data"))

    def _opened(self) -> tuple[list[bytes], dict[int, Any], dict[str, _Slot]]:
        """Each frame's bytes; those that may hold text, by their places; and their texts."""
        if self._tag and self._tag[3] < 3:
            raw, frames = list[bytes](), dict(enumerate(_loaded(self._tag).values()))
        else:
            raw = _loaded(self._tag, known_frames={}).unknown_frames if self._tag else []
            tags = {at: _tag_of(data, self._tag[3]) for at, data in enumerate(raw) if data[:4] != b"APIC"}
            frames = {at: frame for at, tag in tags.items() for frame in _loaded(tag).values()}
        known = {frame.FrameID for frame in frames.values()}
        older = [frame for frame in self._version_1() if frame.FrameID not in known]
        frames |= dict(enumerate(older, max(len(raw), len(frames))))
        return raw, frames, by_column(slot for at, frame in frames.items() for slot in _slots(at, frame))

    def _version_1(self) -> list[Any]:
        """It stays as it is, for players that know nothing newer."""
        id3, size = mutagen("id3"), self._source.size
        try:
            tail = io.BytesIO(b"\0" + self._source.read(max(self._size, size - _V1_SIZE), size))
            frames = list(id3.ID3(tail, translate=False, v2_version=3).values())
        except id3.ID3NoHeaderError:
            return []
        for frame in frames:
            if frame.FrameID == "COMM":
                frame.desc = ""
        return frames


def _holds_text(frame: Any) -> bool:
    return frame.FrameID not in _DATES and (frame.FrameID[0] == "T" or frame.FrameID in ("COMM", "USLT"))


def _slots(place: int, frame: Any, prefix: str = "") -> Iterator[tuple[str, _Slot]]:
    for inner in sorted(getattr(frame, "sub_frames", {}).values(), key=lambda inner: inner.FrameID):
        yield from _slots(place, inner, "chapter ")
    if not (_holds_text(frame) and hasattr(frame, "text")):
        return
    name, description = prefix + _NAMES.get(frame.FrameID, frame.FrameID), getattr(frame, "desc", "")
    if not description.isascii():
        yield f"{name} description", _Slot(place, frame, "desc")
    for item in range(len(frame.text)) if isinstance(frame.text, list) else [None]:
        yield name, _Slot(place, frame, "text", item)


def _as_version_3(tag: bytes) -> bytes | None:
    """None if anything would be lost."""
    tags = _loaded(tag)
    if tags.unknown_frames or len(tags) != len(_loaded(tag, known_frames={}).unknown_frames):
        return None
    has_lists = any(
        len(frame.text) > 1 for frame in tags.values() if isinstance(getattr(frame, "text", 0), list)
    )
    tags.update_to_v23()
    new = _saved(tags, 3)
    return None if (has_lists and tag[3] == 4) or _meaning(new) != _meaning(tag) else new


def _meaning(tag: bytes) -> list[str]:
    """Whatever its version and encodings are."""
    tags = _loaded(tag)
    tags.update_to_v24()
    return sorted(frame.pprint() for frame in tags.values())


def _size_of(header: bytes) -> int:
    has_footer = len(header) == _HEADER and header[3] == 4 and header[5] & _HAS_FOOTER
    return int(mutagen("id3").BitPaddedInt(header[6:])) + _HEADER * (2 if has_footer else 1)


def _loaded(tag: bytes, **options: object) -> Any:
    return mutagen("id3").ID3(io.BytesIO(tag), translate=False, load_v1=False, **options)


def _saved(tags: Any, version: int) -> bytes:
    # With no padding, a title that has "TAG" in it could be taken for an ID3v1 tag, and cut off.
    tags.save(file := io.BytesIO(), v1=0, v2_version=version, v23_sep=None, padding=lambda _: _PADDING)
    return file.getvalue()


def _rendered(frame: Any, version: int) -> bytes:
    tags = mutagen("id3").ID3()
    tags.add(frame)
    return _saved(tags, version)[_HEADER:-_PADDING]


def _tag_of(frames: bytes, version: int) -> bytes:
    return b"ID3%c\0\0%b%b" % (version, mutagen("id3").BitPaddedInt.to_str(len(frames), width=4), frames)
