"""Files that are UTF-16 in some stretches and 8-bit in others, as logs with two writers become."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.model.pairs import rough_costs
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, Span, no_progress

_STRIDE = 1 << 20
_NARROW_RUNS = {
    "utf-16le": re.compile(rb"(?:\A|(?<=\n\x00))(?!\xff\xfe)[^\x00]{3,}(?:\n(?!\x00)|(?=\xff\xfe)|\Z)"),
    "utf-16be": re.compile(rb"(?:\A|(?<=\x00\n))(?!\xfe\xff)[^\x00]{3,}(?:\n|(?=\xfe\xff)|\Z)"),
}
_WIDE_WORD = re.compile(
    rb"(?:[\t-~]\x00){4}|\r\x00\n\x00|[\x03-\x06][ .!?]\x00[^\x00]|\x00[ .!?][\x03-\x06]|\x02\x30\n\x00"
)
_BIG_ENDIAN = re.compile(rb"(?:\A|[^\x00]\n)(?:\xfe\xff|\x00[ -~]\x00|[\x03-\x06][^\x00][\x03-\x06])")
_NARROW = [
    UTF_8,
    *(ENCODINGS[label] for label in ("windows-1252", "windows-1251", "ibm866", "gbk", "shift_jis", "euc-kr")),
]
_MARGIN = 8.0


class Joined:
    """Some stretches of a source, end to end."""

    def __init__(self, source: Source, spans: list[Span]) -> None:
        self._source, self._spans = source, spans
        self._starts = [0, *accumulate(end - start for start, end in spans)]
        self.size = self._starts[-1]

    def read(self, start: int, end: int) -> bytes:
        parts = []
        for index in range(bisect_right(self._starts, start) - 1, len(self._spans)):
            (first, last), place = self._spans[index], self._starts[index]
            if place >= end:
                break
            parts.append(self._source.read(first + max(0, start - place), min(last, first + end - place)))
        return b"".join(parts)

    def check_unchanged(self) -> None:
        self._source.check_unchanged()


@dataclass(frozen=True)
class Stretches:
    encoding: Encoding
    wide: list[Span]
    narrow: list[Span]

    def joined(self, wide: Reading, narrow: Reading) -> Reading:
        parts = [(self.wide, wide.sections[0]), (self.narrow, narrow.sections[0])]
        sections = (
            replace(section, start=start, end=end) for spans, section in parts for start, end in spans
        )
        ordered = tuple(sorted(sections, key=lambda section: section.start))
        return replace(narrow, sections=ordered, also=(), sample=narrow.sample or wide.sample)


def wide_and_narrow(source: Source, progress: Progress = no_progress) -> Stretches | None:
    """None unless the file has both."""
    strides = _strides(source, False, progress)
    first = next((data for _, data in strides if b"\0" in data and _WIDE_WORD.search(data)), None)
    if first is None:
        return None
    may_be_big = not first.startswith(b"\xff\xfe") and _BIG_ENDIAN.search(first)
    labels = ["utf-16le", "utf-16be"] if may_be_big else ["utf-16le"]
    found = [stretches for label in labels if (stretches := _stretches(source, label, progress))]
    # One byte order, shifted by a byte, looks much like the other.
    texts = {order.encoding.decode(Joined(source, order.wide).read(0, 512)): order for order in found}
    return texts[[*texts][int(rough_costs([*texts]).argmin())]] if texts else None


def _stretches(source: Source, label: str, progress: Progress) -> Stretches | None:
    encoding, is_little = ENCODINGS[label], label == "utf-16le"
    narrow: list[Span] = []
    for place, data in _strides(source, is_little, progress):
        for run in _NARROW_RUNS[encoding.label].finditer(data):
            if _is_narrow(run[0], encoding):
                joins = narrow and narrow[-1][1] == place + run.start()
                narrow.append((narrow.pop()[0] if joins else place + run.start(), place + run.end()))
    edges = [0, *(edge for span in narrow for edge in span), source.size]
    wide = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]
    in_step = all((end - start) % 2 == 0 for start, end in wide[:-1])
    return Stretches(encoding, wide, narrow) if narrow and wide and in_step else None


def _strides(source: Source, is_little: bool, progress: Progress) -> Iterator[tuple[int, bytes]]:
    """The file in large pieces that end at line ends."""
    place = 0
    while place < source.size:
        progress(place, source.size)
        data = source.read(place, place + _STRIDE)
        if place + len(data) < source.size and (line_end := data.rfind(b"\n", 0, -1) + 1):
            data = data[: line_end + (is_little and data[line_end] == 0)]
        yield place, data
        place += len(data)


def _is_narrow(run: bytes, wide: Encoding) -> bool:
    """Chinese in UTF-16 has long runs with no NUL too."""
    if re.fullmatch(rb"(?:[\t -~]*\r\n)+", run):
        return True
    as_wide, *as_narrow = rough_costs([encoding.decode(run[:256]) for encoding in (wide, *_NARROW)]).tolist()
    return bool(min(as_narrow) + _MARGIN < as_wide)
