"""What should not matter to an answer does not."""

import csv
import io
import random

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import misread

import mojiscope.sql
from mojiscope import Verdict, diagnose, fix_column, fix_mojibake

NAMES = {
    "de": "Müller, Jürgen Köhler, Käthe Größ, Schröder, Bärbel Weiß, Özdemir, Günther, Düsseldorf",
    "fr": "Hélène Côté, François, Anaïs, Émile Lefèvre, Besançon, Noël, Benoît, Maëlle",
    "sv": "Åsa, Björn Lindström, Örjan, Malmö, Västerås, Märta, Söderberg, Håkan",
    "pl": "Łukasz Żuk, Paweł, Małgorzata Wójcik, Łódź, Gdańsk, Michał, Dąbrowski, Częstochowa",
    "tr": "Şükrü Yıldırım, Ayşe Çağlar, Işıl, Gülşen Doğan, İzmir, Barış Kılıç, Muğla, Eskişehir",
    "ru": "Иванов, Ольга Петрова, Москва, Казань, Сергей, Новосибирск, Анна Смирнова, Пермь",
}
PAGES = {"pl": "cp1250", "tr": "cp1254", "ru": "cp1251"}
NOTES = [
    "The driver’s licence, for example, has expired", "called – no answer", "(see UTF-8 export) déjà vu",
    "Smith &amp; Söhne", "OK?", "x = 5 °C", "[draft] “quoted”", "thanks 😀", "plain", "e.g. à la carte",
]  # fmt: skip
NEIGHBOURS = ["Zoë", "Tõnu Õunapuu", "Ольга", "Þórður", "José", "Aríus"]
slow = settings(max_examples=12)


def names(language):
    return NAMES[language].split(", ")


def office_table(language, count, is_legacy, seed):
    """Its rows as given, and as they were written."""
    rng, share = random.Random(seed), [0.3, 0.6, 1][seed % 3]
    page = PAGES.get(language) if is_legacy else None
    written = [
        (rng.choice(names(language)), f"{rng.randrange(99)} {rng.choice('€£')}", rng.choice(NOTES))
        for _ in range(count)
    ]

    def befallen(cell, column):
        if rng.random() >= share or (page and column):
            return cell
        return misread(cell, page) if page else misread(misread(cell) if rng.random() < 0.1 else cell)

    return language, [tuple(map(befallen, row, range(3))) for row in written], written


tables = st.builds(
    office_table, st.sampled_from(list(NAMES)), st.integers(3, 25), st.booleans(), st.integers(0, 999)
)


def fixed(rows, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=";").writerows([[f"field{at}" for at in range(len(rows[0]))], *rows])
    data = text.getvalue().encode()
    copy = diagnose(data, **options).best.decode(data)
    return [tuple(row) for row in csv.reader(io.StringIO(copy), delimiter=";")][1:]


@settings(max_examples=25)
@given(st.sampled_from(list(NAMES)), st.integers(3, 25), st.integers(0, 999))
def test_the_everyday_accident_is_undone_exactly(language, count, seed):
    _, given_rows, written = office_table(language, count, False, seed)
    assert fixed(given_rows) == written


@slow
@given(tables)
def test_equal_cells_of_a_column_get_equal_results(table):
    rows = table[1]
    for before, after in zip(zip(*rows, strict=True), zip(*fixed(rows), strict=True), strict=True):
        assert len(set(zip(before, after, strict=True))) == len(set(before))


@slow
@given(tables)
def test_a_second_run_changes_nothing(table):
    once = fixed(table[1])
    assert fixed(once) == once


@slow
@given(tables, st.randoms(use_true_random=False))
def test_the_order_of_rows_changes_nothing(table, rng):
    rows, results = table[1], fixed(table[1])
    order = rng.sample(range(len(rows)), len(rows))
    assert fixed([rows[at] for at in order]) == [results[at] for at in order]


@slow
@given(tables)
def test_plain_rows_after_the_text_change_nothing(table):
    rows = table[1]
    assert fixed(rows + [("plain",) * 3] * 1500)[: len(rows)] == fixed(rows)


@slow
@given(tables, st.randoms(use_true_random=False))
def test_one_more_sound_column_changes_nothing_and_stays(table, rng):
    rows, more = table[1], rng.choices(NEIGHBOURS, k=len(table[1]))
    wider = [(*row, name) for row, name in zip(rows, more, strict=True)]
    assert fixed(wider) == [(*row, name) for row, name in zip(fixed(rows), more, strict=True)]


@slow
@given(tables)
def test_naming_the_language_loses_no_repair(table):
    language, rows, written = table
    for wanted, plain, hinted in zip(written, fixed(rows), fixed(rows, languages=[language]), strict=True):
        assert all(
            now == right for right, was, now in zip(wanted, plain, hinted, strict=True) if was == right
        )


@slow
@given(tables)
def test_a_scalar_sql_function_depends_on_its_value_alone(table):
    mojiscope.sql.register(database := duckdb.connect())
    cells = [cell for row in table[1] for cell in row]
    answers = database.execute("SELECT fix_mojibake(unnest(?))", [cells]).fetchall()
    assert answers == [(fix_mojibake(cell),) for cell in cells]


@slow
@given(
    st.lists(
        st.sampled_from(["Is it far to school?", "Wer war da?", "Tu viens ou pas?", "Quién es?"]), min_size=1
    )
)
def test_a_real_question_mark_is_never_called_a_lost_letter(questions):
    sound = "".join(f"{question}\n" for question in questions).encode()
    data = sound + b"It?s the driver?s car, and she isn?t in Z?rich or M?nchen.\n"
    changes = diagnose(data).best.changes(data)
    assert changes and all(change.start >= len(sound) for change in changes)


@slow
@given(tables)
def test_nothing_is_applied_under_a_summary_that_doubts_it(table):
    data = "".join(";".join(row) + "\n" for row in table[1]).encode()
    diagnosis = diagnose(data)
    changes = diagnosis.best.changes(data)
    assert all((change.confidence >= 0.9) == change.applied for change in changes if change.story.steps)
    if any(change.applied for change in changes):
        assert diagnosis.verdict is Verdict.DAMAGED and diagnosis.best.confidence >= 0.9


@pytest.mark.parametrize("padding", [0, 16_384, 1_100_000])
@pytest.mark.parametrize("languages", [None, ["fr"]])
def test_one_garbled_letter_is_repaired_at_any_size(padding, languages):
    rest = "plain\n" * (padding // 6)
    data = (misread("Je vais à Paris demain.\n") + rest).encode()
    assert diagnose(data, languages=languages).best.decode(data) == "Je vais à Paris demain.\n" + rest


@pytest.mark.parametrize("language", PAGES)
def test_a_list_of_values_is_judged_as_a_tables_column_is(language):
    values = [misread(name, PAGES[language]) for name in names(language)]
    assert (
        fix_column(values) == [row[0] for row in fixed([(value, "x") for value in values])] == names(language)
    )
