"""Sure means right: sound text stays, every line is accounted for, and doubt is told."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, GREEK, JAPANESE, POLISH, RUSSIAN, TEXTS, TURKISH, misread, table

from mojiscope import Verdict, diagnose, fix_column, fix_mojibake, recover

GERMAN_LINES = [
    GERMAN,
    "Für die Prüfung müssen wir täglich üben.",
    "Schöne Grüße aus München an die ganze Familie.",
    "Der Bäcker öffnet früh, aber sonntags bleibt die Tür zu.",
]
RUSSIAN_LINES = [RUSSIAN, "Спасибо за ваше письмо, мы ответим завтра.", "Заказ отправлен со склада в Москве."]


def lines(texts, count):
    return "".join(f"{number}. {texts[number % len(texts)]}\n" for number in range(count))


def log(count):
    return "".join(f"2024-05-06 07:{at % 60:02} GET /item/{at} 200\n" for at in range(count))


@pytest.mark.parametrize(
    "text",
    [
        "Ianuali Pepeluali Malaki ʻApelila Mei Iune Iulai ʻAukake Kepakemapa ʻOkakopa Nowemapa Dēkēmapa",
        ".TP\n\\-a,\xa0\\-\\-all\xa0\xa0do\xa0not\xa0ignore\xa0entries\n" * 20,
        "const signs = ['×˜', '÷'];\n",
        "▄▄▀▀█▌ ▐█▀▀▄▄\n░▒▓█▓▒░ ▀▄▀▄▀\n" * 4,
        "so cuuuute (ღ˘⌣˘ღ) ٩(◕‿◕)۶",
        "NÃÃÃÃOOO, que pena",
        "¿¢¥",
        "¯\\(°_o)/¯ ôõô",
    ],
    ids=["Hawaiian", "manual page", "code", "block art", "faces", "stretched vowels", "signs", "more faces"],
)
def test_strange_but_sound_text_is_not_changed(text):
    assert recover(text.encode()) == fix_mojibake(text) == text


@pytest.mark.parametrize(
    "text",
    [
        'REPLACEMENTS = {\n    "Ã©": "é",\n    "Ã¼": "ü",\n    "â€™": "’",\n}\n',
        'def test_it():\n    assert repair("CafÃ© MÃ¼ller") == expected\n',
        "text = re.sub(r'Ã[©¨ª]', 'e', text)\n",
    ],
    ids=["table", "test", "pattern"],
)
def test_mojibake_that_is_there_on_purpose_stays(text):
    assert recover(text.encode()) == text


@pytest.mark.parametrize("count", [100, 30_000])
def test_a_rare_writer_does_not_change_how_the_others_are_read(count):
    german, russian = lines(GERMAN_LINES, count), lines(RUSSIAN_LINES, 3)
    data = german.encode("cp1252") + russian.encode("cp1251") + german.encode("cp1252")
    assert recover(data) == german + russian + german


@pytest.mark.parametrize("rows", [100, 10_000])
def test_one_utf8_row_in_a_legacy_table_of_any_size(rows):
    legacy, row = table("Müller;Köln", "Jürgen Weiß;Lübeck", "Bärbel;Nürnberg", rows=rows), "7,Hélène\r\n"
    assert recover(legacy.encode("cp1252") + row.encode() + legacy.encode("cp1252")) == legacy + row + legacy


def test_a_utf8_log_with_legacy_lines_is_told_as_that():
    parts = [(log(200) + lines([FRENCH], 20), "utf-8"), (lines(RUSSIAN_LINES, 3), "cp1251")]
    parts += [(log(50), "ascii"), (lines(GERMAN_LINES, 2), "cp1252"), (f"{GREEK}\n", "cp1253")]
    data = b"".join(text.encode(codec) for text, codec in parts)
    best = diagnose(data).best
    assert best.decode(data) == "".join(text for text, _ in parts)
    assert (best.encoding, best.stories) == ("utf-8", ())
    assert {"windows-1251", "windows-1252"} < set(best.encodings)


@pytest.mark.parametrize(("text", "codec"), [(GERMAN, "utf-16-le"), (JAPANESE, "iso2022_jp")])
def test_a_few_lines_deep_in_a_large_ascii_log(text, codec):
    around, needle = log(40_000), f"{text}\n" * 3
    assert recover(around.encode() + needle.encode(codec) + around.encode()) == around + needle + around


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("texts", "codec"), [(RUSSIAN_LINES, "cp1251"), (GERMAN_LINES, "cp1252")])
def test_an_unknown_code_page_gets_no_confident_answer(texts, codec, seed):
    shuffled = bytes(range(128)) + bytes(random.Random(seed).sample(range(128, 256), 128))
    diagnosis = diagnose(lines(texts, 12).encode(codec).translate(shuffled))
    assert diagnosis.verdict is Verdict.AMBIGUOUS
    assert diagnosis.best.confidence < 0.9


@given(st.sampled_from(TEXTS), st.sampled_from(["utf-8", "utf-16", "misread"]))
def test_confidence_is_never_total_and_the_likeliest_reading_leads(text, form):
    diagnosis = diagnose(misread(text).encode() if form == "misread" else text.encode(form))
    assert "100%" not in diagnosis.summary
    assert 0.9 < diagnosis.best.confidence == max(each.confidence for each in diagnosis.readings) < 1


def test_damage_that_is_left_is_counted_and_never_called_sound():
    junk = "Ã¢â‚Ã‚¬Å¡Ã‚ÃÂƒ¢"
    assert diagnose(f"{FRENCH}\nx {junk} y\n".encode()).verdict is not Verdict.SOUND
    diagnosis = diagnose(f"{misread(FRENCH)}\n{misread(GERMAN)}\nname: ???? ?????\n".encode())
    assert (diagnosis.verdict, diagnosis.survey.lost.total()) == (Verdict.DAMAGED, 1)
    assert diagnosis.notes


@pytest.mark.parametrize(
    ("text", "language"), [(FRENCH, "fr"), (POLISH, "pl"), ("café", None), (log(30) + "user=Søren\n", None)]
)
def test_a_language_is_named_only_when_it_is_sure(text, language):
    assert diagnose(text.encode()).best.language == language


@given(st.sampled_from([*TEXTS, "Café", "à la", "“hi”", "Ø½", "JOSÉ", "Müller"]), st.integers(0, 2))
def test_every_way_in_gives_the_same_text(text, depth):
    garbled = [text, misread(text), misread(misread(text))][depth]
    data = garbled.encode()
    assert diagnose(data).best.decode(data) == recover(data) == fix_mojibake(garbled)
    assert fix_column([garbled]) == [fix_mojibake(garbled)]


@pytest.mark.parametrize(
    "text",
    [
        'vowels = "àéèìòù"\n',
        "SELECT * FROM users WHERE name LIKE '%Ã©%';\n",
        "- Fix apostrophes shown as â€™ in emails\n",
        "The customer “Müller” shows as MÃ¼ller on the invoice.\n",
        "Bonjour, sur mon site les é deviennent Ã© et les à deviennent Ã\xa0. Une idée ?",
    ],
    ids=["letters", "query", "lone sign", "both ways", "French"],
)
def test_lists_of_letters_and_examples_in_prose_stay(text):
    assert recover(text.encode()) == text


@pytest.mark.parametrize("cell", ["NESCAFÉ®", "CAFÉ’S", "Viel Spaß…", "Â,Ã"])
def test_a_sound_row_that_fits_the_story_of_the_others_stays(cell):
    names = ["José Muñoz", "Hélène Côté", "Jürgen Weiß", "João Simões"]
    assert recover(table(*map(misread, names), cell).encode()) == table(*names, cell)
    assert fix_column([*map(misread, names), cell]) == [*names, cell]


def test_western_names_misread_as_central_european():
    text = table("Hélène Lefèvre", "Anaïs Roux", "Niccolò Rossi", "Paul Martin", "Michèle Frère")
    assert recover(misread(text, "cp1252", "cp1250").encode()) == text


def test_utf8_among_turkish_lines_is_not_told_as_a_misreading():
    text = f"{TURKISH}\n" * 3
    other = "Doğal afetler için hazırlık çalışmaları başladı.\n" * 4
    best = diagnose(data := text.encode() + other.encode("cp1254")).best
    assert (best.decode(data), best.stories) == (text + other, ())


@pytest.mark.parametrize(
    "text",
    [
        '{\n\t"tryexact": "Bͻ mͻdenle yɛ ko ne ala",\n\t"other": "plain"\n}\n',
        "Déjà vu: use ``~{name~}`` in formats.\n" * 3,
    ],
    ids=["unknown language", "HZ's shifts"],
)
def test_valid_utf8_is_not_overruled_without_real_words(text):
    assert diagnose(text.encode()).verdict is Verdict.SOUND


def test_names_that_the_lexicon_lacks_get_their_own_letters_back():
    text = table("Goran Kovačić", "Ljubica Čubrić", "Ana Mesić", "Zvonarnička 3", "Ivo Toić")
    assert recover(misread(text, "cp1250").encode()) == text


def test_a_latin_spelling_with_a_greek_letter_stays():
    stems = ["ma", "ku", "mbe", "nda", "wa", "ki", "ji", "sha", "ngo", "pi", "lu", "zi"]
    text = "".join(f"{one}{two}li\t/{one}θ{two}li/\n" for one in stems for two in stems)
    assert recover(text.encode()) == text


def test_rare_chinese_names_and_addresses_are_at_least_offered_in_every_column():
    rows = ["樊飞;梧州街D座;辽阳县", "黎娟;赵街k座;辉市", "陶桂花;符路g座;大冶市", "金淑兰;包路A座;云县"]
    text = "name;street;city\r\n" + "".join(f"{row}\r\n" for row in rows)
    data = misread(text, "gbk").encode()
    changes = diagnose(data).best.changes(data)
    assert [change.after for change in changes] == ";".join(rows).split(";")
