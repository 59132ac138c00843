"""Which runs of a Word document are set in a legacy font, and the Unicode font they get once repaired."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from mojiscope.engine.containers.office.xml_text import TAG_REST, attributes, with_attributes
from mojiscope.engine.fonts.known import table_of_font

_FONTS = re.compile(rf"<w:rFonts\s{TAG_REST}/?>")
_STYLE = re.compile(rf"(<w:style\s{TAG_REST}>)(.*?)</w:style>", re.DOTALL)
_DEFAULTS = re.compile(r"<w:rPrDefault>.*?</w:rPrDefault>", re.DOTALL)
_BASED_ON = re.compile(rf"<w:basedOn\s{TAG_REST}/?>")
# What a tracked change of format replaced is passed over.
_TOKEN = re.compile(
    rf"<w:([rp]PrChange)\s{TAG_REST}>.*?</w:\1>|<(/?)w:(p|r|pStyle|rStyle|rFonts)(?:\s{TAG_REST})?(/?)>",
    re.DOTALL,
)
_BY_LANGUAGE = {"hi": "Nirmala UI", "ne": "Nirmala UI", "bn": "Nirmala UI", "my": "Myanmar Text"}
_BY_LOOK = {"(?i)arial|helve|avant|avo": "Arial", "(?i)cour": "Courier New", "": "Times New Roman"}


class _Style(NamedTuple):
    font: str | None
    parent: str | None


class Styles:
    """A font here is a legacy one's name, empty for any other, and None where none is set."""

    def __init__(self, xml: str) -> None:
        self._styles: dict[str, _Style] = {}
        self._usual = ""
        defaults = _DEFAULTS.search(xml)
        self._default = _font_in(defaults[0]) if defaults else None
        for opener, content in _STYLE.findall(xml):
            own, parent = attributes(opener), _BASED_ON.search(content)
            name = own.get("w:styleId", "")
            self._styles[name] = _Style(
                _font_in(content), attributes(parent[0]).get("w:val") if parent else None
            )
            if own.get("w:type") == "paragraph" and own.get("w:default") in ("1", "true", "on"):
                self._usual = name

    def font_of(self, paragraph_style: str | None, run_style: str | None) -> str:
        for name in (run_style, paragraph_style if paragraph_style in self._styles else self._usual):
            for _ in self._styles:  # so that a circle ends
                if name not in self._styles:
                    break
                font, name = self._styles[name]
                if font is not None:
                    return font
        return self._default or ""


class RunFonts:
    """A paragraph may hold others in a text box, and so last from one piece of XML into the next."""

    def __init__(self, styles: Styles) -> None:
        self._font_of = cache(styles.font_of)
        self._paragraphs: list[str | None] = []

    def __call__(self, xml: str) -> Callable[[int], str]:
        """The legacy font, if any, of the text at each place."""
        places, fonts = [0], [""]
        run_style, own = None, None
        for token in _TOKEN.finditer(xml):
            _, is_end, name, is_empty = token.groups()
            if name == "p" and is_end:
                del self._paragraphs[-1:]
            elif name == "p" and not is_empty:
                self._paragraphs.append(None)
            elif name == "pStyle" and not is_end:
                self._paragraphs[-1:] = [attributes(token[0]).get("w:val")]
            elif name == "r":
                run_style, own = None, None
            elif name == "rStyle" and not is_end:
                run_style = attributes(token[0]).get("w:val")
            elif name == "rFonts" and not is_end:
                own = _font_in(token[0])
            style = self._paragraphs[-1] if self._paragraphs else None
            places.append(token.start())
            fonts.append(self._font_of(style, run_style) if own is None else own)
        return lambda place: fonts[bisect_right(places, place) - 1]


def has_legacy_font(pieces: Iterable[str]) -> bool:
    return any(_font_in(tag) for piece in pieces for tag in set(_FONTS.findall(piece)))


def with_unicode_fonts(pieces: Iterable[str], fonts: Collection[str]) -> Iterator[str]:
    """A style's font changes too, so no run needs one of its own."""

    def renamed(_: str, font: str) -> str:
        return _unicode_font(font) if font in fonts else font

    return (_FONTS.sub(lambda tag: with_attributes(tag[0], renamed), piece) for piece in pieces)


def _unicode_font(font: str) -> str:
    table = table_of_font(font)
    by_look = next(new for pattern, new in _BY_LOOK.items() if re.search(pattern, font))
    return _BY_LANGUAGE.get(table.language or "", by_look) if table else font


def _font_in(xml: str) -> str | None:
    tag = _FONTS.search(xml)
    named = attributes(tag[0]) if tag else {}
    if "w:asciiTheme" in named:
        return ""
    fonts = [named[key] for key in ("w:ascii", "w:hAnsi") if key in named]
    # Zawgyi is in Burmese's own block, which takes the font for complex scripts.
    if (table := table_of_font(named.get("w:cs", ""))) and table.language == "my":
        return named["w:cs"]
    return next(filter(table_of_font, fonts), "") if fonts else None
