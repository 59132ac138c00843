import openpyxl
import pytest
from PySide6.QtGui import QDesktopServices
from texts import FRENCH, POLISH, RUSSIAN, misread

from mojiscope.widgets.dialogs.export_form import OptionsDialog
from mojiscope.widgets.dialogs.names_dialog import NamesDialog

FILES = {"a.txt": misread(FRENCH).encode(), "b.txt": POLISH.encode("cp1250"), "c.txt": RUSSIAN.encode()}


@pytest.fixture
def folder(user):
    (made := user.folder / "in").mkdir()
    for name, data in FILES.items():
        (made / name).write_bytes(data)
    user.window.open_path(made)
    user.settle()
    return made


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_file_is_previewed_and_the_filter_limits_what_is_written(user, folder, monkeypatch):
    user.click_row(user.tab.table, 0)
    assert user.tab.preview.model.records[0][1:] == (misread(FRENCH), FRENCH)
    user.click(user.tab.only_troubled)
    assert len(user.tab.model.records) == 2
    user.tab.filter.setFocus()
    user.type("1250")
    assert "Only the 1 file" in user.verdict
    out, shown = user.picks("out"), []
    user.press("Ctrl+S")
    monkeypatch.setattr(QDesktopServices, "openUrl", shown.append)
    user.follow_up("Show in Folder")
    assert (contents(out), [url.toString() for url in shown]) == (
        {"b.txt": POLISH.encode()},
        [out.as_uri()],
    )


def test_lost_text_in_a_folder_is_not_passed_over_in_silence(user, folder):
    assert "stays lost" not in user.verdict
    (folder / "d.txt").write_bytes(FRENCH.encode("ascii", "replace"))
    user.menu("Reload")
    user.settle()
    user.picks("out")
    user.press("Ctrl+S")
    assert f"Written to {user.folder / 'out'}" in user.receipt and "Lost text stays lost" in user.verdict


def test_the_copies_take_the_export_choices_and_a_failure_is_told_whole(user, folder):
    user.click(user.tab.options_button)
    dialog = user.tab.findChild(OptionsDialog)
    user.pick_encoding(dialog.form.encoding, "1252")
    user.bot.keyClicks(dialog.on_loss, "Take")
    user.click(dialog.use_button)
    out = user.picks("out")
    user.press("Ctrl+S")
    assert contents(out).keys() == {"a.txt", "b.txt"} and b"dlugi spacer wzdluz" in contents(out)["b.txt"]
    user.click_row(user.tab.table, 2)
    assert "Windows-1252 lacks" in user.tab.preview.about.text()


@pytest.mark.parametrize("step", ["Write Copies…", "Replace Originals…"])
def test_the_originals_are_replaced_only_when_confirmed_and_with_backups(user, folder, step):
    user.picks("in")
    user.answers = ["Cancel", "Replace and Keep Backups"]
    user.take(step)
    assert contents(folder) == FILES
    user.take(step)
    backups = {f"{name}.bak": FILES[name] for name in ("a.txt", "b.txt")}
    assert contents(folder) == {**FILES, **backups, "a.txt": FRENCH.encode(), "b.txt": POLISH.encode()}
    assert [user.tab.model.index(row, 1).data() for row in range(3)] == ["fine"] * 3


def test_names_are_repaired_after_a_preview(user, folder):
    names = ["Köln.txt", "Müller.txt", "Crêperie.txt"]
    for name in names:
        (folder / misread(name)).write_text(name, "utf-8")
    (folder / "Köln.txt").write_text("another")
    user.press("F5")
    user.take("Repair Names…")
    dialog = user.tab.findChild(NamesDialog)
    user.tick(dialog.table, [renaming.new_name for renaming in dialog.model.records].index("Crêperie.txt"))
    user.click(dialog.rename_button)
    assert contents(folder).keys() - FILES.keys() == {
        "Müller.txt",
        "Köln.txt",
        misread("Köln.txt"),
        misread("Crêperie.txt"),
    }
    assert (folder / "Köln.txt").read_text() == "another" and "Renamed 1 file" in user.receipt


def test_a_correction_in_a_workbook_counts_for_the_folder(user, folder):
    book = openpyxl.Workbook()
    for row in (["name"], ["MÃ¼ller"], ["CafÃ©"]):
        book.active.append(row)
    book.save(folder / "d.xlsx")
    user.press("F5")
    user.click_row(user.tab.table, 3)
    assert user.tab.preview.model.records[0].after == "Müller"
    user.press("Return")
    user.click_cell(0, 0)
    user.type("Meier")
    user.press("Return")
    user.press("Ctrl+W")
    out = user.picks("out")
    user.press("Ctrl+S")
    assert list(openpyxl.load_workbook(out / "d.xlsx").active.values) == [("name",), ("Meier",), ("Café",)]


def test_a_recipe_holds_for_every_file(user, folder):
    user.picks("r.toml").write_text(
        'recipe_format = 1\n[[replacements]]\nold = "café"\nnew = "bar"\n', "utf-8"
    )
    user.menu("Apply Recipe…")
    out = user.picks("out")
    user.press("Ctrl+S")
    assert contents(out)["a.txt"] == FRENCH.replace("café", "bar").encode()


@pytest.mark.parametrize(("row", "cause"), [(0, "UTF-8 misread as Windows-1252"), (1, "Windows-1250")])
def test_the_preview_and_why_say_what_the_headline_says(user, folder, row, cause):
    user.click_row(user.tab.table, row)
    previewed = user.tab.preview.about.text()
    user.press("Return")
    user.take("Why?")
    headline = user.verdict.partition(".")[0]
    assert previewed.startswith(headline) and user.tab.why.text.startswith(previewed)
    assert cause in previewed and "saved as UTF-8" not in user.tab.why.text


def test_a_correction_counts_for_a_folder_that_was_reloaded_meanwhile(user, folder):
    user.click_row(user.tab.table, 0)
    user.press("Return")
    user.menu("Previous Tab")
    user.press("F5")
    user.menu("Next Tab")
    user.click_byte(user.tab.comparison.lead, FILES["a.txt"].index(misread("café").encode()))
    user.press("F2")
    user.type("bar")
    user.press("Return")
    corrected = user.text()
    user.press("Ctrl+W")
    out = user.picks("out")
    user.press("Ctrl+S")
    assert "bar" in corrected and contents(out)["a.txt"].decode() == corrected


def test_opening_a_row_again_keeps_the_later_corrections(user, folder):
    def correct(word, text):
        user.click_byte(user.tab.comparison.lead, FILES["a.txt"].index(word))
        user.press("F2")
        user.type(text)
        user.press("Return")

    user.click_row(user.tab.table, 0)
    user.press("Return")
    correct(b"alors", "donc")
    user.menu("Previous Tab")
    user.press("Return")
    correct(b"nous", "on")
    user.take("It still looks wrong")
    with user.bot.waitSignal(user.window.diagnosed, timeout=20_000):
        user.type("donc")
    user.settle()
    assert "donc on sommes" in user.text()
