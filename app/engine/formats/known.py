"""Every format. One line here adds a format to the whole product."""

from functools import lru_cache

from mojiscope.engine.formats.code.character_constants import CharacterConstants
from mojiscope.engine.formats.code.doubled_backslashes import DoubledBackslashes
from mojiscope.engine.formats.code.gettext_files import Catalogue, CatalogueHeader
from mojiscope.engine.formats.code.properties import Properties, PropertiesBytes
from mojiscope.engine.formats.code.registry_files import RegistryFile
from mojiscope.engine.formats.code.server_pages import ServerPage
from mojiscope.engine.formats.code.settings_files import Ini, Toml, Yaml
from mojiscope.engine.formats.code.source_code import (
    CodingComment,
    EditorSettings,
    Perl,
    PowerShell,
    Python,
    Ruby,
)
from mojiscope.engine.formats.code.style_sheets import StyleSheet
from mojiscope.engine.formats.data.cards import CardCharsets, Cards
from mojiscope.engine.formats.data.gedcom import Gedcom, GedcomLines
from mojiscope.engine.formats.data.json_files import Json
from mojiscope.engine.formats.data.mysql import MySql
from mojiscope.engine.formats.data.ofx import Ofx
from mojiscope.engine.formats.data.postgresql import PostgreSql
from mojiscope.engine.formats.data.records import Records
from mojiscope.engine.formats.data.sql import Sql
from mojiscope.engine.formats.data.tables import SHEET, Delimited
from mojiscope.engine.formats.documents.latex import Latex
from mojiscope.engine.formats.documents.markup import Html, Markup, Xml
from mojiscope.engine.formats.documents.plain import Pasted
from mojiscope.engine.formats.documents.rtf import RichText, RtfBytes
from mojiscope.engine.formats.format import Format
from mojiscope.engine.formats.labelled import LABELLED, Unlisted
from mojiscope.engine.formats.syntax import Syntax

HEAD = 1 << 16
"""How much of a file its format is recognised by."""
AS_TEXT = ".as-text"
"""In place of a file's suffix, this turns all formats off."""
LINES = ".lines"
"""That of text from inside another file, which may start like any format and is in none."""

# Those that declare an encoding. A file can be in several, as XHTML is.
# Where two would change the same text, the earlier one does.
FORMATS: list[Format] = [
    Xml(),
    ServerPage(),
    Html(),
    StyleSheet(),
    RegistryFile(),
    Python(),
    Ruby(),
    Perl(),
    PowerShell(),
    CodingComment(),
    CatalogueHeader(),
    PropertiesBytes(),
    CardCharsets(),
    Gedcom(),
    Latex(),
    Ofx(),
    RtfBytes(),
    DoubledBackslashes(reads_bytes=True),
    DoubledBackslashes(reads_bytes=False),
    CharacterConstants(),
    EditorSettings(),
    *LABELLED,
]

# Those that hold values. A file is in the first that recognises it.
EVEN_WHEN_SOUND = (PostgreSql, MySql, Cards, GedcomLines, Catalogue, RichText, Pasted)
"""These may hide damage in ways of their own, so they are tried on every file."""
SYNTAXES = (
    *EVEN_WHEN_SOUND[:-1], Toml, Json, Properties, Markup, Yaml, Ini, Sql, Delimited, Records, Pasted,
)  # fmt: skip
_BY_SUFFIX: dict[str, type[Syntax]] = dict.fromkeys((SHEET, ".csv", ".tsv"), Delimited)


def formats_of(head: str, suffix: str) -> list[Format]:
    if suffix in (AS_TEXT, LINES, SHEET):
        return []
    found = [known for known in FORMATS if known.recognises(head, suffix.lower())]
    knows_labels = any(not isinstance(known, DoubledBackslashes | CharacterConstants) for known in found)
    return found if knows_labels or not Unlisted().recognises(head, suffix.lower()) else [*found, Unlisted()]


@lru_cache(maxsize=4)  # each stage of a diagnosis asks again
def syntax_of(head: str, suffix: str, among: tuple[type[Syntax], ...] = SYNTAXES) -> Syntax | None:
    """A table's first cell may start like anything, so there the suffix has the last word."""
    if suffix in (AS_TEXT, LINES):
        return None
    tried = [syntax for syntax in among if _BY_SUFFIX.get(suffix, syntax) is syntax]
    return next(filter(None, (syntax.recognised(head, suffix) for syntax in tried)), None)
