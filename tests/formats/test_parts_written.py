"""Files of parts, from real writers and with awkward values: a copy reads as the sound file does.

The net is off, so that it hides no fault. Each copy is then made again with it on, which must hold none.
"""

import email
import email.policy
import io
import mailbox
import tempfile
import zipfile
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import docx
import openpyxl
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from odf import dc, opendocument, table, teletype, text
from odf.office import Annotation
from packages import members, repaired, saved
from texts import FRENCH, GERMAN, misread

from mojiscope.engine.output import read_back

quickly = settings(max_examples=15, derandomize=True, deadline=None)
SIGNS = ["<a>", "]]>", "a & b", '"', "'", "\\", ",", ";", "  ", "_x0041_", "=?", "%41", "--", "From ", "1,5"]
SENTENCES = ["Schöne Grüße", "Jürgen Müller", "crème brûlée", "São Paulo, Málaga"]


def values(*more_signs):
    """Each is a function from the damage to a text: sound in any case, or damaged as a whole."""
    signs = st.sampled_from([*SIGNS, *more_signs])
    damaged = st.tuples(signs, st.sampled_from(SENTENCES), signs).map(" ".join)
    sound = st.lists(signs | st.sampled_from(["Zoë", "日本語", "Иван", "😀"]), min_size=1, max_size=3).map(
        " ".join
    )
    return damaged.map(lambda value: lambda damage: damage(value)) | sound.map(lambda value: lambda _: value)


def rows(*more_signs):
    return st.lists(st.lists(values(*more_signs), min_size=1, max_size=3), min_size=1, max_size=3)


def check(write, read, suffix=""):
    garbled = write(misread)
    with mock.patch.object(read_back, "IS_ON", False):
        copy = repaired(garbled, suffix)
    assert read(copy) == read(write(str))
    assert repaired(garbled, suffix) == copy


def all_xml(data):
    """But for whether spaces at the ends of a text are said to count, which they always may be."""
    files = {name: xml for name, xml in members(data).items() if name.endswith((".xml", ".rels"))}
    return {
        name: ElementTree.canonicalize(xml.decode().replace(' xml:space="preserve"', ""))
        if len(xml) < 99_999
        else xml
        for name, xml in files.items()
    }


@quickly
@given(rows("\n", "\t", "\r", "\x01"), st.sampled_from(["", "'s", " & Co", " (1)", "!"]), st.booleans())
def test_a_workbook_from_xlsxwriter(cells, ending, is_inline):
    def write(damage):
        with tempfile.TemporaryDirectory() as folder:
            book = xlsxwriter.Workbook(out := io.BytesIO(), {"constant_memory": is_inline, "tmpdir": folder})
            book.set_properties({"title": damage(GERMAN), "created": datetime(2020, 1, 1)})
            sheet = book.add_worksheet(name := damage("Größe für Köln") + ending)
            quoted = "'" + name.replace("'", "''") + "'"
            sheet.write_row(0, 0, [damage(GERMAN)] * 3)
            for number, row in enumerate(cells, 1):
                for column, value in enumerate(row):
                    sheet.write_string(number, column, value(damage))
            sheet.write_formula(9, 0, f'=COUNTIF({quoted}!A1:C4,"{damage(GERMAN)}")+{damage("Straße")}')
            book.define_name(damage("Straße"), f"={quoted}!$D$1")
            sheet.set_header(f'&L&"Arial,Bold"{damage("Übersicht")} && {damage("Grüße")}&R&P')
            sheet.data_validation("E1", {"validate": "any", "input_message": damage(f"<'{FRENCH}'>")})
            sheet.insert_textbox("F1", damage(f"{GERMAN}\n& {FRENCH}"))
            chart = book.add_chart({"type": "bar"})
            chart.add_series({"values": f"={quoted}!$D$1:$D$2"})
            chart.set_title({"name": damage("Größe der Städte")})
            sheet.insert_chart("H1", chart)
            book.close()
        return out.getvalue()

    check(write, all_xml)


@quickly
@given(rows("\n", "\t"))
def test_a_workbook_from_openpyxl(cells):
    def write(damage):
        book = openpyxl.Workbook()
        for row in [
            [damage(GERMAN)] * 3,
            [],
            *([f"x{value(damage)}" for value in row] for row in cells),
            [1.5, True],
        ]:
            book.active.append(row)
        book.create_sheet().append([damage(GERMAN), "=Sheet!A1"])
        return saved(book)

    check(write, lambda data: [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))])


@quickly
@given(rows("\n", "\t"))
def test_a_document_from_python_docx(paragraphs):
    def write(damage):
        document = docx.Document()
        document.core_properties.title = damage(FRENCH)
        document.sections[0].header.paragraphs[0].text = paragraphs[0][0](damage)
        document.add_table(1, 1).cell(0, 0).text = damage(GERMAN)
        for runs in paragraphs:
            paragraph = document.add_paragraph()
            for number, value in enumerate(runs):
                paragraph.add_run(value(damage) + " ").bold = number == 1
        return saved(document)

    check(write, all_xml)


def open_paragraph(value):
    teletype.addTextToElement(paragraph := text.P(), value)
    return paragraph


