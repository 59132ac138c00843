"""A table saved under a name that ends in .xlsx, and the writer of workbooks."""

import csv
import gzip
import io
from datetime import date, datetime, time
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from mojiscope.engine.output import xlsx
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.output.xlsx import Formatted, Sheet, WorkbookError, workbook_blocks


def book_of(*sheets):
    return openpyxl.load_workbook(io.BytesIO(b"".join(workbook_blocks(sheets))))


def column_as_saved(command, values):
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("name", "value"), *(("x", value) for value in values)])
    assert command("fix a.csv -o a.xlsx").exit_code == 0
    return openpyxl.load_workbook("a.xlsx").active["B"][1:]


@pytest.mark.parametrize("line", ["fix a.csv", "fix a.csv.gz", "fix a.csv --to utf-16le"])
def test_a_table_is_repaired_and_its_texts_stay_text(command, line):
    text = 'sep=;\nid;name;phone;note\n000123;MÃ¼ller;+49 30 1;=x\n124;"KÃ¶ln;\nBonn";;1-2\n'
    Path("a.csv").write_text(text, "utf-8")
    Path("a.csv.gz").write_bytes(gzip.compress(text.encode()))
    assert command(f"{line} -o b.xlsx").exit_code == 0
    sheet = openpyxl.load_workbook("b.xlsx").active
    assert list(sheet.values) == [
        ("id", "name", "phone", "note"),
        ("000123", "Müller", "+49 30 1", "=x"),
        ("124", "Köln;\nBonn", None, "1-2"),
    ]
    assert (sheet["D2"].data_type, sheet["A1"].font.b, sheet.freeze_panes) == ("s", True, "A2")


def test_convert_writes_a_workbook_too(command):
    Path("a.csv").write_bytes("name,town\nJosé,Málaga\n".encode("cp1252"))
    assert command("convert --from windows-1252 a.csv -o b.xlsx").exit_code == 0
    assert openpyxl.load_workbook("b.xlsx").active["B2"].value == "Málaga"


@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        (["12", "0", "n/a"], [(12, "0"), (0, "0"), ("n/a", "@")]),
        (["1.50", "-2.125"], [(1.5, "0.00"), (-2.125, "0.000")]),
        (["1.234,50", "7,5"], [(1234.5, "#,##0.00"), (7.5, "0.0")]),
    ],
)
def test_amounts_are_numbers_that_show_the_same_digits(command, values, wanted):
    assert [(cell.value, cell.number_format) for cell in column_as_saved(command, values)] == wanted


@pytest.mark.parametrize(
    "odd",
    ["01067", "+49", "1.234", "1e5", "-0", " 7", "١٢", "4111111111111111", "192.168.100.200", "2024-03-01"],
)
def test_one_value_that_is_no_plain_number_keeps_its_column_as_text(command, odd):
    assert [cell.value for cell in column_as_saved(command, ["80331", odd])] == ["80331", odd]


def test_a_text_that_is_no_table_is_refused(command):
    Path("a.txt").write_text("A letter.\nIt has no columns.\n")
    result = command("fix a.txt -o b.xlsx")
    assert result.exit_code and "end its name in .txt" in result.output and not Path("b.xlsx").exists()


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.text(min_size=1) | st.sampled_from(["_x0041_", "_x0041\r", "<r>a</r>", " a\r\n"]), min_size=1)
)
def test_any_text_is_read_as_it_was_written(texts):
    assert [unescape(text) for text in next(book_of(Sheet("a", [texts])).active.values)] == texts


def test_other_kinds_of_cell():
    row = (1, 2.5, True, None, datetime(2024, 3, 1, 12), time(6, 30))
    sheet = book_of(Sheet("a", [row, [date(1900, 1, 1), Formatted(0.5, "0%")]])).active
    assert next(sheet.values) == row
    assert (sheet["A2"].value, sheet["B2"].number_format) == (datetime(1900, 1, 1), "0%")


def test_sheets_get_names_that_excel_takes():
    names = ["R&D", "r&d", "a/b", "", "x" * 40, "x" * 41]
    book = book_of(*(Sheet(name, []) for name in names))
    assert book.sheetnames == ["R&D", "r&d (2)", "a_b", "Sheet", "x" * 31, "x" * 27 + " (2)"]


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ([[]] * 4, "over 3 rows"),
        ([[""] * 16_385], "over 16,384 columns"),
        ([["", "😀" * 16_384]], "cell B1 of “a” has over 32,767 characters"),
        ([["\udce9"]], "cannot be read as text"),
        ([[float("nan")]], "cannot hold"),
    ],
)
def test_what_excel_cannot_hold_is_refused(monkeypatch, rows, told):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    with pytest.raises(WorkbookError, match=told):
        book_of(Sheet("a", rows))


@pytest.mark.parametrize("fault", [lambda text, quote: text, lambda text, quote: "other"])
def test_a_fault_of_the_writer_is_caught_by_reading_back(monkeypatch, fault):
    monkeypatch.setattr(xlsx, "escape", fault)
    with pytest.raises(ReadBackError):
        book_of(Sheet("a", [["a & b"]]))
