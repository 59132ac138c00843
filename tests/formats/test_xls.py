"""Excel 97 workbooks, whose values are saved as xlsx or CSV."""

import csv
import io
import struct
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pytest
import xlwt
from texts import FRENCH, GERMAN, RUSSIAN, misread

DAY = datetime(2001, 2, 3)


def written(damage=misread, names=("Größenübersicht", "Other")):
    book = xlwt.Workbook()
    for name in names:
        sheet = book.add_sheet(damage(name))
        for column, value in enumerate([damage("Straße"), 2024, "code", "=x"]):
            sheet.write(0, column, value)
        for column, value in enumerate([damage(FRENCH), 1.5, "000123", True]):
            sheet.write(1, column, value)
        sheet.write(3, 0, damage(GERMAN))
        sheet.write(3, 1, DAY, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        sheet.write(3, 2, 1.25, xlwt.easyxf(num_format_str="[h]:mm"))
    book.add_sheet("Empty")
    book.save(out := io.BytesIO())
    return out.getvalue()


def old_sheet(text, code_page):
    """As Excel 3 wrote one."""
    cell = struct.pack("<4H", 1, 0, 0, len(text)) + text
    records = [(0x209, b"\0\0\x10\0\0\0"), (0x42, struct.pack("<H", code_page)), (0x204, cell), (0xA, b"")]
    return b"".join(struct.pack("<HH", kind, len(data)) + data for kind, data in records)


@pytest.mark.parametrize("damage", [misread, str])
def test_its_values_are_saved_as_xlsx(run, damage):
    Path("a.xls").write_bytes(written(damage))
    result = run("fix", "a.xls", "-o", "b.xlsx")
    assert (result.exit_code, result.stderr.count("formulas, formats, charts and macros stay behind")) == (
        0,
        1,
    )
    book = openpyxl.load_workbook("b.xlsx")
    assert book.sheetnames == ["Größenübersicht", "Other", "Empty"]
    assert list(book["Other"].values) == [
        ("Straße", 2024, "code", "=x"),
        (FRENCH, 1.5, "000123", True),
        (None,) * 4,
        (GERMAN, DAY, timedelta(hours=30), None),
    ]


def test_a_csv_file_gets_the_only_sheet_or_the_one_that_it_is_named_after(run):
    Path("a.xls").write_bytes(written())
    assert "as in b.Größenübersicht.csv" in run("fix", "a.xls", "-o", "b.csv").stderr
    assert not Path("b.csv").exists()
    assert "Only the sheet Other" in run("fix", "a.xls", "-o", "b.other.csv", "--bom").stderr
    Path("one.xls").write_bytes(written(names=["One"]))
    run("fix", "one.xls", "-o", "b.csv")
    assert Path("b.other.csv").read_bytes() == b"\xef\xbb\xbf" + Path("b.csv").read_bytes()
    rows = list(csv.reader(io.StringIO(Path("b.csv").read_text("utf-8"))))
    assert rows[1::2] == [[FRENCH, "1.5", "000123", "TRUE"], [GERMAN, "2001-02-03", "30:00:00", ""]]


def test_it_is_never_written_as_xls(fix, run):
    assert (fix("a.xls", data := written(), status=3), ".xlsx or .csv" in fix.said) == (None, True)
    assert (run("fix", "a.xls", "--in-place").exit_code, Path("a.xls").read_bytes()) == (3, data)
    assert "end its name in .xlsx" in run("fix", "a.xls", "-o", "b.ods").stderr
    assert run("check", "a.xls").exit_code == 1
    assert fix("b.xls", sound := written(str)) == sound


@pytest.mark.parametrize(("code_page", "codec"), [(1251, "cp1251"), (1252, "cp1251"), (1252, "utf-8")])
def test_an_older_ones_code_page_is_found_from_its_text(run, code_page, codec):
    Path("a.xls").write_bytes(old_sheet(RUSSIAN.encode(codec), code_page))
    run("fix", "a.xls", "-o", "b.xlsx")
    assert openpyxl.load_workbook("b.xlsx").active["A2"].value == RUSSIAN


def test_a_damaged_or_locked_one_gets_a_clear_error(run):
    whole = written()
    locked = whole.replace(b"\xe1\0\x02\0\xb0\x04", b"\x2f\0\x02\0\x01\0", 1)
    for data, told in ((whole[:1500], "damaged or cut short"), (locked, "locked with a password")):
        Path("a.xls").write_bytes(data)
        assert (told in run("fix", "a.xls", "-o", "b.xlsx").stderr, Path("b.xlsx").exists()) == (True, False)
