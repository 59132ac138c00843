"""VNI, which draws a vowel's marks with the next character, and the TCVN3 fonts, such as .VnTime."""

import re
import unicodedata
from functools import cache

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

_TONES = ["\u0301", "\u0300", "\u0309", "\u0303", "\u0323"]
_MARKS = {
    **dict(zip("ùøûõï", _TONES, strict=True)),
    **{key: "\u0302" + tone for key, tone in zip("âáàåãä", ["", *_TONES], strict=True)},
    **{key: "\u0306" + tone for key, tone in zip("êéèúüë", ["", *_TONES], strict=True)},
}
_LETTERS = str.maketrans("ôöñæóòîÔÖÑÆÓÒÎ", "ơưđỉĩịỵƠƯĐỈĨỊỴ")
_MARKED = re.compile("[aeouyơư][ùøûõï]|[aeo][âáàåãä]|a[êéèúüë]", re.IGNORECASE)
# Pairs that other languages hardly have, unlike the French aï or the Portuguese oã.
_VNI_SIGNS = re.compile(
    "[øûõùïäáàåâêéëôö](?<=[aeouöô][øûõ]|[aeöô]ù|[oöô]ï|[aeo][äâà]|[aeo]á|aê|öô)", re.IGNORECASE
)
_ONLY_IN_UNICODE = re.compile("[ăđĩũơưĂĐĨŨƠƯ\u1ea0-\u1ef9]")


def _undo_vni(line: str) -> str:
    if _ONLY_IN_UNICODE.search(line):
        return line
    return _MARKED.sub(
        lambda pair: unicodedata.normalize("NFC", pair[0][0] + _MARKS[pair[0][1].lower()]),
        line.translate(_LETTERS),
    )


def _may_be_vni(sample: str) -> bool:
    return not sample.isascii() and len(_VNI_SIGNS.findall(sample[:400])) > max(1, len(sample[:400]) / 60)


@cache
def _tcvn3() -> dict[int, str]:
    table = ENCODINGS["tcvn3"].table
    # PDFs name the glyphs at two of the codes as a Greek mu and a minus.
    return {code: table[code] for code in range(0xA1, 0xFF)} | {0x03BC: table[0xB5], 0x2212: table[0xAD]}


def _undo_tcvn3(line: str) -> str:
    return line if _ONLY_IN_UNICODE.search(line) else line.translate(_tcvn3())


VNI = KnownTable("vni", say.VNI, _undo_vni, _may_be_vni, "vi", r"(?i)^vni[ _-]", mark="aø")
# Only a font's name calls for these. Without one, the code page of the same name explains the text.
TCVN3 = KnownTable(
    "tcvn3-font", say.TCVN3, _undo_tcvn3, lambda sample: False, "vi", r"(?-i:^\.?Vn(?!.*H\b)[A-Z3])"
)
TCVN3_CAPITALS = KnownTable(
    "tcvn3-capitals",
    say.TCVN3_CAPITALS,
    lambda line: _undo_tcvn3(line).upper(),
    lambda sample: False,
    "vi",
    r"(?-i:^\.?Vn[A-Z3].*H\b)",
)
