"""Where the XML of an OpenDocument spreadsheet names a sheet, a range or the text of a cell."""

import re
from collections.abc import Iterator
from functools import partial

from mojiscope.engine.containers.office.formula_texts import Use, uses_in
from mojiscope.engine.containers.office.ods_cells import VALUE, unshown_values
from mojiscope.engine.containers.office.references import Renames, strings_in_open
from mojiscope.engine.containers.office.xml_text import TAG_REST, unescaped, with_attribute, with_attributes
from mojiscope.engine.repair.edits import replaced

_TAG = re.compile(rf"<([\w:.-]++)\s{TAG_REST}")
_REFERS = re.compile(r".*(?:formula|address|ranges?|condition|expression|linked-cell)|calcext:value")
_FORMULA = re.compile(r""":(?:formula|condition|expression|(?<=calcext:)value)\s*=\s*(["'])([^<]*?)\1""")
_QUOTES_A_CELL = {
    ("table:data-pilot-field", "table:source-field-name"),
    ("table:data-pilot-member", "table:name"),
    ("table:data-pilot-group-member", "table:name"),
    ("table:data-pilot-groups", "table:source-field-name"),
    ("table:data-pilot-field", "table:selected-page"),
    ("table:data-pilot-field-reference", "table:field-name"),
    ("table:data-pilot-field-reference", "table:member-name"),
    ("table:data-pilot-sort-info", "table:data-field"),
    ("table:data-pilot-display-info", "table:data-field"),
}
_HAS_A_DEFINED_NAME = re.compile("table:(?:named-range|named-expression|database-range|source-cell-range)")


def with_unshown_values(xml: str, renames: Renames) -> str:
    """Formulas compare them with other cells, so they follow those as a formula's strings do."""
    spans = [
        (*cell.span(1), with_attribute(cell[1], VALUE, renames.texts.quoted(value)))
        for cell, value in unshown_values(xml)
    ]
    return replaced(xml, spans)


def quoted_texts(xml: str) -> Iterator[Use]:
    for formula in _FORMULA.finditer(xml):
        yield from uses_in(unescaped(formula[2]), strings_in_open)
    yield from ((value, False) for _, value in unshown_values(xml))


def with_references(xml: str, renames: Renames) -> str:
    def change(element: str, key: str, value: str) -> str:
        if (element, key) == ("table:table", "table:name"):
            return renames.sheets(value)
        if key == "table:name" and _HAS_A_DEFINED_NAME.fullmatch(element):
            return renames.defined(value)
        if (element, key) in _QUOTES_A_CELL:
            return renames.texts.whole(value)
        if element.startswith("table:filter-") and key == "table:value":
            return renames.texts.quoted(value)
        if key == "xlink:href" and value.startswith("#"):
            return "#" + renames.in_open_formula(renames.sheets(value[1:]))
        return renames.in_open_formula(value) if _REFERS.fullmatch(key) else value

    def rewrite(tag: re.Match[str]) -> str:
        is_plain = tag[1] == "table:table-cell" and "formula" not in tag[0]
        return tag[0] if is_plain else with_attributes(tag[0], partial(change, tag[1]))

    return _TAG.sub(rewrite, xml)
