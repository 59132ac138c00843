"""dBase tables and shapefiles, read back with pyshp, dbfread, dbf and GDAL."""

import json
import shutil
import subprocess
from pathlib import Path

import dbf
import dbfread
import pytest
import shapefile

from mojiscope.engine.batch import copy_writer

RUSSIAN = ["Зимняя дорога", "Тихая река", "Письмо другу", "Большой город", "Добрый вечер", "Новая книга"]
GERMAN = ["München", "Köln", "Düsseldorf", "Nürnberg", "Saarbrücken", "Osnabrück"]


def layer(texts=RUSSIAN, codec="cp1251", cpg=None, driver=0, name="NAME", width=None):
    with shapefile.Writer("in/towns", encoding=codec) as out:
        out.field(name, "C", width or max(len(text.encode(codec)) for text in texts))
        out.field("AREA", "N", 8, 2)
        for number, text in enumerate(texts):
            out.point(number, number)
            out.record(text, number / 2)
    Path("in/towns.prj").write_text('LOCAL_CS["plan"]')
    patch("in/towns.dbf", 29, bytes([driver]))
    if cpg:
        Path("in/towns.cpg").write_text(cpg)


def patch(name, at, new):
    data = Path(name).read_bytes()
    Path(name).write_bytes(data[:at] + new + data[at + len(new) :])


def names_in(stem):
    assert Path(f"{stem}.cpg").read_text() == "UTF-8"
    with shapefile.Reader(stem, encoding="utf-8") as reader:
        assert [(item.record[1] * 2, item.shape.points[0][0]) for item in reader] == [
            (n, n) for n in range(6)
        ]
        return [record[0] for record in reader.records()]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*")}


@pytest.mark.parametrize(
    ("texts", "options"),
    [
        (RUSSIAN, {}),
        (RUSSIAN, {"cpg": "UTF-8"}),
        (RUSSIAN, {"cpg": "1252"}),
        (RUSSIAN, {"codec": "cp866", "driver": 0xC9}),
        (RUSSIAN, {"codec": "utf-8", "driver": 0x57}),
        (GERMAN, {"codec": "cp850"}),
    ],
)
def test_the_encoding_is_found_from_the_text(command, texts, options):
    layer(texts, **options)
    assert command("check in").exit_code == 1
    assert command("fix in -o out").exit_code == 0
    assert names_in("out/towns") == texts
    assert Path("out/towns.dbf").read_bytes()[29] == 0
    assert contents("out")["towns.prj"] == contents("in")["towns.prj"]
    assert command("check out").exit_code == 0


@pytest.mark.parametrize("label", [{"cpg": "ANSI 1251"}, {"driver": 0xC9}])
def test_a_true_label_is_sound_until_utf8_is_asked_for(command, label):
    layer(**label)
    assert (command("check in").exit_code, command("fix in -o out").exit_code) == (0, 0)
    assert contents("out") == contents("in")
    command("convert in -o utf8")
    assert names_in("utf8/towns") == RUSSIAN


def test_a_western_table_only_gets_a_label(command):
    layer(GERMAN, "cp1252")
    assert "converted" in command("fix in -o out").stderr
    assert contents("out") == contents("in") | {"towns.cpg": b"1252"}
    assert command("check out").exit_code == 0
    command("convert in -o utf8")
    assert names_in("utf8/towns") == GERMAN


@pytest.mark.parametrize("suffix", ["dbf", "shp"])
def test_one_named_file_brings_its_sisters(command, suffix):
    layer([text.encode().decode("cp1252") for text in GERMAN], "utf-8", "UTF-8")
    assert command(f"fix in/towns.{suffix} -o copy.{suffix}").exit_code == 0
    assert names_in("copy") == GERMAN
    assert Path("copy.prj").exists()


@pytest.mark.skipif(not shutil.which("ogr2ogr"), reason="needs GDAL")
def test_gdal_reads_it_and_a_deleted_record_keeps_its_place(command):
    layer(name="Имя", driver=0x57)
    patch("in/towns.dbf", 97 + 22, b"*")
    command("fix in -o out")
    found = subprocess.check_output(["ogr2ogr", "-f", "GeoJSON", "/vsistdout/", "out/towns.shp"])
    features = [
        (f["properties"]["Имя"], f["geometry"]["coordinates"][0]) for f in json.loads(found)["features"]
    ]
    assert features == [(text, number) for number, text in enumerate(RUSSIAN) if number != 1]
    assert [record["Имя"] for record in dbfread.DBF("out/towns.dbf", "utf-8").deleted] == [RUSSIAN[1]]


def test_in_place_each_changed_file_has_a_backup(command):
    layer(cpg="1252")
    before = contents("in")
    assert command("fix in --in-place").exit_code == 0
    assert names_in("in/towns") == RUSSIAN
    assert {name: data for name, data in contents("in").items() if name.endswith(".bak")} == {
        f"{name}.bak": before[name] for name in ("towns.dbf", "towns.cpg")
    }


