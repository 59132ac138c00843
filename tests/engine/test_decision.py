"""The decision: what a story must show, and what one column or one line says of another."""

import unicodedata

import pytest
from texts import CHINESE, FRENCH, GERMAN, GREEK, JAPANESE, POLISH, RUSSIAN, misread, table

from mojiscope import Verdict, diagnose, fix_column, recover
from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.detect import vocabulary
from mojiscope.engine.detect.decision import decide
from mojiscope.engine.detect.shares import with_shares
from mojiscope.engine.detect.vocabulary import Vocabulary
from mojiscope.engine.repair.components import SPARE_AS_IS, Component
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints

USUAL, CENTRAL = Story.misreading("utf-8", "cp1252"), Story.misreading("cp1250", "cp1252")
POLES = ["Paweł Nowak", "Łukasz Wójcik", "Małgorzata Dąbrowska", "Michał Zieliński", "Bożena Woźniak"]
RUSSIANS = ["Красильникова", "Жукова", "Блохин", "Егорова", "Герасимова", "Титов", "Фролова", "Макарова"]


def columns(*values):
    return "a;b\n" + "".join(";".join(row) + "\n" for row in zip(*values, strict=True))


def decided(values, **hints):
    return decide([Vocabulary(values)], AS_IS, (), Hints(**hints))


def test_a_far_fetched_story_joins_no_mixture():
    decision = decided(["za θa", "ze θe", "zi θi", "zo θo"])
    assert max(judged.probability for judged in decision.stories) < 0.25
    assert [component.story for component in decision.columns[0].mixture] == [AS_IS]


def test_a_story_pays_its_price():
    (judged,) = decided([misread(FRENCH)]).stories
    (evidence,) = judged.evidence.values()
    assert 0 < judged.margin < evidence.gain - USUAL.price + 1


def test_a_swap_that_does_not_pay_its_price_is_at_most_offered():
    places = ["Bogotá", "Córdoba", "Asunción", "Moscú", "Berlín", "Taskent", "Almatý", "Astaná", "Dusambé"]
    (judged,) = decided(places).stories
    assert judged.margin <= 0 and judged.probability <= 0.5
    assert fix_column(places) == places


def test_keys_of_a_keyboard_table_make_no_korean():
    keys = [f"´{letter}" for letter in "ÜøçÏïõÂÊêÔ"] + [
        f"{sign}{letter}" for sign in "ˇ˘˙" for letter in "ĂăĒēŌōŪū"
    ]
    assert fix_column(keys) == keys


def test_a_column_of_single_ideographs_is_repaired():
    names = [*"王李张刘陈杨黄赵吴周"]
    assert fix_column([misread(name, "gbk") for name in names]) == names


def test_naming_the_language_makes_its_repair_surer():
    values = [misread(name, "cp1250") for name in ("Jelena Zupančič", "Davor Pavlič")]
    plain, named = (decided(values, languages=codes).stories[0].probability for codes in ((), ("sl",)))
    assert plain < named and named > 0.9


def test_rivals_that_read_a_line_differently_share_its_probability():
    data = f"{FRENCH}\n".encode() * 3 + "Ağa\n".encode("cp1254")
    assert diagnose(data).is_held


def test_a_story_must_replay():
    """Text that was put in lower case has no capitals, however well its euro sign fits."""
    rows = ["Müller;5 €\n", "Jürgen Köhler;12 €\n", "Bäckerei Schröder;7 €\n"]
    diagnosis = diagnose(data := ("name;preis\n" + misread("".join(rows)) + "Käthe Größ;3 €\n").encode())
    assert diagnosis.best.decode(data) == "name;preis\n" + "".join(rows) + "Käthe Größ;3 €\n"
    assert diagnosis.best.stories == (USUAL,)


