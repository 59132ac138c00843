"""Workbooks and documents: only their text changes, and what refers to it follows."""

import io
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table
from packages import members, package, saved
from texts import FRENCH, GERMAN, RUSSIAN, misread

from mojiscope.engine.containers.diagnosing import diagnose_part
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.containers.office.references import Names, Renames
from mojiscope.engine.containers.office.runs import shared_out
from mojiscope.engine.fields.table import Table as Grid
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import Choices, HandEdit
from mojiscope.engine.text.source import BytesSource


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


def values(data):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data)).active.values]


def full_workbook(damage):
    book = openpyxl.Workbook()
    sheet, name, column = book.active, damage("Übersicht März"), damage("Größe")
    sheet.title = name
    for row in [
        ["Name", column],
        [damage(GERMAN), 1.5],
        [damage("Müller & Söhne\n<Köln>"), 2],
        ["Zoë", "007"],
    ]:
        sheet.append(row)
    sheet["D7"] = CellRichText(TextBlock(InlineFont(b=True), damage("Schöne Grü")), damage("ße aus Köln"))
    sheet["A2"].comment = Comment(damage(FRENCH), "Ann")
    sheet["B2"].number_format = "0.0%"
    sheet.add_table(Table(displayName="Sizes", ref="A1:B4"))
    other = book.create_sheet("Sums")
    other.append(
        [
            f"=SUM('{name}'!B2:B3)",
            f"=SUM(Sizes[{column}])",
            f"=COUNTIF('{name}'!A:A,\"{damage(GERMAN)}\")",
            "=1+A1",
        ]
    )
    (chart := BarChart()).add_data(Reference(sheet, 2, 2, 2, 3))
    other.add_chart(chart, "A4")
    book.defined_names["Total"] = DefinedName("Total", attr_text=f"'{name}'!$B$2")
    return saved(book)


def test_a_workbook_is_as_its_writer_would_have_saved_it(fix):
    def parsed(data):
        return {name: ElementTree.canonicalize(xml.decode()) for name, xml in members(data).items()}

    garbled = full_workbook(misread)
    copy = fix("a.xlsx", garbled)
    assert parsed(copy) == parsed(full_workbook(str))
    assert members(copy)["xl/styles.xml"] == members(garbled)["xl/styles.xml"]
    assert fix("b.xlsx", sound := full_workbook(str)) == sound


def test_detect_and_check_name_the_sheet_and_the_cell(run):
    Path("a.xlsx").write_bytes(book_of(["id", "text"], [1, "two\nlines"], [], [2, misread(GERMAN)]))
    assert re.search(
        r"Excel workbook.*sheet Sheet: .*column text: .* cell B4", run("detect", "a.xlsx").stdout, re.S
    )
    assert run("check", "a.xlsx").stdout.startswith("a.xlsx:sheet Sheet:B4: ")


def with_shared_strings(*strings, cells):
    """As Excel itself writes them."""
    files = members(book_of(["x"]))
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    items = "".join(f"<si><t>{text}</t></si>" for text in strings)
    files["xl/sharedStrings.xml"] = f'<sst {main} uniqueCount="{len(strings)}">{items}</sst>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"
    content = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    for name, entry in {
        "xl/_rels/workbook.xml.rels": f'<Relationship Id="s" Type="{kind}" Target="sharedStrings.xml"/>',
        "[Content_Types].xml": f'<Override PartName="/xl/sharedStrings.xml" ContentType="{content}"/>',
    }.items():
        if b"sharedStrings" not in files[name]:
            files[name] = files[name].replace(b"</", entry.encode() + b"</")
    rows = "".join("<row>" + "".join(f'<c t="s"><v>{at}</v></c>' for at in row) + "</row>" for row in cells)
    files["xl/worksheets/sheet1.xml"] = f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>"
    return package(files)


def test_a_string_that_two_columns_share_is_repaired_in_the_chosen_one(fix):
    data = with_shared_strings("a", "b", misread(GERMAN), cells=[[0, 1], [2, 2]])
    assert values(fix("a.xlsx", data, "--column", "b")) == [["a", "b"], [misread(GERMAN), GERMAN]]
    assert values(fix("a.xlsx", data)) == [["a", "b"], [GERMAN, GERMAN]]
    assert fix("a.xlsx", data, "--column", "town", status=1) is None


