"""Kruti Dev for Hindi and Preeti for Nepali, which follow two typewriters."""

import re

from mojiscope.engine.fonts.indic import REPH, Script
from mojiscope.engine.fonts.keys import Keys, is_frequent, pairs
from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

_SCRIPT = Script(
    letters="अ-ह",
    ra="र",
    virama="्",
    nukta="़",
    drawn_first="ि",
    signs="ािीुूृॅेैॉोौँंः",
    joined={
        "\u094d\u093c": "\u093c\u094d",
        # A half letter and a stem make the whole letter.
        "्ा": "",
        "्ॉ": "ॅ",
        "््": "्",
        "इ" + REPH: "ई",
        "अा": "आ",
        "अॉ": "ऑ",
        "आॅ": "ऑ",
        "आे": "ओ",
        "आै": "औ",
        "एे": "ऐ",
    },
)
_TWO_PIECES = {"ाे": "ो", "ाै": "ौ", "ाॅ": "ॉ", "ॅं": "ँ"}
# The visarga's key serves as a colon too.
_COLON = re.compile("(?<![ँ-ौ])ः")


def _in_order(glyphs: str) -> str:
    text = _SCRIPT.in_order(glyphs)
    for pieces, sign in _TWO_PIECES.items():
        text = text.replace(pieces, sign)
    return _COLON.sub(":", text)


_KRUTI_DEV = Keys(
    pairs(
        "vअ bइ Ãई mउ Åऊ _ऋ ,ए "
        "dक Dक् [ख् xग Xग् ?घ् Äघ ³ङ pच Pच् Nछ tज Tज् >झ ÷झ् Öझ् ¥ञ Vट Bठ Mड <ढ .ण् "
        "rत Rत् Fथ् nद /ध् Ëध् èध् uन Uन् iप Iप् Qफ ¶फ् cब Cब् Hभ् Òभ eम Eम् "
        ";य ¸य् jर yल Yल् Gळ oव Oव् 'श् Üश् “श् ”श् \"ष् ‘ष् ’ष् lस Lस् gह ºह् "
        "{क्ष् =त्र «त्र् Kज्ञ Jश्र |द्य }द्व )द्ध íद्द Ìद्द æद्र Ùत्त् éन्न ™न्न् ôक्क Øक्र Ýफ्र çप्र Áप्र "
        "êट्ट Íट्ट ëट्ठ Îट्ठ ìड्ड Ïड्ड ïड्ढ Ôड्ढ àह्न áह्य âहृ ãह्म –दृ —कृ Ñकृ #रु :रू z्र ª्र î्य Ó्य "
        "kा fि hी qु wू `ृ sे Sै Wॅ ‚ॉ aं ¡ँ %ः ~् +़ Çिं ¯िं Èीं •ऽ ·ऽ ñ॰ Œ॰ "
        f"Z{REPH} ±{REPH}ं Æि{REPH} Éि{REPH}ं Êी{REPH} "
        "å० ƒ१ „२ …३ †४ ‡५ ˆ६ ‰७ Š८ ‹९ A। ], -. &- (; \\? @/ ^‘ *’ Þ“ ß” ¼( ½) ¿{ À} ¾= $+"
    ),
    _in_order,
)
_PREETI = Keys(
    pairs(
        "cअ Oइ pउ Cऋ Pए "
        "sक Sक् vख Vख् uग Uग् 3घ £घ् ªङ rच Rच् 5छ hज Hज् ´झ ¤झ् ‰झ् `ञ ~ञ् 6ट 7ठ 8ड 9ढ 0ण् "
        "tत Tत् yथ Yथ् bद wध Wध् gन Gन् kप Kप् ˆफ् aब Aब् eभ Eभ् dम Dम् "
        "oय /र ©र ¥र्\u200d nल Nल् jव Jव् zश Zश् iष् ;स :स् xह Xह् "
        "Iक्ष् qत्र 1ज्ञ ¡ज्ञ् >श्र Bद्य 2द्द 4द्ध ¢द्घ ßद्म åद्व ›द्र „ध्र Qत्त Ìन्न §ट्ट Ýट्ठ ¶ठ्ठ •ड्ड "
        "Íङ्क Îङ्ख Ëङ्ग ‹ङ्घ °ङ्ढ Åहृ ?रु ¿रू |्र «्र Ø्य "
        f"fा lि Lी 'ु \"ू [ृ ]े }}ै ‘ॅ +ं Fँ Mः \\् ˜ऽ çॐ {{{REPH} "
        ")० !१ @२ #३ $४ %५ ^६ &७ *८ (९ .। =. -( _) <? Û! Ù; Ü% Ö= ±+ ÷/ …‘ Ú’ æ“ Æ”"
    )
    | {"\ufdd1": "फ", "\ufdd2": "झ", "\ufdd3": "ऊ", "\ufdd4": "क्र", "\ufdd5": "क्त"},
    _in_order,
)
# Preeti's m is a hook, which makes another letter of the last one. These stand for the results.
_HOOKED = dict(zip("kepqQ", "\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5", strict=True))
_HOOK = re.compile(r"""([kepqQ])([|\]}'"\[+F{\\]{0,3})m""")

_KRUTI_DEV_SIGNS = re.compile(r"k[sSj]|[dgvejlr][kSh]|f[dlorn]")
_PREETI_SIGNS = re.compile(r"[sgndxkjotcu/;]f(?!f)|[sngfbu/][\]}]")


def _undo_preeti(line: str) -> str:
    return _PREETI.undo(_HOOK.sub(lambda hook: _HOOKED[hook[1]] + hook[2], line))


def _may_be(sample: str, stem: str, signs: re.Pattern[str]) -> bool:
    """The key of the vowel ā is the commonest by far, and those of the Latin vowels are not."""
    return (
        is_frequent(stem, sample, 0.04)
        and sum(map(sample.count, "aeiou")) < 0.24 * len(sample)
        and len(signs.findall(sample)) > max(1, len(sample) / 20)
    )


KRUTI_DEV = KnownTable(
    "kruti-dev",
    say.KRUTI_DEV,
    _KRUTI_DEV.undo,
    lambda sample: _may_be(sample, "k", _KRUTI_DEV_SIGNS),
    "hi",
    r"(?i)kruti[ _-]?dev|dev[ _-]?lys",
    mark=" gS",
)
PREETI = KnownTable(
    "preeti",
    say.PREETI,
    _undo_preeti,
    lambda sample: _may_be(sample, "f", _PREETI_SIGNS),
    "ne",
    r"(?i)preeti|kantipur",
    mark="f]",
)
