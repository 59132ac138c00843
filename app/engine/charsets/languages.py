"""The languages that the scorer knows, and how often a text is in each."""

import difflib
import re
from dataclasses import dataclass

from mojiscope.engine.messages import names
from mojiscope.engine.messages.message import as_heading


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    price: float
    """Minus the log of its share of the world's files, in nats."""

    @property
    def title(self) -> str:
        """Its name in the window's language."""
        return as_heading(self.name)


_BY_PRICE = {
    1.5: "en English",
    2.8: "de German, es Spanish, fr French, ja Japanese, pt Portuguese, ru Russian, zh Chinese (Simplified)",
    3.5: "it Italian, ko Korean, pl Polish, tr Turkish, zh-Hant Chinese (Traditional)",
    4.0: "ar Arabic, cs Czech, el Greek, he Hebrew, hu Hungarian, nl Dutch, sv Swedish, th Thai, "
    "uk Ukrainian, vi Vietnamese",
    4.5: "bg Bulgarian, da Danish, fa Persian, fi Finnish, hr Croatian, id Indonesian, nb Norwegian, "
    "ro Romanian, sk Slovak",
    5.0: "ca Catalan, et Estonian, hi Hindi, lt Lithuanian, lv Latvian, sl Slovenian, sr Serbian",
    5.8: "be Belarusian, bn Bengali, is Icelandic, kk Kazakh, mk Macedonian, ms Malay, sq Albanian, ur Urdu",
    7.0: "af Afrikaans, am Amharic, az Azerbaijani, cy Welsh, eo Esperanto, eu Basque, fo Faroese, "
    "ga Irish, gl Galician, gu Gujarati, hy Armenian, ka Georgian, km Khmer, kn Kannada, ky Kyrgyz, "
    "lo Lao, ml Malayalam, mn Mongolian, mr Marathi, mt Maltese, my Burmese, ne Nepali, nn Nynorsk, "
    "pa Punjabi, si Sinhala, sw Swahili, ta Tamil, te Telugu, tg Tajik, tl Tagalog, tt Tatar, uz Uzbek",
    8.5: "ach Acholi, an Aragonese, as Assamese, ast Asturian, br Breton, cak Kaqchikel, dsb Lower Sorbian, "
    "dz Dzongkha, ff Fula, fur Friulian, fy Frisian, gd Scottish Gaelic, gn Guarani, ha Hausa, "
    "hsb Upper Sorbian, ig Igbo, kab Kabyle, ku Kurdish, lb Luxembourgish, lij Ligurian, "
    "nso Northern Sotho, oc Occitan, om Oromo, or Odia, ps Pashto, rm Romansh, rw Kinyarwanda, "
    "sat Santali, sc Sardinian, se Northern Sami, skr Saraiki, son Songhai, szl Silesian, tk Turkmen, "
    "trs Triqui, ug Uyghur, ve Venda, xh Xhosa, yi Yiddish, yo Yoruba, zu Zulu",
}

LANGUAGES = {
    code: Language(code, name, price)
    for price, entries in _BY_PRICE.items()
    for code, _, name in (entry.partition(" ") for entry in entries.split(", "))
}

END_OF_LATIN = "\u0250"
"""Latin alphabets take nearly all their letters from before this one."""
_SPELLINGS = {
    **{language.name.lower(): code for code, language in LANGUAGES.items()},
    **{code.lower(): code for code in LANGUAGES},
    **dict.fromkeys(["zh-tw", "zh-hk", "zh-mo", "traditional chinese"], "zh-Hant"),
    **dict.fromkeys(["chinese", "simplified chinese"], "zh"),
    **dict.fromkeys(["bs", "bosnian", "sh", "sr-latn"], "hr"),
    **{"no": "nb", "iw": "he", "fil": "tl", "farsi": "fa"},
}


def language_code(name: str) -> str:
    """The code for a language's English name, code or locale (`pt_BR.UTF-8`)."""
    parts = re.split(r"[-_.@]", name.strip().lower())
    for length in range(len(parts), 0, -1):
        if code := _SPELLINGS.get("-".join(parts[:length])):
            return code
    nearest = difflib.get_close_matches(name.lower(), _SPELLINGS, n=1, cutoff=0.75)
    raise LookupError(
        names.MISSPELT_LANGUAGE(name=name, nearest=nearest[0])
        if nearest
        else names.UNKNOWN_LANGUAGE(name=name)
    )