def test_a_story_that_loses_nothing_beats_one_that_needs_lost_bytes():
    once, twice = misread(f"{GERMAN}\n{POLISH}\n"), misread(misread("Grüße aus Kraków"))
    text = f"{once}{twice};{misread('Åsa')}\n"
    assert recover(text.encode()) == f"{GERMAN}\n{POLISH}\nGrüße aus Kraków;Åsa\n"


def test_once_a_columns_story_is_sure_its_other_words_follow():
    names = [*POLES, "Paweł", "Rafał", "Dębica", "Radosław"]
    assert fix_column([misread(name, "cp1250") for name in names]) == names
    assert fix_column([misread("Dębica", "cp1250")]) != ["Dębica"]


def test_unless_they_read_well_as_they_are():
    sound = ["Hélène Lefèvre", "Søren Møller", "María Núñez"]
    assert fix_column([*(misread(name, "cp1250") for name in POLES), *sound]) == [*POLES, *sound]


def test_a_columns_story_is_no_evidence_for_another_columns_rare_story():
    estonians = ["Tõnu Tamm", "Ülo Rõõmus", "Kõrvemaa", "Tõnis Mägi", "Põltsamaa"]
    garbled = [misread(name, "cp1250") for name in POLES]
    assert recover(columns(garbled, estonians).encode()) == columns(POLES, estonians)


def test_nor_for_one_short_name_in_another_column():
    turks, others = ["Şule Yıldız", "Gül Doğan", "Barış Çağlar", "Ayşe Kılıç"], ["Ýr", "Anna", "Jón", "Ása"]
    garbled = [misread(name, "cp1254") for name in turks]
    assert recover(columns(garbled, others).encode()) == columns(turks, others)


def test_but_it_is_for_the_usual_one():
    signs = ["Ø 12 mm", "5 °C", "x", "x", "x"]
    assert recover(columns(map(misread, POLES), map(misread, signs)).encode()) == columns(POLES, signs)


def test_a_name_in_another_code_page_is_repaired_rightly_or_left():
    greek = misread("Νασίκας", "cp1253")
    *russians, last = fix_column([*(misread(name, "cp1251") for name in RUSSIANS), greek])
    assert russians == RUSSIANS and last in ("Νασίκας", greek)


@pytest.mark.parametrize(
    "text",
    [
        "The driver’s licence, for example, has expired.\n",
        "# Retry once — the first call may time out.\nlabel = 'Saved — all done'\n",
        table("Müller (see UTF-8 export)", "e.g. Köln", "for example José"),
        "const title = `Résumé`;\nalert(`Déjà vu`);\n",
        'pattern = r"\\d+ années écoulées"\n',
    ],
    ids=["prose", "code", "table", "templates", "a raw string"],
)
def test_a_keyword_nearby_makes_no_example(text):
    assert recover(misread(text).encode()) == text


def test_an_example_is_local():
    damaged = f"{FRENCH}\n{GERMAN}\n{POLISH}\n"
    example = "Some programs show `CafÃ©` here.\n"
    assert recover((misread(damaged) + example).encode()) == damaged + example


def test_among_much_damage_nothing_is_an_example():
    names = [*POLES, *RUSSIANS]
    assert fix_column([*map(misread, names), "`CafÃ©`"]) == [*names, "`Café`"]


def test_a_tokenizers_vocabulary_stays():
    text = "Ġthe\nĠcafÃ©\nÃ©tait\nÃ¨re\nä¸ª\nä»¥\nä¸º\nå¯¹\nfÃ¼r\nSeÃ±or\nGrÃ¼ÃŁe\n"
    assert recover(text.encode()) == text


def test_vietnamese_in_its_own_code_page_is_only_decoded():
    text = "Hôm nay trời đẹp, chúng tôi sẽ đi dạo quanh hồ.\nThư viện mở cửa từ thứ hai đến thứ sáu.\n"
    diagnosis = diagnose(data := ENCODINGS["windows-1258"].encode(text))
    assert (diagnosis.verdict, diagnosis.best.encoding) == (Verdict.LEGACY, "windows-1258")
    assert unicodedata.normalize("NFC", diagnosis.best.decode(data)) == text


