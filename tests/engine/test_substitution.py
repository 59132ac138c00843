"""Tables that are worked out from the text: noticed by default, applied by a guess, finished by a person."""

import base64
import csv
import hashlib
import io
import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from texts import FRENCH, GERMAN, HEBREW, JAPANESE, POLISH, RUSSIAN, misread

from mojiscope import Verdict, diagnose, recover
from mojiscope.cli import main
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.review.recipe import Recipe
from mojiscope.engine.review.recipe_file import RecipeFile
from mojiscope.engine.review.replay import decisions_in
from mojiscope.engine.review.solving import pins_for_word, tables_in, with_pins
from mojiscope.engine.substitution.solver import solved
from mojiscope.engine.text.source import BytesSource

ENGLISH = """\
The harbour office opens early in the morning, and the first boats leave before the sun is up.
Most of the fishermen live in the old town, where the streets are narrow and the houses are small.
When the weather is bad, they stay at home and mend their nets, or meet at the inn to talk.
The children walk to school along the river, and often stop to watch the birds on the water.
In summer many visitors come from the city, and the market is full of people until the evening.
The council has promised to build a new bridge, but the work has not started yet.
Nobody knows how much it will cost, and some think that the money should go to the school.
The last meeting went on for 47 minutes, and ended with a vote to ask the people what they want.
"""
SECOND_PAGE = """\
The people answered within a month, and most of them wanted the school to come first.
The teachers were very glad to hear it, and the children made a large picture for the town hall.
Work on the roof will begin in the spring, when the weather is warmer and the days are longer.
"""
RUSSIAN_PAGE = f"""\
{RUSSIAN}
Утром пошёл сильный дождь, и нам пришлось остаться дома до самого обеда.
После работы она обычно заходит в магазин и покупает хлеб, молоко и фрукты.
Наш город стоит на берегу большой реки, через которую построили новый мост.
Дети любят играть во дворе, особенно когда на улице тепло и светит солнце.
Он сказал, что поезд придёт поздно вечером, поэтому ждать его не нужно.
"""
POLISH_PAGE = f"""\
{POLISH}
Rano padał deszcz, więc zostaliśmy w domu i czytaliśmy książki aż do południa.
Później przyszła sąsiadka, która przyniosła świeże jabłka z własnego ogrodu.
Dzieci chciały iść na plażę, ale było już zbyt późno i zaczęło się ściemniać.
W końcu wszyscy usiedli przy stole, żeby zjeść kolację i porozmawiać o podróży.
"""
KRUTI_DEV = """\
Hkkjr ,d fo'kky ns'k gSA
;g ,d iqjkuk 'kgj gSA
ljdkj us fdlkuksa ds fy, ubZ ;kstuk 'kq: dh gSA
cPps jkst Ldwy tkrs gSaA
"""
HINDI = """\
भारत एक विशाल देश है।
यह एक पुराना शहर है।
सरकार ने किसानों के लिए नई योजना शुरू की है।
बच्चे रोज स्कूल जाते हैं।
"""


def in_a_shuffled_page(text, codec):
    return text.encode(codec).translate(bytes([*range(128), *random.Random(0).sample(range(128, 256), 128)]))


def renumbered(text, like=ENGLISH + SECOND_PAGE):
    """As a PDF's font numbers its glyphs, in the order of their first use."""
    symbols = (ord(symbol) for symbol in dict.fromkeys(like) if not symbol.isspace())
    return text.translate(dict(zip(symbols, range(0x21, 0x7F), strict=False)))


def moved(text, first, last, step):
    return text.translate({code: code + step for code in range(first, last + 1)})


def share_right(text, wanted):
    pairs = [
        (got, letter) for got, letter in zip(text.lower(), wanted.lower(), strict=True) if letter.isalpha()
    ]
    return sum(got == letter for got, letter in pairs) / len(pairs)


@pytest.fixture(scope="module")
def glyphs():
    return (data := renumbered(ENGLISH).encode()), diagnose(data)


