"""Every encoding, and every name for it. One line here adds an encoding to the whole product."""

import copyreg
import difflib
import encodings.aliases
import re
from functools import cache
from typing import Any

from webencodings.labels import LABELS

from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.charsets.tables import OWN
from mojiscope.engine.messages import names

_WESTERN = (
    "en de es fr pt it nl sv da fi nb nn ca is id ms sq af eu fo ga gl sw tl et an ast br fur fy gd lb "
    "lij oc rm sc"
)
_CENTRAL = "pl cs hu sk sl hr ro sq dsb hsb szl de"
_CYRILLIC = "ru uk bg sr be mk"
_BALTIC = "lt lv et"
_TURKISH = "tr az ku"


def _entry(
    kind: Kind, label: str, name: str, codec: str, rarity: float, languages: str, aliases: str, **more: Any
) -> Encoding:
    region, _, short_name = name.partition(": ")
    return Encoding(
        label, short_name, region, kind, codec, rarity, (*languages.split(),), (*aliases.split(),), **more
    )


def _unicode(label: str, rarity: float, aliases: str) -> Encoding:
    codec = re.sub("(?=[lb]e$)", "-", label)
    return _entry(Kind.UNICODE, label, f"Unicode: {label.upper()}", codec, rarity, "", aliases)


def _page(
    label: str, name: str, codec: str, rarity: float, languages: str, aliases: str = "", **more: Any
) -> Encoding:
    return _entry(Kind.SINGLE_BYTE, label, name, codec, rarity, languages, aliases, **more)


def _windows(number: int, region: str, languages: str, rarity: float = 1) -> Encoding:
    patches = {0xCA: "\u05ba"} if number == 1255 else {}
    name = f"{region}: Windows-{number}"
    return _page(f"windows-{number}", name, f"cp{number}", rarity, languages, patches=patches)


def _iso(part: int, region: str, rarity: float, languages: str, narrow_of: str | None = None) -> Encoding:
    label = f"iso-8859-{part}" + ("-strict" if narrow_of else "")
    name = f"{region}: ISO-8859-{part}"
    aliases = {8: "iso-8859-8-i csiso88598i logical", 13: "latin7", 15: "latin9 latin0"}.get(part, "")
    return _page(label, name, f"iso8859_{part}", rarity, languages, aliases, narrow_of=narrow_of)


def _dos(number: int, region: str, rarity: float, languages: str) -> Encoding:
    label = "ibm866" if number == 866 else f"cp{number}"
    return _page(label, f"{region}: DOS {number}", f"cp{number}", rarity, languages)


def _ebcdic(number: str, region: str, rarity: float, languages: str) -> Encoding:
    return _page(f"cp{number}", f"{region}: EBCDIC {number}", f"cp{number}", rarity, languages)


def _multi(
    label: str, name: str, codec: str, rarity: float, language: str, aliases: str = "", **more: Any
) -> Encoding:
    return _entry(Kind.MULTI_BYTE, label, name, codec, rarity, language, aliases, **more)


def _shifting(label: str, name: str, codec: str, rarity: float, language: str, **more: Any) -> Encoding:
    return _entry(Kind.STATEFUL, label, name, codec, rarity, language, "", **more)


