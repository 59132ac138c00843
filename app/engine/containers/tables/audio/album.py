"""The tracks of a folder, as one table. One title says little of its encoding, and ten say much."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path

from mojiscope.engine.containers.container import ContainerError, Copies, Sister
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.containers.tables.audio.track import Track, kind_of, may_be_track
from mojiscope.engine.containers.tables.changes import Changes
from mojiscope.engine.containers.tables.container import Tables
from mojiscope.engine.containers.tables.sheet import Sheet
from mojiscope.engine.containers.tables.table import Row, Table
from mojiscope.engine.messages import tables as say
from mojiscope.engine.messages.files import WRONG_SUFFIX
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.output.saving import SaveError
from mojiscope.engine.text.source import (
    FileSource,
    Progress,
    Source,
    SourceError,
    Span,
    blocks_of,
    no_progress,
)

MOST_TRACKS = 200
"""A larger folder is divided, in the order of its names."""
_FILE, _FIRST = "file name", ("title", "artist", "album", "albumartist", "composer", "genre", "comment")


class Album(Tables):
    """Its copy is that of the track that was opened, and the others are its sisters."""

    title, reader, is_transparent = say.TRACK, "mutagen", True

    def __init__(self, own: Track, tracks: Sequence[Track], whole: "Album | None" = None) -> None:
        """It is judged as the `whole` is."""
        super().__init__(own.source)
        self.tracks, self._own, self._copies = tracks, own, dict[Track, Source]()
        names = dict.fromkeys(name for track in tracks for name in track.texts if name != _FILE)
        usual = [name for name in _FIRST if name in names]
        self.columns: list[str] = whole.columns if whole else [*dict.fromkeys([_FILE, *usual, *names])]
        rows = [[escaped(track.name), *map(track.texts.get, self.columns[1:])] for track in tracks]
        self._table = Table("", self.columns, rows.__iter__, len(rows), key=(0,), fixed=(0,))
        if len(self.columns) > 1 and any(track.texts for track in tracks):
            self.add(self._table, no_progress, say.TAGS())
        self.sheet: Sheet | None = self._sheets.get(self._table)
        if self.sheet and whole:
            self.sheet.whole = whole.sheet

    def only(self, track: Track | None = None) -> "Album":
        """One track, which is judged with these. By default, the one that was opened."""
        return Album(track or self._own, [track or self._own], self)

    @cached_property
    def spans(self) -> dict[str, Span]:
        """Where each track's row is in the sheet."""

        def size_with(*rows: Row) -> int:
            return Sheet(replace(self._table, rows=rows.__iter__), Spool(), no_progress).size

        heading = size_with()
        ends = accumulate((size_with(row) - heading for row in self._table.rows()), initial=heading)
        return dict(zip((track.name for track in self.tracks), pairwise(ends), strict=True))

    def write(self, changes: Changes, told: list[str], progress: Progress) -> Iterator[bytes]:
        self._copies = {}
        for number, _, new in changes.rows(self._table):
            progress(number, len(self.tracks))
            track = self.tracks[number]
            copy = track.written({self.columns[at]: text for at, text in new.items()}, told)
            self._copies[track] = copy if track is self._own else self._spool.add(blocks_of(copy))
        return blocks_of(self._copies.get(self._own, self.source))

    def check(self, copy: Source, changes: Changes, progress: Progress) -> None:
        """Each track was read back as it was written."""

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        """For a trial, which need only find cells that cannot be changed."""
        for _ in self.changes(copies, progress).rows(self._table):
            yield b""

    def sisters(self, target: Path, is_changed: bool) -> list[Sister]:
        """They keep their names, so the target must be in another folder, or be the original."""
        if not isinstance(self.source, FileSource):
            return []
        own = self.source.path
        if own.suffix and target.suffix.lower() not in ("", own.suffix.lower()):
            raise SaveError(WRONG_SUFFIX(path=target, suffix=target.suffix, fitting=own.suffix))
        return [
            Sister(
                source,
                target.with_name(track.name),
                self._copies.get(track) if is_changed else None,
            )
            for track in self.tracks
            if track is not self._own and isinstance(source := track.source, FileSource)
        ]


def track_in(source: Source) -> Track | None:
    """Raises `ContainerError` for one that is damaged."""
    kind = kind_of(source)
    return Track(source, kind, source.path.name if isinstance(source, FileSource) else "") if kind else None


def album_of(own: Track, progress: Progress) -> Album:
    """With those of its neighbours that can be read."""
    paths, tracks = _neighbours(own.source), []
    for done, path in enumerate(paths):
        progress(done, len(paths))
        with suppress(SourceError, ContainerError):
            tracks.append(own if path.name == own.name else track_in(FileSource(path)))
    return Album(own, [*filter(None, tracks)] if own in tracks else [own])


def _neighbours(source: Source) -> list[Path]:
    if not isinstance(source, FileSource):
        return []
    with suppress(OSError, ValueError):
        paths = sorted(filter(may_be_track, source.path.parent.iterdir()))
        start = paths.index(source.path) // MOST_TRACKS * MOST_TRACKS
        return paths[start : start + MOST_TRACKS]
    return []
