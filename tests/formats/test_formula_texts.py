"""What a workbook's formulas quote, and no cell holds, is repaired where that is safe, and else told."""

import io

import openpyxl
import pytest
from openpyxl.worksheet.datavalidation import DataValidation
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
