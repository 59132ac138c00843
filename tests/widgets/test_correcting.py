import csv
import io

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from texts import FRENCH, GERMAN, JAPANESE, RUSSIAN, misread, table

from mojiscope.widgets.common.theme import colours
from mojiscope.widgets.dialogs.compose_dialog import ComposeDialog
from mojiscope.widgets.dialogs.export_dialog import ExportDialog
from mojiscope.widgets.dialogs.replace_dialog import ReplaceDialog
from mojiscope.widgets.panels.corrector import Corrector

LOST = f"{GERMAN}\nSehr geehrter Herr M\ufffdller, vielen Dank f\ufffdr den Brief.\n"


def texts_in(model, column=0):
    return [model.index(row, column).data() for row in range(model.rowCount())]


def right_click(user, data, word):
    pane = user.tab.comparison.lead
    return user.right_click(pane, pane.point_of(data.encode().index(word.encode())).toPoint())


def purple_pixels(widget):
    picture, wash = widget.grab().toImage(), colours().guess_wash
    return sum(
        picture.pixelColor(x, y).name() == wash for x in range(0, picture.width(), 2) for y in range(0, 90, 2)
    )


def test_lost_letters_are_filled_in_only_when_asked_and_then_marked(user):
    user.open(LOST, "a.txt")
    assert (user.steps[0], purple_pixels(user.tab.comparison.lead)) == ("Review", 0)
    assert user.saved() == LOST
    user.take("Accept All Suggestions")
    assert "2 lost letters" in user.verdict and purple_pixels(user.tab.comparison.lead)
    assert user.saved("guessed.txt") == LOST.replace("\ufffd", "ü")


def test_another_letter_can_be_picked_in_place(user):
    user.open(LOST, "a.txt")
    user.take("Accept All Suggestions")
    assert right_click(user, LOST, "ller")[:2] == ["Müller", "Möller"]
    user.pick_item("Möller")
    assert user.saved() == LOST.replace("M\ufffd", "Mö").replace("\ufffd", "ü")
    right_click(user, LOST, "ller")
    user.pick_item("Remove My Correction")
    assert "Müller" in user.text()


def test_accepting_doubtful_repairs_guesses_no_letter(user):
    text = f"{LOST}A word comes out as `CafÃ©` when a program picks the wrong encoding.\n"
    user.open(text, "a.txt")
    user.menu("Accept All Doubtful Changes")
    assert user.saved() == text.replace("Ã©", "é")


def test_another_pane_s_reading_is_taken_with_a_right_click(user):
    user.open("1 я 2".encode("koi8_r"), "a.txt")
    pane = next(pane for pane in user.tab.comparison.panes[1:3] if pane.text == "1 я 2")
    user.right_click(pane, pane.point_of(2).toPoint())
    user.pick_item("Use This Reading")
    assert user.saved() == "1 я 2"


def test_a_selection_is_ranked_by_itself(user):
    garbled = misread("Москва", "cp1251")
    text = f"{FRENCH}\n{garbled}\n{garbled}\n"
    user.open(text, "a.txt")
    user.pick_encoding(user.tab.comparison.headings[user.tab.sheet.lead], "utf-8")
    user.click_byte(user.tab.comparison.lead, text.encode().index(garbled.encode()))
    user.press("Ctrl+Shift+R")
    assert texts_in(QApplication.activePopupWidget().findChild(Corrector).model)[0] == "Москва"
    user.press("Return")
    assert user.saved() == f"{FRENCH}\nМосква\n{garbled}\n"


def test_a_typed_correction_is_undone_kept_and_never_touches_the_original(user):
    original = user.open(FRENCH.encode("cp1252"), "a.txt")
    user.click_byte(user.tab.comparison.lead, FRENCH.index("fermé"))
    user.press("F2")
    user.type("déjà ouvert")
    user.press("Return")
    wanted = FRENCH.replace("fermé", "déjà ouvert")
    assert user.text() == wanted
    user.press("Ctrl+Z")
    assert user.text() == FRENCH
    user.press("Ctrl+Shift+Z")
    user.answers = ["Cancel"]
    user.press("Ctrl+W")
    assert (user.saved(), original.read_bytes()) == (wanted, FRENCH.encode("cp1252"))


