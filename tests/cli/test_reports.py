"""`--report`, and the cells that other output names."""

import csv
import gzip
import io
import json
import os
import stat
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from texts import FRENCH, RUSSIAN, misread

from mojiscope import fix_file
from mojiscope.engine.batch import treatment

TABLE = 'id,name,town\n1,"JosÃ©, ""el niÃ±o""",Lyon\n2,"two\nlines",MÃ¡laga\n3,MÃ¼ller,KÃ¶ln\n'
DUMP = """SET NAMES utf8mb4;
CREATE TABLE `people` (`id` int, `name` text, PRIMARY KEY (`id`));
INSERT INTO `people` VALUES (7,'(Smith)'),(8,'JosÃ© l\\'Ã©tÃ©');
INSERT INTO `people` VALUES (12,'MÃ¼ller');
"""
COPY = """-- PostgreSQL database dump
SET client_encoding = 'UTF8';
COPY public.people (id, name) FROM stdin;
7\tSmith
8\tJosÃ© MÃ¼ller
\\.
ALTER TABLE ONLY public.people ADD CONSTRAINT people_pkey PRIMARY KEY (id);
"""


def listed(*keys, name="r.json"):
    return [tuple(change[key] for key in keys) for change in json.loads(Path(name).read_bytes())]


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())


def test_a_table_s_changes_are_whole_cells_with_their_rows(command):
    write("a.csv", TABLE)
    assert command("fix a.csv -o b.csv --report r.json").exit_code == 0
    assert listed("path", "column", "row", "cell", "line", "before", "after", "made") == [
        ("a.csv", "name", 2, "B2", 2, 'JosÃ©, "el niÃ±o"', 'José, "el niño"', True),
        ("a.csv", "town", 3, "C3", 4, "MÃ¡laga", "Málaga", True),
        ("a.csv", "name", 4, "B4", 5, "MÃ¼ller", "Müller", True),
        ("a.csv", "town", 4, "C4", 5, "KÃ¶ln", "Köln", True),
    ]


CELLS = st.sampled_from(["", "plain", 'a "b"', "a,b", "x\r\ny", misread(FRENCH), "MÃ¼ller,\nKÃ¶ln"])


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from([1, 150]))
def test_the_report_is_exactly_the_difference(tmp_path_factory, rows, times):
    source, copy, report = (tmp_path_factory.mktemp("t") / name for name in ("a.csv", "b.csv", "r.json"))
    with source.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(olds := [("first", "second"), *rows * times])
    fix_file(source, copy, report=report)
    news = csv.reader(io.StringIO(copy.read_bytes().decode(), newline=""))
    assert [change[1:] for change in listed("made", "cell", "before", "after", name=report) if change[0]] == [
        (f"{letter}{number}", old, new)
        for number, (old_row, new_row) in enumerate(zip(olds, news, strict=True), 1)
        for letter, old, new in zip("AB", old_row, new_row, strict=True)
        if old != new
    ]


def test_a_dump_s_changes_have_their_tables_rows_and_keys(command):
    write("in/a.sql", DUMP)
    write("in/b.sql", COPY)
    command("fix in -o out --report r.json")
    assert listed("table", "column", "row", "key", "after") == [
        ("people", "name", 2, "id=8", "José l'été"),
        ("people", "name", 3, "id=12", "Müller"),
        ("public.people", "name", 2, "id=8", "José Müller"),
    ]


def test_json_s_changes_have_their_pointers(command):
    records = [{"name": "plain", "tags": []}, {"name": "JosÃ©", "a/b": ["x,]", {"town": "MÃ¡laga"}]}]
    write("in/a.json", json.dumps(records))
    write("in/b.jsonl", "\n".join(map(json.dumps, records)))
    command("fix in --dry-run --report r.json")
    assert listed("column", "row", "key", "before", "after") == [
        ("name", 2, "/1/name", "JosÃ©", "José"),
        ("town", 2, "/1/a~1b/1/town", "MÃ¡laga", "Málaga"),
        ("name", 2, "/name", "JosÃ©", "José"),
        ("town", 2, "/a~1b/1/town", "MÃ¡laga", "Málaga"),
    ]


