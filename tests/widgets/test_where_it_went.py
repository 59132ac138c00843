"""After a save: where the file is, its report, and taking a step back."""

import os
from unicodedata import normalize

import openpyxl
import pytest
import shapefile
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QPlainTextEdit
from texts import FRENCH, POLISH, misread

from mojiscope.engine.messages.window import dialogs
from mojiscope.widgets.dialogs.export_dialog import ExportDialog
from mojiscope.widgets.dialogs.names_dialog import NamesDialog
from mojiscope.widgets.dialogs.report_dialog import ReportDialog

TABLE = misread("id,name,phone,note\n000123,Café crème,+49 30 1,=x\n000124,Müller,,\n")
FILES = {"a.txt": misread(FRENCH).encode(), "b.txt": POLISH.encode("cp1250")}


def open_folder(user, files):
    for name, data in files.items():
        (path := user.folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    user.window.open_path(user.folder / "in")
    user.settle()
    return user.folder / "in"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def reported(user):
    user.follow_up("View Report")
    dialog = user.window.findChild(ReportDialog)
    return dialog, [(name, change.after) for name, change in dialog.model.records if change.before]


def correct(user, text="Zut"):
    user.click_byte(user.tab.comparison.lead, 0)
    user.press("F2")
    user.type(text)
    user.press("Return")


def test_save_for_excel_proposes_a_workbook_whose_texts_stay_text(user, monkeypatch):
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda _, title, proposed, *more, **__: (proposed, "")
    )
    user.open(TABLE, "orders.csv")
    user.menu("Save for Excel…")
    user.settle()
    sheet = openpyxl.load_workbook(user.folder / "orders.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [
        (text, "s") for text in ("000123", "Café crème", "+49 30 1", "=x")
    ]
    assert f"Saved orders.xlsx in {user.folder} Every cell of the workbook was read back" in user.receipt


@pytest.mark.parametrize(("name", "answers"), [("b.csv", []), ("a.csv", [dialogs.REPLACE_WITH_BACKUP()])])
def test_the_report_is_one_click_away_and_never_replaces_what_it_tells_of(user, name, answers):
    user.open(TABLE)
    user.answers = list(answers)
    copy = user.saved(name)
    dialog, changes = reported(user)
    assert changes == [("a.csv", "Café crème"), ("a.csv", "Müller")]
    report = user.picks("r.csv")
    user.click(dialog.save_button)
    assert "Müller" in report.read_text("utf-8")
    user.picks(name)
    user.answers = ["Replace", "OK"]
    user.click(dialog.save_button)
    assert (user.folder / name).read_bytes().decode() == copy
    dialog.reject()


def test_a_receipt_stays_with_its_tab_until_it_is_closed(user):
    user.open(TABLE)
    user.saved()
    user.open(FRENCH, "b.txt")
    assert not user.receipt
    user.press("Ctrl+W")
    assert "copy.csv" in user.receipt
    user.click(user.window.receipts.bar.close_button)
    assert not user.receipt


def test_write_copies_proposes_a_new_folder(user):
    (user.folder / "in (repaired)").mkdir()
    open_folder(user, FILES | {misread("Grüße aus Köln.txt"): b"x"})
    user.press("Ctrl+S")
    assert contents(user.folder / "in (repaired) (2)") == {
        "a.txt": FRENCH.encode(),
        "b.txt": POLISH.encode(),
        "Grüße aus Köln.txt": b"x",
    }
    dialog, changes = reported(user)
    assert ("b.txt", "UTF-8") in changes and "a.txt" in dict(changes)
    dialog.reject()


@pytest.mark.parametrize("changed", [None, "b.txt", "b.txt.bak"])
def test_replacing_is_undone_but_for_what_has_changed_since(user, changed):
    folder = open_folder(user, FILES)
    user.answers = ["Replace and Keep Backups"]
    user.take("Replace Originals…")
    if changed:  # with the same size and time
        path = folder / changed
        status = path.stat()
        path.write_bytes(path.read_bytes().swapcase())
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    left = {name: data for name, data in contents(folder).items() if changed and name.startswith("b")}
    user.follow_up("Undo")
    assert contents(folder) == FILES | left
    assert ("has changed since" in user.receipt, user.tab.model.index(0, 1).data()) == (
        bool(changed),
        "garbled",
    )


def test_renaming_is_undone_but_never_over_a_new_file(user):
    files = {misread(name): b"old" for name in ("Crêperie/Müller.txt", "Köln.txt", "Grüße.txt")}
    folder = open_folder(user, files)
    user.take("Repair Names…")
    user.click(user.tab.findChild(NamesDialog).rename_button)
    assert (folder / "Crêperie/Müller.txt").exists()
    (folder / misread("Köln.txt")).write_bytes(b"new")
    user.window.set_language("de")
    user.settle()
    user.window.set_language("en")
    user.press("Ctrl+Z")
    assert contents(folder) == files | {misread("Köln.txt"): b"new", "Köln.txt": b"old"}
    assert "Gave 3 old names back" in user.receipt and "is taken" in user.receipt


