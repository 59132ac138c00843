"""The files that lie beside a dBase table's copy agree with it."""

from pathlib import Path

import pytest
import shapefile

TOWNS = ["Зимняя дорога", "Тихая река", "Письмо другу", "Большой город", "Добрый вечер"]
CODE_PAGE_AT, WINDOWS_1251 = 29, 0xC9


@pytest.fixture
def table(run):
    """A sound one, whose header alone names its code page."""
    with shapefile.Writer(dbf="a.dbf", encoding="cp1251") as writer:
        writer.field("NAME", "C", 20)
        for town in TOWNS:
            writer.record(town)
    data = bytearray(Path("a.dbf").read_bytes())
    data[CODE_PAGE_AT] = WINDOWS_1251
    Path("a.dbf").write_bytes(data)
    return bytes(data)


def test_an_earlier_copy_leaves_no_false_label(run, table):
    assert run("convert", "a.dbf", "-o", "b.dbf").exit_code == 0
    assert Path("b.cpg").read_text() == "UTF-8"
    assert run("fix", "a.dbf", "-o", "b.dbf", "--force").exit_code == 0
    assert (Path("b.dbf").read_bytes(), Path("b.cpg").read_text()) == (table, "1251")
    assert run("check", "b.dbf").exit_code == 0


def test_a_sound_table_gains_no_label(run, table):
    assert run("fix", "a.dbf", "-o", "b.dbf").exit_code == 0
    assert (Path("b.dbf").read_bytes(), Path("b.cpg").exists()) == (table, False)