def test_parts_are_named_and_a_packed_file_is_what_it_holds(command):
    book = openpyxl.Workbook()
    book.active.title = "Orders"
    for row in (["id", "town"], [1, "MÃ¡laga"], [2, "KÃ¶ln"]):
        book.active.append(row)
    book.save("a.xlsx")
    Path("b.csv.gz").write_bytes(gzip.compress("id,town\n1,MÃ¡laga\n".encode()))
    command("fix a.xlsx b.csv.gz -o out --report r.json")
    assert listed("path", "part", "column", "cell", "after") == [
        ("a.xlsx", "sheet Orders", "town", "B2", "Málaga"),
        ("a.xlsx", "sheet Orders", "town", "B3", "Köln"),
        ("b.csv.gz", None, "town", "B2", "Málaga"),
    ]


@pytest.mark.parametrize("worth_a_pool", [300, 2])
def test_a_batch_s_report_tells_what_became_of_each_file(command, monkeypatch, worth_a_pool):
    monkeypatch.setattr(treatment, "WORTH_A_POOL", worth_a_pool)
    write("in/a.txt", f"first\n{misread(FRENCH)}")
    write("in/sound.txt", FRENCH)
    Path("in/old.txt").write_bytes(RUSSIAN.encode("cp1251"))
    Path("in/unsure.txt").write_bytes("1 я 2".encode("koi8_r"))
    command("fix in --in-place --no-backup --report r.json")
    *repairs, converted, held = listed("path", "line", "before", "after", "made", "story")
    assert {(Path(path).name, line, made) for path, line, _, _, made, _ in repairs} == {("a.txt", 2, True)}
    assert converted[2:5] == ("Windows-1251", "UTF-8", True)
    assert (Path(held[0]).name, held[4], held[5].startswith("held for review")) == ("unsure.txt", False, True)


def test_convert_reports_the_encoding_and_the_declaration(command):
    page = f"<meta charset=latin1>{FRENCH}".encode("cp1252")
    assert command("convert - --from cp1252 --report r.json", page).stdout.endswith(FRENCH)
    encoding, declaration = listed("path", "before", "after", "story")
    assert encoding[:3] == ("-", "Windows-1252", "UTF-8")
    assert "“latin1” says “utf-8”" in declaration[3]


def test_new_names_are_reported(command):
    write(f"in/{misread('café crème.txt')}", "text")
    command("fix in --names -o out --report out/r.json")
    assert listed("before", "after", name="out/r.json") == [(misread("café crème.txt"), "café crème.txt")]


def test_nothing_in_a_report_becomes_a_formula(command):
    write("=a.csv", 'id,=cmd\n1,=Ã©tÃ©\n2,"x;@CafÃ©"\n3,"\t+MÃ¼ller"\n')
    command("fix =a.csv -o b.csv --report r.csv")
    rows = list(csv.DictReader(io.StringIO(Path("r.csv").read_text("utf-8-sig"))))
    assert [(row["File"], row["Column"], row["After"]) for row in rows] == [
        ("'=a.csv", "'=cmd", after) for after in ("'=été", "x;'@Café", "\\t+Müller")
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fix in/a.csv -o b.csv --report in/a.csv --force", "needs another name"),
        ("fix in --in-place --report in/a.csv --force", "needs another name"),
        ("fix in/a.csv -o b.csv --report twin.csv --force", "needs another name"),
        ("fix in/a.csv -o b.csv --report b.csv", "needs another name"),
        ("fix in -o . --report a.csv", "needs another name"),
        ("fix in --in-place --report old.csv", "--force replaces it"),
        ("fix in --in-place --report r.xlsx", ".csv or .json"),
        ("fix in --in-place --report old.csv/r.csv", "cannot be written"),
    ],
)
def test_a_bad_name_for_the_report_is_refused_before_anything_is_written(command, line, words):
    write("in/a.csv", TABLE)
    write("old.csv", "old")
    Path("twin.csv").hardlink_to("in/a.csv")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    result = command(line)
    assert (result.exit_code, words in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_report_is_no_more_open_than_what_it_quotes(command):
    write("in/a.csv", TABLE)
    Path("in").chmod(0o700)
    command("fix in -o out --report r.csv")
    assert stat.S_IMODE(Path("r.csv").stat().st_mode) == 0o600


def test_findings_and_places_have_their_cells(command):
    write("a.csv", TABLE)
    write("a.sql", DUMP)
    findings = map(json.loads, command("check a.csv a.sql --json").stdout.splitlines())
    assert list(dict.fromkeys(finding["cell"] for finding in findings)) == [
        "B2", "C3", "B4", "C4", "people.name:2", "people.name:3",
    ]  # fmt: skip
    assert command("check a.csv").stdout.startswith("a.csv:2:4: ")
    places = json.loads(command("detect a.csv --json").stdout)["places"]
    assert [(place["cell"], place["line"]) for place in places] == [("B2", 2), ("C3", 4)]
