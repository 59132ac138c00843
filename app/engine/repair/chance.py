"""Tells garbled UTF-8 from sound text that can be undone as if it were, by chance."""

import re

from mojiscope.engine.model import priors

_MOST_BY_CHANCE = 3
"""So many bytes that continue a character in UTF-8."""
_GREEK_SYMBOL = re.compile("(?<![A-ZÀ-Þ])(?:Î[”\x94£©±-¾]|Ï[€ƒ„†‡ˆ‰\x80-\x89])")
"""Garbled, as of `ΔT`, `μm` or `kΩ`. To the scorer, a Greek letter among Latin ones is no better."""
THE_USUAL_DAMAGE = re.compile(
    "[a-z](?:Ã| Ã\xa0)|(?<![A-Z])Ã.[a-z]|(?<![A-ZÀ-Þ])(?:Ã[\xa0-\xbf]|Â[¡-¿])|â[€\x80]"
    f"|[a-z0-9.,]Â\xa0|¬†|┬á|{_GREEK_SYMBOL.pattern}|(?<![A-ZÀ-Þ])Ã˜"
    "|[a-z]{2}[ÄÅ]|[ÃÄÅ](?:[‚ƒ„†‡ˆ‰‹˜\x80-\x9f][A-Za-z]|[•™›¡-¬¯±µ¶¸º¼-¿][a-z])|Å\xa0[a-z]"
)
"""No sound text that is also valid UTF-8 has these."""
LOOK_ALIKE = re.compile(
    "[Â-ß][’‘“”…–—•·®™©»«\xa0°²³½¼¾£](?![^\0-\x7f])(?<![ÃÄÅ][®™©»«½¼¾£\xa0](?=[a-z]))"
    "(?:(?<=[A-Z0-9][Â-Þ].)|(?<=[a-z]ß.)|(?<=Å²)|(?<=[ÅØ].)(?<![^ -@]..))"
    "|(?<![^\\W\\d])[ВΒ]\xa0"
)
"""Sound text that is valid UTF-8 by chance: a sign after a capital or an ß, as in `CAFÉ®`, `Spaß…`."""
_IN_A_LATIN_WORD = (
    "(?<![Ā-ſƠơƯưȘșȚțƏəʻ،؛؟\u0300-\u0323\u0327\u0328\u4e00-\ud7ff])(?:(?<=[A-Za-z].)|(?=[A-Za-z]))"
)
_ALONE = "(?<=[Ā-Įİ-\u036f\u0460-\u058f])(?<![^\0-@].)(?![^\0-@])"
_RARE = "(?<=[\u0800-\u08ff\u3400-\u4dbf])|(?<=[a-z]{2}[\u4e00-\ud7ff])(?![^\0-\x7f])"
MADE_BY_CHANCE = re.compile(f"[Ā-\u08ff\u3400-\ud7ff](?:{_IN_A_LATIN_WORD}|{_ALONE}|{_RARE})")
"""What undoing other such text makes, as of `POSPÍŠIL` or `Её`: a letter that is out of place, or rare."""
_A_PHONETIC_SIGN = re.compile("\\w[\u0300-\u036f]+")
"""Such as `t̪`, whose bytes are also those of garbled UTF-8 that was saved on a Mac."""
_A_LONE_SIGN = re.compile("[ -~]*[£§©®°±][ -~]*")


def look_alike_price(word: str, undone: str) -> float:
    """The scorer underrates how often sound text looks like this, and how seldom like what it undoes to."""
    if len(word) - len(undone) > _MOST_BY_CHANCE:
        return 0.0
    if _A_PHONETIC_SIGN.fullmatch(word):
        return priors.MADE_BY_CHANCE
    if _GREEK_SYMBOL.search(word):
        return -priors.MADE_BY_CHANCE
    has_a_sign = bool(LOOK_ALIKE.search(word))
    is_well_formed = has_a_sign or (word.isalpha() and word.isupper())
    if is_well_formed and MADE_BY_CHANCE.search(undone):
        return priors.MADE_BY_CHANCE
    return priors.LOOK_ALIKE if has_a_sign else 0.0


def pasted_sign_price(word: str, decoded: str) -> float:
    """Of decoding a word that is an everyday sign in UTF-8. `25°` makes `25В°`, but in Korean a real word."""
    if not _A_LONE_SIGN.fullmatch(word):
        return 0.0
    is_split = len(decoded) > len(word) and not decoded.isalpha()
    return priors.MADE_BY_CHANCE if is_split else priors.LOOK_ALIKE
