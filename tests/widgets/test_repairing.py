import pytest
from PySide6.QtWidgets import QApplication
from texts import ARTICLE, FRENCH, GERMAN, JAPANESE, RUSSIAN, TRADITIONAL, misread, table

from mojiscope.widgets.dialogs.export_dialog import ExportDialog

GARBLED, REPAIRED = table("CafÃ©", "MÃ¼ller", "SeÃ±or"), table("Café", "Müller", "Señor")


def test_open_repair_save(user):
    original = user.open(GARBLED)
    assert user.tab.banner.sentence.text() == "This text has garbled accents. All 3 places can be fixed."
    assert user.tab.splitter.opened is None
    assert ("CafÃ©" in user.text(0), "Café" in user.text(1), len(user.tab.sheet.views)) == (True, True, 2)
    copy = user.picks("copy.csv")
    user.click(user.tab.banner.main_button)
    assert (copy.read_bytes(), original.read_bytes(), user.questions) == (
        REPAIRED.encode(),
        GARBLED.encode(),
        [],
    )


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [(JAPANESE, "cp932", "Shift_JIS"), (RUSSIAN, "koi8_r", "KOI8-R"), (TRADITIONAL, "cp950", "Big5")],
)
def test_a_legacy_file_is_saved_as_utf8(user, text, codec, name):
    user.open(text.encode(codec))
    assert (user.text(), name in user.verdict) == (text, True)
    user.press("Ctrl+1")
    model = user.tab.ranking.model
    assert [model.index(0, column).data() for column in range(3)] == [text, ">99%", "<1%"]
    copy = user.picks("copy.txt")
    user.press("Ctrl+S")
    assert copy.read_bytes() == text.encode()


def test_undo_and_redo(user):
    user.open(GARBLED)
    user.press("Ctrl+T")
    user.press("Ctrl+Z")
    assert "Café" in user.text()
    user.press("Ctrl+Shift+Z")
    assert "CafÃ©" in user.text()


def test_rejected_changes_are_neither_shown_nor_saved(user):
    user.open(GARBLED)
    user.press("Ctrl+2")
    changes = user.tab.changes
    assert [changes.model.index(1, column).data() for column in range(3)] == ["Ã¼", "ü", "1"]
    user.tick(changes.table, 1)
    user.click_byte(user.tab.comparison.panes[0], GARBLED.encode().index(b"Se"))
    user.press("Ctrl+T")
    assert "1 place can be fixed" in user.verdict and "2 changes are not made" in user.verdict
    user.answers = ["Cancel"]
    user.press("Ctrl+W")
    assert "with your corrections first" in user.questions.pop()
    copy = user.picks("copy.csv")
    user.press("Ctrl+S")
    assert (
        copy.read_bytes().decode() == user.text().replace("↵", "\r\n") == table("Café", "MÃ¼ller", "SeÃ±or")
    )
    user.press("Ctrl+W")
    assert (user.tab, user.questions) == (None, [])


def test_a_doubtful_change_can_be_accepted(user):
    user.open(ARTICLE)
    assert "may be garbled" in user.verdict
    user.click(user.tab.banner.main_button)
    assert "CafÃ©" in user.text()
    user.press("Ctrl+2")
    user.tick(user.tab.changes.table, 0)
    assert "`Café`" in user.text()


def test_all_doubtful_changes_can_be_accepted_at_once(user):
    text = f"{ARTICLE}\nIn the same way, a name comes out as `MÃ¼ller` in the list.\n"
    user.open(text)
    user.press("Ctrl+2")
    user.click(user.tab.changes.doubtful_button)
    copy = user.picks("copy.txt")
    user.press("Ctrl+S")
    assert copy.read_bytes().decode() == text.replace("Ã©", "é").replace("Ã¼", "ü")
    user.press("Ctrl+Z")
    assert "`MÃ¼ller`" in user.text()
    user.menu("Accept All Doubtful Changes")
    user.settle()
    assert "2 places are fixed" in user.verdict