def test_portuguese_in_its_dos_page_is_not_held():
    text = "O ficheiro não existe.\nOpção inválida: veja as opções.\nA cópia está concluída.\n"
    diagnosis = diagnose(text.encode("cp860"))
    assert (diagnosis.verdict, diagnosis.best.encoding) == (Verdict.LEGACY, "cp860")


@pytest.mark.parametrize(("text", "codec"), [(POLISH, "cp1250"), (RUSSIAN, "cp1251")])
def test_a_french_line_among_others_keeps_its_letters(text, codec):
    line = "Il est allé à la gare, très tôt, où son frère l’attendait déjà.\n"
    assert recover(f"{text}\n".encode(codec) * 9 + line.encode("cp1252")) == f"{text}\n" * 9 + line


def test_a_true_label_stands_where_there_are_only_no_break_spaces():
    rows = "".join(f"<tr><td>\xa0</td><td>\xa0/\xa0<br>Economy {at}</td></tr>\n" for at in range(30))
    diagnosis = diagnose(f'<meta charset="ISO-8859-1"><table>\n{rows}</table>'.encode("latin-1"))
    assert (diagnosis.verdict, diagnosis.trace.overruled) == (Verdict.LEGACY, ())


def test_utf8_rows_are_found_among_rows_in_a_double_byte_encoding():
    old, new = table("김민수;서울특별시 강남구", "이서연;부산광역시 해운대구"), "2,박지훈;대구광역시 중구\r\n"
    assert recover(old.encode("cp949") + new.encode()) == old + new


def test_valid_utf8_is_not_held_for_a_rival_that_makes_no_words():
    text = "sign\tname\n" + "".join(
        f"{letter}\u033b\tlaminal\n{letter}\u032a\tdental\n" for letter in "tdnsl"
    )
    assert not diagnose(text.encode()).is_held and recover(text.encode()) == text


@pytest.mark.parametrize(("probability", "is_applied"), [(0.9, True), (0.89, False), (0.3, False)])
def test_a_repair_is_applied_only_if_its_story_is_sure(probability, is_applied):
    (edit,) = Repairer((Component(USUAL, probability=probability), SPARE_AS_IS)).repair("MÃ¼ller").edits
    assert (edit.after, edit.applied, edit.confidence) == ("Müller", is_applied, probability)


def test_a_far_fetched_story_is_not_even_offered():
    assert Repairer((Component(USUAL, probability=0.2), SPARE_AS_IS)).repair("MÃ¼ller").edits == []


def test_a_word_that_may_as_well_be_sound_is_only_offered():
    (edit,) = Repairer((Component(CENTRAL, 1.7), Component(price=0.2))).repair("Lanèa").edits
    assert (edit.after, edit.applied) == ("Lanča", False) and 0.25 < edit.confidence < 0.9


def test_a_close_rival_leaves_in_doubt_only_the_words_that_it_reads_differently():
    rival = Story.misreading("iso-8859-2", "cp1252")
    repairer = Repairer((Component(CENTRAL, rivals=(rival,)), SPARE_AS_IS))
    edits = repairer.repair(misread("Zvončeková\nCibuľková", "cp1250")).edits
    assert [(edit.after, edit.applied) for edit in edits] == [("Zvončeková", True), ("Cibuľková", False)]


def test_only_a_component_that_loses_bytes_fills_gaps():
    garbled = misread("Łukasz").replace("\x81", "")
    results = [
        Repairer((Component(USUAL, loses_bytes=each), SPARE_AS_IS)).repair(garbled).text
        for each in (False, True)
    ]
    assert results == [garbled, "Łukasz"]