@pytest.mark.parametrize(
    ("text", "first", "last", "step"),
    [
        ("The company reported higher sales in the second quarter.\n", 0x21, 0x7E, -29),
        ("The company reported 15 new orders, and 320 visits, in March.\n", 0x20, 0x7E, -29),
        ("The company reported higher sales in the second quarter.\n", 0x21, 0x7E, 0xF000),
        (f"{RUSSIAN}\n", 0x410, 0x44F, -0x1D6),
        (f"{RUSSIAN}\n", 0x410, 0x44F, -0x400),
    ],
    ids=["glyph numbers", "with spaces and digits", "a symbol font", "Cyrillic glyphs", "a lost high byte"],
)
def test_a_fixed_step_is_told_by_default_and_undone_by_a_guess(text, first, last, step):
    diagnosis = diagnose(data := moved(text, first, last, step).encode())
    assert diagnosis.verdict is Verdict.DOUBTFUL and "fixed step" in diagnosis.summary
    assert text[:20] in diagnosis.notes[0]
    assert diagnosis.best.decode(data) == recover(data) == data.decode()
    assert recover(data, guess=True) == text


@pytest.mark.parametrize(
    ("text", "codec"), [(RUSSIAN_PAGE, "cp1251"), (POLISH_PAGE, "cp1250")], ids=["ru", "pl"]
)
def test_an_unknown_code_page_is_held_by_default_and_solved_by_a_guess(text, codec):
    diagnosis = diagnose(data := in_a_shuffled_page(text, codec))
    assert diagnosis.is_held and "no known table" in diagnosis.summary
    assert share_right(recover(data, guess=True), text) > 0.95


def test_letters_that_a_font_drew_over_are_solved():
    drawn = misread(in_a_shuffled_page(POLISH_PAGE, "cp1250").decode("latin-1"), "latin-1").encode()
    assert diagnose(drawn).best.decode(drawn) == drawn.decode()
    assert recover(drawn, guess=True) == POLISH_PAGE


def test_a_whole_alphabet_is_solved_with_its_language_capitals_and_signs(glyphs):
    data, diagnosis = glyphs
    text, (table,) = diagnosis.best.guessing.decode(data), tables_in(diagnosis.best)
    assert diagnosis.verdict is Verdict.DOUBTFUL and table.language == "en"
    assert text.startswith(ENGLISH.splitlines()[0]) and share_right(text, ENGLISH) > 0.98


def test_what_the_text_cannot_settle_is_unsure(glyphs):
    (table,) = tables_in(glyphs[1].best)
    letters = {letter.symbol: letter for letter in table.letters}
    assert letters[renumbered("e")].probability > 0.99
    assert {letters[symbol] for symbol in renumbered("47")} <= set(table.unsure)


def test_a_typed_word_pins_its_letters(glyphs):
    data, diagnosis = glyphs
    (table,) = tables_in(diagnosis.best)
    pins = pins_for_word(table, renumbered("47"), "47")
    assert "for 47 minutes" in with_pins(diagnosis.best, table, pins).guessing.decode(data)
    assert pins_for_word(table, renumbered("school"), "scheol") is None


def test_a_pinned_letter_stays_whatever_the_text_says():
    table = solved(renumbered(ENGLISH), False, ["en"], {renumbered("v"): "w"})
    assert table.undo(renumbered("the river")) == "the riwer"


def test_a_recipe_keeps_the_table_for_the_next_document(glyphs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, diagnosis = glyphs
    (table,) = tables_in(diagnosis.best)
    recipe = Recipe().read_as(with_pins(diagnosis.best, table, pins_for_word(table, renumbered("47"), "47")))
    stored = RecipeFile.of(
        decisions_in(recipe.guessing(True), BytesSource(data), diagnosis.best), ExportOptions()
    )
    Path("r.toml").write_bytes(stored.as_bytes())
    assert stored.as_bytes().startswith(b"recipe_format = 2\n")
    for text in ("The total is 74.\n", f"{SECOND_PAGE}The total is 74.\n"):
        Path("a.txt").write_text(renumbered(text))
        assert CliRunner().invoke(main, "fix a.txt --recipe r.toml").stdout == text


def test_only_the_column_that_is_in_a_table_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        ["id", "note", "text"],
        *([at, "sound words here", line] for at, line in enumerate(ENGLISH.splitlines())),
    ]
    garbled = [rows[0], *([at, note, moved(text, 0x41, 0x7A, -29)] for at, note, text in rows[1:])]
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(garbled)
    assert CliRunner().invoke(main, "check a.csv").exit_code == 1
    copy = list(csv.reader(io.StringIO(CliRunner().invoke(main, "fix a.csv --guess").stdout)))
    assert [row[:2] for row in copy] == [[str(at), note] for at, note, _ in rows]
    assert share_right("".join(row[2] for row in copy), "".join(row[2] for row in rows)) > 0.99


