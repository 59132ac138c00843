"""Reads a whole file in one reading: counts what it finds, and picks out what is still unexplained."""

import heapq
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from mojiscope.engine.catalogue import UTF_8
from mojiscope.engine.encoding import has_undecodable, with_replacements
from mojiscope.engine.evidence import BREAKS, excerpts_at
from mojiscope.engine.glance import BLATANT, SUSPECT, suspects
from mojiscope.engine.lost_text import lost_places
from mojiscope.engine.model import Codes, Indices, code_points
from mojiscope.engine.reading import Chunk, Reading
from mojiscope.engine.source import Progress, Source, no_progress

MAP_CELLS = 1024
_MOST_ODD = 16
_UNDECODABLE, _BOM = 100.0, 50.0
_IS_BREAK = np.isin(np.arange(256), list(BREAKS))


@dataclass(frozen=True)
class Survey:
    repairs: int = 0
    offers: int = 0
    """Doubtful repairs, which are not applied."""
    undecodable: int = 0
    lost: dict[str, int] = field(default_factory=dict, hash=False)
    """For each mark of lost text, how many runs of it there are."""
    damaged_cells: frozenset[int] = frozenset()
    """Which of `MAP_CELLS` equal parts of the file hold any of the above."""
    first_damage: int | None = None
    """The start of the chunk that holds it."""
    first_foreign: int | None = None
    """The start of the first chunk that is not all ASCII."""


def survey(source: Source, reading: Reading, progress: Progress = no_progress) -> Survey:
    repairs = offers = undecodable = 0
    lost: Counter[str] = Counter()
    cells: set[int] = set()
    first_damage = first_foreign = None
    for chunk in reading.chunks(source):
        progress(chunk.start, source.size)
        bad, marks = undecodable_places(chunk.text), lost_places(chunk.text)
        undecodable += len(bad)
        lost.update({mark: len(places) for mark, places in marks.items()})
        shares = [np.asarray(places) / len(chunk.text) for places in (bad, *marks.values()) if len(places)]
        if chunk.mended and len(places := chunk.mended.places):
            repairs += chunk.mended.repairs
            offers += len(places) - chunk.mended.repairs
            shares.append(places / len(chunk.mended.plain))
        if shares:
            spots = (chunk.start + np.concatenate(shares) * len(chunk.data)) * MAP_CELLS // source.size
            cells.update(np.unique(spots).astype(np.intp).tolist())
            first_damage = chunk.start if first_damage is None else first_damage
        if first_foreign is None and not chunk.text.isascii():
            first_foreign = chunk.start
    return Survey(repairs, offers, undecodable, dict(lost), frozenset(cells), first_damage, first_foreign)


def unexplained(
    source: Source, reading: Reading, as_text: bool, progress: Progress = no_progress
) -> list[bytes]:
    """Excerpts at the oddest places, one for each odd pair of characters.

    They are the file's own bytes or, `as_text`, the UTF-8 of its unrepaired text.
    """
    # Ranking has seen every byte value of a legacy file, so only another writer could surprise it.
    level = SUSPECT if as_text or reading.sections[0].encoding is UTF_8 else BLATANT
    oddest: dict[str, tuple[float, bytes]] = {}
    for chunk in reading.chunks(source):
        progress(chunk.start, source.size)
        floor = min(oddest.values())[0] if len(oddest) == _MOST_ODD else 0.0
        found = {
            pair: each for pair, each in _odd_pairs(chunk.text, floor, level).items() if pair not in oddest
        }
        if found:
            excerpts = _excerpts(chunk, [place for _, place in found.values()], as_text)
            oddest |= {pair: (found[pair][0], each) for pair, each in zip(found, excerpts, strict=True)}
            oddest = dict(heapq.nlargest(_MOST_ODD, oddest.items(), key=lambda item: item[1]))
    return [excerpt for _, excerpt in oddest.values() if not excerpt.isascii()]


def undecodable_places(text: str) -> Indices:
    if not has_undecodable(text):
        return np.empty(0, dtype=np.intp)
    codes = code_points(text)
    return np.flatnonzero((codes >= 0xD800) & (codes < 0xE000))


def _odd_pairs(text: str, floor: float, level: float) -> dict[str, tuple[float, int]]:
    if text.isascii():
        return {}
    places, strengths = suspects(text, level)
    bad = undecodable_places(text)
    bad = bad[:: len(bad) // 64 + 1]
    found = [(_UNDECODABLE, place) for place in bad.tolist()]
    found += [(_BOM, text.index("\ufeff"))] if "\ufeff" in text else []
    strongest = np.argsort(-strengths, kind="stable")[:256]
    found += zip(strengths[strongest].tolist(), places[strongest].tolist(), strict=True)
    pairs: dict[str, tuple[float, int]] = {}
    for strength, place in found:
        if strength > floor and len(pairs) < _MOST_ODD:
            place -= text[place].isascii()
            pairs.setdefault(text[max(0, place - 1) : place + 1], (strength, place))
    return pairs


def _excerpts(chunk: Chunk, places: list[int], as_text: bool) -> list[bytes]:
    """Decoding and repair keep ASCII punctuation, so counting it leads from the text to the bytes."""
    data = (
        with_replacements(chunk.mended.plain if chunk.mended else chunk.text).encode()
        if as_text
        else chunk.data
    )
    codes, values = code_points(chunk.text), np.frombuffer(data, dtype=np.uint8).astype(np.uint32)
    in_text, in_data = _breaks(codes, True), _breaks(values, True)
    if len(in_text) != len(in_data):  # a space stood for a lost byte
        in_text, in_data = _breaks(codes, False), _breaks(values, False)
    count = min(len(in_text), len(in_data))
    near = np.interp(places, np.r_[-1, in_text[:count], len(codes)], np.r_[-1, in_data[:count], len(values)])
    foreign = np.flatnonzero(values > 0x7F)
    if not len(foreign):
        return [b""] * len(places)
    nearest = foreign[np.interp(near, foreign, np.arange(len(foreign))).round().astype(np.intp)]
    return [excerpts_at(data, [place])[0] for place in nearest.tolist()]


def _breaks(codes: Codes, with_spaces: bool) -> Indices:
    is_break = _IS_BREAK[np.minimum(codes, 255)]
    return np.flatnonzero(is_break if with_spaces else is_break & (codes != 0x20))
