"""Where the XML of an Excel workbook names a sheet, a range, a column or the text of a cell."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from mojiscope.engine.containers.office.formula_texts import Use, uses_in
from mojiscope.engine.containers.office.quoted import CellTexts, folded
from mojiscope.engine.containers.office.references import Renames, in_pivot_formula, strings_in_excel
from mojiscope.engine.containers.office.xml_text import (
    TAG_REST,
    attributes,
    escaped,
    unescaped,
    with_attributes,
)

MAY_REFER = (
    r"xl/workbook\.xml|xl/(?:charts|chartsheets|tables|ctrlProps|drawings|pivotTables)/[^/]+\.xml"
    r"|xl/(?:slicer|timeline)Caches/[^/]+\.xml"
    r"|xl/drawings/[^/]+\.vml|xl/(?:drawings|worksheets)/_rels/[^/]+|docProps/app\.xml"
)
_FORMULAS = (
    r"f|formula[12]?|definedName|calculatedColumnFormula|totalsRowFormula|Fmla(?:Link|Range|Txbx)|lpstr"
)
# For each element, its attributes that refer, and to what.
_ATTRIBUTES = {
    "sheet": {"name": "sheet"},
    "worksheetSource": {"sheet": "sheet", "name": "defined"},
    "dataRef": {"sheet": "sheet", "name": "defined"},
    "rangeSet": {"sheet": "sheet", "name": "defined"},
    "definedName": {"name": "defined"},
    "table": {"name": "defined", "displayName": "defined"},
    "tableColumn": {"name": "column", "totalsRowLabel": "text"},
    "hyperlink": {"location": "formula"},
    "Relationship": {"Target": "link"},
    "sp": {"textlink": "formula"},
    "cfvo": {"val": "formula"},
    "formControlPr": dict.fromkeys(["fmlaLink", "fmlaRange", "fmlaGroup", "fmlaTxbx"], "formula"),
    "filter": {"val": "choice", "stringValue1": "pattern", "stringValue2": "pattern"},
    "customFilter": {"val": "pattern"},
    "cfRule": {"text": "pattern"},
    "cacheField": {"name": "text", "formula": "pivot formula"},
    "calculatedItem": {"formula": "pivot formula"},
    "s": {"v": "text"},
    "item": {"n": "text"},
    "pivotField": {"name": "text"},
    "dataField": {"name": "text"},
    "pivotTableDefinition": dict.fromkeys(
        ["rowHeaderCaption", "colHeaderCaption", "grandTotalCaption"], "text"
    ),
    "slicerCacheDefinition": {"sourceName": "text"},
    "timelineCacheDefinition": {"sourceName": "text"},
}
_REFERENCE = re.compile(
    rf"(<(?:\w+:)?({_FORMULAS})(?:\s{TAG_REST})?>)([^<]++)"
    rf"|<(?:\w+:)?({'|'.join(_ATTRIBUTES)})\s{TAG_REST}"
)
_FORMULA = re.compile(rf"<(?:\w+:)?(?:{_FORMULAS})(?:\s{TAG_REST})?>([^<]++)")
_IN_A_CACHE = re.compile(rf"<(?:\w+:)?(cacheField|groupItems|s)(?=[\s>]){TAG_REST}")


def with_references(xml: str, renames: Renames, table: str = "", texts: CellTexts | None = None) -> str:
    """`table` is the one that this XML describes. `texts` are those that it quotes, if not the book's."""

    def in_attribute(element: str, key: str, value: str) -> str:
        kind = _ATTRIBUTES.get(element, {}).get(key)
        new = _followed(kind, value, renames, table, texts or renames.texts) if kind else value
        is_listed = kind == "choice" and new != value and f'{key}="{escaped(new, True, True)}"' in xml
        return value if is_listed else new

    def rewrite(found: re.Match[str]) -> str:
        opener, holder, raw, element = found.groups()
        if element:
            return with_attributes(found[0], partial(in_attribute, element), True)
        if holder == "definedName":
            opener = with_attributes(opener, partial(in_attribute, holder), True)
        old = unescaped(raw, True)
        new = (
            renames.sheets(old)
            if holder == "lpstr" and old in renames.sheets.pairs
            else renames.in_excel(old)
        )
        return opener + (raw if new == old else escaped(new, True))

    return _REFERENCE.sub(rewrite, xml)


def quoted_texts(pieces: Iterable[str]) -> Iterator[Use]:
    """Those of formulas and lists of choices."""
    for raw in (raw for piece in pieces for raw in _FORMULA.findall(piece)):
        yield from uses_in(unescaped(raw, True), strings_in_excel)


def pivot_items(cache: Iterable[str]) -> list[set[str]]:
    """The names of a pivot table's fields, and the items of each."""
    lists = [fields := set[str](), set[str]()]
    for tag in (tag for piece in cache for tag in _IN_A_CACHE.finditer(piece)):
        if tag[1] == "s":
            lists[-1].add(attributes(tag[0], True).get("v", ""))
        else:
            fields.add(attributes(tag[0], True).get("name", ""))
            lists.append(set())
    return lists


def _followed(kind: str, value: str, renames: Renames, table: str, texts: CellTexts) -> str:
    match kind:
        case "sheet":
            return renames.sheets(value)
        case "defined":
            return renames.defined(value)
        case "column":
            return renames.columns[folded(table)](value) if folded(table) in renames.columns else value
        case "text" | "choice":
            return texts.whole(value)
        case "pattern":
            return texts.quoted(value)
        case "pivot formula":
            return in_pivot_formula(value, texts)
    return renames.in_excel(value) if kind == "formula" or value.startswith("#") else value