def test_shares_count_only_the_words_that_are_contested():
    garbled = [misread(word, "cp1250") for name in POLES for word in name.split()]
    mixture = [Component(CENTRAL, language="pl"), Component()]
    story, as_is = with_shares(mixture, garbled)
    assert story.price < 0.1 and as_is.price > 2.5
    assert with_shares(mixture, [*garbled, *RUSSIANS]) == [story, as_is]
    assert with_shares(mixture, [*garbled, "Lefèvre", "Søren", "Núñez"])[1].price < 1.5


def test_a_vocabulary_knows_neither_order_nor_repeats():
    values = [*POLES, *RUSSIANS, "plain"]
    one, other = Vocabulary(values), Vocabulary(values[::-1] * 3)
    assert (one.text, one.typical_words(5)) == (other.text, other.typical_words(5))
    assert "plain" not in one.text and "Nowak" not in one.words


def test_a_full_vocabulary_still_takes_what_is_new(monkeypatch):
    monkeypatch.setattr(vocabulary, "_TAKEN_WHOLE", 100)
    column = Vocabulary(f"Müller {at}" for at in range(50))
    column.add(["Müller 77", "MÃ¼ller 78"])
    assert "MÃ¼ller 78" in column.text and "Müller 77" not in column.text


@pytest.mark.parametrize(
    "words",
    [
        ["maθa", "kuθi", "θembe"],
        ["Tāmaki", "Ōtāhuhu", "Pōneke", "Whangārei", "Taupō", "Kaikōura", "Rangitīkei"],
        ["t\u032a", "d\u032a", "t\u033b", "l\u033b", "s\u033b"],
    ],
    ids=["borrowed letters", "macrons", "phonetic signs"],
)
def test_a_list_in_a_spelling_that_the_model_lacks_stays(words):
    assert fix_column(words) == words
    assert recover("\n".join(words).encode()) == "\n".join(words)


def test_one_changed_accent_is_offered_in_a_list_and_applied_in_a_sentence():
    words = ["masă", "apă", "tară", "seară", "lună", "casă", "gură"]
    assert fix_column(garbled := [misread(word, "cp1250") for word in words]) == garbled
    sentence = "Podle něj byla komunikace s těmi lidmi velmi dobrá a věcná.\n"
    assert recover(misread(sentence, "cp1250").encode()) == sentence


def test_a_rare_letter_follows_its_column():
    names = [*POLES, "Ǵorgiev"]
    assert fix_column(map(misread, names)) == names


def test_a_bom_proves_utf16():
    assert not diagnose("a─b".encode("utf-16")).is_held


@pytest.mark.parametrize("quoting", ['"{}"', "{}", '"say ""{}"";\n now"', '5" {}'])
def test_each_cell_gets_its_own_columns_story_however_it_is_quoted(quoting):
    def rows(damage_poles, damage_russians):
        pairs = zip(map(damage_poles, POLES), map(damage_russians, RUSSIANS), strict=False)
        return "a;b\n" + "".join(f"{quoting.format(pole)};{quoting.format(other)}\n" for pole, other in pairs)

    garbled = rows(lambda name: misread(name, "cp1250"), lambda name: misread(name, "cp1251"))
    assert recover(garbled.encode()) == rows(str, str)


def test_bytes_that_an_encoding_lacks_do_not_stop_the_search_for_a_format():
    data = b"".join(b"%d Stra\xdfe  \x81 M\xfcller     12\n" % at for at in range(9))
    assert diagnose(data, content_type="text/plain; charset=windows-1253").has_text


def test_a_few_lines_in_pairs_of_bytes_are_found_among_many_accents():
    starts = [
        "Brücken",
        "Küchen",
        "Bücher",
        "Straßen",
        "Gebäude",
        "Möbel",
        "Tür",
        "Größen",
        "Frühlings",
        "Käse",
    ]
    ends = ["haus", "plan", "markt", "preis", "teil", "bau", "fest", "werk", "platz", "zeit", "laden", "weg"]
    many = "".join(f"Der {start}{end} ist da.\n" for start in starts for end in ends)
    few = f"{JAPANESE * 3}\n"
    assert recover(few.encode("cp932") + many.encode("cp1252")) == few + many


