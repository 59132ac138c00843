"""What a workbook's formulas quote, and no cell holds, is repaired where that is safe, and else told."""

import io

import openpyxl
import pytest
from odf import meta, opendocument, table, text
from openpyxl.packaging.custom import StringProperty
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from packages import saved
from texts import GERMAN, misread


def workbook(formulas, choices="a,b", cell=GERMAN):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append([cell, *formulas])
    sheet.add_data_validation(DataValidation(type="list", formula1=f'"{choices}"', sqref="A2"))
    book.save(file := io.BytesIO())
    return file.getvalue()


def contents(data):
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    return [cell.value for cell in sheet[1]], sheet.data_validations.dataValidation[0].formula1


@pytest.mark.parametrize("damage", [str, misread])
def test_strings_and_choices_that_no_cell_holds(fix, damage):
    formulas, choices = ['=IF(A2="Geprüft","Rückfrage ""nötig""","später")'], "Geprüft,offen,Zurückgewiesen"
    copy = fix("a.xlsx", workbook(map(misread, formulas), misread(choices), damage(GERMAN)))
    assert contents(copy) == ([GERMAN, *formulas], f'"{choices}"')
    assert "left as it is" not in fix.said


@pytest.mark.parametrize(
    "formula",
    [
        '=HYPERLINK("C:\\Prüfberichte\\März.pdf")',
        '=LEFT("Prüfbericht März",5)',
        '=COUNTIF(A:A,"*Zubehör für*")',
    ],
)
def test_one_whose_repair_would_change_a_result_is_told(fix, formula):
    cell = "Zubehör für Geräte"
    copy = fix("a.xlsx", workbook([misread(formula), misread('="Rückfrage nötig"')], cell=cell))
    assert contents(copy)[0] == [cell, misread(formula), '="Rückfrage nötig"']
    assert misread(formula).split('"')[1] + " is left as it is" in fix.said


def test_a_formula_that_mends_garbled_letters_is_sound(fix):
    data = workbook(['=SUBSTITUTE(SUBSTITUTE(A1,"Ã©","é"),"Ã¼","ü")'])
    assert fix("a.xlsx", data) == data
    assert "garbled" not in fix.said


@pytest.mark.parametrize(
    "reference", ["T[[#This Row],{}]", "[[#This Row], {} ]", "T[[#Data],[#Totals],{0}:{0}]", "T[@[{}]]"]
)
def test_a_column_is_followed_with_or_without_brackets(fix, reference):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append([misread("Größe")])
    sheet.append([misread(GERMAN), misread(formula := f"=LEN({reference.format('Größe')})")])
    sheet.add_table(Table(displayName="T", ref="A1:A2"))
    sheet = openpyxl.load_workbook(io.BytesIO(fix("a.xlsx", saved(book)))).active
    assert (sheet["A1"].value, sheet["B2"].value) == ("Größe", formula)


def spreadsheet(*cells):
    """Each cell is the text that it shows, and its attributes."""
    book, sheet, row = opendocument.OpenDocumentSpreadsheet(), table.Table(name="a"), table.TableRow()
    for shown, attributes in cells:
        row.addElement(cell := table.TableCell(valuetype="string", **attributes))
        cell.addElement(text.P(text=shown))
    sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    return saved(book)


def open_cells(data):
    cells = opendocument.load(io.BytesIO(data)).getElementsByType(table.TableCell)
    return [(str(cell), cell.getAttribute("formula") or cell.getAttribute("stringvalue")) for cell in cells]


@pytest.mark.parametrize("damage", [str, misread])
def test_opendocuments_strings_are_repaired_or_told(fix, damage):
    free, fixed = 'of:=IF([.A2]="Geprüft";"Rückfrage ""nötig""";"x")', misread('of:=LEN("Prüfbericht März")')
    data = spreadsheet((damage(GERMAN), {}), ("x", {"formula": misread(free)}), ("18", {"formula": fixed}))
    assert open_cells(fix("a.ods", data)) == [(GERMAN, None), ("x", free), ("18", fixed)]
    assert misread("Prüfbericht März") + " is left as it is" in fix.said


@pytest.mark.parametrize(
    ("shown", "value"),
    [("Tür: Zubehör für Geräte", "Zubehör für Geräte"), ("", "Rückfrage nötig"), ("Gerät: neu", "neu")],
)
def test_a_cell_may_show_another_text_than_its_value(fix, shown, value):
    data = spreadsheet((misread(GERMAN), {}), (misread(shown), {"stringvalue": misread(value)}))
    assert open_cells(fix("a.ods", data)) == [(GERMAN, None), (shown, value)]


def with_named_ranges(names, formula):
    book = opendocument.load(io.BytesIO(spreadsheet((misread(GERMAN), {}), ("1", {"formula": formula}))))
    book.spreadsheet.addElement(ranges := table.NamedExpressions())
    for name in names:
        ranges.addElement(table.NamedRange(name=name, cellrangeaddress="$a.$A$1"))
    return saved(book)


def named_ranges(data):
    ranges = opendocument.load(io.BytesIO(data)).getElementsByType(table.NamedRange)
    return [named.getAttribute("name") for named in ranges], open_cells(data)[1][1]


@pytest.mark.parametrize(
    "formula",
    [
        "of:=SUM(Größe;a.Größe;$'a'.Größe)+Gebühr.jährlich*[.A1]",
        'of:=SUM(INDIRECT("Größe");INDIRECT("a.Größe"))',
    ],
)
def test_a_named_range_changes_with_the_formulas_that_use_it(fix, formula):
    names = ["Größe", "Gebühr.jährlich"]
    copy = fix("a.ods", with_named_ranges(map(misread, names), misread(formula)))
    assert named_ranges(copy) == (names, formula)
    assert "left as it is" not in fix.said


def test_a_named_range_stays_if_its_repair_is_taken_or_it_is_another_files(fix):
    names = [misread("Größe"), "Größe", misread("Gebühr")]
    formula = misread("of:=Größe+'file:///b.ods'#Gebühr+")
    copy = fix("a.ods", with_named_ranges(names, formula + misread("Gebühr")))
    assert named_ranges(copy) == ([*names[:2], "Gebühr"], formula + "Gebühr")
    assert f"The name {names[0]} is left as it is" in fix.said


@pytest.mark.parametrize("damage", [str, misread])
def test_the_garbled_name_of_a_property_is_told(fix, damage):
    name, excel, document = damage("Geprüft für"), openpyxl.Workbook(), opendocument.OpenDocumentText()
    excel.custom_doc_props.append(StringProperty(name=name, value="x"))
    document.meta.addElement(meta.UserDefined(name=name, text="x"))
    for file, data in ("a.xlsx", saved(excel)), ("a.odt", saved(document)):
        assert fix(file, data) == data
        assert ("Names of properties stay" in fix.said) == (damage is misread)
