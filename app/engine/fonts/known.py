"""Every known table. One line here adds a table to the whole product."""

import re
from functools import lru_cache

from mojiscope.engine.fonts import accents, ligatures, vietnamese
from mojiscope.engine.fonts.bengali import BIJOY
from mojiscope.engine.fonts.byte_alphabet import BYTE_ALPHABET
from mojiscope.engine.fonts.devanagari import KRUTI_DEV, PREETI
from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.fonts.visual_order import VISUAL_ORDER
from mojiscope.engine.fonts.zawgyi import ZAWGYI

KNOWN_TABLES: list[KnownTable] = [
    vietnamese.VNI,
    vietnamese.TCVN3,
    vietnamese.TCVN3_CAPITALS,
    KRUTI_DEV,
    PREETI,
    BIJOY,
    ZAWGYI,
    accents.BEFORE,
    accents.AFTER,
    ligatures.T1,
    ligatures.OT1,
    ligatures.AS_ACCENTS,
    ligatures.PRIVATE,
    VISUAL_ORDER,
    BYTE_ALPHABET,
]


@lru_cache(maxsize=256)
def table_of_font(name: str) -> KnownTable | None:
    return next((table for table in KNOWN_TABLES if re.search(table.fonts, name)), None)