def test_names_that_a_mac_split_are_offered_joined(user):
    names = {
        normalize("NFD", "보고서.txt"): "보고서.txt",
        normalize("NFD", "データ") + "\ufa19.txt": "データ\ufa19.txt",
    }
    folder = open_folder(user, dict.fromkeys([*names, normalize("NFD", "café.txt")], b"x"))
    user.take("Repair Names…")
    user.click(user.tab.findChild(NamesDialog).rename_button)
    assert contents(folder).keys() == {*names.values(), normalize("NFD", "café.txt")}


def test_closing_offers_to_save_and_then_closes(user):
    for name in ("a.txt", "b.txt"):
        user.open(FRENCH, name)
        correct(user)
    copy, user.answers = user.picks("copy.txt"), ["Discard Them", "Return"]
    user.window.close()
    user.bot.waitUntil(user.window.isHidden)
    assert (copy.read_text("utf-8")[:3], len(user.questions)) == ("Zut", 2)


def test_a_tab_stays_open_if_its_save_fails(user):
    user.open(FRENCH, "a.txt")
    correct(user)
    user.picks("missing/copy.txt")
    user.answers = ["Save…", "OK"]
    user.press("Ctrl+W")
    assert user.text()[:3] == "Zut"


def test_a_saved_recipe_is_in_the_menu(user):
    user.open(FRENCH, "a.txt")
    correct(user)
    user.picks("monthly.toml")
    user.menu("Save Recipe…")
    user.settle()
    user.open(FRENCH, "b.txt")
    menu = next(menu for menu in user.window.findChildren(QMenu) if "nt Recipe" in menu.title())
    assert menu.menuAction().isEnabled()
    menu.popup(user.window.pos())
    user.pick_item("monthly.toml")
    assert user.text()[:3] == "Zut"


def test_export_finds_what_a_name_means(user):
    user.open(FRENCH, "a.txt")
    user.press("Ctrl+E")
    button, found = user.tab.findChild(ExportDialog).form.encoding, []
    for typed in ("latin-1", "ascii", "8859-1", "ansi", "8859-15"):
        user.pick_encoding(button, typed)
        found.append(button.encoding.short_name)
    assert found == ["ISO-8859-1", "ASCII", "ISO-8859-1", "Windows-1252", "ISO-8859-15"]


@pytest.mark.parametrize(("steps", "wanted"), [(0, b"L\xf3dz ?? ?"), (1, b"L\xf3dz  ")])
def test_the_nearest_characters_have_a_last_resort(user, steps, wanted):
    user.open("Łódź Да 😀", "a.txt")
    user.press("Ctrl+E")
    dialog = user.tab.findChild(ExportDialog)
    user.pick_encoding(dialog.form.encoding, "1252")
    user.bot.keyClicks(dialog.on_loss, "Take")
    for _ in range(steps):
        user.bot.keyClick(dialog.last_resort, Qt.Key.Key_Down)
    assert "Nothing is near to 3 characters" in dialog.advice.text()
    copy = user.picks("copy.txt")
    user.click(dialog.export_button)
    assert copy.read_bytes() == wanted


def test_an_edited_paste_outlives_a_change_of_language(user):
    user.window.open_bytes("Pasted", misread("Café crème").encode(), is_text=True)
    user.settle()
    editor = next(box for box in user.tab.findChildren(QPlainTextEdit) if not box.isReadOnly())
    editor.setFocus()
    user.press("Ctrl+End")
    user.type(" noir")
    user.bot.waitUntil(lambda: user.tab.document.ready and user.text().endswith("noir"))
    user.window.set_language("de")
    user.settle()
    editor = next(box for box in user.tab.findChildren(QPlainTextEdit) if not box.isReadOnly())
    assert (editor.toPlainText(), user.text()) == (misread("Café crème noir"), "Café crème noir")
    user.window.set_language("en")


def test_a_shapefiles_other_files_are_saved_and_put_back_with_it(user):
    towns = ["Зимняя дорога", "Тихая река", "Письмо другу", "Большой город", "Добрый вечер"]
    with shapefile.Writer(user.folder / "in/towns", encoding="cp1251") as layer:
        layer.field("NAME", "C", 20)
        for town in towns:
            layer.point(1, 1)
            layer.record(town)
    before = contents(folder := open_folder(user, {}))
    user.answers = ["Replace and Keep Backups"]
    user.take("Replace Originals…")
    assert (folder / "towns.cpg").exists()
    user.follow_up("Undo")
    assert contents(folder) == before
    user.open(before["towns.dbf"], "in/towns.dbf")
    user.picks("copy.dbf")
    user.press("Ctrl+S")
    with shapefile.Reader(user.folder / "copy") as copy:
        assert ([record[0] for record in copy.records()], (user.folder / "copy.cpg").read_text()) == (
            towns,
            "UTF-8",
        )
