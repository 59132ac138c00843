"""Text in pairs of bytes, such as Shift_JIS, that lost the holes of the page that misread it.

Half a pair reads as ASCII, or joins the next byte to make another character, so nothing shows where a byte
is missing. Each byte becomes a gap: it starts a pair, ends one, stands alone, or lost its other half.
"""

import re
from functools import lru_cache
from itertools import product

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.model import priors
from mojiscope.engine.model.gaps import NOTHING, Gap
from mojiscope.engine.model.pairs import character_costs
from mojiscope.engine.model.tables import LAST_CODE, code_points
from mojiscope.engine.repair.channels import Parsed, holes_of
from mojiscope.engine.repair.steps import Step

_LATIN_WORD = re.compile(b"[A-Za-z]{4}")
_LONGEST_WORD, _HALF_A_CHARACTER = 600, 6.0
_LATIN_LETTER = 3.0
"""The model of one language finds `PC` among Japanese stranger than it is."""


def without_holes(step: Step, word: str) -> Parsed | None:
    """None if it still has a hole, and so lost none. Where a hole was marked, the mark is left out."""
    data = step.misread_bytes(re.sub("[?\ufffd](?=.)|\ufffd", "", word))
    if not data or len(data) > _LONGEST_WORD or {*data} & {*holes_of(ENCODINGS[step.misread])}:
        return None
    gaps: list[Gap] = []
    price = 0.0
    for at in range(len(data)):
        is_latin = data[at] < 0x80 and bool(_LATIN_WORD.search(data, max(0, at - 3), at + 4))
        is_taken = bool(gaps) and gaps[-1].likeliest == gaps[-1].with_next
        gap, own_price = _gap(step, data[at : at + 2], bool(gaps and gaps[-1].with_next), is_taken, is_latin)
        gaps.append(gap)
        price += own_price
    return Parsed(tuple(gaps), price)


@lru_cache(maxsize=1 << 15)
def _gap(step: Step, pair: bytes, may_be_taken: bool, is_taken: bool, is_latin: bool) -> tuple[Gap, float]:
    """For the first of two bytes, with the price of its likeliest character."""
    holes = b"" if is_latin else holes_of(ENCODINGS[step.misread])
    halves = map(bytes, [*product(holes, pair[:1]), *product(pair[:1], holes)])
    prices = {"\ufffd": 4 * priors.PART_LEFT, **({chr(NOTHING): 0.0} if may_be_taken else {})}
    with_next = None
    for data, price in (dict.fromkeys(halves, priors.DROPPED_BYTE) | {pair[:1]: 0.0, pair: 0.0}).items():
        if (character := step.origin.decode_strictly(data)) and len(character) == 1:
            prices[character] = price - _LATIN_LETTER if len(data) == 1 and data.isalpha() else price
            with_next = character if data == pair and len(pair) == 2 else None
    codes, own = code_points("".join(prices)), np.array([*prices.values()])
    costs = own + character_costs()[np.minimum(codes, LAST_CODE)] + np.where(codes == NOTHING, np.inf, 0)
    # Without context, a whole pair saves the cost of its second byte, and ASCII is out of place.
    costs += _HALF_A_CHARACTER * ((codes < 0x80) * 1.5 - (codes == ord(with_next or "\0")))
    best = costs.argmin()
    gap = Gap(codes, own, "" if is_taken else chr(codes[best]), with_next=with_next)
    return gap, 0.0 if is_taken else max(0.0, float(own[best]))
