"""Each way of saving in the window writes a true file, or says why it writes none."""

import gzip
import json
import zipfile

import openpyxl
import pytest

from mojiscope.engine.messages.window import dialogs, folders

TABLE = "id,name\n1,CafÃ© crÃ¨me\n2,MÃ¼ller\n"
REPAIRED = "id,name\n1,Café crème\n2,Müller\n"


def names(user):
    return sorted(path.name for path in user.folder.iterdir() if path.is_file())


def test_a_copy_is_packed_or_unpacked_as_its_name_says(user):
    user.open(TABLE)
    packed = user.picks("b.csv.gz")
    user.press("Ctrl+S")
    assert gzip.decompress(packed.read_bytes()).decode() == REPAIRED
    assert "2 cells changed in 1 column; all else is identical" in user.receipt
    user.open(packed.read_bytes(), "c.csv.gz")
    assert user.saved("d.csv") == REPAIRED


def test_a_false_suffix_is_refused(user):
    user.open(TABLE)
    user.picks("b.ods")
    user.answers = ["OK"]
    user.press("Ctrl+S")
    assert ("end its name in .csv" in user.questions[-1], names(user)) == (True, ["a.csv"])


def test_a_known_structure_is_not_converted(user):
    user.open(b"PGDMP\x01\x0e\0Caf\xe9", "a.db")
    user.picks("b.db")
    user.answers = ["OK"]
    user.press("Ctrl+S")
    assert ("Dump the database" in user.questions[-1], names(user)) == (True, ["a.db"])


def test_writing_over_a_file_with_two_names_is_announced(user):
    (user.folder / "twin").hardlink_to(user.open(TABLE))
    user.press("F5")
    user.picks("a.csv")
    user.answers = ["Cancel"]
    user.press("Ctrl+S")
    assert "1 other name" in user.questions[-1]


@pytest.mark.parametrize(
    ("original", "target", "answers"),
    [
        ("a.csv", "b.csv", []),
        ("a.csv", "a.csv", [dialogs.REPLACE_WITH_BACKUP()]),
        ("a.csv.gz", "b.csv.gz", []),
    ],
)
def test_a_copy_that_does_not_read_back_is_not_saved(user, faulty_writer, original, target, answers):
    data = gzip.compress(TABLE.encode()) if original.endswith(".gz") else TABLE.encode()
    path = user.open(data, original)
    user.picks(target)
    user.answers = [*answers, "OK"]
    user.press("Ctrl+S")
    assert all(words in user.questions[-1] for words in ("line 3", "a cell is gone", "as it was"))
    assert (names(user), path.read_bytes()) == ([original], data)


def test_a_folder_s_file_that_does_not_read_back_is_held(user, faulty_writer):
    (user.folder / "in").mkdir()
    (user.folder / "in/a.csv").write_bytes(TABLE.encode())
    user.window.open_path(user.folder / "in")
    user.settle()
    copies = user.picks("out")
    user.take(folders.WRITE_COPIES())
    assert ("1 held for review" in user.receipt, list(copies.glob("*"))) == (True, [])
    assert "a cell is gone" in user.tab.batch.rows[0].result


def test_the_list_of_a_workbook_s_changes_has_all_its_sheets(user):
    book = openpyxl.Workbook()
    for sheet, town in ((book.active, "MÃ¡laga"), (book.create_sheet("Second"), "KÃ¶ln")):
        sheet.append(["id", "town"])
        sheet.append([1, town])
    book.save(user.folder / "made.xlsx")
    user.open((user.folder / "made.xlsx").read_bytes(), "a.xlsx")
    report = user.picks("r.json")
    user.press("Ctrl+2")
    user.click(user.tab.changes.report_button)
    assert [
        (change["part"], change["cell"], change["after"]) for change in json.loads(report.read_bytes())
    ] == [
        ("sheet Sheet", "B2", "Málaga"),
        ("sheet Second", "B2", "Köln"),
    ]


def test_a_member_that_does_not_read_back_is_told_of(user, faulty_writer):
    with zipfile.ZipFile(user.folder / "made.zip", "w") as archive:
        archive.writestr("a.txt", "Le cafÃ© est trÃ¨s bon, et la crÃ¨me aussi.")
        archive.writestr("b.csv", TABLE)
    user.open((user.folder / "made.zip").read_bytes(), "a.zip")
    copy = user.picks("b.zip")
    user.answers = ["OK"]
    user.press("Ctrl+S")
    assert all(words in user.questions[-1] for words in ("b.csv is in the copy as it was", "a cell is gone"))
    with zipfile.ZipFile(copy) as archive:
        assert (archive.read("b.csv").decode(), "café" in archive.read("a.txt").decode()) == (TABLE, True)
