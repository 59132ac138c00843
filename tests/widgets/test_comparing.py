import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QWheelEvent
from PySide6.QtWidgets import QApplication, QStyleOptionViewItem
from texts import ARABIC, FRENCH, JAPANESE, RUSSIAN, misread, table

from mojiscope.widgets.dialogs.compose_dialog import ComposeDialog
from mojiscope.widgets.panes.marks import Role, marked

PLAIN = ["plain"] * 600
SCATTERED = table(*PLAIN, "CafÃ©", *PLAIN, "MÃ¼ller", *PLAIN).encode()


def test_the_view_opens_at_the_damage_and_steps_through_it(user):
    user.open(SCATTERED)
    assert "CafÃ©" in user.text(0)
    user.click(user.tab.jumps.next_button)
    assert (
        "MÃ¼ller" in user.text(0),
        "Müller" in user.text(1),
        "Line 1,203" in user.tab.details.text.text(),
    ) == (True,) * 3
    user.press("Shift+F8")
    assert user.tab.sheet.selection[0] == SCATTERED.index(b"Caf")
    user.press("F7")
    assert user.tab.sheet.selection[0] == SCATTERED.index(b"Caf") + 3
    user.press("F9")
    assert user.window.statusBar().currentMessage() == "Found no unreadable byte."