_CATALOGUE = [
    _unicode("utf-8", 0, "utf-8-sig utf8mb4 utf8mb3 utf-8-bom al32utf8"),
    _unicode("utf-16le", 5, "utf-16 ucs-2 ucs-2le"),
    _unicode("utf-16be", 6, "ucs-2be"),
    _unicode("utf-32le", 9, "utf-32 ucs-4 ucs-4le"),
    _unicode("utf-32be", 10, "ucs-4be"),
    _shifting("utf-7", "Unicode: UTF-7", "utf_7", 16, ""),
    _windows(1252, "Western", _WESTERN, 0.5),
    _iso(15, "Western", 2.8, _WESTERN),
    _iso(1, "Western", 14, _WESTERN, "windows-1252"),
    _page("us-ascii-strict", "Western: ASCII", "ascii", 14, "en", narrow_of="windows-1252"),
    _dos(850, "Western", 4.5, _WESTERN),
    _dos(437, "Western", 4.7, "en de fr es it sv fi nl"),
    _dos(858, "Western", 8, _WESTERN),
    _dos(860, "Western", 5.5, "pt"),
    _dos(863, "Western", 11, "fr"),
    _page("macintosh", "Western: Mac Roman", "mac_roman", 4.8, _WESTERN),
    _page("hp-roman8", "Western: HP Roman-8", "hp_roman8", 12, _WESTERN),
    _page("palmos", "Western: Palm OS", "palmos", 15, _WESTERN),
    _multi("iso-6937", "Western: ISO 6937", OWN + "iso6937", 14, f"{_WESTERN} {_CENTRAL}", "iso-ir-156"),
    _ebcdic("037", "Western", 9, _WESTERN),
    _ebcdic("500", "Western", 9.5, _WESTERN),
    _ebcdic("1140", "Western", 10, _WESTERN),
    _ebcdic("273", "Western", 9.5, "de"),
    _page("cp1047", "Western: EBCDIC 1047", OWN + "cp1047", 9.1, _WESTERN),
    _windows(1250, "Central European", _CENTRAL),
    _iso(2, "Central European", 1.8, _CENTRAL),
    _iso(16, "Central European", 7, "ro pl hr hu sl sq"),
    _dos(852, "Central European", 4, _CENTRAL),
    _page("mazovia", "Central European: Mazovia", OWN + "mazovia", 9, "pl", "cp667 cp790"),
    _page("kamenicky", "Central European: Kamenický", OWN + "kamenicky", 9, "cs sk", "keybcs2 cp895"),
    _page("x-mac-ce", "Central European: Mac Central European", "mac_latin2", 5.5, "pl cs sk hu lt lv et sl"),
    _page("x-mac-croatian", "Central European: Mac Croatian", "mac_croatian", 8, "hr sl"),
    _page("x-mac-romanian", "Central European: Mac Romanian", "mac_romanian", 8, "ro"),
    _windows(1257, "Baltic", _BALTIC),
    _iso(13, "Baltic", 2.5, _BALTIC),
    _iso(4, "Baltic", 5.5, _BALTIC),
    _dos(775, "Baltic", 4.5, _BALTIC),
    _iso(10, "Nordic", 9, "is fo se da nb sv fi"),
    _dos(865, "Nordic", 5.5, "da nb nn"),
    _dos(861, "Nordic", 6, "is fo"),
    _page("x-mac-icelandic", "Nordic: Mac Icelandic", "mac_iceland", 6.5, "is fo"),
    _iso(14, "Celtic", 5, "cy ga gd br"),
    _iso(3, "South European", 3, "mt eo"),
    _windows(1254, "Turkish", _TURKISH),
    _iso(9, "Turkish", 14, _TURKISH, "windows-1254"),
    _dos(857, "Turkish", 4.5, "tr"),
    _page("x-mac-turkish", "Turkish: Mac Turkish", "mac_turkish", 7, "tr"),
    _ebcdic("1026", "Turkish", 10, "tr"),
    _windows(1251, "Cyrillic", _CYRILLIC),
    _page("koi8-r", "Cyrillic: KOI8-R", "koi8_r", 2.5, "ru bg"),
    _page("koi8-u", "Cyrillic: KOI8-U", "koi8_u", 2.6, "uk be", patches={0xAE: "ў", 0xBE: "Ў"}),
    _iso(5, "Cyrillic", 3.5, _CYRILLIC),
    _dos(866, "Cyrillic", 3, "ru uk be bg"),
    _dos(855, "Cyrillic", 7, _CYRILLIC),
    _dos(1125, "Cyrillic", 7, "uk"),
    _page("mik", "Cyrillic: MIK", OWN + "mik", 4.5, "bg"),
    _page("x-mac-cyrillic", "Cyrillic: Mac Cyrillic", "mac_cyrillic", 5.5, _CYRILLIC),
    _page("kz-1048", "Central Asian: KZ-1048", "kz1048", 2, "kk"),
    _page("ptcp154", "Central Asian: PT 154", "ptcp154", 3, "kk ky tg tt mn"),
    _page("koi8-t", "Central Asian: KOI8-T", "koi8_t", 4, "tg"),
    _windows(1253, "Greek", "el"),
    _iso(7, "Greek", 1.6, "el"),
    _dos(737, "Greek", 4.5, "el"),
    _dos(869, "Greek", 7, "el"),
    _page("x-mac-greek", "Greek: Mac Greek", "mac_greek", 7, "el"),
    _ebcdic("875", "Greek", 10, "el"),
    _windows(1255, "Hebrew", "he yi"),
    _iso(8, "Hebrew", 2.5, "he"),
    _dos(862, "Hebrew", 5.5, "he"),
    _dos(856, "Hebrew", 10, "he"),
    _ebcdic("424", "Hebrew", 10, "he"),
    _windows(1256, "Arabic", "ar fa ur"),
    _iso(6, "Arabic", 3, "ar"),
    _dos(720, "Arabic", 6, "ar"),
    _dos(864, "Arabic", 9, "ar"),
    _dos(1006, "Arabic", 11, "ur"),
    _page("x-mac-arabic", "Arabic: Mac Arabic", "mac_arabic", 9, "ar"),
    _page("x-mac-farsi", "Arabic: Mac Farsi", "mac_farsi", 9, "fa"),
    _windows(874, "Thai", "th"),
    _iso(11, "Thai", 14, "th", "windows-874"),
    _page("tis-620-strict", "Thai: TIS-620", "tis_620", 14, "th", narrow_of="windows-874"),
    _windows(1258, "Vietnamese", "vi", 2.5),
    _page("tcvn3", "Vietnamese: TCVN3", OWN + "tcvn3", 2, "vi", "tcvn tcvn-5712 tcvn5712-1 tcvn5712-1:1993"),
    _page("viscii", "Vietnamese: VISCII", OWN + "viscii", 4, "vi", "csviscii viscii1.1-1"),
    _multi("shift_jis", "Japanese: Shift_JIS", "cp932", 0.7, "ja", "windows-932"),
    _multi("euc-jp", "Japanese: EUC-JP", "euc_jp", 1.8, "ja", "eucjp-ms"),
    _shifting("iso-2022-jp", "Japanese: ISO-2022-JP", "iso2022_jp", 3, "ja", reading_codec="iso2022_jp_ext"),
    _multi("shift_jis-strict", "Japanese: strict Shift_JIS", "shift_jis", 6, "ja", narrow_of="shift_jis"),
    _multi("euc-jp-strict", "Japanese: strict EUC-JP", "euc_jp", 14, "ja", narrow_of="euc-jp"),
    _shifting(
        "iso-2022-jp-strict", "Japanese: strict ISO-2022-JP", "iso2022_jp", 14, "ja", narrow_of="iso-2022-jp"
    ),
    _multi("shift_jis-2004", "Japanese: Shift_JIS-2004", "shift_jis_2004", 10, "ja", "shift_jisx0213"),
    _multi("euc-jis-2004", "Japanese: EUC-JIS-2004", "euc_jis_2004", 10, "ja", "euc_jisx0213"),
    _shifting("iso-2022-jp-1", "Japanese: ISO-2022-JP-1", "iso2022_jp_1", 11, "ja"),
    _shifting("iso-2022-jp-2", "Japanese: ISO-2022-JP-2", "iso2022_jp_2", 10, "ja"),
    _shifting("iso-2022-jp-3", "Japanese: ISO-2022-JP-3", "iso2022_jp_3", 11, "ja"),
    _shifting("iso-2022-jp-2004", "Japanese: ISO-2022-JP-2004", "iso2022_jp_2004", 11, "ja"),
    _shifting("iso-2022-jp-ext", "Japanese: ISO-2022-JP with kana", "iso2022_jp_ext", 11, "ja"),
    _multi("gbk", "Chinese Simplified: GBK", "gbk", 0.7, "zh zh-Hant", reading_codec="gb18030"),
    _multi("gb18030", "Chinese Simplified: GB18030", "gb18030", 3, "zh zh-Hant"),
    _multi("gb2312-strict", "Chinese Simplified: GB2312", "gb2312", 14, "zh", narrow_of="gbk"),
    _shifting("hz-gb-2312", "Chinese Simplified: HZ", "hz", 9, "zh"),
    _multi("big5", "Chinese Traditional: Big5", "cp950", 0.7, "zh-Hant", reading_codec="big5hkscs"),
    _multi("windows-950", "Chinese Traditional: Windows-950", "cp950", 8, "zh-Hant", "cp950 ms950 950"),
    _multi("big5-hkscs", "Chinese Traditional: Big5-HKSCS", "big5hkscs", 5, "zh-Hant"),
    _multi("euc-tw", "Chinese Traditional: EUC-TW", OWN + "euc_tw", 7.5, "zh-Hant", "x-euc-tw cns11643"),
    _multi("euc-kr", "Korean: EUC-KR", "cp949", 0.7, "ko", "windows-949"),
    _multi("euc-kr-strict", "Korean: strict EUC-KR", "euc_kr", 14, "ko", narrow_of="euc-kr"),
    _multi("johab", "Korean: Johab", "johab", 7, "ko"),
    _shifting("iso-2022-kr", "Korean: ISO-2022-KR", "iso2022_kr", 6, "ko"),
    _page(
        "x-user-defined",
        "Other: User-defined",
        "ascii",
        30,
        "en",
        patches={byte: chr(0xF700 + byte) for byte in range(0x80, 0x100)},
    ),
]