def test_a_cell_whose_bytes_are_in_part_a_far_off_character_is_decoded_whole():
    places = ["전라남도 동해시", "서울특별시 강남구", "부산광역시 해운대구", "경기도 파주시"]
    old, new = columns(["김민수", "이서연", "고준서", "박지훈"], places), "이지아;대구광역시 중구\n"
    assert recover(old.encode("cp949") + new.encode()) == old + new


def test_one_legacy_line_among_garbled_ones_is_decoded():
    garbled, line = misread("De oorlog wordt beëindigd.\n"), "De samenwerking werd beëindigd.\n"
    assert recover(garbled.encode() + line.encode("cp1252")) == f"De oorlog wordt beëindigd.\n{line}"


def test_a_letter_that_is_half_escaped_is_repaired_whole():
    line = f"print({misread('voilà, déjà vu')!r})\n"
    assert recover(line.encode()) == "print('voilà, déjà vu')\n"


@pytest.mark.parametrize("value", ["AMANHÃ…", "40 Å³", "MARACANÃ®", "2×½"])
def test_a_value_that_was_misread_once_is_not_undone_twice(value):
    others = ["café crème", "não"]
    assert fix_column([*(misread(misread(each)) for each in others), misread(value)]) == [*others, value]


@pytest.mark.parametrize(
    "text",
    [
        "| é | Ã© |\n| è | Ã¨ |\n| ü | Ã¼ |\n",
        "# strip the BOM (ï»¿) from the header\n",
        "Excel shows ï»¿ before the first column name.\n",
        "Fixed: apostrophes no longer turn into â€™",
    ],
)
def test_garbled_text_that_stands_by_itself_is_an_example(text):
    assert recover(text.encode()) == text


def test_a_letter_by_itself_is_never_turned_into_a_mark():
    assert recover((misread("José\nMüller\nvoilà\n") + "Ã\n").encode()) == "José\nMüller\nvoilà\nÃ\n"


def test_letters_that_stand_alone_are_not_swapped_for_others():
    assert fix_column(rows := [f'a" -> {letter}' for letter in "äâåñêóÿ"]) == rows


def test_garbled_marks_alone_are_no_reason_to_change_a_file():
    text = "From: ï¿½ï¿½ï¿½ï¿½ï¿½ ï¿½ï¿½ï¿½ï¿½\nSubject: ï¿½ï¿½ï¿½ ï¿½ï¿½ï¿½ï¿½ï¿½ï¿½\n"
    assert recover(text.encode()) == text


def test_a_column_that_was_misread_throughout_keeps_no_unknown_name_as_it_is():
    names = ["Šiauliai", "Kėdainiai", "Plungė", "Šilutė", "Ukmergė", "Tauragė", "Panevėžys", "Mažeikiai"]
    names += ["Radviliškis", "Rokiškis", "Biržai", "Telšiai", "Varėna", "Molėtai", "Europą", "Connorą"]
    garbled = [misread(name, "cp1257") for name in names]
    assert fix_column(garbled) == names
    assert fix_column([*garbled, "Šakių rajonas"])[-2] == "Connorà"


def test_letters_that_no_one_language_has_suggest_another_code_page():
    sentence = "Dvanáctiletý kovář přidrátoval ztrouchnivělé dvířko k pětačtyřicítce.\n"
    assert recover(misread(sentence, "cp1250").encode()) == sentence


def test_a_scrap_of_a_garbled_word_is_not_the_repair_of_its_neighbour():
    sentence = "Конечно, я знаю, что поезд приходит позже."
    garbled = sentence.encode().decode("koi8-r")
    assert diagnose(garbled.encode()).best.decode(garbled.encode()) == sentence


