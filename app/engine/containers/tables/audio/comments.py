"""The tags of FLAC, Ogg and M4A files, which mutagen rewrites in a copy of the file."""

import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.containers.container import ContainerError, NoRightCopyError
from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.containers.tables.audio.tags import by_column, mutagen
from mojiscope.engine.containers.tables.table import text_or_bytes
from mojiscope.engine.messages import tables as say
from mojiscope.engine.text.source import BLOCK, Source, blocks_of

_PICTURES = ("metadata_block_picture", "coverart")
_OGG = {
    b"\x01vorbis": "OggVorbis", b"OpusHead": "OggOpus", b"\x7fFLAC": "OggFLAC", b"Speex   ": "OggSpeex",
    b"\x80theora": "OggTheora",
}  # fmt: skip
_ATOMS = {
    "©nam": "title", "©ART": "artist", "©alb": "album", "aART": "albumartist", "©wrt": "composer",
    "©gen": "genre", "©cmt": "comment", "©lyr": "lyrics", "©day": "date", "©grp": "grouping",
    "©too": "encoder", "cprt": "copyright", "desc": "description",
}  # fmt: skip
_PROTECTED = ("drms", "enca", "aavd")


class _Rewritten:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._track = self._load(as_file(source))
        self.texts = self._texts()

    def write(self, changes: Mapping[str, str], told: list[str]) -> Iterator[bytes]:
        with tempfile.TemporaryFile() as file:
            file.writelines(blocks_of(self._source))
            file.seek(0)
            track = self._load(file)
            self._change(track.tags, changes)
            file.seek(0)
            track.save(file)
            file.seek(0)
            yield from iter(partial(file.read, BLOCK), b"")

    def _load(self, file: Any) -> Any:
        raise NotImplementedError

    def _texts(self) -> dict[str, str | bytes]:
        raise NotImplementedError

    def _change(self, tags: Any, changes: Mapping[str, str]) -> None:
        raise NotImplementedError


class Vorbis(_Rewritten):
    """The comments of FLAC and Ogg."""

    def rest(self) -> object:
        track = self._track
        pictures = [value for key, value in track.tags or () if key.lower() in _PICTURES]
        return track.info.pprint(), pictures, [picture.write() for picture in getattr(track, "pictures", ())]

    def _load(self, file: Any) -> Any:
        head = self._source.read(0, 4096)
        if head.startswith(b"OggS"):
            name = next((name for mark, name in _OGG.items() if mark in head), "OggVorbis")
            kind = getattr(mutagen(name.lower()), name)
            return type(name, (kind,), {"_Tags": _keeping_bytes(kind._Tags)})(file)
        flac = mutagen("flac")
        blocks = [
            _keeping_bytes(kind) if kind is flac.VCFLACDict else kind for kind in flac.FLAC.METADATA_BLOCKS
        ]
        return type("FLAC", (flac.FLAC,), {"METADATA_BLOCKS": blocks})(file)

    def _texts(self) -> dict[str, str | bytes]:
        tags = list(self._track.tags or ())
        return {
            name: text_or_bytes(tags[at][1].encode(errors="surrogateescape"))
            for name, at in self._places(tags).items()
        }

    def _change(self, tags: Any, changes: Mapping[str, str]) -> None:
        pairs, places = list(tags), self._places(tags)
        texts = [tags.vendor, *(f"{key}={value}" for key, value in pairs)]
        is_whole = sum(4 + len(text.encode(errors="surrogateescape")) for text in texts) + 4 >= tags.size - 1
        for name, text in changes.items():
            pairs[places[name]] = pairs[places[name]][0], text
        left = [tags.vendor, *(value for _, value in pairs)]
        if not is_whole or any(map(has_undecodable, left)):
            raise NoRightCopyError(say.FRAMES_WOULD_BE_LOST())
        tags[:] = pairs

    @staticmethod
    def _places(tags: Any) -> dict[str, int]:
        return by_column(
            (key.lower(), at) for at, (key, _) in enumerate(tags) if key.lower() not in _PICTURES
        )


def _keeping_bytes(comments: Any) -> type:
    """mutagen's own would turn each byte that is not UTF-8 into U+FFFD."""

    def load(self: Any, file: Any, errors: str = "", **options: bool) -> None:
        start = file.tell()
        comments.load(self, file, "surrogateescape", **options)
        self.size = file.tell() - start

    return type(comments.__name__, (comments,), {"load": load})


class Mp4(_Rewritten):
    def rest(self) -> object:
        tags = self._track.tags or {}
        with_text = {key for key, _ in self._places(tags).values()}
        return self._track.info.pprint(), {key: value for key, value in tags.items() if key not in with_text}

    def _load(self, file: Any) -> Any:
        track = mutagen("mp4").MP4(file)
        if track.info.codec in _PROTECTED:
            raise ContainerError(say.ENCRYPTED(format=say.TRACK()))
        return track

    def _texts(self) -> dict[str, str | bytes]:
        tags = self._track.tags or {}
        values = {name: tags[key][at] for name, (key, at) in self._places(tags).items()}
        return {
            name: value if isinstance(value, str) else text_or_bytes(bytes(value))
            for name, value in values.items()
        }

    def _change(self, tags: Any, changes: Mapping[str, str]) -> None:
        places = self._places(tags)
        for name, text in changes.items():
            key, at = places[name]
            tags[key][at] = (
                text if isinstance(tags[key][at], str) else mutagen("mp4").MP4FreeForm(text.encode())
            )

    @staticmethod
    def _places(tags: Any) -> dict[str, tuple[str, int]]:
        utf8 = mutagen("mp4").AtomDataType.UTF8
        return by_column(
            (_ATOMS.get(key) or ascii(key.rpartition(":")[2].lstrip("©"))[1:-1].lower(), (key, at))
            for key, values in sorted(tags.items())
            for at, value in enumerate(values if isinstance(values, list) else ())
            if isinstance(value, str) or getattr(value, "dataformat", None) == utf8
        )
