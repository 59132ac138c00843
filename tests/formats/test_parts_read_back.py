"""A writer's fault holds a file made of parts, with the place and the reason."""

import gzip
import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from packages import package, repaired, saved
from texts import FRENCH, GERMAN, misread

from mojiscope.engine.containers.compressed import Compressed
from mojiscope.engine.containers.mail.messages import Mail
from mojiscope.engine.containers.office.documents import WordDocument
from mojiscope.engine.containers.office.ods import Spreadsheet
from mojiscope.engine.containers.office.xlsx import Workbook
from mojiscope.engine.containers.zip_files import ZipArchive
from mojiscope.engine.output.read_back import ReadBackError


@pytest.fixture
def spoil(monkeypatch):
    """Makes a kind of container write wrongly."""

    def spoil(kind, change):
        def blocks(*arguments, write=kind.blocks):
            right = b"".join(write(*arguments))
            wrong = change(right)
            assert wrong != right
            return [wrong]

        monkeypatch.setattr(kind, "blocks", blocks)

    return spoil


def in_member(name, old, new):
    def change(data):
        with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(out := io.BytesIO(), "w") as after:
            for member in before.infolist():
                content = before.read(member)
                assert member.filename != name or old.encode() in content
                after.writestr(member, content.replace(old.encode(), new.encode(), member.filename == name))
        return out.getvalue()

    return change


def workbook():
    book = openpyxl.Workbook()
    book.active.title = misread("Größe für Köln")
    book.active.append([misread(GERMAN), 5, f"='{book.active.title}'!B1", "=B1*2"])
    book.active.oddHeader.center.text = misread(FRENCH)
    return saved(book)


def document():
    made = docx.Document()
    made.add_paragraph(misread(GERMAN), "Title")
    made.core_properties.title = misread(FRENCH)
    return saved(made)


def spreadsheet():
    cell = f"<table:table-cell><text:p>{misread(GERMAN)}</text:p></table:table-cell>"
    content = f'<table:table table:name="S"><table:table-row>{cell}</table:table-row></table:table>'
    return package({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


SHEET, TEXT = "xl/worksheets/sheet1.xml", "word/document.xml"


@pytest.mark.parametrize(
    ("kind", "make", "member", "old", "new", "said"),
    [
        (Workbook, workbook, SHEET, "<v>5<", "<v>6<", "B1, the text is not what was decided"),
        (Workbook, workbook, SHEET, "B1*2", "B1*3", "sheet1.xml, f, something has changed"),
        (Workbook, workbook, SHEET, "Größe für Köln", misread("Größe für Köln"), "no longer leads"),
        (Workbook, workbook, SHEET, FRENCH, misread(FRENCH), "sheet1.xml, the text is not"),
        (Workbook, workbook, SHEET, "<sheetData>", "<sheetData><row/>", "the elements are not"),
        (Workbook, workbook, "xl/workbook.xml", "Köln", "Bonn", "names of sheets, the text is not"),
        (WordDocument, document, TEXT, "ü", "&", "document.xml, it cannot be read"),
        (WordDocument, document, TEXT, "ü", "u", "document.xml, the text is not"),
        (WordDocument, document, TEXT, '"Title"', '"Normal"', "w:val, something has changed"),
        (WordDocument, document, "docProps/core.xml", "é", "e", "core.xml, the text is not"),
        (Spreadsheet, spreadsheet, "content.xml", "ü", "u", "sheet S, A1, the text is not"),
        (ZipArchive, lambda: package({"a": misread(GERMAN)}), "a", "ü", "u", "a, the text is not"),
        (ZipArchive, lambda: package({"a": misread(GERMAN), "b": "x"}), "b", "x", "y", "b, something has"),
        (Workbook, lambda: package({"b.xlsx": workbook()}), SHEET, ">5<", ">6<", "b.xlsx, sheet"),
    ],
)
def test_a_wrong_member(spoil, kind, make, member, old, new, said):
    spoil(kind, in_member(member, old, new))
    with pytest.raises(ReadBackError, match=said):
        repaired(make())


def test_a_lost_member_or_a_wrong_name(spoil):
    data = package({misread(GERMAN): "x", "b": "y"})
    spoil(ZipArchive, lambda copy: copy.replace("ü".encode(), "ö".encode()))
    with pytest.raises(ReadBackError, match="not what was decided"):
        repaired(data)
    spoil(ZipArchive, lambda copy: package({GERMAN: "x"}))
    with pytest.raises(ReadBackError, match="list of members"):
        repaired(data)


def test_a_wrong_gzip_file(spoil):
    spoil(Compressed, lambda copy: copy[:-8] + bytes(8))
    with pytest.raises(ReadBackError, match="cannot be read"):
        repaired(gzip.compress(misread(GERMAN).encode()))


ENVELOPE = "From a@example.com Mon Jan  1 00:00:00 2024\n"
BOX = (
    f"{ENVELOPE}Message-ID: <1@example.com>\nTo: a@example.com; {misread('Jürgen Müller')} <b@example.com>\n"
    "Content-Type: multipart/mixed; boundary=b\n\n"
    f"--b\nContent-Type: text/plain; charset=utf-8\n\n{misread(GERMAN)}\n"
    "--b\nContent-Type: image/png; name=a.png\n\npicture\n--b--\n\n"
    f"{ENVELOPE}Message-ID: <2@example.com>\n\nsound\n"
).encode()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("a@example.com; ", "", "message 1, To, the headers or addresses"),
        ("SsO8", "SsO2", "message 1, the text is not"),
        ("charset=utf-8", "charset=latin1", "message 1, the text is not"),
        ("ü", "u", "message 1, the text is not"),
        ("picture", "pictura", "message 1, something has changed"),
        ("image/png", "image/gif", "message 1, its parts are not"),
        ("<1@", "<3@", "message 1, Message-Id"),
        ("sound", "found", "message 2, something has changed"),
        ("--b--\n\nFrom", "--b--\n\n>From", "message 1"),
    ],
)
def test_wrong_mail(spoil, old, new, said):
    spoil(Mail, lambda copy: copy.replace(old.encode(), new.encode()))
    with pytest.raises(ReadBackError, match=said):
        repaired(BOX)


def test_the_command_saves_no_such_copy(spoil, run):
    spoil(Workbook, in_member(SHEET, "<v>5<", "<v>6<"))
    Path("a.xlsx").write_bytes(workbook())
    result = run("fix", "a.xlsx", "-o", "b.xlsx")
    assert (result.exit_code, "B1" in result.stderr, Path("b.xlsx").exists()) == (3, True, False)