@pytest.mark.parametrize(("by_place", "word"), [(False, "Seńor"), (True, "Señor")])
def test_choices_outlive_a_new_ranking(user, by_place, word):
    """A choice for one place keeps the reading that it was made in."""
    user.open("CafÃ©\nMÃ¼ller\n".encode() + "Señor\n".encode("cp1252"))
    user.press("Ctrl+2")
    user.click_row(user.tab.changes.table, 1)
    user.tick(*((user.tab.changes.places, 0) if by_place else (user.tab.changes.table, 1)))
    user.press("Ctrl+1")
    with user.bot.waitSignal(user.window.diagnosed):
        user.tab.ranking.word.setText("Seńor")
    user.settle()
    assert "Seńor" in user.tab.document.best.preview
    copy = user.picks("copy.txt")
    user.press("Ctrl+S")
    assert copy.read_bytes().decode() == f"Café\nMÃ¼ller\n{word}\n"


def test_save_for_excel(user):
    user.open(FRENCH.encode("cp1252"))
    copy = user.picks("copy.csv")
    user.take("Save for Excel…")
    assert "Saved copy.csv" in user.receipt
    assert copy.read_bytes() == FRENCH.encode("utf-8-sig")


def test_a_failed_save_says_so_and_can_be_tried_again(user):
    user.open(FRENCH.encode("cp1252"))
    user.answers, copy = ["OK"], user.picks("missing/copy.csv")
    user.press("Ctrl+S")
    assert all(words in user.questions[0] for words in (f"{copy} cannot be written", "Nothing was saved"))
    assert "Saved" not in user.verdict
    copy.parent.mkdir()
    user.press("Ctrl+S")
    assert (copy.read_bytes(), "Saved as copy.csv" in user.verdict) == (FRENCH.encode(), True)


def test_ambiguous_bytes_follow_a_language_a_word_or_a_click(user):
    user.open("1 מה 2".encode("cp1255")[:3] + b" 2")
    assert "cannot tell" in user.verdict
    ranking = user.tab.ranking
    ranking.language.setFocus()
    user.type("Heb")
    user.settle()
    assert user.text() == "1 מ 2"
    with user.bot.waitSignal(user.window.diagnosed):
        ranking.word.setText("ξ")
    assert user.text() == "1 ξ 2"
    user.click_row(ranking.table, 1)
    assert user.text() == ranking.model.records[1].preview != "1 ξ 2"
    assert "You chose" in user.verdict


@pytest.mark.parametrize(
    ("data", "words", "step"),
    [
        (FRENCH.encode(), "nothing to repair", "Save for Excel…"),
        (b"", "empty", ""),
        (b"\x89PNG\r\n\x1a\n\x00", "not a text file", ""),
        (b"a,???? ???\n", "lost some letters", "Review"),
        (f"{GERMAN}\n".encode() + GERMAN.encode("cp1252"), "saved in different ways", "Save Repaired Copy…"),
    ],
    ids=range(5),
)
def test_each_verdict_has_its_words_and_next_step(user, data, words, step):
    user.open(data)
    assert (words in user.verdict, user.tab.banner.main_button.text()) == (True, step)


def test_why_shows_an_overruled_declaration(user):
    user.open(f"<meta charset=utf-8>{FRENCH}".encode("cp1252"))
    user.take("Why?")
    assert user.tab.why.isVisible()
    told = user.tab.why.text
    assert all(words in told for words in ("labelled wrongly", "fits this file best is Windows-1252"))
    assert not any(word in told for word in ("detector", "declarative", "structural", "statistical", "junk"))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (misread(FRENCH), "saved the wrong letters"),
        (f"{FRENCH}\n".encode() * 3 + RUSSIAN.encode("cp1251"), "need different keys"),
        (GERMAN.encode("ascii", "replace"), "no key brings it back"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
    ],
    ids=range(4),
)
def test_why_tells_what_happened(user, data, words):
    user.open(data, "a.txt")
    user.press("Ctrl+3")
    assert words in user.tab.why.text


