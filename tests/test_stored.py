"""Settings and recipes as the releases stored them. The copies beside them are what they wrote."""

from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from mojiscope import Settings
from mojiscope.cli import main
from mojiscope.engine.repair import steps
from mojiscope.engine.review.recipe_file import RecipeFile

STORED = Path(__file__).parent / "data/stored-by-0.2.0"


def follow(name, copy):
    source = STORED / name
    line = ["fix", source, "--recipe", source.with_suffix(".recipe.toml"), "-o", copy]
    result = CliRunner().invoke(main, [*map(str, line)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return copy


def test_settings_open_whole():
    assert Settings.load(STORED / "settings.toml") == Settings(
        exclude=("html-meta", "css"),
        languages=("de", "pl", "zh-Hant"),
        encodings=("utf-8", "windows-1250", "windows-1252", "euc-tw", "shift_jis-strict"),
        known={"bank/*.csv": "windows-1250", "**/legacy/**/*.txt": "cp852"},
        threshold=0.95,
    )


@pytest.mark.parametrize(
    ("name", "copy"), [("orders.csv", "orders.copy.csv"), ("unclear.txt", "unclear.copy.txt")]
)
def test_a_recipe_gives_the_same_copy(tmp_path, name, copy):
    assert follow(name, tmp_path / copy).read_bytes() == (STORED / copy).read_bytes()


def test_a_workbooks_recipe_finds_its_sheet(tmp_path):
    sheet = openpyxl.load_workbook(follow("book.xlsx", tmp_path / "copy.xlsx"))["Orders"]
    assert list(sheet.values) == [("name", "firm"), ("Müller", "Köln AG"), ("José", "Café crème")]


def test_a_recipe_with_a_table_of_letters_is_followed(tmp_path):
    assert follow("../stored-by-0.3.0/glyphs.txt", tmp_path / "copy.txt").read_text() == "The total is 74.\n"


def test_every_kind_of_damage_in_a_recipe_opens():
    recipe = RecipeFile.load(STORED / "every-kind.recipe.toml")
    assert recipe.accept_doubtful
    assert [column.steps[0].step() for column in recipe.columns] == [
        steps.Step("utf-8", "windows-1252"),
        steps.Recased("utf-8", "windows-1252", case="upper"),
        steps.MarkedPairs("utf-8", "gbk", bytes_in_a_mark=2),
        steps.WrittenBack("utf-8", "gbk"),
        steps.SplitSurrogates(steps.CESU_8, "windows-1252"),
        steps.ReadAsUtf16("utf-8", "utf-16le"),
        steps.Utf16ReadAsBytes("utf-16le", "windows-1252"),
        steps.WidenedLineEnds("utf-16le", "utf-16le"),
        steps.Shifted("euc-jp", "euc-jp"),
        steps.LostEscapes("iso-2022-jp", "utf-8"),
    ]
