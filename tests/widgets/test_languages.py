"""The window in other languages."""

import io
import re
from collections import Counter

import openpyxl
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QMenu
from texts import FRENCH, GERMAN, RUSSIAN, misread

from mojiscope.engine.messages.locales import LOCALES
from mojiscope.engine.messages.window import menus
from mojiscope.widgets.frame.language import SYSTEM, language_for


def choose(user, name):
    """Clicks through View and Language."""
    user.activate()
    menu = user.window.menuBar()
    for text in (menus.VIEW(), menus.LANGUAGE(), name):
        user.bot.waitUntil(menu.isVisible)
        action = next(action for action in menu.actions() if action.text() == text)
        # In PySide6 6.8, asking an action for its menu can delete the menu.
        inner = next((submenu for submenu in menu.findChildren(QMenu) if submenu.title() == text), None)
        user.bot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        menu = inner
    if user.tab:
        user.settle()


def first_menu(user):
    return user.window.menuBar().actions()[0].text()


def ticked(user):
    menu = next(
        menu for menu in user.window.menuBar().findChildren(QMenu) if menu.title() == menus.LANGUAGE()
    )
    return [action.text() for action in menu.actions() if action.isChecked()]


def restart(user):
    user.leave()
    user.start()


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "ko_KR.UTF-8"}, "ko"),
        ({"LANG": "ja_JP.UTF-8", "LANGUAGE": "uk:ru:en"}, "ru"),
        ({"LANGUAGE": "en_GB:fr"}, "en"),
        ({"LANG": "pt_PT"}, "pt_BR"),
        ({"LANG": "es_MX@euro"}, "es"),
        ({"LANG": "zh_SG.UTF-8"}, "zh_CN"),
        ({"LANG": "zh_TW.UTF-8"}, "en"),
        ({"LANG": "pl_PL.UTF-8"}, "en"),
        ({"LANG": "C.UTF-8"}, "fr"),
        ({}, "fr"),
    ],
)
def test_the_systems_language(variables, code, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    before = QLocale()
    QLocale.setDefault(QLocale("fr_CA"))
    try:
        assert language_for(SYSTEM) == code
    finally:
        QLocale.setDefault(before)


def test_a_new_window_follows_the_system_and_keeps_the_preferences_of_0_1_0(user, monkeypatch):
    stored = user.window.preferences.path
    user.leave()
    stored.write_text("[General]\nformat=1\nappearance=Light\nzoom=2\nshow_hex=false\n")
    monkeypatch.setenv("LANGUAGE", "ja")
    user.start()
    found = user.window.preferences
    assert (found.appearance, found.zoom, found.show_hex) == ("Light", 2, False)
    assert (first_menu(user), ticked(user)) == ("ファイル(&F)", ["システムに合わせる"])
    user.open(misread(FRENCH), "a.txt")
    assert "文字化けしています" in user.verdict
    assert user.saved("copy.txt") == FRENCH


def test_the_menu_overrides_the_system_at_once_and_for_good(user):
    user.open(RUSSIAN.encode("cp1251"), "a.txt")
    user.window.open_path(user.folder)
    user.window.open_bytes("pasted", misread(FRENCH).encode())
    user.window.tabs.setCurrentIndex(0)
    user.settle()
    titles = [user.window.tabs.tabText(at) for at in range(3)]
    choose(user, "Deutsch")
    assert [user.window.tabs.tabText(at) for at in range(user.window.tabs.count())] == titles
    assert "Dieser Text auf Russisch ist intakt" in user.verdict
    user.press("Ctrl+1")
    assert user.tab.ranking.model.index(0, 4).data().startswith("Kyrillisch (Windows-1251)")
    for _ in titles:
        user.press("Ctrl+W")
    assert user.window.welcome.isVisible() and user.window.welcome.open_button.text() == "Datei öffnen…"
    restart(user)
    assert (first_menu(user), ticked(user)) == ("&Datei", ["Deutsch"])
    choose(user, "Wie das System")
    assert (first_menu(user), ticked(user)) == ("&File", ["Same as the System"])


def test_the_work_outlives_a_change_of_language_and_qts_own_button_is_translated(user):
    user.open(misread(FRENCH), "a.txt")
    user.click_byte(user.tab.comparison.lead, 0)
    user.press("F2")
    user.type("Zut")
    user.press("Return")
    corrected = user.text()
    choose(user, "Русский")
    assert (first_menu(user), ticked(user), user.text()) == ("&Файл", ["Русский"], corrected)
    user.answers = ["Отмена"]
    user.press("Ctrl+W")
    assert user.saved("copy.txt") == corrected != FRENCH
    user.press("Ctrl+Z")
    assert user.text() == FRENCH


def test_no_two_items_of_a_menu_share_a_letter(user):
    clashes = []
    for locale in LOCALES.values():
        choose(user, locale.name)
        assert ticked(user) == [locale.name]
        bar = user.window.menuBar()
        for menu in (bar, *bar.findChildren(QMenu)):
            letters = Counter(
                re.findall(r"&(\w)", " ".join(action.text() for action in menu.actions()).lower())
            )
            clashes += [(locale.code, letter) for letter, count in letters.items() if count > 1]
    assert clashes == []


@pytest.mark.parametrize("name", ["Deutsch", "日本語", "Русский"])
def test_the_readings_leave_room_for_their_previews(user, name):
    choose(user, name)
    user.open(RUSSIAN.encode("cp1251"), "a.txt")
    user.press("Ctrl+1")
    table = user.tab.ranking.table
    assert table.horizontalScrollBar().maximum() == 0
    assert table.columnWidth(0) > table.width() / 5


def test_encodings_are_found_by_a_languages_local_name_and_lines_by_a_local_number(user):
    choose(user, "Deutsch")
    user.open((GERMAN.splitlines()[0] + "\n") * 1200, "a.txt")
    user.press("Ctrl+L")
    user.type("1.100")
    user.press("Return")
    assert "Zeile 1.100" in user.tab.details.text.text()
    user.press("Ctrl+K")
    user.type("Ungarisch")
    user.press("Return")
    assert user.tab.document.chosen.encoding == "windows-1250"
    user.press("Ctrl+Z")


def test_a_workbooks_recipe_holds_in_another_language(user):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for line in FRENCH.splitlines():
        book.active.append([misread(line)])
    book.save(data)
    choose(user, "日本語")
    user.open(data.getvalue(), "a.xlsx")
    assert user.tab.title == "シート Sheet"
    user.click_cell(0, 0)
    user.type("Zut")
    user.press("Return")
    recipe = user.picks("a.toml")
    user.menu(menus.SAVE_RECIPE().replace("&", ""))
    user.settle()
    assert '"sheet Sheet"' in recipe.read_text("utf-8")
    choose(user, "Français")
    assert user.tab.title == "feuille Sheet" and user.tab.views.table.model.index(0, 0).data() == "Zut"
    user.press("Ctrl+Z")
    assert not user.tab.document.is_decided
    user.menu("Appliquer une recette…")
    user.settle()
    assert user.tab.title == "feuille Sheet" and user.tab.views.table.model.index(0, 0).data() == "Zut"
