from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from texts import FRENCH, RUSSIAN, misread, table

from mojiscope import Reading, diagnose
from mojiscope.cli import main
from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.repair.steps import Step
from mojiscope.engine.repair.substituted import ByTable
from mojiscope.engine.review.recipe import Recipe
from mojiscope.engine.review.recipe_file import KINDS, RecipeFile, StoredOptions
from mojiscope.engine.review.replay import decisions_in
from mojiscope.engine.text.source import BytesSource

FORMAT_1 = """\
recipe_format = 1
guess = false
accept_doubtful = true
reading = { encoding = "utf-8", steps = [{ written = "utf-8", misread = "windows-1252" }] }
columns = [{ column = "code" }]
groups = [{ before = "Ã±", after = "ñ", make = false }]
replacements = [{ old = "GmbH", new = "AG" }]
places = [
    { at = 14, bytes = "41 6E 6E", trail = "61", text = "Hann" },
    { at = 22, bytes = "43 61 66 C3 83 C2 A9", make = false },
]

[export]
encoding = "windows-1252"
line_ends = "crlf"
on_loss = "nearest"
substitutes = { "ź" = "z'" }
"""
WEEK = f"name,code\n1,2\nAnna,x1\n{misread('Café,Müller')}\n" + misread("Łódź GmbH,é\nSeñor Müller,ö\n")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fix(data, recipe=None, more=""):
    Path("a.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    if recipe:
        Path("r.toml").write_bytes(recipe.encode() if isinstance(recipe, str) else recipe)
    line = f"fix a.csv {'--recipe r.toml' * bool(recipe)} {more}"
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def stored(data, recipe):
    decisions = decisions_in(recipe, BytesSource(data), diagnose(data).best)
    return RecipeFile.of(decisions, ExportOptions()).as_bytes()


def test_a_recipe_of_format_1_is_followed_whole():
    wanted = "name,code\r\n1,2\r\nHanna,x1\r\nCafÃ©,MÃ¼ller\r\nLódz' AG,Ã©\r\nSeÃ±or Müller,Ã¶\r\n"
    result = fix(WEEK, FORMAT_1)
    assert (result.exit_code, result.stdout_bytes) == (0, wanted.encode("cp1252"))
    assert RecipeFile.load(Path("r.toml")).as_bytes().startswith(b"recipe_format = 1\n")


def test_an_option_on_the_command_line_wins():
    assert "Łódź AG,Ã©\n".encode() in fix(WEEK, FORMAT_1, "--to utf-8 --line-ends lf").stdout_bytes


def test_a_correction_is_left_out_where_its_word_has_changed():
    result = fix(WEEK.replace("Anna", "Anne"), FORMAT_1)
    assert b"Anne,x1\r\nCaf\xc3\xa9" in result.stdout_bytes
    assert "1 of the recipe's corrections is left out" in result.stderr


def test_a_column_is_found_by_its_name_or_nothing_is_written():
    recipe = 'recipe_format = 1\ncolumns = [{ column = "code" }]'
    assert fix("code,name\nCafÃ©,MÃ¼ller\n", recipe).stdout == "code,name\nCafÃ©,Müller\n"
    result = fix("key,name\nCafÃ©,MÃ¼ller\n", recipe)
    assert (result.exit_code, result.stdout, "“code”" in result.stderr) == (1, "", True)


def test_a_chosen_reading_settles_the_next_unclear_file_but_spares_a_plain_one():
    recipe = stored("1 я 2".encode("koi8_r"), Recipe(Reading.plain(ENCODINGS["koi8-r"])))
    assert fix("3 ж 4".encode("koi8_r")).stdout == ""
    assert fix("3 ж 4".encode("koi8_r"), recipe).stdout == "3 ж 4"
    result = fix(RUSSIAN, recipe)
    assert (result.exit_code, result.stdout, "The recipe is for" in result.stderr) == (1, "", True)


def test_a_reading_that_was_not_chosen_gives_way_to_the_next_file_s_own():
    recipe = stored(RUSSIAN.encode("cp1251"), Recipe())
    assert [fix(data, recipe).stdout for data in (RUSSIAN, FRENCH.encode("cp1252"))] == [RUSSIAN, FRENCH]


def test_a_typed_correction_survives_being_stored():
    data = table("CafÃ©", "x").encode()
    recipe = Recipe().corrected(
        BytesSource(data), diagnose(data).best, (data.index(b"x\r\n", 9), len(data) - 2), "ÿ\\"
    )
    assert fix(data, stored(data, recipe)).stdout_bytes == table("Café", "ÿ\\").encode()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("recipe_format = 3", "newer mojiscope"),
        ("guess = true", "recipe_format = 1"),
        ("recipe_format = 1\ngues = true", "gues"),
        ('recipe_format = 1\nreading = { encoding = "latin-99" }', "unknown encoding"),
        ('recipe_format = 1\nplaces = [{ at = 1, bytes = "4", make = true }]', "places[0].bytes"),
        ('recipe_format = 1\nexport = { encoding = "koi8-r", bom = true }', "no byte order mark"),
        (b"\xff\xfe", "cannot be used as a recipe"),
    ],
    ids=range(7),
)
def test_a_bad_recipe_is_named(text, words):
    result = fix(FRENCH, text)
    assert (result.exit_code, result.stdout, words in result.stderr) == (2, "", True)


def test_every_kind_of_damage_and_every_encoding_can_be_stored():
    def family(kind):
        return {kind}.union(*map(family, kind.__subclasses__()))

    assert family(Step) - {ByTable} == set(KINDS.values())
    for encoding in ENCODINGS.values():
        options = replace(ExportOptions(), target=encoding)
        assert StoredOptions.of(options).options() == options


@pytest.mark.parametrize(
    ("text", "target", "wanted"),
    [("Łódź “x” ș", "iso-8859-1-strict", '"Lódz ""x"" s"'), ("1−2〜3 髙", "shift_jis", "1－2～3 髙")],
    ids=["latin", "japanese"],
)
def test_the_nearest_character_adds_no_bare_quote(text, target, wanted):
    result = fix(table(text), more=f"--to {target} --on-loss nearest")
    assert ENCODINGS[target].decode(result.stdout_bytes) == table(wanted)
    assert "as their nearest" in result.stderr


@pytest.mark.parametrize("text", ["Ж", "😀", "10⁴"])
def test_with_nothing_near_no_copy_is_written(text):
    result = fix(table("Łódź", text), more="--from utf-8 --to windows-1252 --on-loss nearest -o b.csv")
    assert (result.exit_code, text[-1] in result.stderr, "Ł" in result.stderr) == (1, True, False)
    assert not Path("b.csv").exists()


def test_a_recipe_past_the_limit_is_called_too_large(command):
    Path("a.txt").write_text("plain")
    Path("r.toml").write_text(f'recipe_format = 1\n[[replacements]]\nold = "{"x" * (16 << 20)}"\nnew = ""\n')
    result = command("fix a.txt --recipe r.toml")
    assert (result.exit_code, "too large" in result.stderr) == (2, True)