def test_columns_may_be_chosen_from_different_sheets(fix):
    book = openpyxl.Workbook()
    for sheet, name in [(book.active, "town"), (book.create_sheet(), "street")]:
        sheet.append([name, "note"])
        sheet.append([misread(GERMAN), misread(FRENCH)])
    book.save(saved := io.BytesIO())
    copy = fix("a.xlsx", saved.getvalue(), "--column", "town", "--column", "street")
    rows = [list(sheet.values)[1] for sheet in openpyxl.load_workbook(io.BytesIO(copy))]
    assert rows == [(GERMAN, misread(FRENCH))] * 2
    assert fix("a.xlsx", saved.getvalue(), "--column", "town", "--column", "stret", status=1) is None


def test_excels_own_escapes_hide_no_damage(fix):
    escaped = re.sub("[\x80-\x9f]", lambda each: f"_x{ord(each[0]):04X}_", misread(RUSSIAN))
    copy = fix("a.xlsx", with_shared_strings(f"{escaped}_x000D_", cells=[[0]]))
    assert f">{RUSSIAN}_x000D_</t>" in members(copy)["xl/sharedStrings.xml"].decode()


def test_no_two_sheets_or_table_columns_get_one_name(fix):
    book = openpyxl.Workbook()
    book.active.title = "Größe"
    book.create_sheet(misread("Größe"))
    book.active.append(["Größe", misread("Größe")])
    book.active.append([1, misread(GERMAN)])
    book.active.add_table(Table(displayName="T", ref="A1:B2"))
    copy = fix("a.xlsx", saved(book))
    assert openpyxl.load_workbook(io.BytesIO(copy)).sheetnames == ["Größe", misread("Größe")]
    assert values(copy) == [["Größe", misread("Größe")], [1, GERMAN]]


def test_a_cell_can_be_corrected_by_hand_unless_it_is_a_number():
    container = container_of(BytesSource(book_of(["name", "n"], ["Muller", 5])))
    part = container.parts[0]
    reading = diagnose_part(part, source := part.open(), Hints()).best
    grid = Grid.of(source, reading)

    def with_edit(cell, text):
        choices = Choices(hand_edits=(HandEdit(cell.start, cell.end, grid.written(text, cell)),))
        return b"".join(ContainerExport(container, Hints(), decided={part: (reading, choices)}).blocks())

    name, number = grid.rows(1, 1, reading)[0]
    assert values(with_edit(name, 'Müller, "J"'))[1] == ['Müller, "J"', 5]
    with pytest.raises(ValueError, match="cell B2"):
        with_edit(number, "6")


def word_document(*runs, more=None):
    body = "".join(f"<w:r><w:rPr><w:b/></w:rPr>{run}</w:r>" for run in runs)
    document = f'<w:document xmlns:w="w"><w:body><w:p>{body}</w:p></w:body></w:document>'
    return package(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": document,
            "word/media/a.png": "Ã©",
            **(more or {}),
        }
    )


def test_a_letter_that_is_cut_between_runs(fix):
    runs = ["<w:t>El cafÃ</w:t>", "<w:t>© de MarÃ</w:t><w:softHyphen/>", "<w:t>a estÃ¡ cerrado</w:t>"]
    found = members(fix("a.docx", word_document(*runs)))
    texts = [
        "".join(run.itertext()) for run in ElementTree.fromstring(found["word/document.xml"]).iter("{w}r")
    ]
    assert (texts, found["word/media/a.png"].decode()) == (["El café", " de Marí", "a está cerrado"], "Ã©")
    assert b'<w:t xml:space="preserve"> de' in found["word/document.xml"]


@given(
    st.lists(st.sampled_from(["é", "Привет", " ", "a", "日本", "😀", "\n"]).map(str), min_size=1, max_size=8)
)
def test_each_run_gets_its_own_letters_back(runs):
    assert shared_out([misread(run) for run in runs], "".join(runs)) == runs


