"""What a workbook's formulas quote, and no cell holds, is repaired where that is safe, and else told."""

import io

import openpyxl
import pytest
from odf import opendocument, table, text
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