@quickly
@given(rows("\n", "\t"))
def test_a_document_from_odfpy(paragraphs):
    def write(damage):
        document = opendocument.OpenDocumentText()
        document.meta.addElement(dc.Title(text=damage(FRENCH)))
        document.text.addElement(text.H(outlinelevel=1, text=damage(GERMAN)))
        for spans in paragraphs:
            document.text.addElement(paragraph := text.P())
            for value in spans:
                teletype.addTextToElement(span := text.Span(), value(damage) + " ")
                paragraph.addElement(span)
        return saved(document)

    check(write, all_xml)


@quickly
@given(rows("\n", "\t"), st.integers(1, 3))
def test_a_spreadsheet_from_odfpy(cells, repeats):
    def write(damage):
        document = opendocument.OpenDocumentSpreadsheet()
        document.spreadsheet.addElement(sheet := table.Table(name=(name := damage("Größe für Köln"))))
        for texts in [[damage(GERMAN)] * 3, *([value(damage) for value in row] for row in cells)]:
            sheet.addElement(row := table.TableRow(numberrowsrepeated=repeats))
            for value in texts:
                row.addElement(cell := table.TableCell(valuetype="string", numbercolumnsrepeated=repeats))
                cell.addElement(open_paragraph(value))
        row.addElement(cell := table.TableCell(formula=f"of:=COUNTIF([$'{name}'.A1];\"{damage(GERMAN)}\")"))
        cell.addElement(note := Annotation())
        note.addElement(open_paragraph(damage(FRENCH)))
        return saved(document)

    check(write, all_xml)


def letter(damage, lines, name, transfer, policy):
    message = EmailMessage(policy)
    people = [Address(damage(name), "a", "example.com"), Address("O'Neil, Ann", "b", "example.com")]
    message["From"], message["To"] = people[0], people[::-1]
    message["Subject"] = damage(f"Re: {GERMAN}")
    message.set_content("\n".join([damage(GERMAN), *(value(damage) for value in lines)]), cte=transfer)
    message.add_attachment(
        misread(FRENCH).encode() * 99, "application", "pdf", filename=damage(f"{name}.pdf")
    )
    message.set_boundary("=?")
    return message.as_bytes()


def read_letter(data):
    message = email.message_from_bytes(data, policy=email.policy.default)
    people = [
        (person.display_name, person.addr_spec) for key in ("From", "To") for person in message[key].addresses
    ]
    parts = [
        (part.get_content_type(), part.get_filename(), part.get_content()) for part in message.iter_parts()
    ]
    return message.keys(), people, message["Subject"].strip(), parts


letters = st.tuples(
    st.lists(values("\n", " \n", "\n.", "=\n", "x" * 90), max_size=4),
    st.sampled_from(["Jürgen Müller", "Müller, Jörg", 'Jörg "Bär"', "Jörg (Köln)", "Müller; Söhne"]),
    st.sampled_from(["8bit", "base64", "quoted-printable"]),
)


@quickly
@given(letters, st.sampled_from([email.policy.default, email.policy.SMTP, email.policy.SMTPUTF8]))
def test_a_message_from_email(contents, policy):
    def read(data):
        keys, people, *others = read_letter(data)
        as_text = [(name.encode(errors="surrogateescape").decode(), address) for name, address in people]
        return keys, as_text, others

    check(lambda damage: letter(damage, *contents, policy), read, ".eml")


@quickly
@given(st.lists(letters, min_size=1, max_size=3))
def test_a_box_from_mailbox(messages):
    def write(damage):
        with tempfile.TemporaryDirectory() as folder:
            box = mailbox.mbox(Path(folder, "box"))
            for lines, name, transfer in messages:
                # Where a line of quoted-printable is cut depends on the damage, and so does which get a >.
                box.add(
                    letter(
                        damage,
                        lines,
                        name,
                        transfer.replace("quoted-printable", "8bit"),
                        email.policy.default,
                    )
                )
            box.close()
            return Path(folder, "box").read_bytes()

    def read(data):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "box").write_bytes(data)
            box = mailbox.mbox(Path(folder, "box"))
            found = [read_letter(box.get_bytes(key)) for key in box.iterkeys()]
            box.close()
            return found

    check(write, read)


@quickly
@given(st.lists(st.tuples(values(), values(), st.sampled_from([0, 8, 12])), min_size=1, max_size=4))
def test_an_archive_from_zipfile(files):
    def write(damage):
        with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo(f"{damage(GERMAN)}/"), b"")
            for number, (folder, name, method) in enumerate(files):
                path = f"{folder(damage)}/{number}{name(damage)}.txt"
                member, link = zipfile.ZipInfo(path), zipfile.ZipInfo(f"links/{number}")
                member.comment, link.external_attr = (
                    name(damage).encode() * (not path.isascii()),
                    0o120777 << 16,
                )
                archive.writestr(member, FRENCH if method == zipfile.ZIP_BZIP2 else damage(FRENCH), method)
                archive.writestr(link, f"../{path}")
        return out.getvalue()

    def read(data):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [
                (
                    member.filename,
                    member.comment,
                    member.external_attr,
                    member.compress_type,
                    archive.read(member),
                )
                for member in archive.infolist()
            ]

    check(write, read)