def test_a_word_that_ends_in_a_misread_pair_is_found_without_its_neighbours():
    sentence = "El alcalde inauguró la feria con un discurso."
    assert recover(sentence.encode().decode("cp949").encode()) == sentence


def test_utf8_that_is_cut_inside_a_letter_is_not_taken_for_a_second_encoding():
    data = "name;town\nMüller;Köln\nJosé;Zürich\nRené;Genè".encode()[:-1]
    diagnosis = diagnose(data)
    assert (diagnosis.best.encodings, diagnosis.survey.undecodable) == (("utf-8",), 1)


def test_a_letter_that_is_cut_before_a_space_does_not_take_the_space_for_its_last_byte():
    start = misread("योजना का लाभ अपने निकट") + misread("त")[:2]
    assert recover(f"{start} | Portal".encode()) == "योजना का लाभ अपने निकट\ufffd | Portal"


def test_only_the_rows_that_have_escapes_are_opened_and_all_agree():
    rows = [f"{at},Müller,Köln\n" for at in range(900)]
    garbled = misread("".join(rows)).replace("450,MÃ¼ller", "450,MÃ&frac14;ller")
    assert recover(f"id,name,town\n{garbled}".encode()).splitlines(keepends=True)[1:] == rows


@pytest.mark.parametrize("codec", ["cp1251", "koi8_r"])
def test_a_column_of_utf8_beside_one_in_a_code_page_is_sure_of_both(codec):
    germans = ["Jürgen Müller", "Käthe Müller", "Anna Schröder", "Max Müller"] * 2
    rows = (
        b"%s;%s\n" % (one.encode(), other.encode(codec)) for one, other in zip(germans, RUSSIANS, strict=True)
    )
    diagnosis = diagnose(data := b"a;b\n" + b"".join(rows))
    assert diagnosis.verdict is Verdict.MIXED and diagnosis.best.decode(data) == columns(germans, RUSSIANS)


def test_a_code_page_beside_garbled_utf8_gets_its_own_name():
    germans = ["Jürgen Müller", "Käthe Größ", "Anna Schröder", "Max Müller"] * 2
    rows = (
        f"{misread(one)};".encode() + f"{other}\n".encode("cp1251")
        for one, other in zip(germans, RUSSIANS, strict=True)
    )
    diagnosis = diagnose(b"a;b\n" + b"".join(rows))
    assert not diagnosis.is_held and set(diagnosis.best.encodings) == {"windows-1251", "utf-8"}


def test_a_misread_title_that_was_cut_inside_a_pair_is_found():
    cut = "A春の風に吹かれて歩いた長い長い道".encode("cp932")[:30]
    assert recover(cut.decode("latin-1").encode()).startswith("A春の風に吹かれて歩いた")


@pytest.mark.parametrize("rest", ["", ',"Élodie a mangé une crème brûlée"'])
def test_plain_damage_beside_examples_is_not_taken_for_an_unknown_table(rest):
    code = f'// Müller wohnt in der Königstraße\nlog(`Voilà, c’est déjà l’été`,/[àéè]/.test("é"){rest})\n'
    diagnosis = diagnose(data := misread(code).encode())
    assert not diagnosis.table and diagnosis.best.changes(data)[0].after.startswith("Müller")


@pytest.mark.parametrize("times", [6, 10])
def test_text_that_was_misread_many_times_is_repaired_or_told(times):
    text = garbled = "Café crème brûlée\n"
    for _ in range(times):
        garbled = misread(garbled, as_if="latin-1")
    diagnosis = diagnose(garbled.encode())
    assert (
        diagnosis.best.decode(garbled.encode()) == text
        if times == 6
        else diagnosis.verdict is not Verdict.SOUND
    )


