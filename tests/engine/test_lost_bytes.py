"""What the bytes still hold comes back, and nothing is invented unasked."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import CHINESE, FRENCH, GERMAN, JAPANESE, KOREAN, POLISH, RUSSIAN, TRADITIONAL, misread, table

from mojiscope import Reading, Verdict, diagnose, recover
from mojiscope.engine.charsets.separators import foreign_words
from mojiscope.engine.detect.lost_letters import find_blanks
from mojiscope.engine.model.priors import language_prices
from mojiscope.engine.propose.misread_utf8 import lost_holes
from mojiscope.engine.propose.odd_words import odd_words
from mojiscope.engine.repair.blanks import Blanks
from mojiscope.engine.repair.edits import replaced
from mojiscope.engine.repair.noise import outcomes_of
from mojiscope.engine.repair.steps import LATIN_1, LostHoles, Recased, Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.repair.tokens import tokens_of
from mojiscope.engine.settings.hints import Hints
from mojiscope.training.losses import LOSSES, read_in_pairs

SINGLE_LOSSES = sorted({*LOSSES} - {"dropped and lowered"})


def invented(got, written, garbled):
    return {each for each in got.lower() if each.isalpha()} - {*written.lower(), *garbled.lower()}


def share_back(got, written):
    letters = [each for each in written if not each.isascii()]
    return sum(each in got for each in letters) / len(letters)


@pytest.mark.parametrize(
    ("garbled", "kept"),
    [
        ("縺贋ｸ冶ｩｱ縺ｫ縺ｪ縺｣縺ｦ縺翫ｊ縺ｾ縺吶・", "お世話になっております"),
        ("譁・ｭ怜喧縺代＠縺ｦ縺・∪縺・", "字化けして"),
    ],
)
def test_japanese_read_as_windows_932(garbled, kept):
    diagnosis = diagnose(garbled.encode())
    assert diagnosis.verdict is Verdict.DAMAGED
    assert kept in diagnosis.best.decode(garbled.encode())


def test_a_story_composed_by_hand_copes_with_lost_bytes():
    data = "譁・ｭ怜喧縺代＠縺ｦ縺・∪縺・".encode()
    assert "字化けして" in Reading.composed("utf-8", "shift_jis").decode(data)


@pytest.mark.parametrize("decoder", ["by byte", "by pair", "as Windows"])
@pytest.mark.parametrize(
    ("text", "codec", "least"),
    [(JAPANESE, "cp932", 0.8), (CHINESE, "gbk", 0.8), (KOREAN, "cp949", 0.5), (TRADITIONAL, "cp950", 0.1)],
    ids=["ja", "zh", "ko", "zh-Hant"],
)
def test_utf8_through_a_double_byte_decoder(text, codec, least, decoder):
    text = f"{text}\n" * 2
    garbled = read_in_pairs(text, codec, decoder)
    assert not invented(recover(garbled.encode()), text, garbled)
    assert share_back(recover(garbled.encode(), guess=True), text) >= least
    assert diagnose(garbled.encode()).verdict is not Verdict.SOUND


def test_such_text_written_back_as_almost_utf8():
    text = f"{JAPANESE}\n" * 3
    data = read_in_pairs(text, "cp932", "as Windows").encode("cp932")
    assert share_back(recover(data), text) > 0.8


@given(st.sampled_from([FRENCH, GERMAN, POLISH, RUSSIAN, JAPANESE]), st.sampled_from(SINGLE_LOSSES))
def test_no_loss_makes_it_write_a_letter_that_nobody_wrote(text, loss):
    garbled = LOSSES[loss](misread(text))
    assert not invented(recover(garbled.encode()), text, garbled)
    assert share_back(recover(garbled.encode(), guess=True).lower(), text.lower()) > 0.85


@pytest.mark.parametrize(
    ("garbled", "written"),
    [
        (misread("БОЛЬШОЙ ТЕАТР").strip(), "БОЛЬШОЙ ТЕАТР"),
        (misread("C'est fermé, il est déjà").strip(), "C'est fermé, il est déjà"),
        (misread("年终库存盘点")[:-1], "年终库存盘点"),
        (misread("Café ouvert 9–5").replace("“", '"'), "Café ouvert 9–5"),
        (misread(misread("Grüße für dich")).replace("ƒ", "?"), "Grüße für dich"),
        (misread("José García Pérez").upper(), "JOSÉ GARCÍA PÉREZ"),
        (misread(CHINESE).upper(), CHINESE),
    ],
    ids=["trimmed", "trimmed à", "cut", "straightened", "inner layer", "upper case", "upper-case Chinese"],
)
def test_a_letter_that_lost_bytes_is_right_or_marked(garbled, written):
    got = recover(garbled.encode())
    assert len(got) == len(written)
    assert all(ours in (theirs, "\ufffd") for ours, theirs in zip(got, written, strict=True))


def test_an_unsure_letter_is_one_mark_with_alternatives():
    data = misread("年终库存盘点")[:-1].encode()
    (change,) = diagnose(data).best.changes(data)
    assert change.after == "年终库存盘\ufffd"
    assert "年终库存盘点" in dict(change.alternatives)
    assert recover(data, guess=True) == change.alternatives[0][0]


@pytest.mark.parametrize("mark", "?\ufffd")
def test_a_letter_that_lost_all_its_bytes_is_only_offered(mark):
    text = table("Müller", f"M{mark}ller", f"Sch{mark}ne B{mark}cher aus K{mark}ln", rows=20)
    diagnosis = diagnose(text.encode())
    assert diagnosis.verdict is not Verdict.SOUND
    assert recover(text.encode()) == text
    first = diagnosis.best.changes(text.encode())[0]
    assert (first.after, first.applied) == ("Müller", False)
    assert "Möller" in dict(first.alternatives)
    assert recover(text.encode(), guess=True) == table("Müller", "Müller", "Schöne Bücher aus Köln", rows=20)


def test_the_files_own_words_count():
    text = table("Möller", "Möller", "M\ufffdller")
    assert recover(text.encode(), guess=True) == table("Möller", "Möller", "Möller")


@pytest.mark.parametrize(
    "text",
    [
        "Is it ready? maybe not.Why?Because it rained.\n",
        "See https://example.org/search?q=caf&lang=fr or page.php?id=3\n",
        "function(t){return t&&this?this:Map?new Map:void 0===t?arguments:caf?n:u?d:r}\n",
        "value = ready?first:second; pattern = /colou?r/\n",
        '<?xml version="1.0"?>\n<?break caf?>\n<p>café</p>\n',
    ],
)
def test_a_real_question_mark_is_no_damage(text):
    assert diagnose(text.encode()).verdict is Verdict.SOUND
    assert recover(text.encode(), guess=True) == text


@pytest.mark.parametrize("text", ["name,city\n???? ?????,Paris\n", "这是锟斤拷锟斤拷文本"])
def test_whole_words_that_are_gone_are_reported_as_gone(text):
    diagnosis = diagnose(text.encode())
    assert diagnosis.verdict is Verdict.UNRECOVERABLE
    assert diagnosis.survey.lost.total() == 1
    assert any("xport" in note for note in diagnosis.notes)
    assert recover(text.encode()) == recover(text.encode(), guess=True) == text


def test_a_restored_letter_is_marked_and_counted():
    data = misread("He said “hello” to the café owner.").replace("\x9d", "").encode()
    diagnosis = diagnose(data)
    assert diagnosis.best.decode(data) == "He said “hello” to the café owner."
    assert any(change.inferred for change in diagnosis.best.changes(data))
    assert diagnosis.survey.restored == 1


def test_question_marks_for_the_last_bytes_of_a_sign():
    data = "It doesnâ??t work, and Iâ??m sad about the cafÃ©.".encode()
    assert "â" not in recover(data)
    assert recover(data, guess=True) == "It doesn’t work, and I’m sad about the café."


@pytest.mark.parametrize("stand_in", ["", "-"])
def test_a_soft_hyphen_that_was_stripped(stand_in):
    text = "El día está aquí, dijo Sofía García."
    assert recover(misread(text).replace("\xad", stand_in).encode()) == text


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        ("Könntest du bitte die Tür schließen?", "K??nntest du bitte die T??r schlie??en?"),
        ("Könntest du bitte die Tür schließen?", "Kï¿½nntest du bitte die Tï¿½r schlieï¿½en?"),
        ("I don’t know, it’s late.", "I don???t know, it???s late."),
        ("I don’t know, it’s late.", "I don?t know, it?s late."),
    ],
)
def test_other_marks_for_whole_letters(text, garbled):
    assert diagnose(garbled.encode()).verdict is not Verdict.SOUND
    assert not invented(recover(garbled.encode()), "", garbled)
    assert recover(garbled.encode(), guess=True) == text


def test_bytes_dropped_in_pairs_invent_no_rare_characters():
    text = table("김민수", "이서연", "박지훈", "최유진", KOREAN)
    garbled = text.encode().decode("cp949", "ignore")
    assert not invented(recover(garbled.encode()), text, garbled)


def test_a_lost_byte_is_no_ground_for_a_second_story():
    text = table("José García", "Jürgen Weiß", "Hélène Côté", "Łukasz Żuk", "Łódź", "zapłacone", rows=3)
    data = text.encode().decode("cp1252", "replace").encode()
    assert [story.title for story in diagnose(data).best.stories] == ["UTF-8 misread as Windows-1252"]
    assert recover(data, guess=True) == text


@pytest.mark.parametrize(
    ("case", "word", "written"),
    [
        ("lower", "mã¼ller", "müller"),
        ("lower", "MÃ¼ller", None),
        ("upper", "JOSÃ©", "JOSÉ"),
        ("upper", "JosÃ©", None),
        ("title", "MÃ¼ller", None),
    ],
)
def test_a_word_was_put_only_in_the_letter_case_that_it_has(case, word, written):
    story = Story((Recased("utf-8", "windows-1252", case),))
    (outcome,) = outcomes_of(story, [word], language_prices(()))
    assert (outcome and outcome.guess) == written


LOST_LINE = "It?s the driver?s car, and she isn?t in Z?rich or M?nchen.\n"
PLAIN_WORDS = sorted({*re.findall(r"\b[a-z]+\b", f"{FRENCH} {GERMAN} {POLISH} school bei da la s by est")})


@given(
    st.lists(st.sampled_from(PLAIN_WORDS), min_size=2, max_size=6),
    st.sampled_from(
        ["?", " ?", "??", "?!", "? Yes.", '?" she said.', "?;3", "? 20 or so.", "? https://a.org/?p=2"]
    ),
    st.sampled_from(["de", "fr", "es", "pl", None]),
)
def test_a_sentences_question_mark_is_never_a_lost_letter(words, end, language):
    question = " ".join(words) + end
    assert Blanks("?", language).edits(question, guess=True) == []
    assert recover(f"{question}\n{LOST_LINE}".encode(), guess=True).startswith(question + "\n")


def test_a_name_may_end_in_a_lost_letter_and_a_question_may_hold_one():
    text = "Jos?\nM?ller\nGarc?a\nAndr? L?pez\nNo?\nWarst du in M?nchen?\n"
    guesses = [edit.after for edit in find_blanks(text, Hints()).edits(text, guess=False)]
    assert guesses == ["José", "Müller", "García", "André", "López", "München?"]


@pytest.mark.parametrize("mark", "?\ufffd")
@pytest.mark.parametrize("gone", ["?? ???? ? ???", "?", "7;??;x", "Приве? мир"])
def test_text_that_is_gone_is_not_guessed(gone, mark):
    assert Blanks(mark, "fr").edits(gone.replace("?", mark), guess=True) == []


def undone(garbled, language, *steps):
    """What these steps make of each word, whether or not a diagnosis would choose them."""
    story = Story(steps)
    tokens = tokens_of(garbled, [story])
    outcomes = outcomes_of(story, tokens.words(garbled), language_prices((language,)))
    return replaced(
        garbled, zip(tokens.starts, tokens.ends, [outcome.text for outcome in outcomes], strict=True)
    )


def as_latin_1(text):
    return text.encode().decode("latin-1")


AS_LATIN_1 = Step("utf-8", LATIN_1)


def test_a_byte_lost_between_two_garblings_leaves_the_one_that_tells_the_letter():
    garbled = as_latin_1(as_latin_1(as_latin_1("Ein Buch für Zürich")).replace("\x83", "?"))
    assert undone(garbled, "de", *[AS_LATIN_1] * 3) == "Ein Buch für Zürich"


def test_garbled_twice_then_stripped_of_controls_and_lowered():
    text = "el niño pidió más azúcar"
    garbled = LOSSES["dropped and lowered"](as_latin_1(as_latin_1(text)))
    assert undone(garbled, "es", AS_LATIN_1, Recased("utf-8", LATIN_1)) == text
    assert recover(garbled.encode()) == text


def test_english_that_was_stripped_of_controls():
    garbled = LOSSES["dropped"](as_latin_1("The pilot’s “map” wasn’t found."))
    assert undone(garbled, "en", AS_LATIN_1) == "The pilot’s \ufffdmap\ufffd wasn’t found."


def test_stripped_apostrophes_are_looked_into_though_they_read_well():
    garbled = LOSSES["dropped"](as_latin_1("The pilot’s map wasn’t there."))
    assert next(odd_words(foreign_words(garbled), [AS_IS], 10)) == ["pilotâs", "wasnât"]
    (story,) = lost_holes(garbled, [])
    assert undone(garbled, "en", *story.steps) == "The pilot’s map wasn’t there."


def test_holes_that_became_spaces():
    text = "Сегодня в Минске солнце"
    garbled = LOSSES["spaces for holes"](misread(text))
    assert undone(garbled, "ru", LostHoles("utf-8", "windows-1252", " ")) == text


@pytest.mark.parametrize("errors", ["ignore", "replace"])
@pytest.mark.parametrize(
    ("text", "language", "label"),
    [
        (JAPANESE, "ja", "shift_jis"),
        ("メニューからネットワークのページを開きます。", "ja", "shift_jis"),
        (TRADITIONAL, "zh-Hant", "gbk"),
        (KOREAN, "ko", "euc-kr"),
    ],
    ids=["ja", "katakana", "zh-Hant", "ko"],
)
def test_pairs_that_lost_their_holes_are_right_or_marked(text, language, label, errors):
    step = LostHoles(label, "windows-1252")
    got = undone(step.origin.encode(text).decode("cp1252", errors), language, step)
    assert {*got} <= {*text, "\ufffd"}
    assert share_back(got, text) > 0.85


def test_lost_letters_are_found_after_any_number_of_real_questions():
    chat = "".join(f"{number} what? no idea\n" for number in range(3000))
    assert find_blanks(chat, Hints()) is None
    assert find_blanks(chat + LOST_LINE, Hints()).marks == "?"


@pytest.mark.parametrize(
    ("garbled", "text"),
    [
        ("He said â€œhelloâ€? and left.", "He said “hello” and left."),
        ("Price:Â 10 â‚¬", "Price:\xa010 €"),
        (misread("Plzeň Dvořák").upper(), "PLZEŇ DVOŘÁK"),
        (misread("אורטל").upper(), "אורטל"),
    ],
    ids=["the euro sign was not lost", "one space", "capitals beyond Latin-1", "no unassigned letter"],
)
def test_what_is_left_tells_what_was_lost(garbled, text):
    assert recover(garbled.encode()) == text


def test_many_lost_letters_are_not_taken_for_an_unknown_table():
    words = "Übersicht für fügen können müssen größer ändern später während zurück wählen Lösung gültig"
    lines = [f"Hier steht {word} im Satz." for word in re.sub("[^ -~]", "\ufffd", words).split()]
    diagnosis = diagnose("\n".join([*lines, "Português", "Español"]).encode())
    assert diagnosis.verdict is Verdict.UNRECOVERABLE and not diagnosis.table
