"""Tables and records: each column has its own story, and all but the damage stays as it was."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, POLISH, RUSSIAN, TURKISH, misread

from mojiscope import diagnose, recover
from mojiscope.engine.fields.table import Table
from mojiscope.engine.text.source import BytesSource

CITIES = ["Москва", "Казань", "Новосибирск", "Самара", "Пермь", "Воронеж"]
NAMES = ["José García", "Jürgen Müller", "François Lefèvre", "María Núñez", "Søren Møller", "Zoë Brontë"]


def written(rows, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


def people(name=str, city=str):
    return [
        ["id", "name", "city"],
        *([at, name(a), city(b)] for at, (a, b) in enumerate(zip(NAMES, CITIES, strict=True))),
    ]


def in_1251(text):
    return misread(text, "cp1251")


@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"delimiter": ";", "lineterminator": "\n"},
        {"delimiter": "\t", "lineterminator": "\r"},
        {"delimiter": "|", "quoting": csv.QUOTE_ALL},
    ],
)
@pytest.mark.parametrize("titles", [[], [["Customers, 2024"], []]])
def test_each_column_has_its_own_story(fix, dialect, titles):
    last = [[], [9, 'Two\nlines, "quoted"', ""]]
    copy = fix("a.csv", written(titles + people(misread, in_1251) + last, **dialect))
    assert copy.decode() == written(titles + people() + last, **dialect)


def test_columns_in_different_encodings_are_decoded(fix):
    columns = [(POLISH, "cp1250"), (RUSSIAN, "cp1251"), (TURKISH, "cp1254")]
    rows = [b";".join(text.encode(codec) for text, codec in columns)] * 3
    assert fix("a.csv", b"\n".join(rows)).decode() == "\n".join([f"{POLISH};{RUSSIAN};{TURKISH}"] * 3)


@pytest.mark.parametrize("name", ["name", "NAME", "B", "2"])
def test_a_named_column_is_the_only_one_repaired(fix, name):
    assert fix("a.csv", written(people(misread, in_1251)), "--column", name).decode() == written(
        people(city=in_1251)
    )


def test_a_column_that_is_not_there_is_an_error(fix):
    assert fix("a.csv", written(people(misread)), "--column", "town", status=1) is None
    assert "it has id, name, city" in fix.said
    assert fix("a.txt", misread(FRENCH), "--column", "town", status=1) is None


def test_detect_says_where_the_damage_is(run):
    Path("a.csv").write_bytes(written(people(city=in_1251)).encode())
    said = run("detect", "a.csv").stdout
    assert "Format: table" in said
    assert "column city: 6 places, the first at line 2. Written as Windows-1251" in said
    (place,) = json.loads(run("detect", "a.csv", "--json").stdout)["places"]
    assert (place["name"], place["repairs"], place["line"]) == ("city", 6, 2)


@pytest.mark.parametrize(
    ("cell", "options", "expected"),
    [("Ω", ["--to", "latin1", "--on-loss", "references"], "&#937;"), ("τι\u037e", ["--nfc"], "τι;")],
)
def test_no_export_choice_adds_a_bare_separator(fix, cell, options, expected):
    copy = fix("a.csv", f"id;text\n1;{cell}\n2;b\n", *options)
    assert list(csv.reader(copy.decode().splitlines(), delimiter=";")) == [
        ["id", "text"],
        ["1", expected],
        ["2", "b"],
    ]


@settings(max_examples=25)
@given(
    st.lists(
        st.lists(
            st.sampled_from([FRENCH, GERMAN, "", " ", '"', "a\r\nb", "1,5", "x;y", "\\"]),
            min_size=2,
            max_size=2,
        ),
        max_size=4,
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_garbled_table_comes_back_byte_for_byte(rows, separator, line_end):
    table = written([[FRENCH, GERMAN], *rows], delimiter=separator, lineterminator=line_end)
    assert recover(misread(table).encode()) == table


def test_records_of_one_length_stay_in_line(fix):
    def records(damage):
        return "".join(f"{at:04}{damage(name):30}{at * 7:>6}  X\r\n" for at, name in enumerate(NAMES))

    assert fix("a.dat", records(misread)).decode() == records(str)


def test_a_table_of_many_pages_gives_any_row():
    rows = [["id", "text"], *([at, misread(f"{FRENCH}\n{at}")] for at in range(400))]
    source = BytesSource(data := written(rows).encode(), ".csv")
    reading = diagnose(data).best
    table = Table.of(source, reading)
    ((_, cell),) = table.rows(301, 1, reading)
    assert (table.row_count, table.names(reading), cell.after) == (401, ["id", "text"], f"{FRENCH}\n300")
    assert table.cell_at(cell.start + 3) == (301, 1)
    assert [bool(column.repairs) for column in table.survey(reading).columns] == [False, True]


def test_a_column_that_fills_late_is_still_judged_by_itself(fix):
    towns = ["Москва", "Санкт-Петербург", "Новосибирск", "Казань", "Самара", "Омск"]

    def table(damage):
        rows = [f'"{damage(GERMAN, "utf-8")}, {at}",\n' for at in range(900)]
        return "".join(["note,town\n", *rows, *(f"x,{damage(town, 'cp1251')}\n" for town in towns)])

    assert fix("a.csv", table(misread)).decode() == table(lambda text, _: text)


def test_no_two_headings_are_merged(fix):
    heading = f"Größe,{misread('Größe')}\n"
    assert fix("a.csv", f"{heading}1,{misread('Köln grüßt')}\n").decode() == f"{heading}1,Köln grüßt\n"
