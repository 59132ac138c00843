"""Ligatures that a PDF left as the codes of their glyphs."""

import re
from collections import Counter, defaultdict
from functools import partial

from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
_T1 = dict(zip("\x1b\x1c\x1d\x1e\x1f", _LIGATURES, strict=True))
_OT1 = dict(zip("\x0b\x0c\r\x0e\x0f", _LIGATURES, strict=True))
_AS_ACCENTS = dict(zip("˙˝˛˚˜", _LIGATURES, strict=True))
_T1_PUNCTUATION = str.maketrans("\x10\x11\x12\x13\x14\x15\x16", "“”„«»–—")

# A terminal's escape, a page break and a line end have the same codes, but other neighbours.
_IN_T1 = re.compile(r"[\x1b-\x1f](?:(?<=[^\W\d_].)(?![\[($A-Z0-9])|(?=[a-zà-ÿ]))")
_IN_OT1 = re.compile(r"[\x0b\x0c\x0e\x0f](?:(?<=[^\W\d_].)(?=.)(?![A-Z0-9])|(?=[a-zà-ÿ]))|\r(?=[aeiouy])")
_IN_ACCENTS = re.compile(r"[˙˝˛˚˜](?:(?<=[a-zAEOà-ÿ].)|(?=[a-zà-ÿ]))")
_PRIVATE = re.compile("[\ue000-\uf8ff](?:(?<=[A-Za-z].)|(?=[a-z]))")
# Apple's and Microsoft's fonts agree on these. Any other font has codes of its own.
_AGREED = {"\uf001": "fi", "\uf002": "fl"}

# Pieces of common words around each ligature, which stands at the underscore.
_CONTEXTS = {
    "fi": r"\b_(?:rst|rm|re[ds]?\b|nal|nan|nd|ne[ds]?\b|ni[st]|gu|ght|eld|l[elmt]|x|ve\b|t(?:s|ted|ting)?\b)"
    r"|\b_(?:sh\b|scal|b[er]r|ft|ct)"
    r"|(?:ci|ti|ni|ri|di|li|si|ali)_(?:c|e[drs]|é|z)|de_[nc]|dé_n|pro_[lt]|con_[dgrn]|bene_|speci_",
    "fl": r"\b_(?:o[oawu]|a[gtsmwv]|ex|e[ew]|ight|u[ixcs]|y|ip)"
    r"|re_[eé]|in_[ua]|con_i|(?:work|over)_ow|brie_y|P_[aeiü]",
    "ff": r"(?:\b[eE]|\b[aA])_(?:ect|ort|ord|air|et)|[dD]i_[eué]|\b[oO]_(?:\b|er|set|en|r)"
    r"|(?:sta|stu|tari|gri)_|[sb]u_er|co_ee|ö_|tre_",
    "ffi": r"\b[oO]_c[ei]|(?:\b[eE]|su|coe)_[cx]|[dD]i_c|tra_c|\ba_(?:n|rm|li|ch)",
    "ffl": r"\bo_ine|(?:ba|shu|ra|sou)_[eié]|\ba_(?:u|ict)",
    "ti": r"[acpsu]_(?:on|ve|ng|es\b|al|cl)|\b_(?:me|tle)|un_l|\bs_ll|en_(?:re|al|f|on|t)",
    "tt": r"(?:be|le|ma|pa|wri|a)_e[rnm]|li_le|commi_|bo_om",
    "ft": r"\ba_er|\bo_en|(?:le|dra|shi|so|gi)_(?:\b|w)|scha_",
    "Th": r"\b_(?:e|is|at|ese|ere|ey|ose|us|en)\b",
}


def _fitting(line: str, at: int) -> list[str]:
    """The ligatures that make a piece of a common word at this place."""
    around = line[max(0, at - 6) : at].replace("_", " ") + "_" + line[at + 1 : at + 7].replace("_", " ")
    return [ligature for ligature, contexts in _CONTEXTS.items() if re.search(contexts, around)]


def _undo(places: re.Pattern[str], ligatures: dict[str, str], line: str) -> str:
    def spelled(code: re.Match[str]) -> str:
        is_page_break = code[0] == "\f" and code.start() == 0 and "fi" not in _fitting(line, 0)
        return code[0] if is_page_break else ligatures[code[0]]

    return places.sub(spelled, line)


def _undo_private(line: str) -> str:
    """A character that fits no word may be an icon, and stays."""
    votes = defaultdict[str, Counter[str]](Counter)
    for code in _PRIVATE.finditer(line):
        votes[code[0]].update(_fitting(line, code.start()))
    chosen = {code: counts.most_common(1)[0][0] for code, counts in votes.items() if counts} | _AGREED
    return _PRIVATE.sub(lambda code: chosen.get(code[0], code[0]), line)


def _may_fit(places: re.Pattern[str], ligatures: dict[str, str], sample: str) -> bool:
    if not any(code in sample for code in ligatures if code != "\r"):
        return False
    return any(ligatures[code[0]] in _fitting(sample, code.start()) for code in places.finditer(sample))


def _may_be_private(sample: str) -> bool:
    return not sample.isascii() and any(
        code[0] in _AGREED or _fitting(sample, code.start()) for code in _PRIVATE.finditer(sample)
    )


T1 = KnownTable(
    "t1-ligatures",
    say.T1_LIGATURES,
    lambda line: _undo(_IN_T1, _T1, line).translate(_T1_PUNCTUATION),
    partial(_may_fit, _IN_T1, _T1),
)
OT1 = KnownTable(
    "ot1-ligatures", say.OT1_LIGATURES, partial(_undo, _IN_OT1, _OT1), partial(_may_fit, _IN_OT1, _OT1)
)
AS_ACCENTS = KnownTable(
    "pdfdoc-ligatures",
    say.LIGATURES_AS_ACCENTS,
    partial(_undo, _IN_ACCENTS, _AS_ACCENTS),
    partial(_may_fit, _IN_ACCENTS, _AS_ACCENTS),
)
PRIVATE = KnownTable("private-ligatures", say.PRIVATE_LIGATURES, _undo_private, _may_be_private)
