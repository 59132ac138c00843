"""The XML of a new workbook, all but its cells."""

import re
from collections.abc import Collection
from html import escape
from itertools import count

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_BUILT_IN_FORMATS, _FIRST_OWN_FORMAT = {"General": 0, "@": 49}, 164
_LONGEST_NAME = 31
_NOT_IN_NAMES = re.compile(r"[\x00-\x1f\[\]:*?/\\\ud800-\udfff\ufffe\uffff]")

# Or Excel would mark each `000123` as a mistake, and offer to make it 123.
SHEET_END = (
    '</sheetData><ignoredErrors><ignoredError sqref="A1:XFD1048576" numberStoredAsText="1"/>'
    "</ignoredErrors></worksheet>"
)


class Styles:
    """Those that the cells have asked for."""

    def __init__(self) -> None:
        self._numbers = {("General", False, False): 0}

    def number_of(self, number_format: str, is_bold: bool, wraps: bool) -> int:
        return self._numbers.setdefault((number_format, is_bold, wraps), len(self._numbers))

    @property
    def xml(self) -> str:
        codes = dict.fromkeys(code for code, _, _ in self._numbers if code not in _BUILT_IN_FORMATS)
        own = dict(zip(codes, count(_FIRST_OWN_FORMAT), strict=False))
        formats = "".join(f'<numFmt numFmtId="{own[code]}" formatCode="{escape(code)}"/>' for code in own)
        formats = f'<numFmts count="{len(own)}">{formats}</numFmts>' if own else ""
        cells = "".join(
            f'<xf numFmtId="{(_BUILT_IN_FORMATS | own)[code]}" fontId="{is_bold:d}" fillId="0" borderId="0" '
            'xfId="0" applyNumberFormat="1" applyFont="1" applyAlignment="1">'
            f'<alignment vertical="top" wrapText="{wraps:d}"/></xf>'
            for code, is_bold, wraps in self._numbers
        )
        font = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
        return (
            f"{_XML}<styleSheet {_MAIN}>{formats}"
            f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>'
            '<fills count="2"><fill><patternFill patternType="none"/></fill>'
            '<fill><patternFill patternType="gray125"/></fill></fills>'
            '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
            '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
            f'<cellXfs count="{len(self._numbers)}">{cells}</cellXfs>'
            '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
            "</styleSheet>"
        )


def sheet_name(wanted: str, taken: Collection[str]) -> str:
    """The nearest that Excel allows."""
    refused = {"history", *(name.lower() for name in taken)}
    units = _NOT_IN_NAMES.sub("_", wanted).encode("utf-16-le")

    def ending_in(end: str) -> str:
        start = units[: 2 * (_LONGEST_NAME - len(end))].decode("utf-16-le", "ignore")
        return (start.strip("'") or "Sheet") + end

    names = (ending_in(f" ({number})" if number > 1 else "") for number in count(1))
    return next(name for name in names if name.lower() not in refused)


def sheet_member(number: int) -> str:
    return f"xl/worksheets/sheet{number}.xml"


def sheet_start(widths: list[int], heading: int | None) -> str:
    rows = 0 if heading is None else heading + 1
    frozen = f'<pane ySplit="{rows}" topLeftCell="A{rows + 1}" activePane="bottomLeft" state="frozen"/>'
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
        for number, width in enumerate(widths, 1)
    )
    return (
        f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        f"{frozen if rows else ''}</sheetView></sheetViews>"
        f"{f'<cols>{columns}</cols>' if columns else ''}<sheetData>"
    )


def around_sheets(names: list[str], styles: Styles) -> dict[str, str]:
    """The other members of the package, by their paths."""
    members = [sheet_member(number) for number in range(1, len(names) + 1)]
    kinds = {**dict.fromkeys(members, "worksheet"), "xl/styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/{path}" ContentType="{_MEDIA}.{kind}+xml"/>'
        for path, kind in {"xl/workbook.xml": "sheet.main", **kinds}.items()
    )
    sheets = "".join(
        f'<sheet name="{escape(name)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(names, 1)
    )
    return {
        "[Content_Types].xml": f'{_XML}<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'{_XML}<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relations({path.removeprefix("xl/"): kinds[path] for path in kinds}),
        "xl/styles.xml": styles.xml,
    }


def _relations(kinds: dict[str, str]) -> str:
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for number, (path, kind) in enumerate(kinds.items(), 1)
    )
    return f'{_XML}<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{items}</Relationships>'