ENCODINGS = {encoding.label: encoding for encoding in _CATALOGUE}
UTF_8 = ENCODINGS["utf-8"]
# Encodings are compared by identity, so a worker process must find its own.
copyreg.pickle(Encoding, lambda encoding: (for_reading, (encoding.label,)))

# Windows' numbers for the encodings that have none in their names.
_CODE_PAGES = {
    "utf-7": [65000],
    "utf-8": [65001],
    "utf-16le": [1200],
    "utf-16be": [1201],
    "utf-32le": [12000],
    "utf-32be": [12001],
    "us-ascii-strict": [20127],
    "iso-8859-1-strict": [28591],
    **{f"iso-8859-{part}": [28590 + part] for part in (2, 3, 4, 5, 7, 10, 13, 14, 15, 16)},
    "iso-8859-6": [708, 28596],
    "iso-8859-8": [28598, 38598],
    "iso-8859-9-strict": [28599],
    "iso-8859-11-strict": [28601],
    "koi8-r": [20866],
    "koi8-u": [21866],
    "macintosh": [10000],
    "x-mac-arabic": [10004],
    "x-mac-greek": [10006],
    "x-mac-cyrillic": [10007, 10017],
    "x-mac-romanian": [10010],
    "x-mac-ce": [10029],
    "x-mac-icelandic": [10079],
    "x-mac-turkish": [10081],
    "x-mac-croatian": [10082],
    "cp273": [20273],
    "cp424": [20424],
    "euc-jp": [20932, 51932],
    "iso-2022-jp": [50220, 50222],
    "iso-2022-jp-ext": [50221],
    "gbk": [20936, 51936],
    "gb18030": [54936],
    "hz-gb-2312": [52936],
    "big5-hkscs": [951],
    "euc-tw": [51950],
    "euc-kr": [20949, 51949],
    "iso-2022-kr": [50225],
}