@pytest.mark.parametrize(("line", "cpg"), [("--in-place", "1252"), ("--in-place", None), ("-o out", None)])
def test_if_the_table_cannot_be_saved_no_sister_is(command, monkeypatch, line, cpg):
    def locked(*_):
        raise OSError("locked")

    layer(cpg=cpg)
    before = contents("in")
    monkeypatch.setattr(copy_writer, "save_over_original", locked)
    monkeypatch.setattr(copy_writer, "save_copy", locked)
    assert command(f"fix in {line}").exit_code == 1
    assert (contents("in"), contents("out")) == (before, {})


def test_if_the_table_cannot_be_saved_the_earlier_copy_stays_whole(command, monkeypatch):
    def full(*_):
        raise OSError("no space left")

    layer(texts=RUSSIAN[:3])
    command("fix in -o out")
    earlier = contents("out")
    shutil.rmtree("in")
    layer()
    with monkeypatch.context() as patched:
        patched.setattr(copy_writer, "save_copy", full)
        assert command("fix in -o out --force").exit_code == 1
    assert contents("out") == earlier
    assert command("fix in -o out --force").exit_code == 0
    assert (contents("out").keys(), contents("out") != earlier) == (earlier.keys(), True)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"texts": [*RUSSIAN, " ".join(RUSSIAN * 2)]}, "cell A8 (field NAME)"),
        ({"name": "Название", "codec": "koi8-r"}, "Название"),
    ],
)
def test_what_utf8_has_no_room_for_is_held(command, options, reason):
    layer(**options)
    result = command("fix in -o out")
    assert (result.exit_code, reason in result.stderr, contents("out")) == (3, True, {})
    command("fix in -o out --complete")
    assert contents("out") == contents("in")


def with_memos(kind):
    Path("in").mkdir()
    with dbf.Table("in/notes.dbf", "NAME C(13); NOTE M; N N(3,0)", codepage="cp1251", dbf_type=kind) as table:
        for number, text in enumerate(RUSSIAN):
            table.append((text, f"{text}.\r\n" * 20 * number + "End", number))
    patch("in/notes.dbf", 29, b"\x03")


@pytest.mark.parametrize("kind", ["db3", "fp", "vfp"])
def test_memos_are_repaired(command, kind):
    with_memos(kind)
    assert command("fix in -o out").exit_code == 0
    assert [tuple(record.values()) for record in dbfread.DBF("out/notes.dbf", "utf-8")] == [
        (text, f"{text}.\r\n" * 20 * number + "End", number) for number, text in enumerate(RUSSIAN)
    ]


def test_a_table_without_its_memos_is_held(command):
    with_memos("db3")
    Path("in/notes.dbt").unlink()
    result = command("fix in -o out")
    assert (result.exit_code, "memo file" in result.stderr, contents("out")) == (3, True, {})


def test_an_index_is_never_left_out_of_date(command):
    layer()
    Path("in/towns.cdx").write_bytes(bytes(512))
    patch("in/towns.dbf", 28, b"\1")
    assert command("fix in --in-place").exit_code == 3
    assert "towns.cdx" in command("fix in -o out").stderr
    assert (Path("out/towns.cdx").exists(), Path("out/towns.dbf").read_bytes()[28]) == (False, 0)


@pytest.mark.parametrize(
    ("at", "data", "problem"),
    [(4, b"\x99", "cut short"), (48, b"\xf0", "do not fit"), (15, b"\1", "encrypted")],
)
def test_a_bad_table_gets_an_error_and_no_copy(command, at, data, problem):
    layer()
    patch("in/towns.dbf", at, data)
    result = command("fix in -o out")
    assert (result.exit_code, problem in result.stderr, contents("out")) == (1, True, {})


@pytest.mark.parametrize("output", ["", "-o a.csv", "-o a.dbf.gz", "-o taken.dbf"])
def test_it_is_saved_only_where_its_sisters_can_be(command, output):
    layer()
    Path("taken.shp").write_text("mine")
    result = command(f"fix in/towns.dbf {output}")
    assert (result.exit_code, result.stdout, sorted(map(str, Path().glob("*")))) == (
        1,
        "",
        ["in", "taken.shp"],
    )


@pytest.mark.parametrize("driver", [0, 0x57])
def test_a_table_whose_names_would_not_fit_in_utf8_gets_true_labels(command, driver):
    layer(name="Название", driver=driver)
    assert command("fix in -o out").exit_code == 0
    assert [record["Название"] for record in dbfread.DBF("out/towns.dbf")] == RUSSIAN
    assert Path("out/towns.cpg").read_text() == "1251"
    assert command("check out").exit_code == 0
    assert command("convert in -o utf8").exit_code == 3
