import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mojiscope.engine.fonts.known import KNOWN_TABLES

TABLES = {table.name: table for table in KNOWN_TABLES}
EXAMPLES = [
    ("vni", "Ngöôøi ñaøn oâng ñaõ mua saùch ôû Ñaø Naüng", "Người đàn ông đã mua sách ở Đà Nẵng"),
    ("vni", "TRÖÔØNG ÑAÏI HOÏC nghæ leã, kyõ thuaät", "TRƯỜNG ĐẠI HỌC nghỉ lễ, kỹ thuật"),
    ("kruti-dev", "fo|kfFkZ;ksa dh f'k{kk ds fy, ubZ ;kstuk", "विद्यार्थियों की शिक्षा के लिए नई योजना"),
    ("kruti-dev", 'jk"Vªh; dk;ZØe dh fLFkfr D;k gS\\', "राष्ट्रीय कार्यक्रम की स्थिति क्या है?"),
    ("kruti-dev", "MkWDVj us yM+dksa dks 25 ¼iPphl½ #i;s fn,A", "डॉक्टर ने लड़कों को 25 (पच्चीस) रुपये दिए।"),
    ("preeti", "gofF sfo{qmdsf] lgdf{0f @)*! df eof] .", "नयाँ कार्यक्रमको निर्माण २०८१ मा भयो ।"),
    ("preeti", "pgsf] cfly{s l:ylt km]l/ /fd|f] 5", "उनको आर्थिक स्थिति फेरि राम्रो छ"),
    ("bijoy", "†QvU †g‡qwU cÖwZw`b ¯‹z‡j hvq|", "ছোট মেয়েটি প্রতিদিন স্কুলে যায়।"),
    ("bijoy", "Pvu` I m~‡h©i Av‡jvq †bŠKv P‡j 12 N›Uv", "চাঁদ ও সূর্যের আলোয় নৌকা চলে ১২ ঘন্টা"),
    ("zawgyi", "ေက်ာင္းသားမ်ား ျမန္မာစာ ေရးၾကသည္", "ကျောင်းသားများ မြန်မာစာ ရေးကြသည်"),
    ("zawgyi", "မဂၤလာပါ ကြၽန္ေတာ္ ကမာၻ", "မင်္ဂလာပါ ကျွန်တော် ကမ္ဘာ"),
    ("accents-before", "Un gar¸con na¨ıf va `a l'´ecole", "Un garçon naïf va à l'école"),
    ("accents-before", "Schr¨ odinger ran `echo` twice", "Schrödinger ran `echo` twice"),
    ("accents-after", "Herr Mu¨ller gru¨ßt Franc¸ois", "Herr Müller grüßt François"),
    ("accents-after", "Die Bu¨cherei ist h¨aufig ge¨offnet", "Die Bücherei ist häufig geöffnet"),
    ("t1-ligatures", "an e\x1ecient \x1clter \x15 \x1b[0m", "an efficient filter – \x1b[0m"),
    ("ot1-ligatures", "\x0cnd the di\x0berence in \row", "find the difference in flow"),
    ("ot1-ligatures", "\x0cthe tra\x0ec", "\x0cthe traffic"),
    ("pdfdoc-ligatures", "a di˚cult con˛ict to de˝ne", "a difficult conflict to define"),
    ("private-ligatures", "con\ue01drm the o\ue020er, \ue0a0main", "confirm the offer, \ue0a0main"),
    ("visual-order", ".(םויה) 12.50 הלוע Big Mac םחל", "לחם Big Mac עולה 12.50 (היום)."),
    ("visual-order", "The sign says םלוע םולש in blue", "The sign says שלום עולם in blue"),
    ("visual-order", "2024 ﺔﻨﺳ ﻡﻼﺴﻟﺍ", "السلام سنة 2024"),
    ("byte-alphabet", "Ð´Ð¾Ð±ÑĢÐ¾ĠÐ¸ĠðŁĺĢĠokay", "добро и 😀 okay"),
]
SOUND = [
    "The quick brown fox jumps over five lazy dogs, and it´s off.",
    "Kaikki kaksi kukkaa kasvoivat korkeaksi kesäksi.",
    "for (k = 0; k < keys; k++) { buf[k] = f(v[k], 0xffff); } // `echo`",
    "\x1b[1mbold\x1b[0m and plain\r\nand a page\n\x0cbreak",
    "João não põe açúcar; l'aïeul naïf a un goût sûr.",
    "Người đàn ông không mua sách.",
    "שלום עולם, מה שלומך היום",
    "ذهبت الطالبة إلى المدرسة",
    "ကျောင်းသားများ မြန်မာစာ ရေးကြသည် ကမ္ဘာ",
    "Żółć i łódź; Il-Ġimgħa f'Ħal Għaxaq",
]


@pytest.mark.parametrize(("name", "typed", "meant"), EXAMPLES)
def test_a_table_notices_and_undoes_its_text(name, typed, meant):
    assert TABLES[name].undo(typed) == meant
    assert TABLES[name].may_fit(typed)


@pytest.mark.parametrize("text", SOUND)
def test_sound_text_calls_for_no_table(text):
    assert [table.name for table in KNOWN_TABLES if table.may_fit(text)] == []


@pytest.mark.parametrize(("name", "meant"), [(name, meant) for name, _, meant in EXAMPLES[:11]])
def test_unicode_beside_a_fonts_text_keeps_its_letters(name, meant):
    letters = re.sub(r"[!-@]", "", meant)
    assert TABLES[name].undo(letters) == letters


@pytest.mark.parametrize(
    ("font", "names"),
    [
        ("VNI-Times", ["vni"]),
        (".VnTime", ["tcvn3-font"]),
        (".VnArial NarrowH", ["tcvn3-capitals"]),
        ("Kruti Dev 010", ["kruti-dev"]),
        ("SutonnyMJ-Bold", ["bijoy"]),
        ("Zawgyi-One", ["zawgyi"]),
        ("SutonnyOMJ", []),
        ("Times New Roman", []),
    ],
)
def test_a_fonts_name_tells_its_table(font, names):
    assert [table.name for table in KNOWN_TABLES if re.search(table.fonts, font, re.I)] == names


def test_a_tcvn3_font_of_capitals_gives_capitals():
    assert TABLES["tcvn3-font"].undo("Hµ Néi") == "Hà Nội"
    assert TABLES["tcvn3-capitals"].undo("Hµ Néi") == "HÀ NỘI"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("".join(sorted({*"".join(typed for _, typed, _ in EXAMPLES), "\udc80"}))))
def test_no_table_fails_or_leaves_a_stand_in(line):
    for table in KNOWN_TABLES:
        table.may_fit(line)
        assert not re.search("[\ufdd0-\ufdef]", table.undo(line))