def test_what_is_signed_or_defines_entities_is_not_changed(fix):
    text = f"<w:t>{misread(GERMAN)}</w:t>"
    assert fix("a.docx", word_document(text, more={"_xmlsignatures/sig1.xml": "<a/>"}), status=3) is None
    assert "signed" in fix.said
    bomb = {"word/document.xml": f'<!DOCTYPE a [<!ENTITY e "x">]><w:p>{text}</w:p>'}
    assert fix("a.docx", word_document(more=bomb), status=1) is None
    assert "entities" in fix.said


def spreadsheet(damage, twins):
    def cell(text, times=1):
        repeats = f' table:number-columns-repeated="{times}"'
        return f"<table:table-cell{repeats}><text:p>{text}</text:p></table:table-cell>"

    name = damage("Übersicht März")
    note = f"<office:annotation><text:p>{damage(FRENCH)}</text:p></office:annotation>"
    styled = f"<text:p>{damage('Schöne')}<text:s/><text:span>{damage('Grüße')}</text:span></text:p>"
    content = (
        f'<office:spreadsheet><table:table table:name="{name}">'
        f"<table:table-row>{cell('a')}{cell('b')}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="2">'
        f"{''.join(cell(*twin) for twin in twins)}</table:table-row>"
        f"<table:table-row><table:table-cell>{note}{styled}</table:table-cell>"
        f'<table:table-cell table:formula="of:=[$&apos;{name}&apos;.A1]"/></table:table-row>'
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/>'
        "</table:table-row></table:table></office:spreadsheet>"
    )
    return package({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def test_an_opendocument_spreadsheet(fix):
    garbled = spreadsheet(misread, [(misread(GERMAN), 2)])
    assert members(fix("a.ods", garbled)) == members(spreadsheet(str, [(GERMAN, 2)]))
    one_column = spreadsheet(misread, [(misread(GERMAN), 1), (GERMAN, 1)])
    assert members(fix("a.ods", garbled, "--column", "b")) == members(one_column)


def test_a_text_is_repaired_alike_in_every_sheet_and_in_what_searches_for_it(fix):
    def written(damage):
        book = openpyxl.Workbook()
        for text in [GERMAN, FRENCH, "Jürgen Müller", "Иван Петров", "É", "Ω"]:
            book.active.append([damage(text)])
        other = book.create_sheet("Other")
        other.append([damage("É"), f'=COUNTIF(Sheet!A:A,"{damage("Jür")}*")', '="São "&A1'])
        other.append([damage("Ω"), f'=SEARCH("{damage("Пет")}",Sheet!A4)', "São Paulo"])
        return saved(book)

    def cells(data):
        return [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))]

    assert cells(fix("a.xlsx", written(misread))) == cells(written(str))
    assert "left as it is" not in fix.said


def test_opendocument_may_quote_a_reference_in_excels_style():
    formula = "of:=INDIRECT(\"'{0}'!B5\")+INDIRECT(\"'{0}'.B5\")"
    assert Renames(sheets=Names({misread("März"): "März"})).in_open(
        formula.format(misread("März"))
    ) == formula.format("März")


def with_changes(data, changes):
    """Of members, each by a function of its text."""
    files = members(data)
    return package(files | {name: change(files.get(name, b"").decode()) for name, change in changes.items()})


def test_a_member_named_in_another_case_or_written_in_utf16(fix):
    data = with_shared_strings(misread(GERMAN), cells=[[0]])
    changes = {
        "xl/_rels/workbook.xml.rels": lambda xml: xml.replace("sharedStrings.xml", "SharedStrings.XML"),
        "xl/sharedStrings.xml": lambda xml: f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode("utf-16"),
    }
    strings = members(fix("a.xlsx", with_changes(data, changes)))["xl/sharedStrings.xml"]
    assert strings.decode("utf-16").endswith(f">{GERMAN}</t></si></sst>")


def test_a_phonetic_spelling_stays_over_its_word(fix):
    def strings(damage):
        start, end = len(damage("東京都の")), len(damage("東京都の会議室"))
        sound = f'<rPh sb="{start}" eb="{end}"><t>{damage("カイギシツ")}</t></rPh>'
        data = with_shared_strings(damage("東京都の会議室です"), cells=[[0]])
        return with_changes(data, {"xl/sharedStrings.xml": lambda xml: xml.replace("</si>", f"{sound}</si>")})

    assert members(fix("a.xlsx", strings(misread))) == members(strings(str))


