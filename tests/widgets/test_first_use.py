"""What a person who has not read the manual is shown."""

import io
import json
import sys
import zipfile

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel
from texts import FRENCH, misread

from mojiscope.widgets.common.parts import failure
from mojiscope.widgets.dialogs.export_dialog import ExportDialog
from mojiscope.widgets.frame.link import Link
from mojiscope.widgets.frame.welcome import Welcome

LINES = ["Sehr geehrter Herr Müller,", "vielen Dank für Ihre Bestellung vom 3. März."]


def workbook():
    book = openpyxl.Workbook()
    book.active.append([misread(FRENCH)])
    book.create_sheet("Totals").append(["Total", 5])
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_the_queue_shows_and_takes_letters_where_json_has_codes(user):
    user.open(json.dumps([line.encode("cp1252").decode(errors="replace") for line in LINES]), "a.json")
    user.take("Review")
    queue = user.tab.queue
    after = [queue.model.index(row, 1).data() for row in range(queue.model.rowCount())]
    assert sorted(after) == ["März", "Müller", "für"]
    user.click_row(queue.table, after.index("Müller"))
    assert "Herr M\ufffdller" in queue.card.before.text and "Möller" in queue.card.alternatives[0].text()
    user.press("T")
    assert queue.card.field.text() == "Müller"
    user.type("Mäuler")
    user.press("Return")
    user.press("T")
    user.press("Return")
    user.press("Y")
    assert user.saved("copy.json") == json.dumps([line.replace("Müller", "Mäuler") for line in LINES])


def test_export_gives_a_place_the_number_that_is_on_screen(user):
    user.open('id,name,note,a,b\n1,Zoë,"one\ntwo",x,y\n2,Łukasz,none,x,y\n')
    user.press("Ctrl+E")
    dialog = user.window.findChild(ExportDialog)
    user.pick_encoding(dialog.form.encoding, "latin-1")
    assert (dialog.model.index(0, 1).data(), "a.csv" in dialog.windowTitle()) == ("Row 3", True)
    user.click(user.tab.views.text_button)
    assert dialog.model.index(0, 1).data() == "Line 4"


def test_a_workbook_that_is_cut_short_is_called_damaged(user):
    (path := user.folder / "a.xlsx").write_bytes(workbook()[:-200])
    user.window.open_path(path)
    user.settle()
    assert user.verdict.startswith("This Excel workbook is damaged or cut short")


@pytest.mark.parametrize("cause", ["notes.txt: it is gone", "/a b: it is gone", "mojiscope cannot read it"])
def test_a_name_at_the_start_of_a_failure_keeps_its_case(cause):
    assert failure(cause) == f"{cause}."


def test_a_locked_zip_is_not_said_to_have_no_text(user):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", misread(FRENCH))
        archive.infolist()[0].flag_bits |= 1
    (path := user.folder / "a.zip").write_bytes(out.getvalue())
    user.window.open_path(path)
    user.bot.waitUntil(lambda: "encrypted" in user.verdict if user.tab else False, timeout=20_000)
    assert (user.tab.banner.tone, "that mojiscope can read" in user.verdict) == ("warning", True)


def test_the_banner_repeats_no_count_and_promises_no_copy_once_it_is_saved(user):
    user.open(workbook(), "a.xlsx")
    assert user.verdict.count("can be fixed") == 1 and "will have" in user.verdict
    user.picks("copy.xlsx")
    user.press("Ctrl+S")
    assert "Saved as copy.xlsx" in user.verdict and "will have" not in user.verdict


def test_the_repaired_pane_is_not_headed_as_misread(user):
    user.open(misread(FRENCH), "a.txt")
    assert user.tab.comparison.headings[user.tab.sheet.lead].text().startswith("Repaired: UTF-8 misread")


def test_a_folder_previews_its_first_troubled_file_and_return_renames(user):
    (inbox := user.folder / "inbox").mkdir()
    (inbox / "a.txt").write_text("Nothing is wrong here.")
    (inbox / misread("réunion à Besançon.txt")).write_text(misread(FRENCH), "utf-8")
    user.window.open_path(inbox)
    user.settle()
    assert user.tab.preview.model.records[0].after.strip() in FRENCH
    user.take("Repair Names…")
    user.bot.keyClick(QApplication.activeModalWidget().table, Qt.Key.Key_Return)
    user.settle()
    assert sorted(path.name for path in inbox.iterdir()) == ["a.txt", "réunion à Besançon.txt"]


@pytest.mark.parametrize("has_extras", [True, False])
def test_the_start_page_lists_only_what_is_installed(user, monkeypatch, has_extras):
    for module in [] if has_extras else ["pyarrow", "psycopg", "pymysql"]:
        monkeypatch.setitem(sys.modules, module, None)
    page = Welcome(user.window)
    text = " ".join(part.text() for part in page.findChildren(QLabel))
    text += " ".join(link.accessibleName() for link in page.findChildren(Link))
    assert ("Parquet" in text, "PostgreSQL" in text, "SQLite" in text) == (has_extras, has_extras, True)
