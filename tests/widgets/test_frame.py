"""The start page, the manual, and what is remembered."""

import os
import re
import threading
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog, QToolButton
from texts import FRENCH, misread

from mojiscope.widgets.frame.manual import Manual, pages
from mojiscope.widgets.frame.preferences import Preferences

ROOT = Path(__file__).parents[2]


def manual_of(user):
    user.press("F1")
    return user.window.findChild(Manual)


def test_the_start_page_pastes_and_opens_folders_and_recent_files(user):
    welcome, path = user.window.welcome, user.open(FRENCH, "R&D <b>.txt")
    user.press("Ctrl+W")
    user.click(welcome.recent_links[0])
    assert user.tab.path == path
    user.press("Ctrl+W")
    QApplication.clipboard().setText(misread(FRENCH))
    user.click(welcome.paste_button)
    assert user.text() == FRENCH
    user.press("Ctrl+W")
    user.picks("in").mkdir()
    user.click(welcome.folder_button)
    assert user.tab.title == "in/"


def test_the_manual_has_every_page_of_the_docs(user):
    assert pages() == {page.name: page.read_text("utf-8") for page in ROOT.glob("docs/*.md")}
    manual = manual_of(user)
    for at, text in enumerate(pages().values()):
        point = manual.contents.visualItemRect(manual.contents.item(at)).center()
        user.bot.mouseClick(manual.contents.viewport(), Qt.MouseButton.LeftButton, pos=point)
        shown = manual.page.toPlainText()
        assert re.findall(r"\w+", shown)[-1] in text[-200:] and shown.startswith(text[2:8])


def test_a_link_in_the_manual_leads_to_its_section_and_back(user):
    manual = manual_of(user)
    page = manual.page
    assert page.find("what its suffix says")
    page.moveCursor(QTextCursor.MoveOperation.PreviousWord)
    user.bot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect().center())
    assert page.cursorForPosition(page.rect().topLeft()).block().text() == "Suffixes"
    user.bot.mouseClick(manual.back_button, Qt.MouseButton.LeftButton)
    assert page.toPlainText().startswith("Using the window")


def test_a_search_of_the_manual_goes_on_to_other_pages(user):
    manual = manual_of(user)
    user.bot.keyClicks(manual.search, "1,048,576")
    assert manual.page.textCursor().selectedText() == "1,048,576"
    assert manual.contents.isRowHidden(0)


def test_preferences_are_on_the_disk_before_the_window_closes(user):
    user.window.preferences.path.parent.mkdir(parents=True, exist_ok=True)
    user.window.preferences.path.write_text("[General]\nformat=1\nfromLater=kept\nnonsense\n")
    path = user.open(FRENCH, "100% é, x.csv")
    user.press("Ctrl+=")
    user.window.resize(790, 560)
    user.bot.waitUntil(lambda: Preferences().geometry == user.window.saveGeometry())
    found = Preferences()
    assert (found.recent, found.zoom, found.format, found.values["fromLater"]) == ([path], 1, 1, "kept")


def test_the_window_never_waits_for_the_preferences_to_reach_the_disk(user, monkeypatch):
    disk_is_free = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: disk_is_free.wait(30))
    user.open(FRENCH, "menu.csv")
    assert not user.window.preferences.path.exists()
    disk_is_free.set()
    user.window.close()
    assert "menu.csv" in user.window.preferences.path.read_text()


def test_the_file_dialogs_arrows_are_light_in_the_dark(user):
    user.menu("Dark")
    dialog = QFileDialog(user.window, options=QFileDialog.Option.DontUseNativeDialog, modal=True)
    dialog.show()
    arrow = dialog.findChild(QToolButton, "toParentButton").icon().pixmap(16).toImage()
    dialog.reject()
    assert arrow.pixelColor(arrow.rect().center()).lightness() > 200
