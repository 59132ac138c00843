"""Tells which kind of workbook, document or book a zip is, if any."""

import zipfile

from mojiscope.engine.containers.epub.book import Book
from mojiscope.engine.containers.office.documents import OpenDocument, Presentation, WordDocument
from mojiscope.engine.containers.office.ods import Spreadsheet
from mojiscope.engine.containers.office.package import Package, marks_of
from mojiscope.engine.containers.office.xlsx import Workbook
from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.text.source import Source

PACKAGES: list[type[Package]] = [Workbook, WordDocument, Presentation, Spreadsheet, OpenDocument, Book]
_BY_SUFFIX = {
    ".xlsx": Workbook,
    ".xlsm": Workbook,
    ".docx": WordDocument,
    ".pptx": Presentation,
    ".ods": Spreadsheet,
    ".odt": OpenDocument,
    ".odp": OpenDocument,
}


def package_in(source: Source, suffix: str) -> Package | None:
    """Raises `ContainerError` for one that is damaged or past a limit."""
    marks = marks_of(source)
    if package := next((package for package in PACKAGES if package.recognises(*marks)), None):
        return package(source)
    if suffix == ".epub":  # it is damaged, or does not say what it is
        return Book(source)
    if suffix in _BY_SUFFIX and not zipfile.is_zipfile(as_file(source)):
        return _BY_SUFFIX[suffix](source)  # which says how it is damaged
    return None
