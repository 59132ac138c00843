"""Sorts every character into a script and a shape."""

import unicodedata
from functools import cache

import numpy as np
from fontTools.unicodedata import Scripts, script_extension

from mojiscope.engine.model.tables import (
    CASELESS,
    EDGE,
    EDGE_SHAPE,
    IDEOGRAPH,
    LAST_CODE,
    LOWER,
    MARK,
    STEPS_PER_NAT,
    UPPER,
    Bytes,
    Characters,
)

# Symbols that keep the same company share a shape, and so what is learnt about its neighbours.
_SYMBOLS = [
    "\n\r\v\f\x1a\u2028\u2029",
    " ",
    "\t",
    "\xa0\u202f\u2009\u2007",
    "0123456789",
    ".",
    ",;:!?",
    "'",
    '"',
    "-\u2010\u2011",
    "([{<",
    ")]}>",
    "/\\|_",
    "=+*#&@%$^~`",
    "’ʼʻ´",
    "‘",
    "“",
    "”",
    "„‚",
    "«‹",
    "»›",
    "–—―‒",
    "…",
    "¿¡",
    "·",
    "•●■◆▪◦‣",
    "€£¥¢₹₽₩₪₫฿₺₴",
    "°℃‰′″",
    "ºª",
    "©®™",
    "§¶†‡№",
    "¹²³⁰⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉ⁿ",
    "¼½¾⅓⅔⅛",
    "µ",
    "¨¯¸˜ˆ˘˙˚˛˝ˇ¤¦¬ƒ΄΅‗⌐",
    "，。、；：！？．｡､",
    "「『（【《〈〔［｢",
    "」』）】》〉〕］｣",
    "\u3000・･～〜－／＝＊＃＆＠％＋｜",
    "،؛؟।॥։՝՞՛።፣។၊။་།۔",
    "׳״־",
]
_FIRST_SYMBOL = MARK + 1
MATHS, BOX, FULL_WIDTH, PICTURE, OTHER, JUNK = range(
    _FIRST_SYMBOL + len(_SYMBOLS), _FIRST_SYMBOL + len(_SYMBOLS) + 6
)
SHAPES = JUNK + 1
_SHAPE_OF = {symbol: shape for shape, group in enumerate(_SYMBOLS, _FIRST_SYMBOL) for symbol in group}

# Unicode's scripts, with two of our own. Kana and Chinese characters run together as one.
_LEADING = ["None", "Latn", "Hani", "Hang", "Halfwidth", "Cyrl", "Grek", "Hebr", "Arab", "Deva"]
SCRIPTS = list(dict.fromkeys([*_LEADING, *sorted(Scripts.NAMES)]))
_TERM_SIZES = {"Hani": 2, "Hang": 2} | dict.fromkeys(["Halfwidth", "Thai", "Laoo", "Khmr", "Mymr"], 4)

# The flat price of a mark, which the word lists leave out.
_JOINERS = {"\u200c": 3, "\u200d": 3, "\ufe0f": 2, "\ufe0e": 6, "\u20e3": 4, "\u200b": 7, "\xad": 9}
_JOINERS |= dict.fromkeys("\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069", 8)
_JOINERS["\ufeff"] = 9
_POINT_COST = {"Hebr": 5.0, "Arab": 5.5, "Latn": 7.0}


@cache
def characters() -> Characters:
    shape, script = (np.zeros(LAST_CODE + 1, dtype=np.uint8) for _ in range(2))
    folded = np.full(LAST_CODE + 1, ord(" "), dtype=np.uint16)
    for code in range(LAST_CODE + 1):
        shape[code], name = _sort(chr(code))
        script[code] = SCRIPTS.index(name)
        if script[code] and shape[code] != MARK:
            # Letters beyond 16 bits share one rare stand-in.
            folded[code] = ord(chr(code).lower()[0]) if code < 0x10000 else 0xA66E
    return Characters(
        shape, script, folded, np.array([_TERM_SIZES.get(name, 0) for name in SCRIPTS], np.uint8)
    )


def mark_cost(code: int) -> float:
    return _JOINERS.get(chr(code)) or _POINT_COST[SCRIPTS[characters().script[code]]]


def switch_costs() -> Bytes:
    """Chinese and Japanese run into Latin without a space; Cyrillic does not."""
    costs = np.full((len(SCRIPTS), len(SCRIPTS)), 12.0)
    for one, other, cost in [
        ("Latn", "Hani", 3.5),
        ("Latn", "Thai", 6),
        ("Latn", "Halfwidth", 6),
        ("Latn", "Grek", 9),
        ("Latn", "Hang", 5),
        ("Hani", "Hang", 5),
        ("Hani", "Halfwidth", 6),
    ]:
        first, second = SCRIPTS.index(one), SCRIPTS.index(other)
        costs[first, second] = costs[second, first] = cost
    costs[SCRIPTS.index("Latn"), SCRIPTS.index("Hang")] = 2  # particles join any word
    costs[0, :] = costs[:, 0] = 0
    np.fill_diagonal(costs, 0)
    return np.asarray(costs * STEPS_PER_NAT, dtype=np.uint8)


def _sort(character: str) -> tuple[int, str]:
    if character == EDGE:
        return EDGE_SHAPE, "None"
    if character in _JOINERS:
        return MARK, "None"
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character in _SHAPE_OF or category[0] not in "LM" or name.startswith(("FULLWIDTH", "VARIATION")):
        return _symbol_shape(character, category, name), "None"
    script = _script(character)
    if script in _POINT_COST and (category[0] == "M" or character == "\u0640"):
        return MARK, script
    if script == "Hani":
        return IDEOGRAPH, script
    return {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER}.get(category, CASELESS), script


def _script(letter: str) -> str:
    if unicodedata.east_asian_width(letter) == "H":
        return "Halfwidth"
    used_in = {"Hani" if name in ("Hira", "Kana") else name for name in script_extension(letter)}
    if letter < "\U00010000" and used_in <= {"Zinh", "Zyyy"}:  # accents and modifier letters
        return "Latn"
    return min(used_in, key=SCRIPTS.index)


def _symbol_shape(character: str, category: str, name: str) -> int:
    code = ord(character)
    if character in _SHAPE_OF:
        return _SHAPE_OF[character]
    if 0x1F000 <= code < 0x1FB00 or 0x2600 <= code < 0x27C0 or 0x2B00 <= code < 0x2C00:
        return PICTURE
    if category[0] == "C" or character == "\ufffd":
        return JUNK
    if name.startswith("FULLWIDTH") and character.isalnum():
        return FULL_WIDTH
    if 0x2500 <= code < 0x25A0:
        return BOX
    if like := {"Nd": "0", "Zs": "\xa0", "Sc": "€"}.get(category):
        return _SHAPE_OF[like]
    return MATHS if category == "Sm" else OTHER
