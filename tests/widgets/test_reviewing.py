"""What is wrong, and what needs the user's eye."""

import pytest
from PySide6.QtWidgets import QApplication
from texts import ARTICLE, FRENCH, GERMAN, RUSSIAN, misread, table

LETTER = (
    "Sehr geehrter Herr Müller,\nvielen Dank für Ihre Bestellung vom 3. März.\n"
    "Bitte überweisen Sie den Betrag möglichst bald für Frau Müller.\n"
)
LOST = LETTER.encode("cp1252").decode(errors="replace")


def listed(user, column=0):
    model = user.tab.queue.model
    return [model.index(row, column).data() for row in range(model.rowCount())]


def go_to(user, before):
    user.click_row(user.tab.queue.table, listed(user).index(before))


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")
    user.settle()


def test_the_queue_is_answered_with_keys_and_turns_green_only_at_its_end(user):
    user.open(LOST, "a.txt")
    banner, queue = user.tab.banner, user.tab.queue
    assert "7 places need your eye" in user.verdict and user.text(1) == LETTER.replace("\n", "↵")
    user.take("Review")
    chances = [question.confidence for question in queue.model.records]
    assert (chances, sorted(listed(user, 2))) == (sorted(chances), ["1", "1", "1", "2", "2"])
    assert (
        "Bitte überweisen Sie" in queue.card.after.text and "Bitte \ufffdberweisen" in queue.card.before.text
    )
    seen = set()
    for key in ("Y", "Right", "Return", "Y", "Y", "Y"):
        seen.add((banner.tone, banner.height()))
        user.press(key)
    assert (seen, banner.tone) == ({("warning", banner.height())}, "good")
    user.press("N")
    assert user.saved("copy.txt") == LETTER


def test_an_alternative_typed_text_and_no_each_hold_for_their_group(user):
    user.open(LOST, "a.txt")
    user.take("Review")
    go_to(user, "M\ufffdller")
    user.press("1")
    go_to(user, "f\ufffdr")
    user.press("T")
    user.type("yn 1")
    user.press("Return")
    go_to(user, "M\ufffdrz")
    user.press("N")
    user.click(user.tab.queue.all_button)
    wanted = LETTER.replace("Müller", "Möller").replace("für", "yn 1").replace("ä", "\ufffd")
    assert (user.tab.banner.tone, user.saved("copy.txt")) == ("warning", wanted)
    go_to(user, "M\ufffdller")
    user.press("Y")
    assert user.text().count("Müller") == 2
    user.press("Ctrl+Z")
    assert user.text().count("Möller") == 2


def test_a_guess_is_found_among_thousands_of_changes(user):
    text = table("MÃ¼ller", "KÃ¶ln", rows=2000).replace("\n3001,KÃ¶ln", "\n3001,K?ln")
    user.open(text)
    assert "3,999 places can be fixed; 1 needs your eye." in user.verdict
    user.take("Review")
    assert listed(user) == ["K?ln"] and "3001,K?ln" in user.text()
    user.press("Y")
    assert user.saved() == table("Müller", "Köln", rows=2000)


def test_a_doubtful_repair_is_shown_made_and_may_be_meant(user):
    user.open(ARTICLE, "a.txt")
    assert ("`CafÃ©`" in user.text(), "`Café`" in user.text(1)) == (True, True)
    user.take("Review")
    user.click(user.tab.queue.card.no_button)
    assert (user.tab.banner.tone, user.saved("copy.txt")) == ("good", ARTICLE)


def test_damage_with_no_suggestion_takes_typed_text(user):
    user.open(text := table("Café", "???? ?????", "Zoë", "???? ?????"))
    user.take("Review")
    assert (listed(user), listed(user, 2)) == (["???? ?????"], ["2"])
    user.press("Return")
    user.type("Petrov, Ivan")
    user.press("Return")
    assert user.saved() == text.replace("???? ?????", '"Petrov, Ivan"')


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (misread(misread("Müller und Söhne")), ["Müller", "MÃ¼ller", "MÃƒÂ¼ller", "Müller"]),
        (f"Привет. {RUSSIAN}".encode("cp1251"), ["Привет.", "Ïðèâåò.", "Привет."]),
    ],
    ids=["garbled twice", "legacy"],
)
def test_why_takes_one_word_through_each_step(user, data, words):
    user.open(data, "a.txt")
    user.take("Why?")
    assert [[stage.word for stage in chain] for chain in user.tab.why.chains] == [words]
    user.click(user.tab.splitter.tabs[user.tab.why])
    assert not user.tab.why.isVisible()


def test_unlikely_readings_are_folded_away(user):
    user.open(RUSSIAN.encode("cp1251"), "a.txt")
    ranking = user.tab.ranking
    user.press("Ctrl+1")
    assert ranking.model.rowCount() == 1
    user.click(ranking.more_button)
    assert ranking.model.rowCount() > 1


@pytest.mark.parametrize(("word", "is_found"), [("Ёж", True), ("Größe", False)])
def test_a_word_that_should_be_there_finds_a_far_fetched_reading(user, word, is_found):
    garbled = misread(misread("Ёж", "cp855", "cp1250"), as_if="mac_roman")
    user.open(garbled, "a.txt")
    assert user.text() != "Ёж"
    user.take("It still looks wrong")
    with user.bot.waitSignal(user.window.diagnosed):
        user.type(word)
    user.settle()
    assert (user.text() == word, "No reading has" not in user.tab.ranking.outcome.text()) == (
        is_found,
        is_found,
    )


def test_pasted_text_is_answered_as_it_is_typed(user):
    paste(user, misread(FRENCH + " Voilà") + "\r\n")
    user.click(user.tab.editor.field.viewport())
    user.press("Ctrl+End")
    with user.bot.waitSignal(user.window.diagnosed):
        user.type(misread(GERMAN))
    user.settle()
    user.take("Copy Text")
    assert QApplication.clipboard().text() == f"{FRENCH} Voilà\r\n{GERMAN}"


def test_codes_in_pasted_text_are_offered_decoded(user):
    paste(
        user,
        r"Caf&eacute; in K\u00f6ln \ud83d\ude00, M&Atilde;&frac14;ller, caf%C3%A9; R&D; \ud83d 100%",
    )
    assert "“&eacute;” for “é”" in user.verdict and "Caf&eacute;" in user.text()
    user.take("Decode the Codes")
    assert user.text() == r"Café in Köln 😀, Müller, café; R&D; \ud83d 100%"