def test_replace_all_counts_and_can_be_taken_back_from_the_list(user):
    user.open(table("CafÃ© Rex", "cafÃ©", rows=900))
    user.press("Ctrl+Shift+H")
    assert user.tab.finder.query.text() == "Café"
    user.type("Bar")
    user.bot.waitUntil(lambda: user.tab.finder.matches.text() == "900 matches")
    user.press("Return")
    confirm(user)
    assert user.saved() == table("Bar Rex", "café", rows=900)
    user.bot.waitUntil(lambda: user.tab.finder.matches.text() == "0 matches")
    user.press("Ctrl+2")
    user.tick(user.tab.changes.table, 0)
    user.bot.waitUntil(lambda: user.tab.finder.matches.text() == "900 matches")
    assert user.saved("again.csv") == table("Café Rex", "café", rows=900)


def confirm(user):
    user.click(user.tab.findChild(ReplaceDialog).replace_button)


def replace_all(user, old, new):
    user.press("Ctrl+Shift+H")
    user.tab.finder.query.setText(old)
    user.tab.finder.substitute.setText(new)
    user.click(user.tab.finder.replace_button)
    confirm(user)


@pytest.mark.parametrize(
    ("text", "name", "new", "saved"),
    [
        (table("Café", rows=4), "a.csv", "a,b", table('"a,b"', rows=4)),
        ('a:1:{i:0;s:5:"Café";}', "a.txt", "Bar", 'a:1:{i:0;s:3:"Bar";}'),
    ],
    ids=["separator", "length"],
)
def test_a_replacement_is_written_by_the_format(user, text, name, new, saved):
    user.open(text, name)
    replace_all(user, "Café", new)
    assert (user.saved(), user.questions) == (saved, [])


def test_a_replacement_of_a_sign_of_the_format_is_asked_about(user):
    user.open(text := table('"Café, Rex"', rows=4), "a.csv")
    user.answers = ["Cancel"]
    replace_all(user, ",", " and")
    assert "“,”" in user.questions[0]
    assert user.saved() == text


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_replacing_a_guess_spares_the_words_that_are_really_spelt_so(user, name):
    text = f"name,note\n{LOST}Frau Müller,ok\nHerr M\ufffdller,ok\n"
    user.open(text, name)
    user.take("Accept All Suggestions")
    right_click(user, text, "ller")
    user.pick_item("Replace All")
    user.activate()
    user.type("Möller")
    user.press("Return")
    dialog = user.tab.findChild(ReplaceDialog)
    assert texts_in(dialog.model, 3) == ["M\ufffdller (a guess was made)", "Müller"]
    assert dialog.replace_button.text() == "Replace in 2 Places" and "Möller" not in user.text()
    user.click(dialog.replace_button)
    assert user.saved(f"copy-{name}") == text.replace("M\ufffd", "Mö").replace("\ufffd", "ü")


def test_groups_are_filtered_and_rejected_at_any_count(user):
    user.open(table("MÃ¼ller", "CafÃ©", rows=6000))
    user.press("Ctrl+2")
    changes = user.tab.changes
    assert texts_in(changes.model, 2) == ["5,000+"] * 2
    user.click(changes.count_button)
    changes.filter.setFocus()
    user.type("ü")
    assert [texts_in(changes.model, column) for column in range(3)] == [["Ã¼"], ["ü"], ["6,000"]]
    user.click(changes.reject_button)
    assert "6,000 places can be fixed" in user.verdict and "6,000 changes are not made" in user.verdict
    assert user.saved() == table("MÃ¼ller", "Café", rows=6000)
    user.click(changes.accept_button)
    assert "12,000 places are fixed" in user.verdict and "not made" not in user.verdict


def test_a_place_whose_change_is_made_in_part_is_half_ticked(user):
    user.open(table("InÃªs GonÃ§alves", "CafÃ©"))
    user.press("Ctrl+2")
    changes = user.tab.changes
    user.tick(changes.table, texts_in(changes.model).index("Ã§"))
    assert (
        changes.place_model.index(0, 0).data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.PartiallyChecked
    )
    user.tick(changes.places, 0)
    assert user.saved() == table("Inês Gonçalves", "Café")


def test_the_return_key_does_not_discard_corrections(user):
    user.open(table("CafÃ©", "MÃ¼ller"))
    user.press("Ctrl+T")
    user.answers, copy = ["Return"], user.picks("copy.csv")
    user.press("Ctrl+W")
    assert copy.read_bytes().decode() == table("CafÃ©", "Müller")


