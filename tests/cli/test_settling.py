"""`--accept-doubtful` and `--misread`: the user settles what the engine will not."""

import json
from pathlib import Path

import openpyxl
import pytest
from texts import misread

from mojiscope import fix_file

# A changed address may be a broken one, so its repair is only offered.
GARBLED_LINK, LINK = "http://example.org/caf%C3%83%C2%A9", "http://example.org/caf%C3%A9"
NAMES = ["Paweł", "Michał", "Wałęsa", "Łukasz"]
ROWS = [("name", "town"), *((misread(name, "cp1250"), "Alcañiz") for name in NAMES)]


def table(rows):
    return "".join(",".join(row) + "\n" for row in rows)


def save_book(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.create_sheet("Other").append(["note", "MÃ¼ller in KÃ¶ln"])
    book.save("a.xlsx")


def read_book(name):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(name)]


def test_doubtful_repairs_are_made_when_accepted(command):
    data = table([("id", "link"), ("1", GARBLED_LINK)]).encode()
    usual, bold = (command(f"fix - --format csv {more}", data) for more in ("", "--accept-doubtful"))
    assert (usual.stdout_bytes, "--accept-doubtful" in usual.stderr) == (data, True)
    assert (bold.stdout, "--accept-doubtful" in bold.stderr) == (f"id,link\n1,{LINK}\n", False)
    assert "left as it is" not in bold.stderr


def test_accepting_guesses_no_letter_and_settles_no_encoding(command):
    lost = "Herr M?ller wohnt in K?ln und f?hrt gern nach M?nchen."
    assert command("fix - --accept-doubtful", lost.encode()).stdout == lost
    assert command("fix - --accept-doubtful", "1 я 2".encode("koi8_r")).exit_code == 3


def test_doubtful_repairs_in_a_workbook(command):
    save_book([("id", "link"), ("a", GARBLED_LINK)])
    fix_file("a.xlsx", "b.xlsx", accept_doubtful=True, report="r.json")
    assert read_book("b.xlsx") == [[("id", "link"), ("a", LINK)], [("note", "Müller in Köln")]]
    assert [change["made"] for change in json.loads(Path("r.json").read_bytes()) if change["cell"]] == [
        True
    ] * 2


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_named_misreading_is_undone_in_its_column_alone(command, codec):
    Path("a.csv").write_bytes(table(ROWS).encode(codec))
    result = command("fix a.csv --column name --misread cp1250:cp1252")
    assert result.stdout == table([ROWS[0], *((name, "Alcañiz") for name in NAMES)])
    assert "Written as Windows-1250, misread as Windows-1252" in result.stderr


@pytest.mark.parametrize(
    ("written", "text"), [("cp1250", "Paweł"), ("cp1257", "Šarūnas"), ("cp1254", "Işık")]
)
def test_a_named_misreading_of_a_whole_file(command, written, text):
    data = json.dumps({"name": misread(text, written)}).encode()
    assert json.loads(command(f"fix - --misread {written}:cp1252", data).stdout) == {"name": text}


def test_a_named_misreading_in_a_workbook(command):
    save_book(ROWS)
    fix_file("a.xlsx", "b.xlsx", columns=["name"], misread="windows-1250:windows-1252")
    assert read_book("b.xlsx") == [
        [ROWS[0], *((name, "Alcañiz") for name in NAMES)],
        [("note", "MÃ¼ller in KÃ¶ln")],
    ]


def test_a_named_misreading_merges_no_keys(command):
    data = '{"Pawe³": 1, "Paweł": 2, "who": "Micha³"}'.encode()
    assert json.loads(command("fix - --misread cp1250:cp1252", data).stdout) == {
        "Pawe³": 1, "Paweł": 2, "who": "Michał",
    }  # fmt: skip


def test_a_dump_s_tables_can_hold_what_a_named_misreading_gives(command):
    dump = (
        "/*!40101 SET NAMES utf8mb4 */;\n"
        "CREATE TABLE `t` (`name` varchar(20)) ENGINE=InnoDB DEFAULT CHARSET=latin1;\n"
        "INSERT INTO `t` VALUES ('Pawe³');\n"
    )
    copy = command("fix - --misread cp1250:cp1252", dump.encode()).stdout
    assert copy == dump.replace("³", "ł").replace("latin1", "utf8mb4")


def test_a_misreading_that_fits_nowhere_is_told_of(command):
    result = command("fix - --misread cp1250:cp1252", "Привет, мир".encode())
    assert (result.stdout, "fits none of this text" in result.stderr) == ("Привет, мир", True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--misread cp1250", "two different encodings"),
        ("--misread cp1250:windows-1250", "two different encodings"),
        ("--misread cp1250:windos-1252", "did you mean"),
        ("--misread cp1250:cp1252 --misread cp1251:cp1252", "give one --misread"),
    ],
)
def test_a_bad_misreading_is_refused(command, options, words):
    result = command(f"fix - {options}", b"text")
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_a_dump_s_tables_can_hold_what_is_accepted(command):
    dump = (
        "/*!40101 SET NAMES utf8mb4 */;\n"
        "CREATE TABLE `t` (`note` text) ENGINE=InnoDB DEFAULT CHARSET=latin1;\n"
        "INSERT INTO `t` VALUES ('With the wrong encoding you see \"ÐŸÑ€Ð¸Ð²ÐµÑ‚\", which is mojibake.');\n"
    )
    copy = command("fix - --accept-doubtful", dump.encode()).stdout
    assert copy == dump.replace(misread("Привет"), "Привет").replace("latin1", "utf8mb4")
