"""How a format spells the characters that it cannot hold as they are."""

from mojiscope.engine.formats.escapes.backslashes import (
    BACKSLASHES,
    UNICODE_ESCAPE,
    Backslashes,
    LooseUnicode,
    Unprintable,
    has_escaped_halves,
    with_bytes_as_latin_1,
)
from mojiscope.engine.formats.escapes.entities import NOT_IN_XML, Entities, HtmlEntities, XmlEntities
from mojiscope.engine.formats.escapes.escaping import OPAQUE, Bare, Escaping, Table
from mojiscope.engine.formats.escapes.percent import PERCENT_CHARACTER, Percent

__all__ = [
    "BACKSLASHES",
    "NOT_IN_XML",
    "OPAQUE",
    "PERCENT_CHARACTER",
    "UNICODE_ESCAPE",
    "Backslashes",
    "Bare",
    "Entities",
    "Escaping",
    "HtmlEntities",
    "LooseUnicode",
    "Percent",
    "Table",
    "Unprintable",
    "XmlEntities",
    "has_escaped_halves",
    "with_bytes_as_latin_1",
]