# What a writer means by these is the standard itself. The East Asian names mean the Windows pages.
_EXACT_WHEN_WRITING = ("ascii", "iso8859_1", "iso8859_9", "iso8859_11", "tis_620")


def for_reading(label: str, head: bytes = b"") -> Encoding:
    """The encoding to read `label` as. Labels widen as in browsers: `latin1` is Windows-1252.

    A bare `utf-16` or `utf-32` takes its byte order from a BOM at the start of `head`.
    """
    encoding = _look_up(label)
    if encoding.unit > 1 and not re.search(r"[lb]e$|\d{4}", label.lower()):
        marked = encoding_of_bom(head)
        return marked if marked and marked.unit == encoding.unit else encoding
    if encoding.narrow_of and "strict" not in label.lower():
        return ENCODINGS[encoding.narrow_of]
    return encoding


def for_writing(label: str) -> Encoding:
    """The encoding to write `label` as: ASCII and ISO-8859-x mean exactly that."""
    encoding = _look_up(label)
    return encoding if encoding.codec in _EXACT_WHEN_WRITING else for_reading(label)


def encoding_of_bom(head: bytes) -> Encoding | None:
    # UTF-32LE's mark begins with UTF-16LE's, so it goes first.
    marked = (
        ENCODINGS[label] for label in ("utf-32le", "utf-32be", "utf-8", "utf-16le", "utf-16be", "gb18030")
    )
    return next((encoding for encoding in marked if head.startswith(encoding.bom)), None)


