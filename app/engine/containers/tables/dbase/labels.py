"""The encoding that a table's readers take it to be in."""

import re

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.mail.labels import encoding_labelled
from mojiscope.engine.containers.tables.dbase.header import Header

# By the language driver's number in the header.
_PAGES = {
    "cp437": "01 09 0B 0D 0F 11 15 18 19 1B", "cp850": "02 0A 0E 10 12 14 16 1A 1D 25 37",
    "cp852": "1F 22 23 40 64 87", "cp857": "6B 88", "cp860": "24", "cp861": "67", "cp863": "1C 6C",
    "cp865": "08 17 66", "cp866": "26 65", "cp737": "6A 86", "cp874": "50 7C", "cp932": "13 7B",
    "cp936": "4D 7A", "cp949": "4E 79", "cp950": "4F 78", "cp1250": "C8", "cp1251": "C9",
    "cp1252": "03 57 58 59", "cp1253": "CB", "cp1254": "CA", "cp1255": "7D", "cp1256": "7E", "cp1257": "CC",
    "macintosh": "04", "mac-cyrillic": "96", "mac-latin2": "97", "mac-greek": "98", "kamenicky": "68",
    "mazovia": "69",
}  # fmt: skip
_DRIVERS = {int(number, 16): page for page, numbers in _PAGES.items() for number in numbers.split()}
_LEVEL_7_DRIVER = re.compile(rb"(?i)DB(?:(\d{3})|WIN)")


def label_of(cpg: bytes, header: Header) -> str:
    """Empty if nothing says. A .cpg file has the last word."""
    said = re.sub(r"^(?:ANSI|OEM) *", "", cpg.decode("ascii", "ignore").strip().upper())
    if part := re.fullmatch(r"(?:ISO)?[ -]?8859-?(\d+)", said):
        return f"iso-8859-{part[1]}"
    if not said and header.is_level_7 and (named := _LEVEL_7_DRIVER.match(header.data, 32)):
        return f"cp{int(named[1] or 1252)}"
    return "UTF-8" if said == "65001" else said or _DRIVERS.get(header.driver, "")


def number_of(encoding: Encoding) -> str | None:
    """As a .cpg file has it, for a code page that the header can name too."""
    return next(
        (page[2:] for page in _PAGES if page.startswith("cp") and encoding_labelled(page) is encoding), None
    )


def driver_of(number: str) -> int:
    return int(_PAGES[f"cp{number}"][:2], 16)
