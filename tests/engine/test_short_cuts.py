"""What is done for speed must give what the long way gives."""

import gc
import json
import pickle
import unicodedata
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, GREEK, JAPANESE, POLISH, RUSSIAN, TEXTS, misread

from mojiscope import diagnose, fix_column, recover
from mojiscope.engine.detect.search import Search
from mojiscope.engine.detect.shortcuts import at_a_glance
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.repair.components import Component
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import Story

GLANCED = [
    "à", "é", "5 €", "£5", "20 °C", "Åsa", "Štefanija", "It’s", "JOSÉ", "NESCAFÉ®", "Ø½",
    "a\xa0b", "x — y", "😀",
    "say `Café`", "the ’ sign", "Łódź", "“hi”",
]  # fmt: skip
LINES = {
    "cp1252": [FRENCH, "Nous avons déjà réservé une chambre à côté.", "Ça coûte très cher, hélas.", GERMAN],
    "cp1250": [POLISH, "Proszę wysłać fakturę do piątku.", "Dziękuję za szybką odpowiedź.", "Miłego dnia!"],
    "cp1251": [RUSSIAN, "Спасибо за ваше письмо.", "Заказ отправлен со склада.", "Мы ответим завтра."],
    "cp932": [
        JAPANESE,
        "お問い合わせありがとうございます。",
        "明日までに返信します。",
        "注文を発送しました。",
    ],
}


@given(st.sampled_from(list(LINES)), st.permutations("ssllgg"), st.sampled_from(["\n", "\r\n", "\r"]))
def test_lines_of_three_writers_come_back_either_way(codec, writers, line_end):
    lines = [f"{at}: {LINES[codec][at % 4]}{line_end}" for at in range(len(writers))]
    forms = {"s": str.encode, "l": lambda line: line.encode(codec), "g": lambda line: misread(line).encode()}
    data = b"".join(forms[writer](line) for writer, line in zip(writers, lines, strict=True))
    assert recover(data) == diagnose(data).best.decode(data) == "".join(lines)


@given(
    st.sampled_from([*TEXTS, *GLANCED]),
    st.sampled_from(
        [str, misread, lambda text: misread(misread(text)), lambda text: misread(text, as_if="latin-1")]
    ),
)
@settings(max_examples=150)
def test_an_answer_at_a_glance_is_the_decisions(text, accident):
    data = accident(text).encode()
    assert at_a_glance([accident(text)])[0] in (None, diagnose(data).best.decode(data))


def test_the_hard_cases_come_back_without_the_glance(monkeypatch):
    cases = [
        json.loads(line)
        for line in (Path(__file__).parents[1] / "data/hard_cases.jsonl").read_text().splitlines()
    ]
    with_it = [recover(bytes.fromhex(case["hex"])) for case in cases]
    monkeypatch.setattr("mojiscope.functions.at_a_glance", lambda texts: [None] * len(texts))
    assert [recover(bytes.fromhex(case["hex"])) for case in cases] == with_it


def test_the_usual_texts_are_answered_at_a_glance():
    assert at_a_glance([FRENCH, misread(GERMAN), misread(RUSSIAN, "cp1251")]) == [FRENCH, GERMAN, None]


def test_lines_that_were_cut_are_not_taken_for_a_legacy_writer():
    cut = b"".join(each.encode()[:-1] + b"\n" for each in ("Привет", "Москва"))
    assert recover(f"{FRENCH}\n{GERMAN}\n".encode() + cut).endswith("Приве\ufffd\nМоскв\ufffd\n")


@given(
    st.sampled_from(["cp1252", "latin1", "cp1251", "macintosh", "utf-8"]),
    st.sampled_from(["utf-8", "cp1251", "cp932", "cp1258"]),
    st.lists(st.lists(st.sampled_from([*"a?\n\ufeff\ufffd\udcc3\udca9éж\u0301", "Ã©", "â€™"])).map("".join)),
)
def test_undoing_many_texts_at_once_is_undoing_each(misread_as, written, texts):
    story = Story.misreading(written, misread_as)
    assert story.undo_each(texts) == [story.undo(each) for each in texts]


def test_a_long_text_has_the_terms_of_its_lines():
    line = " ".join(TEXTS) + "\n"
    one, many = terms_in(line), terms_in(line * 200)
    assert many.keys.tolist() == one.keys.tolist() * 200
    assert many.starts[-len(one.starts) :].tolist() == (one.starts + 199 * len(line)).tolist()


def test_a_story_sent_to_another_process_leaves_its_hash_behind():
    story = Story.misreading("utf-8", "cp1252")
    assert {story: 1}[copy := pickle.loads(pickle.dumps(story))] == 1
    assert pickle.dumps(copy) == pickle.dumps(Story.misreading("utf-8", "cp1252"))


@pytest.mark.parametrize("name", ["Dagmara Ďaďová", "Inga Dębniak", "Ivka Žugec", "pani Eliza Młocek"])
def test_a_name_is_undone_by_the_commonest_misreading_that_fits(name):
    assert recover(misread(name).encode()) == name


def test_garbled_capitals_get_no_small_letters():
    assert "é" not in recover(misread("José Pérez").upper().encode())