def bom_length(head: bytes, encoding: Encoding) -> int:
    """How much of `head` is a BOM to this encoding. Editors put UTF-8's before legacy bytes too."""
    boms = [encoding.bom, UTF_8.bom] if encoding.unit == 1 else [encoding.bom]
    return next((len(bom) for bom in boms if bom and head.startswith(bom)), 0)


@cache
def usual_encodings() -> tuple[tuple[Encoding, ...], tuple[Encoding, ...]]:
    """The single-byte and the multi-byte encodings that are common enough to be part of an accident."""
    usual = [
        each
        for each in ENCODINGS.values()
        if each.ascii_compatible and each.rarity <= 7 and not each.narrow_of
    ]
    return (
        tuple(each for each in usual if each.kind is Kind.SINGLE_BYTE),
        tuple(each for each in usual if each.kind is Kind.MULTI_BYTE),
    )


def labels() -> list[str]:
    """Every accepted label, apart from other uses of case, hyphens and underscores."""
    return sorted(_spellings())


def _look_up(label: str) -> Encoding:
    if encoding := ENCODINGS.get(label):
        return encoding
    if encoding := _by_key().get(_key(label)):
        return encoding
    nearest = difflib.get_close_matches(label.lower(), [*ENCODINGS, *_spellings()], n=1)
    if _key(label) in ("ansi", "oem"):
        raise LookupError(names.LOCAL_CODE_PAGE(label=label))
    raise LookupError(
        names.MISSPELT_ENCODING(label=label, nearest=nearest[0])
        if nearest
        else names.UNKNOWN_ENCODING(label=label)
    )


def _key(label: str) -> str:
    """`Windows-1252`, `win1252`, `CP 1252` and `1252` are one name."""
    plain = re.sub(r"[^a-z0-9]", "", label.lower())
    return re.sub(r"^x?(?:windows|win|cp|ibm|ms|dos|oem|codepage)0*(?=\d)|^0+|^x(?=mac)", "", plain)


@cache
def _by_key() -> dict[str, Encoding]:
    return {_key(spelling): encoding for spelling, encoding in reversed(_spellings().items())}


@cache
def _spellings() -> dict[str, Encoding]:
    """Our own names come first, then Python's, then the browsers'."""
    by_codec = {encoding.codec.replace("-", "_"): encoding for encoding in reversed(_CATALOGUE)}
    by_codec |= {"latin_1": by_codec["iso8859_1"], "big5": by_codec["cp950"]}
    found = ENCODINGS | {alias: encoding for encoding in _CATALOGUE for alias in encoding.aliases}
    found |= {f"cp{number}": ENCODINGS[label] for label, numbers in _CODE_PAGES.items() for number in numbers}
    for encoding in _CATALOGUE:
        own = [encoding.codec.removeprefix(OWN), encoding.label.removesuffix("-strict")]
        for name in [*own, encoding.short_name.lower(), encoding.name.lower()]:
            found.setdefault(name, encoding)
    for alias, codec in [("latin-1", "latin_1"), *encodings.aliases.aliases.items()]:
        if codec in by_codec:
            found.setdefault(alias.lower(), by_codec[codec])
    for alias, name in LABELS.items():
        if name in found:
            found.setdefault(alias, found[name])
    return found
