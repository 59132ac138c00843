"""Which bytes gave each character, through any encoding and any repair."""

from functools import lru_cache, partial
from itertools import accumulate

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.cjk import UNDECODABLE
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.model.tables import code_points
from mojiscope.engine.repair.story import Story


def character_offsets(encoding: Encoding, data: bytes, text: str) -> list[int]:
    """Where each character of `text` starts in `data`, and then where the last one ends."""
    if encoding.kind is Kind.SINGLE_BYTE or len(data) == len(text):
        return list(range(len(data) + 1))
    if encoding is UTF_8:
        codes = code_points(text)
        widths = 1 + (codes > 0x7F).astype(np.intp) + (codes > 0x7FF) + (codes > 0xFFFF)
        widths[(codes >= 0xD800) & (codes < 0xE000)] = 1
        return [0, *widths.cumsum().tolist()]
    if encoding.kind is Kind.MULTI_BYTE and (offsets := _by_widths(encoding, data, text))[-1] == len(data):
        return offsets
    offsets, decode, unit = [0], encoding.decoder(), encoding.unit
    for end in range(unit, len(data) + unit, unit):
        if count := len(decode(data[end - unit : end], end >= len(data))):
            # Several come at once when a byte shows that those before it were undecodable.
            offsets += [
                max(offsets[-1], min(len(data), end - unit * back)) for back in reversed(range(count))
            ]
    return [*(offsets + offsets[-1:] * len(text))[: len(text)], len(data)]


def repaired_offsets(story: Story, before: str, after: str, offsets: list[int]) -> list[int]:
    """Where each character of `after` starts, given the `character_offsets` of `before`."""
    for depth in reversed(range(len(story.steps))):
        step = story.steps[depth]
        undone = (step.undo(before) if depth else None) or after
        misread = [0, *accumulate(map(partial(_width, step.misread), before))]
        written = [0, *accumulate(map(partial(_width, step.written), undone))]
        if misread[-1] == written[-1] == len(before):  # the usual case: a character for each byte
            offsets = [offsets[each] for each in written]
        else:  # the two agree unless bytes were lost, and then the loss is spread evenly
            places = np.array(written) * (misread[-1] / max(1, written[-1]))
            offsets = np.interp(places, misread, offsets).round().astype(np.intp).tolist()
        if undone is after:
            break
        before = undone
    return offsets[: len(after)]


def _by_widths(encoding: Encoding, data: bytes, text: str) -> list[int]:
    """Right unless a character has codes of two lengths. Ten times faster than decoding byte by byte."""
    offsets, label = [0], "gb18030" if encoding.label == "gbk" else encoding.label
    for character in text:
        if character == UNDECODABLE:  # a bad code never takes in ASCII
            pair = data[offsets[-1] : offsets[-1] + 2]
            width = 1 if pair[1:].isascii() else 3 - len(encoding.decode(pair))
        else:
            width = _width(label, character)
        offsets.append(offsets[-1] + width)
    return offsets


@lru_cache(maxsize=1 << 16)
def _width(label: str, character: str) -> int:
    return len(ENCODINGS.get(label, UTF_8).encode_what_fits(character)) or 1