def test_words_that_capitals_did_not_touch_follow_the_others():
    """Two stories give them, in two letter cases. That is no doubt about the repair."""
    text = "Мы с ним по утрам ходим к реке, и он нам приносит из дома молоко и хлеб"
    assert recover(misread(text).upper().encode()).upper() == text.upper()


def test_a_small_column_takes_its_shares_from_those_beside_it():
    names = ["Žygimantas Stankevičius", "Ąžuolas Poška", "Gintarė Žukauskas", "Eglė Šimkutė"]
    streets = ["Žukauskas Alley", "Poška Drive", "Stankevičius Way", "Main Road"]
    text = columns(names, ["Ugnėtown", "Mantėmouth", "Žukauskasville", "Kaunas"]).replace("a;b", "a;b;c")
    text = "a;b;c\n" + "".join(
        f"{line};{street}\n" for line, street in zip(text.splitlines()[1:], streets, strict=True)
    )
    assert recover(misread(text, "cp1257").encode()) == text


def test_a_very_long_word_whose_only_accent_comes_late():
    values = ["café crème", "x7Qp" * 125 + "café"]
    assert fix_column([misread(value) for value in values]) == values
    assert diagnose(misread(values[1]).encode()).verdict is not Verdict.SOUND


@pytest.mark.parametrize(
    "text",
    [
        "Α΄, Β΄, Γ΄",
        "Volume Β΄",
        "Модель;Питание\nБлок питания;220 В±10%\n",
        "id;class\n1;Α΄, Β΄, ΣΤ΄\n",
        "焊\n铆\n车\n铣\n",
        "x = –µ",
        "Ξ±",
        "Рё",
        "smile Ô¿Ô",
        "até parece ¬´¬´¬´",
    ],
)
def test_scraps_alone_prove_no_story(text):
    assert diagnose(text.encode()).best.decode(text.encode()) == fix_column([text])[0] == text


@pytest.mark.parametrize("text", ["id,gate\n1,CD27+IgM-\n2,CD19\n", "We sorted CD27+IgM- cells.", "~{ab~}"])
def test_ascii_that_happens_to_be_a_shifting_encoding_is_sound(text):
    assert diagnose(text.encode()).verdict is Verdict.SOUND


@pytest.mark.parametrize(
    ("text", "codec"), [(FRENCH, "utf-7"), (POLISH, "utf-7"), ("Only £5 or €6", "utf-7")]
)
def test_real_words_and_everyday_signs_prove_utf7(text, codec):
    assert recover(text.encode(codec)) == text


@pytest.mark.parametrize("as_if", ["cp850", "gbk"])
def test_a_scrap_in_a_sentence_of_its_language_is_repaired(as_if):
    text = "Nous sommes partis à midi pour la gare."
    assert recover(text.encode().decode(as_if).encode()) == text


def test_a_rival_that_would_spoil_the_unchanged_words_casts_no_doubt():
    names = ["Voľa", "Šošovicová", "Ľubica Šťastná", "Žilina", "Štúrova ulica", "Kráľová"]
    assert fix_column([misread(name, "cp1250") for name in names]) == names


def test_a_few_words_show_that_their_column_was_misread_throughout():
    places = ["Žukauskas gatvė", "Ąžuolų alėja", "Poškos skersgatvis", "Rugilėchester", "Kėdainių plentas"]
    assert fix_column([misread(place, "cp1257") for place in places]) == places


def test_one_misreading_that_explains_all_beats_two_that_each_explain_a_part():
    text = "Šokolaad ja žürii on võõrsõnad.\nTšehhi dušš töötab öösel.\nPärast sööki läksime õue jalutama.\n"
    diagnosis = diagnose(data := text.encode("cp1257").decode("latin-1").encode())
    assert diagnosis.best.decode(data) == text and len(diagnosis.best.stories) == 1


@pytest.mark.parametrize("text", ["Anna Szumiło", "Anna Kowal i Rafał", "Michał i Paweł"])
def test_a_polish_letter_at_a_words_end_is_no_footnote(text):
    assert recover(misread(text, "cp1250").encode()) == text


