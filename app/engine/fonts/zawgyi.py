"""Zawgyi, which gives Burmese's own block other meanings, and stores signs in the order they are drawn."""

import re

from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

_KINZI, _ASAT, _STACK = "\ufdd0", "\u103a", "\u1039"
_STACKED = {
    "\u1060\u1061\u1062\u1063\u1065\u1066\u1067\u1068\u1069\u106c\u106d\u1070": "ကခဂဃစဆဆဇဈဋဌဏ",
    "\u1071\u1072\u1073\u1074\u1075\u1076\u1077\u1078\u1079\u107a\u107b\u1093\u107c\u1085": "တတထထဒဓနပဖဗဘဘမလ",
}
_DRAWN = str.maketrans(
    {
        **{
            code: _STACK + letter
            for codes, letters in _STACKED.items()
            for code, letter in zip(codes, letters, strict=True)
        },
        **dict.fromkeys("\u103b\u107e\u107f\u1080\u1081\u1082\u1083\u1084", "\u103c"),
        **dict.fromkeys("\u103a\u107d", "\u103b"),
        **dict.fromkeys("\u103d\u1087", "\u103e"),
        **dict.fromkeys("\u1094\u1095", "\u1037"),
        "\u1033": "\u102f",
        "\u1034": "\u1030",
        "\u1039": _ASAT,
        "\u103c": "\u103d",
        "\u104e": "၎င်း",
        "\u105a": "\u102b" + _ASAT,
        "\u1064": _KINZI,
        "\u106a": "ဉ",
        "\u106b": "ည",
        "\u106e": "ဍ္ဍ",
        "\u106f": "ဍ္ဎ",
        "\u1086": "ဿ",
        "\u1088": "\u103e\u102f",
        "\u1089": "\u103e\u1030",
        "\u108a": "\u103d\u103e",
        "\u108b": _KINZI + "\u102d",
        "\u108c": _KINZI + "\u102e",
        "\u108d": _KINZI + "\u1036",
        "\u108e": "\u102d\u1036",
        "\u108f": "န",
        "\u1090": "ရ",
        "\u1091": "ဏ္ဍ",
        "\u1092": "ဋ္ဌ",
        "\u1096": _STACK + "တ\u103d",
        "\u1097": "ဋ္ဋ",
    }
)
# As Unicode stores them: medials, vowels, then tones.
_SIGNS = "\u103b\u103c\u103d\u103e\u1031\u102d\u102e\u1032\u102f\u1030\u102b\u102c\u1036\u1037\u103a\u1038"
_SYLLABLE = re.compile(
    "([\u1031\u103c]{0,3})([က-ဪဿ])"
    f"((?:[\u102b-\u1030\u1032\u1036-\u1038\u103a\u103b\u103d\u103e{_KINZI}]|{_STACK}.)*)"
)
# Typists take whichever key looks right.
_LOOK_ALIKES = {
    "(?<![၀-၉])၀(?=[က-\u103e])|(?<=[က-\u103e])၀(?![၀-၉]|[.,][၀-၉])": "ဝ",
    "(?<![၀-၉])၄(?=င\u103a\u1038)": "၎",
    "ဥ(?=\u1037?[\u1039\u103a]|\u102c)": "ဉ",
    "ဥ\u102e": "ဦ",
    "စ\u103b": "ဈ",
}
# What Unicode never has: a sign with no letter before it, or a stack with no letter under it.
_IS_ZAWGYI = re.compile(
    "[\u1031\u103b](?<![က-ဪ\u103a-\u103f\u1050-\u108f].)[က-အ\u103b\u107e-\u1084]|\u1039(?![က-အ])"
)
_IS_UNICODE = re.compile("[\u103e\u103f]|\u1031[\u102b\u102c]|\u103a\u1038|[ငညတနယ]\u103a")


def _undo(line: str) -> str:
    if _IS_UNICODE.search(line) and not _IS_ZAWGYI.search(line):
        return line
    text = line.translate(_DRAWN)
    for typed, meant in _LOOK_ALIKES.items():
        text = re.sub(typed, meant, text)
    return _SYLLABLE.sub(_stored, text).replace(_KINZI, "င" + _ASAT + _STACK)


def _stored(syllable: re.Match[str]) -> str:
    before, letter, after = syllable.groups()
    order = _SIGNS
    if _ASAT in after and not re.search("[\u102b\u102c]\u1037?\u103a|\u1037", after):
        order = _ASAT + _SIGNS.replace(_ASAT, "")  # it ends the last syllable, whose letter this one shares
    signs = "".join(sign for sign in order if sign in before + after)
    kinzi = _KINZI if _KINZI in after else ""
    return kinzi + letter + "".join(re.findall(_STACK + ".", after)) + signs


ZAWGYI = KnownTable(
    "zawgyi",
    say.ZAWGYI,
    _undo,
    lambda sample: ("\u1031" in sample or _STACK in sample) and bool(_IS_ZAWGYI.search(sample)),
    "my",
    r"(?i)zawgyi",
)
