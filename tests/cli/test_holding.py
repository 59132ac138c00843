"""A copy that does not read back as it should is held, whichever way it was to be written."""

import gzip
import json
import zipfile
from pathlib import Path

import pytest
from texts import FRENCH, misread

from mojiscope import HeldError, fix_file

TABLE = f'id,text\n1,"{misread(FRENCH)}"\n2,MÃ¼ller\n'.encode()


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "fix a.csv",
        "fix - --format csv",
        "fix a.csv -o b.csv",
        "fix a.csv -o b.csv.gz",
        "fix a.csv -o old.csv --force",
        "fix a.csv --in-place",
        "fix a.csv --dry-run",
        "fix a.csv --diff",
        "fix a.csv.gz -o b.csv.gz",
        "convert a.csv --from utf-8 --line-ends crlf",
    ],
)
def test_nothing_is_written_and_the_place_and_reason_are_told(command, faulty_writer, line):
    Path("a.csv").write_bytes(TABLE)
    Path("a.csv.gz").write_bytes(gzip.compress(TABLE))
    Path("old.csv").write_text("old")
    before = files()
    result = command(line, TABLE)
    assert (result.exit_code, result.stdout, files()) == (3, "", before)
    assert all(words in result.stderr for words in ("held for review", "line 3", "a cell is gone"))


def test_the_rest_of_a_batch_goes_on_and_a_held_file_is_set_aside(command, faulty_writer):
    Path("in").mkdir()
    Path("in/a.csv").write_bytes(TABLE)
    Path("in/b.txt").write_bytes(misread(FRENCH).encode())
    result = command("fix in -o out --complete --quarantine held --json --report r.json")
    held, converted = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, held["status"], converted["status"]) == (3, "held", "converted")
    assert "a cell is gone" in held["summary"]
    assert [files()[name] for name in ("out/a.csv", "held/a.csv", "out/b.txt")] == [
        TABLE,
        TABLE,
        FRENCH.encode(),
    ]
    changes = json.loads(Path("r.json").read_bytes())
    assert [change["made"] for change in changes if change["path"].endswith("a.csv")] == [False]


def test_a_member_that_fails_stays_as_it_was(command, faulty_writer):
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("a.csv", TABLE)
        archive.writestr("b.txt", misread(FRENCH))
    result = command("fix a.zip -o b.zip")
    assert (result.exit_code, "a.csv: held for review" in result.stderr) == (3, True)
    with zipfile.ZipFile("b.zip") as copy:
        assert (copy.read("a.csv"), copy.read("b.txt")) == (TABLE, FRENCH.encode())


def test_fix_file_raises_with_the_diagnosis(command, faulty_writer):
    Path("a.csv").write_bytes(TABLE)
    with pytest.raises(HeldError, match="line 3") as held:
        fix_file("a.csv", "b.csv", report="r.csv")
    assert held.value.diagnosis.best.stories
    assert list(files()) == ["a.csv"]


def test_the_summary_says_what_was_checked(command):
    Path("a.csv").write_bytes(TABLE)
    assert "2 cells changed in 1 column; all else is identical" in command("fix a.csv -o b.csv").stderr
    checked = json.loads(command("fix a.csv --dry-run --json").stdout)["checked"]
    assert checked == {"reader": "csv", "values": 2, "texts": 0, "columns": ["text"]}


@pytest.mark.parametrize("line", ["fix a.json", "convert a.json --from utf-8", "convert a.json --in-place"])
def test_stand_ins_that_would_merge_two_keys_hold_the_file(command, line):
    Path("a.json").write_bytes('{"café": 1, "cafè": 2}\n'.encode())
    before = files()
    result = command(f"{line} --to ascii --on-loss question-marks")
    assert (result.exit_code, result.stdout, files()) == (3, "", before)
    assert all(words in result.stderr for words in ("line 1", "caf?"))