def test_sound_lines_beside_moved_ones_stay():
    garbled = moved(ENGLISH, 0x21, 0x7E, -29)
    assert recover(f"{SECOND_PAGE}{garbled}".encode(), guess=True).startswith(SECOND_PAGE + ENGLISH[:400])


def test_a_short_paragraph_among_sound_ones_is_found():
    lines = "".join(SECOND_PAGE.splitlines(keepends=True)[:2])
    for garbled, meant in ((moved(lines, 0x21, 0x7E, -29), lines), (KRUTI_DEV, HINDI)):
        assert recover(f"{ENGLISH}{garbled}".encode(), guess=True) == ENGLISH + meant


def test_prose_is_no_table_for_the_commas_that_a_font_draws_as_letters():
    assert recover(KRUTI_DEV.encode(), guess=True) == HINDI


def test_a_real_table_keeps_its_commas_and_the_guess_shows_no_heading():
    def table(text):
        return "id,note\n" + "".join(f'{at},"{line}"\n' for at, line in enumerate(text.splitlines()))

    assert HINDI.splitlines()[0] in diagnose(table(KRUTI_DEV).encode()).notes[0]
    assert recover(table(KRUTI_DEV).encode(), guess=True) == table(HINDI)


def test_in_a_web_page_only_what_the_font_draws_changes():
    def page(text):
        head = '<!DOCTYPE html><html><meta charset="utf-8"><h1>Latest news</h1><a href="x">Home</a>'
        lines = (f'<p class="h"><font face="Kruti Dev 010">{line}</font></p>' for line in text.splitlines())
        return f"{head}{''.join(lines)}</html>\n"

    assert recover(page(KRUTI_DEV).encode()) == page(KRUTI_DEV)
    assert recover(page(KRUTI_DEV).encode(), guess=True) == page(HINDI)


def test_a_held_file_is_told_how_to_take_the_guess():
    said = CliRunner().invoke(main, "fix -", input=in_a_shuffled_page(POLISH_PAGE, "cp1250")).stderr
    assert "--guess" in said and "--from" not in said


def test_the_solver_can_be_stopped():
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solved(renumbered(ENGLISH), False, progress=stop)


def random_bytes(count):
    return random.Random(count).randbytes(count)


@pytest.mark.parametrize(
    "text",
    [
        Path(csv.__file__).read_text(),
        "".join(f"{hashlib.sha256(bytes(at)).hexdigest()}  file{at}\n" for at in range(30)),
        base64.encodebytes(random_bytes(3000)).decode(),
        " ".join(base64.b64encode(random_bytes(3 + at % 5) + bytes([at])).decode() for at in range(200)),
        "".join(f"{at} {at * 0.37:.2f} {at**3:,} -{at % 7}e-3\n" for at in range(90)),
        "Kei te pēhea koe? Nō Tāmaki Makaurau tōku whānau, ā, kei Pōneke mātou e noho ana.\n",
        "ⴰⵣⵓⵍ ⴼⵍⵍⴰⵡⵏ ⵎⴰⵏⵉⴽ ⴰⵏⵜⴳⵉⵜ ⵜⴰⵏⵎⵎⵉⵔⵜ ⴱⴰⵀⵔⴰ\n",
        "StaréStránky VšetkySprávy KnižnéZdroje PrázdnaStránka AutomatickéBlokovania NovéSúbory\n"
        "ÚpravaZáznamov PoslednéÚpravy ŽiadanéKategórie KrátkeČlánky DlhéČlánky ŠpeciálneStránky\n",
        "\n".join([FRENCH, GERMAN, POLISH, RUSSIAN, HEBREW, JAPANESE]),
    ],
    ids=[
        "code",
        "hashes",
        "base64",
        "random words",
        "numbers",
        "Māori",
        "Tifinagh",
        "camel case",
        "known languages",
    ],
)
def test_other_text_sets_nothing_off(text):
    assert diagnose(text.encode()).verdict is Verdict.SOUND
    assert recover(text.encode(), guess=True) == text