def towns(damage, *formulas):
    book = xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True})
    sheet, sums = book.add_worksheet(damage("Übersicht")), book.add_worksheet("Sums")
    rows = [[damage(town), size] for size, town in enumerate(["Köln", "München", "Zürich", "São Paulo"], 1)]
    columns = [{"header": damage("Städte")}, {"header": damage("Größe")}]
    sheet.add_table("A1:B5", {"name": "T", "columns": columns, "data": rows})
    book.define_name(damage("Straße"), f"='{damage('Übersicht')}'!$B$5")
    sums.write_row("B1", [damage("Straße"), damage("Übersicht")])
    for row, formula in enumerate(formulas):
        sums.write_formula(row, 0, formula, None, "")
    book.close()
    return out.getvalue()


FORMULAS = {
    "=SUM(t[größe])": "10",
    "=SUM('ÜBERSICHT'!B2:B3)+STRAßE": "7",
    "=INDIRECT(B1)": "4",
    '=INDIRECT("\'"&C1&"\'!B3")': "2",
    '=COUNTIF(T[Städte],"KöLN")': "1",
    '=SUMPRODUCT(EXACT(T[Städte],"KöLN")*1)': "0",
    '=VLOOKUP("Z"&"ürich",T[],2,0)': "3",
}


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_every_result_holds_in_libreoffice(fix, tmp_path):
    data = towns(misread, *map(misread, FORMULAS))
    fix("a.xlsx", data)
    Path("column.xlsx").write_bytes(fix("b.xlsx", data, "--column", "B"))
    names = ["a", "copy-a", "column"]
    sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,2"
    command = [
        "soffice",
        f"-env:UserInstallation={tmp_path.as_uri()}/profile",
        "--headless",
        "--convert-to",
        sheet,
    ]
    subprocess.run([*command, *(f"{name}.xlsx" for name in names)], check=True, capture_output=True)
    for name in names:
        lines = Path(f"{name}-Sums.csv").read_text(encoding="utf-8").splitlines()
        assert [line.split(",")[0] for line in lines] == list(FORMULAS.values()), name


@pytest.mark.parametrize(
    ("formula", "repair"),
    [
        ("=SUM(t[größe])+[größe]", "SUM(t[Größe])+[Größe]"),
        ("='ÜBERSICHT'!B2+STRAßE", "'Übersicht'!B2+Straße"),
        ('=COUNTIF(T[Städte],"<>KöLN")', 'COUNTIF(T[Städte],"<>KöLN")'),
    ],
)
def test_the_case_of_a_name_does_not_count(fix, formula, repair):
    copy = fix("a.xlsx", towns(misread, misread(formula)))
    assert openpyxl.load_workbook(io.BytesIO(copy))["Sums"]["A1"].value == f"={repair}"


def test_names_in_another_workbook_stay(fix):
    formula = misread("=[1]Übersicht!Straße+'[1]Übersicht'!Straße+[1]!Straße")
    book = openpyxl.load_workbook(io.BytesIO(fix("a.xlsx", towns(misread, formula))))
    assert (book["Sums"]["A1"].value, list(book.defined_names)) == (formula, ["Straße"])


def test_names_that_a_macro_may_use_stay_with_the_cells_that_hold_them(fix):
    data = with_changes(towns(misread, "=INDIRECT(B1)"), {"xl/vbaProject.bin": lambda _: "x"})
    book = openpyxl.load_workbook(io.BytesIO(fix("a.xlsm", data)))
    assert [*book.defined_names, book.sheetnames[0]] == [misread("Straße"), misread("Übersicht")]
    assert (book["Sums"]["B1"].value, book.worksheets[0]["A2"].value) == (misread("Straße"), "Köln")
    assert "macro" in fix.said


def test_a_pivot_tables_items_change_everywhere_or_nowhere(fix):
    def book(damage):
        items = [damage("München"), damage("Zürich"), "Köln", misread("Köln")]
        listed = "".join(f'<s v="{item}"/>' for item in items)
        cache = (
            '<pivotCacheDefinition><cacheSource><worksheetSource sheet="Sheet"/></cacheSource>'
            f'<cacheField name="{damage("Städte")}"><sharedItems>{listed}</sharedItems></cacheField>'
            f'<cacheField name="x" formula="&apos;{damage("Städte")}&apos;*2"/></pivotCacheDefinition>'
        )
        data = with_shared_strings(damage("Städte"), *items, cells=[[number] for number in range(5)])
        return with_changes(data, {"xl/pivotCache/pivotCacheDefinition1.xml": lambda _: cache})

    assert members(fix("a.xlsx", book(misread))) == members(book(str))
    assert "pivot table" in fix.said


