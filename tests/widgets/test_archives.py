"""An archive in the window: what saving does to its files, names alone, and extraction; and xls."""

import io
import zipfile

import openpyxl
import xlwt
from PySide6.QtWidgets import QLabel
from texts import FRENCH, RUSSIAN, misread

NAME, OLD = "Größe über.txt", RUSSIAN.encode("cp1251")


def opened(user):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(misread(NAME), OLD)
    user.open(out.getvalue(), "a.zip")
    return user.window.tab.archive_bar


def test_it_says_that_members_change_and_can_repair_names_alone(user):
    bar = opened(user)
    assert "also changes the text in 1 file inside" in bar.sentence.text()
    model = user.window.tab.model
    assert model.index(1, 0).data() == NAME
    user.click(bar.names_only)
    assert "stay exactly as they are" in bar.sentence.text()
    names = user.picks("names.zip")
    user.press("Ctrl+S")
    user.click(bar.names_only)
    whole = user.picks("whole.zip")
    user.press("Ctrl+S")
    assert [zipfile.ZipFile(path).read(NAME) for path in (names, whole)] == [OLD, RUSSIAN.encode()]


def test_it_is_extracted_with_its_repaired_names(user):
    bar, folder = opened(user), user.picks("out")
    user.click(bar.names_only)
    user.click(bar.extract_button)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {NAME: OLD}
    assert f"extracted into {folder}" in user.receipt


def test_an_xls_workbook_is_saved_as_xlsx_with_a_word_on_what_stays_behind(user):
    book = xlwt.Workbook()
    book.add_sheet("One").write(1, 0, misread(FRENCH))
    book.save(out := io.BytesIO())
    user.open(out.getvalue(), "a.xls")
    shown = " ".join(part.text() for part in user.window.findChildren(QLabel) if part.isVisible())
    assert shown.count("formulas, formats, charts and macros stay behind") == 1
    copy = user.picks("copy.xlsx")
    user.press("Ctrl+S")
    assert openpyxl.load_workbook(copy)["One"]["A2"].value == FRENCH
