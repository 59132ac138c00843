"""The fonts of the Bijoy keyboard, such as SutonnyMJ."""

import re

from mojiscope.engine.fonts.indic import REPH, Script
from mojiscope.engine.fonts.keys import Keys, is_frequent, pairs
from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

_SCRIPT = Script(
    letters="অ-হ",
    ra="র",
    virama="্",
    nukta="়",
    drawn_first="িেৈ",
    signs="িীুূৃেৈাৗঁংঃ",
    joined={"্্": "্", "অা": "আ"},
)
_COLON = re.compile("(?<![ঁ-ৌ])ঃ")


def _in_order(glyphs: str) -> str:
    # A whole র with the tail of য needs a joiner, or it would be a reph. No key gives ঌ, so it can stand in.
    text = _SCRIPT.in_order(glyphs.replace("র্য", "ঌ")).replace("ঌ", "র\u200d্য")
    return _COLON.sub(":", text)


_BIJOY = Keys(
    pairs(
        "Aঅ Bই Cঈ Dউ Eঊ Fঋ Gএ Hঐ Iও Jঔ "
        "Kক Lখ Mগ Nঘ Oঙ Pচ Qছ Rজ Sঝ Tঞ Uট Vঠ Wড Xঢ Yণ Zত _থ `দ aধ bন cপ dফ eব fভ gম "
        "hয iর jল kশ lষ mস nহ oড\u09bc pঢ\u09bc qয\u09bc rৎ sং tঃ uঁ "
        f"vা wি xী yু zু “ু –ু æু ~ূ ƒূ ‚ূ „ৃ …ৃ †ে ‡ে ˆৈ ‰ৈ Šৗ &্ ©{REPH} "
        # The upper and the lower halves of conjuncts, and then whole ones.
        "•ঙ্ ”চ্ ˜দ্ ™দ্ šন্ ›ন্ ¤ম্ ®ষ্ ¯স্ "
        "‹্ক Œ্ক্র —্ত Í্ত ‘্তু ¿্ত্র ’্থ œ্ন è্ণ ú্প ^্ব Ÿ্ব ¡্ব ¦্ব ¢্ভ £্ভ্র ¥্ম §্ম ¨্য ª্র «্র Ö্র ¬্ল \xad্ল ø্ল "
        "°ক্ক ±ক্ট ³ক্ত ´ক্ম µক্র ¶ক্ষ ÿক্ষ ²ক্ষ্ম ·ক্স ¸গু ºগ্দ »গ্ধ ¼ঙ্ক ½ঙ্গ ¾জ্জ Àজ্ঝ Áজ্ঞ ¹জ্ঞ "
        "Âঞ্চ Ãঞ্ছ Äঞ্জ Åঞ্ঝ Æট্ট Çড্ড Èণ্ট Éণ্ঠ Êণ্ড Ëত্ত Ìত্থ Îত্র Ïদ্দ ×দ্ধ Øদ্ব Ùদ্ম "
        "Úন্ঠ Ûন্ড Üন্ধ Ýন্স Þপ্ট ßপ্ত àপ্প áপ্স âব্জ ãব্দ äব্ধ åভ্র çম্ফ éল্ক êল্গ ëল্ট ìল্ড íল্প îল্ফ "
        "ïশু ðশ্চ ñশ্ছ òষ্ণ óষ্ট ôষ্ঠ õষ্ফ öস্খ ÷স্ট ùস্ফ ûহু üহৃ ýহ্ন þহ্ম "
        "0০ 1১ 2২ 3৩ 4৪ 5৫ 6৬ 7৭ 8৮ 9৯ $৳ |। \\॥ Ð– Ñ— Ò“ Ó” Ô‘ Õ’"
    ),
    _in_order,
)
_SIGNS = re.compile("[†‡][A-Z_-q]|[A-Z`gbcjmq]v|w[K-Z`bcegj]")


def _may_fit(sample: str) -> bool:
    """The key of the vowel ā is the commonest by far."""
    return is_frequent("v", sample, 0.035) and len(_SIGNS.findall(sample)) > max(1, len(sample) / 16)


BIJOY = KnownTable(
    "bijoy",
    say.BIJOY,
    _BIJOY.undo,
    _may_fit,
    "bn",
    r"(?-i:(?<!O)MJ(?![a-z]))|(?i:^sutonny(?! ?omj))",
    mark="‡",
)