def test_the_report_has_no_formula(user):
    user.open(table("=Ã©tÃ©", "@CafÃ©", "MÃ¼ller"))
    user.press("Ctrl+2")
    user.tick(user.tab.changes.table, texts_in(user.tab.changes.model).index("Ã¼"))
    report = user.picks("report.csv")
    user.click(user.tab.changes.report_button)
    rows = list(csv.reader(io.StringIO(report.read_text("utf-8-sig"))))
    assert [(row[4], row[9], row[10]) for row in rows[2:]] == [("3", "'@Café", "yes"), ("4", "Müller", "no")]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_a_chain_of_unlike_steps_says_where_it_does_not_fit(user):
    user.open(misread(misread(RUSSIAN, "koi8_r", "cp850"), as_if="cp1251"), "a.txt")
    user.pick_encoding(user.tab.comparison.headings[user.tab.sheet.lead], "utf-8")
    user.press("Ctrl+Shift+K")
    dialog = user.tab.findChild(ComposeDialog)
    assert "Step 1 does not fit: Windows-1252 has no" in texts_in(dialog.model, 1)[0]
    user.click(dialog.add_button)
    for button, name in (
        (dialog.written[0], "koi8-r"),
        (dialog.misread[0], "cp850"),
        (dialog.misread[1], "1251"),
    ):
        user.pick_encoding(button, name)
    assert texts_in(dialog.model, 1) == [RUSSIAN]
    user.click(dialog.use_button)
    assert user.saved() == RUSSIAN


def test_export_takes_the_nearest_character_or_the_user_s_own(user):
    user.open(table("Łódź", "Ж"))
    user.press("Ctrl+E")
    dialog = user.tab.findChild(ExportDialog)
    user.pick_encoding(dialog.form.encoding, "1252")
    user.bot.keyClicks(dialog.on_loss, "Take")
    rows = {text[0]: at for at, text in enumerate(texts_in(dialog.model, 2))}
    assert [dialog.model.index(rows[letter], 3).data() for letter in "ŁźЖ"] == ["L", "z", "?"]
    cell = dialog.losses.visualRect(dialog.model.index(rows["Ж"], 3)).center()
    user.click(dialog.losses.viewport(), cell)
    user.bot.mouseDClick(dialog.losses.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    editor = dialog.losses.indexWidget(dialog.model.index(rows["Ж"], 3))
    user.bot.keyClicks(editor, "Z,h")
    user.bot.keyClick(editor, Qt.Key.Key_Return)
    user.settle()
    copy = user.picks("copy.csv")
    user.click(dialog.export_button)
    assert copy.read_bytes() == table("Lódz", '"Z,h"').encode("cp1252")


def test_a_recipe_is_saved_and_applied_to_the_next_export(user):
    user.open(table("CafÃ©", "MÃ¼ller", "SeÃ±or"))
    user.press("Ctrl+2")
    user.tick(user.tab.changes.table, 1)
    user.picks("first.csv")
    user.take("Save for Excel…")
    user.picks("weekly.toml")
    user.menu("Save Recipe…")
    user.settle()
    user.open(table("GrÃ¼n", "Ã©tÃ©", "KÃ¶ln"), "next.csv")
    user.menu("Apply Recipe…")
    user.settle()
    copy = user.picks("second.csv")
    user.take("Save as the Recipe Says…")
    assert copy.read_bytes() == table("GrÃ¼n", "été", "Köln").encode("utf-8-sig")


def test_a_file_that_is_no_recipe_changes_nothing(user):
    user.open(table("CafÃ©"))
    user.picks("a.csv")
    user.answers = ["OK"]
    user.menu("Apply Recipe…")
    assert "cannot be used as a recipe" in user.questions[0] and not user.tab.document.can_undo


def test_bytes_that_the_chosen_encoding_cannot_read_are_ranked_too(user):
    user.open(JAPANESE.encode("cp932") + b"\n" + "responsabilité".encode("cp1252") + b"\n", "a.txt")
    user.pick_encoding(user.tab.comparison.headings[user.tab.sheet.lead], "shift_jis")
    user.click_byte(user.tab.comparison.lead, len(JAPANESE) * 2 + 3)
    user.press("Ctrl+Shift+R")
    assert "responsabilité" in texts_in(QApplication.activePopupWidget().findChild(Corrector).model)
    user.press("Esc")