@pytest.mark.parametrize("text", ["as Smith et al³ showed", "Volume in cubic metres: 12 m³", "see the note¹"])
def test_a_footnote_is_no_polish_letter(text):
    assert recover(text.encode()) == text


def test_a_unit_in_capitals_keeps_its_micro_sign():
    text = "part,value\nC1,10µF\nC2,47µF\n"
    assert diagnose(text.encode("cp1252")).best.decode(text.encode("cp1252")) == text


def test_a_small_language_beside_a_large_one_stays_in_any_number_of_elements():
    text = (
        '<?xml version="1.0"?>\n'
        "<text><p>missä</p><p>hiđas</p><p>piđin</p>"
        '<span type="quote">pääsin uuđesti pinnale, selväsanaisesti vetäisthiin alle.</span></text>'
    )
    assert diagnose(text.encode()).best.decode(text.encode()) == text


def test_a_few_chinese_names_are_at_least_offered_though_the_lexicon_lacks_them():
    names = ["陳淑娟", "林志豪", "黃雅婷", "張家瑋", "吳怡君"]
    data = misread("\n".join(names), "cp950").encode()
    assert [change.after for change in diagnose(data).best.changes(data)] == names


@pytest.mark.parametrize("sign", "—€")
@pytest.mark.parametrize(("text", "codec"), [(GREEK, "cp1253"), (RUSSIAN, "koi8_r"), (FRENCH, "cp1252")])
def test_a_sign_in_utf8_that_was_pasted_into_a_legacy_line_is_kept(text, codec, sign):
    diagnosis = diagnose(data := f"item {sign} ".encode() + f"{text}\n".encode(codec) * 3)
    assert not diagnosis.is_held and diagnosis.best.decode(data) == f"item {sign} " + f"{text}\n" * 3


@pytest.mark.parametrize(("sign", "codec"), [("©", "cp1252"), ("£", "cp1253"), ("±", "cp932"), ("±", "gbk")])
def test_a_pasted_sign_of_two_bytes_is_kept_or_its_file_is_held(sign, codec):
    text = {"cp1252": FRENCH, "cp1253": GREEK, "cp932": JAPANESE, "gbk": CHINESE}[codec]
    diagnosis = diagnose(data := f"item {sign}25\n".encode() + f"{text}\n".encode(codec) * 3)
    assert diagnosis.is_held or diagnosis.best.decode(data) == f"item {sign}25\n" + f"{text}\n" * 3


@pytest.mark.parametrize("value", ["ΔT", "5 μm", "47 Ω", "Ø 12", "TNF-α"])
def test_a_symbol_of_science_is_repaired_by_itself(value):
    assert fix_column([misread(value)]) == [value]


def test_capitals_of_a_small_language_that_are_valid_utf8_stay():
    words = ["PEŠÄ", "KEŠÄ", "TÄŠŠÄ", "MEČČÄ", "JÄRVI", "PÄIVÄ"]
    assert fix_column(words) == words


def test_a_few_misread_chinese_rows_are_found_among_sound_ones():
    rows = ["北京市朝阳区", "上海市浦东新区", "广州市天河区", "深圳市南山区", "杭州市西湖区"]
    others = ["成都市武侯区", "南京市鼓楼区", "武汉市洪山区"]
    assert fix_column([*rows, *(misread(row, "gbk") for row in others)]) == [*rows, *others]


@pytest.mark.parametrize("value", ["Søndergaard", "Dörschnerallee", "Darío", "Noëlville"])
def test_one_garbled_value_is_repaired_among_many_sound_ones(value):
    sound = [
        f"{start}{end}"
        for start in ("Møl", "Kjær", "Brück", "Núñ", "Sør")
        for end in ("by", "vej", "er", "a")
    ]
    assert fix_column([*sound, misread(value)]) == [*sound, value]