@pytest.mark.parametrize(
    "text", ["5 kÅ² of film", "12В\xa0DC", "HYVÄ…se on", "ДОЎГАЧАКАНЫМ ДНЁМ", "ሰላም ለዓለም፡፡"]
)
def test_sound_text_near_a_short_cut_stays(text):
    assert recover(text.encode()) == text


def test_a_diagnosis_frees_its_evidence_at_once():
    data = (
        "".join(f"{misread(each)}\n{each[:9]}\n" for each in (GREEK, JAPANESE, RUSSIAN)).encode() + b"\x81\n"
    )
    gc.collect()
    gc.disable()
    try:
        diagnose(data)
        assert not [each for each in gc.get_objects() if isinstance(each, Search)]
    finally:
        gc.enable()


@pytest.mark.parametrize("word", ["POSPÍŠIL", "BAVÍŠ", "TÉŽ", "LŮŽKA", "CAFÉ•BAR", "café\xa0»"])
@pytest.mark.parametrize("between", [" ", "\n"])
def test_a_sound_word_that_is_utf8_by_chance_stays_beside_garbled_ones(word, between):
    text = f"{word}{between}{misread('Stanislava Štěpánková, Weißenfels')}"
    assert word in recover(text.encode())
    assert word in fix_column([text, *(misread(f"Jörg Müller {at}") for at in range(9))])[0]


def test_values_with_line_breaks_are_repaired_in_a_column():
    values = [*(f"José {at}" for at in range(8)), "Jörg\nKöln", "Zoë\r\nGenève"]
    assert fix_column([misread(each) for each in values]) == values


def test_a_column_takes_the_page_that_suits_it_and_not_the_first_that_fits():
    values = [
        "más tarde",
        "tamaño",
        "año próximo",
        "está aquí",
        "después",
        "según él",
        "España",
        "además",
    ] * 2
    values = [f"{each} {at}" for at, each in enumerate(values)]
    assert fix_column([misread(each, as_if="iso8859_2") for each in values]) == values


def test_a_second_legacy_encoding_among_short_lines():
    lines = [("с. Новороссийск\n", "cp1251"), ("pani Urszula Ułanowicz\n", "cp1250")]
    lines += [("д. Усть-Кут, бул. Володарского, д. 445\n", "utf-8"), ("Большаков Изяслав\n", "utf-8")]
    data = b"".join(line.encode(codec) for line, codec in lines)
    assert recover(data) == diagnose(data).best.decode(data)
    assert "\ufffd" not in recover(data)


def test_a_legacy_word_beside_a_utf8_one_in_the_same_phrase():
    data = "Plaza Mayor 5, Cáceres, 06312 - ".encode() + "Castellón\n".encode("cp1252")
    assert recover(data + "Calle Cándida 3, Almería\n".encode()).count("ó") == 1


@pytest.mark.parametrize(
    "text", ["952 Sillaste Wall, Kärnerside, IA", "JAAN KÄSPER", "\x1b[31mLapinjärvi\x1b[0m"]
)
def test_the_usual_damage_needs_no_known_word(text):
    assert recover(misread(text).encode()) == text


def test_a_few_utf8_words_in_a_line_of_legacy_ones():
    data = "Le café était fermé, ".encode() + "мы долго гуляли по набережной\n".encode("cp1251")
    assert recover(data) == "Le café était fermé, мы долго гуляли по набережной\n"


@pytest.mark.parametrize("text", ["═╝", "╔═╝ box", "cтол", "кБ", "▐░@", '"ç»©": 3665,'])
def test_a_few_bytes_that_are_utf8_by_chance_prove_nothing(text):
    assert at_a_glance([text])[0] in (None, text)


@pytest.mark.parametrize("as_if", ["mac_roman", "cp437", "cp1250"])
@pytest.mark.parametrize("text", ["The pilot’s map was lost.", "Ein Büro für alle", "8\xa0Gründe dafür"])
def test_a_real_word_proves_a_common_misreading(text, as_if):
    garbled = misread(text, as_if=as_if)
    assert at_a_glance([garbled])[0] in (None, text)
    assert recover(garbled.encode()) == diagnose(garbled.encode()).best.decode(garbled.encode()) == text


def test_a_decomposed_line_is_not_passed_over_among_others():
    values = [misread(name) for name in ("Jörg Müller", "Käthe Köhler", "André Lefèvre", "José Pérez")]
    assert fix_column([*values, unicodedata.normalize("NFD", misread("Zoë Günther"))])[-1] == "Zoë Günther"


@given(
    st.lists(st.sampled_from([*GLANCED, FRENCH, RUSSIAN]), min_size=1, max_size=6),
    st.sampled_from(["cp1252", "cp1251", "mac_roman"]),
    st.randoms(use_true_random=False),
)
def test_passing_over_sound_lines_changes_no_edit(lines, as_if, random):
    forms = [str, lambda line: misread(line, as_if=as_if)]
    text = "\n".join(random.choice(forms)(line) for line in lines)
    text = unicodedata.normalize(random.choice(["NFC", "NFD"]), text)
    repairer = Repairer((Component(Story.misreading("utf-8", as_if)), Component()))
    with patch("mojiscope.engine.repair.plan.may_hold_utf8", lambda _, tokens, __: tokens.starts >= 0):
        the_long_way = repairer.repair(text).edits
    assert repairer.repair(text).edits == the_long_way