def test_why_blames_only_the_rivals_for_a_rare_word(user):
    user.open("Příliš žluťoučký kůň úpěl ďábelské ódy. Děkujeme za návštěvu.".encode("cp1250"), "a.txt")
    user.take("Why?")
    told = user.tab.why.text
    assert "(Windows-1250): nothing stands out" in told and "Dìkujeme" in told


@pytest.mark.parametrize(
    ("pasted", "copied"),
    [(misread(RUSSIAN) + "\r\n", RUSSIAN + "\r\n"), ("0x63, 0x61, 0x66, 0xE9", "café"), ("cafe", "cafe")],
    ids=range(3),
)
def test_paste_and_copy(user, pasted, copied):
    QApplication.clipboard().setText(pasted)
    user.press("Ctrl+V")
    user.settle()
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == copied


def test_pasted_text_is_not_told_of_files_or_excel(user):
    QApplication.clipboard().setText(f"Re: {FRENCH}")
    user.press("Ctrl+V")
    user.settle()
    assert "nothing to repair" in user.verdict and "Excel" not in user.verdict + "".join(user.steps)


def test_export_lists_losses_and_offers_ways_out(user):
    user.open(table("Café", "5 zł"))
    user.press("Ctrl+E")
    dialog = user.tab.findChild(ExportDialog)
    user.pick_encoding(dialog.form.encoding, "1252")
    assert (dialog.export_button.isEnabled(), dialog.model.index(0, 1).data()) == (False, "Line 3")
    user.click_row(dialog.losses, 0)
    assert "LATIN SMALL LETTER L WITH STROKE" in user.tab.details.text.text()
    assert any("Windows-1250" in dialog.on_loss.itemText(at) for at in range(dialog.on_loss.count()))
    user.bot.keyClicks(dialog.on_loss, "Write n")
    copy = user.picks("copy.csv")
    user.click(dialog.export_button)
    assert copy.read_bytes() == table("Café", "5 z&#322;").encode("cp1252")


def test_the_excel_preset_and_a_corrected_declaration(user):
    user.open(f"<meta charset=latin1>{FRENCH}".encode("cp1252"))
    user.press("Ctrl+E")
    dialog = user.tab.findChild(ExportDialog)
    user.bot.keyClicks(dialog.form.preset, "UTF-8 f")
    user.settle()
    assert all("“latin1” says “utf-8”" in text for text in (dialog.status.text(), user.verdict))
    copy = user.picks("copy.html")
    user.click(dialog.export_button)
    assert copy.read_bytes() == f"\ufeff<meta charset=utf-8>{FRENCH}".encode()


def test_the_original_and_other_files_are_replaced_only_when_confirmed(user):
    original = user.open(FRENCH.encode("cp1252"))
    user.picks("b.csv").write_text("old")
    user.answers = ["Cancel", "Cancel"]
    user.press("Ctrl+S")
    user.picks("a.csv")
    user.press("Ctrl+S")
    assert ((user.folder / "b.csv").read_text(), original.read_bytes(), len(user.questions)) == (
        "old",
        FRENCH.encode("cp1252"),
        2,
    )
    user.answers = ["Replace and Keep a Backup"]
    user.press("Ctrl+S")
    assert (original.read_bytes(), (user.folder / "a.csv.bak").read_bytes()) == (
        FRENCH.encode(),
        FRENCH.encode("cp1252"),
    )
    assert "nothing to repair" in user.verdict


def test_a_save_waits_for_the_whole_file_to_be_checked(user):
    text = "1,plain\n" * 300_000 + "2,Müller\n" + "1,plain\n" * 123_456
    (user.folder / "big.csv").write_bytes(text.encode("cp1252"))
    copy, seen = user.picks("copy.csv"), []

    def save_at_once():
        seen.append(user.verdict)
        if len(seen) == 1:
            user.window.save()

    user.window.diagnosed.connect(save_at_once)
    user.window.open_path(user.folder / "big.csv")
    user.settle()
    assert ["only a sample" in verdict for verdict in seen] == [True, False]
    assert copy.read_bytes() == text.encode()
    assert "Müller" in user.text()