def test_the_map_the_wheel_and_the_scroll_bar_move_every_pane(user):
    user.open(SCATTERED)
    comparison = user.tab.comparison
    user.click(
        comparison.map, QPoint(5, comparison.map.height() * SCATTERED.index(b",M") // len(SCATTERED) + 4)
    )
    assert "MÃ¼ller" in user.text(0)
    top = user.tab.sheet.top
    wheel = QWheelEvent(
        QPointF(9, 9),
        QPointF(9, 9),
        QPoint(),
        QPoint(0, -120),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(comparison.hex, wheel)
    assert SCATTERED.count(b"\n", top, user.tab.sheet.top) == 3
    user.bot.keyClick(comparison.scroll_bar, Qt.Key.Key_End)
    assert user.text(0) == user.text(1)
    assert user.text().endswith("1801,plain↵")
    assert 0 <= user.tab.sheet.top - comparison.hex.first < 8


def test_bytes_select_their_characters_and_the_reverse(user):
    user.open(JAPANESE.encode("cp932"))
    comparison = user.tab.comparison
    user.click_byte(comparison.hex, 3)
    assert "93 FA   ·   U+65E5" in user.tab.details.text.text()
    assert user.tab.sheet.rows[0].cells[1].characters_in(user.tab.sheet.selection) == (1, 2)
    user.click_byte(comparison.lead, 6)
    user.press("Shift+Right")
    assert user.tab.sheet.selection == (6, 10)
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "友達"


def test_selection_goes_through_repairs_emoji_and_right_to_left_text(user):
    data = misread(f"😀é {ARABIC}", as_if="latin-1").encode()
    user.open(data)
    pane = user.tab.comparison.lead
    user.click_byte(pane, 8)
    assert (user.tab.sheet.selection, "U+00E9" in user.tab.details.text.text()) == ((8, 12), True)
    user.click_byte(pane, 13)
    user.click_byte(pane, 21, modifier=Qt.KeyboardModifier.ShiftModifier)
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == ARABIC[:3]


def test_hidden_characters_are_visible(user):
    user.open(f"{FRENCH}\n1\xa02\x1b\u202e\ufffd\ta\ufeffb")
    assert user.text().endswith("↵1␣2‹1B›‹202E›\ufffd→a‹BOM›b")


def test_a_long_line_can_be_read_to_its_end(user):
    user.open(f"{RUSSIAN} " * 3000 + "Конец")
    user.press("Ctrl+End")
    assert user.text().endswith("Конец")


def test_panes_can_be_added_set_and_closed(user):
    user.open(RUSSIAN.encode("cp1251"))
    comparison = user.tab.comparison
    user.click(comparison.add_button)
    user.pick_encoding(comparison.headings[2], "iso 8859-7")
    assert user.text(2) == RUSSIAN.encode("cp1251").decode("iso8859_7", "replace")
    user.click(comparison.close_buttons[0])
    assert (len(user.tab.sheet.views), comparison.headings[1].text(), user.text(0)) == (
        2,
        "Greek (ISO-8859-7)",
        RUSSIAN,
    )


def test_a_story_can_be_composed_by_hand(user):
    user.open(misread("Ж", "cp855"))
    user.press("Ctrl+Shift+K")
    dialog = user.tab.findChild(ComposeDialog)
    user.pick_encoding(dialog.written[0], "855")
    user.pick_encoding(dialog.misread[0], "1252")
    user.click(dialog.use_button)
    assert user.text() == "Ж"


def test_find_and_go_to(user):
    user.open(SCATTERED)
    for keys, query, place in [
        ("Ctrl+F", "1500,PLAIN", SCATTERED.index(b"1500,")),
        ("Ctrl+Shift+F", "c2 a9", SCATTERED.index(b"\xc2\xa9")),
        ("Ctrl+L", "12", SCATTERED.index(b"10,")),
        ("Ctrl+Shift+L", "0x100", 256),
    ]:
        user.press(keys)
        user.type(query)
        user.press("Return")
        assert user.tab.sheet.top <= user.tab.sheet.selection[0] == place < user.tab.sheet.bottom
    user.type("0000")
    user.press("Return")
    assert "beyond the end" in user.window.statusBar().currentMessage()
    user.press("Esc")
    assert not user.tab.finder.isVisible()


def test_a_script_that_no_font_has_is_pointed_out(user):
    user.open("\U00018b00\U00018b01\U00018b02")
    assert "No installed font has Khitan" in user.verdict


def test_only_damaged_lines_keep_their_numbers(user):
    user.open(SCATTERED)
    user.click(user.tab.views.only_damaged)
    assert user.text() == "600,Café↵1201,Müller↵"
    user.press("Ctrl+L")
    user.type("3")
    user.press("Return")
    assert "1,plain↵" in user.text() and not user.tab.views.only_damaged.isChecked()


def test_lines_can_be_left_unwrapped(user):
    user.open(f"{FRENCH} {FRENCH}\nx\n", "a.txt")
    user.window.resize(800, 600)
    user.settle()
    wrapped = user.tab.sheet.rows[0].height
    user.click(user.tab.views.wrap)
    assert wrapped > user.tab.sheet.rows[0].height == user.tab.sheet.rows[1].height
    user.click_byte(user.tab.comparison.lead, 0)
    user.press("End")
    pane = user.tab.comparison.lead
    assert user.tab.sheet.shift > 0 and 0 < pane.point_of(user.tab.sheet.selection[0]).x() < pane.width()


@pytest.mark.parametrize("tag", ["", "<i>"])
def test_arabic_starts_at_the_right_edge(user, tag):
    user.open(text := f"{tag}{ARABIC}\nLatin\n", "a.txt")
    pane = user.tab.comparison.lead
    arabic, latin = (pane.point_of(at).x() for at in (len(tag), text.encode().index(b"Latin")))
    assert arabic > 0.9 * pane.width() > 0.1 * pane.width() > latin


def test_arabic_runs_leftward_in_a_list_too(user):
    user.open(ARABIC.encode("cp1256"), "a.txt")
    user.press("Ctrl+1")
    readings, directions = user.tab.ranking.table, []
    for column in (readings.model().columnCount() - 1, 0):
        readings.itemDelegate().initStyleOption(
            option := QStyleOptionViewItem(), readings.model().index(0, column)
        )
        directions.append(option.direction)
    assert directions == [Qt.LayoutDirection.LeftToRight, Qt.LayoutDirection.RightToLeft]


def test_next_damage_finds_letters_lost_to_question_marks(user):
    text = "Sehr geehrter Herr M?ller,\nvielen Dank f?r Ihre Bestellung. Wir k?nnen sie morgen schicken.\n"
    user.open(text, "a.txt")
    assert user.tab.sheet.selection[0] == text.index("M?")
    user.press("F8")
    assert user.tab.sheet.selection[0] == text.index("f?")


def test_next_damage_reaches_faint_junk_far_from_any_repair(user):
    data = user.open("CafÃ© MÃ¼ller\n" + "plain\n" * 2000 + "þ§Ø\n", "a.txt").read_bytes()
    user.press("F8")
    assert user.tab.sheet.selection[0] == data.index("þ".encode())


def test_rare_names_are_not_marked(user):
    user.open("髙橋さんと山﨑さんは、昨日図書館へ行きました。".encode("cp932"), "a.txt")
    passage = user.tab.sheet.rows[0].cells[user.tab.sheet.lead].passage
    assert passage.text.startswith("髙橋") and not any(marked(passage, [], Role.LEAD, False)[1])


def test_tab_reaches_every_part_and_a_screen_reader_gets_the_text(user):
    user.open(misread(FRENCH), "a.txt")
    user.press("Ctrl+1")
    tab, reached = user.tab, set()
    for _ in range(40):
        user.bot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert {
        tab.banner.main_button,
        *tab.banner.buttons[-2:],
        tab.comparison.hex,
        *tab.comparison.panes[:2],
        tab.ranking.table,
    } <= reached
    assert (
        QAccessible.queryAccessibleInterface(tab.comparison.lead).text(QAccessible.Text.Description) == FRENCH
    )


def test_the_window_fits_a_small_screen(user):
    user.open(table(misread(FRENCH), rows=9))
    for keys in ("Ctrl+Return", "Ctrl+2", "Ctrl+Shift+H", "Ctrl+Shift+T"):
        user.press(keys)
        least = user.window.minimumSizeHint()
        assert least.width() <= 1200 and least.height() <= 640