def test_deletions_and_fields(fix):
    def document(damage, cut):
        def field(instruction):
            begin, end = (f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "end"))
            return f'{begin}<w:instrText xml:space="preserve">{instruction}</w:instrText>{end}'

        start, deleted, inserted = cut
        body = (
            f"<w:p><w:t>{damage(GERMAN)}</w:t>"
            f"<w:del><w:delText>{damage('mögen Äpfel')}</w:delText></w:del></w:p>"
            f"<w:p><w:t>{start}</w:t><w:del><w:delText>{deleted}</w:delText></w:del>"
            f"<w:ins><w:t>{inserted}</w:t></w:ins><w:t>ller</w:t></w:p><w:p>"
            + field(damage('IF 1 = 1 "Schöne Grüße" "x"'))
            + "".join(map(field, map(misread, ['REF "Größe"', 'IF Größe = 1 "x"', 'QUOTE "“Grüße”"'])))
        )
        return word_document(more={"word/document.xml": f"<w:body>{body}</w:p></w:body>"})

    assert members(fix("a.docx", document(misread, ["MÃ", "¶", "¼"]))) == members(document(str, "Möü"))


def test_a_locked_opendocument_file_is_skipped(run):
    Path("in").mkdir()
    for name, kind in [("a.odt", "text"), ("a.ods", "spreadsheet")]:
        files = {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": bytes(range(256)),
            "META-INF/manifest.xml": "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>",
        }
        Path("in", name).write_bytes(package(files))
    result = run("fix", "in", "-o", "out")
    assert (result.exit_code, "2 skipped" in result.stderr) == (0, True)
    assert "password" in run("fix", "in/a.odt", "-o", "b.odt").stderr


def test_a_long_document_is_read_in_pieces_and_a_long_paragraph_is_refused(fix, monkeypatch):
    monkeypatch.setattr("mojiscope.engine.containers.office.package.LARGEST_XML", 1 << 19)

    def document(damage, between):
        runs = between.join([f"<w:r><w:t>{damage('Schöne Grüße ')}</w:t>{' ' * 999}</w:r>"] * 999)
        return word_document(
            more={
                "word/document.xml": f"<w:body><w:p>{runs}</w:p></w:body>".replace(
                    "<w:t>", '<w:t xml:space="preserve">'
                )
            }
        )

    assert members(fix("a.docx", document(misread, "</w:p><w:p>"))) == members(document(str, "</w:p><w:p>"))
    assert fix("a.docx", document(misread, ""), status=1) is None
    assert "limit" in fix.said


@pytest.mark.parametrize("code", ['0.00 "€"', "[$€-407] #,##0", '0 "Stück";-0 "Stück"'])
def test_a_number_format_is_repaired(fix, code):
    book = openpyxl.Workbook()
    book.active.append([misread(GERMAN), 1.5])
    book.active["B1"].number_format = misread(code)
    cell = openpyxl.load_workbook(io.BytesIO(fix("a.xlsx", saved(book)))).active["B1"]
    assert (cell.value, cell.number_format) == (1.5, code)


def test_a_number_that_is_shown_in_a_garbled_format_keeps_its_value(fix):
    def spreadsheet(damage):
        prefixes = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "number", "table", "text"))
        content = (
            f"<office:document-content {prefixes}><number:number-style><number:text> €</number:text>"
            '</number:number-style><table:table table:name="a"><table:table-row>'
            f"<table:table-cell><text:p>{GERMAN}</text:p></table:table-cell>"
            '<table:table-cell office:value-type="float" office:value="1.5"><text:p>1.50 €</text:p>'
            "</table:table-cell></table:table-row></table:table></office:document-content>"
        )
        kind = "application/vnd.oasis.opendocument.spreadsheet"
        return package({"mimetype": kind, "content.xml": damage(content)})

    assert members(fix("a.ods", spreadsheet(misread))) == members(spreadsheet(str))
