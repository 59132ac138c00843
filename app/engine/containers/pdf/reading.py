"""Reads a PDF's glyphs with pdfminer.six. Only a PDF's opening imports this."""

import logging
import math
import re
import struct
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from pdfminer.cmapdb import UnicodeMap
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdffont import PDFCIDFont, PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.utils import Matrix, decode_text

from mojiscope.engine.containers.container import Container, ContainerError
from mojiscope.engine.containers.pdf.fonts import Font, Glyph
from mojiscope.engine.containers.pdf.lines import Drawn
from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.fonts.visual_order import unshaped
from mojiscope.engine.messages import pdf as say
from mojiscope.engine.text.source import Progress

# It warns of each colour and box that it cannot read, which is nothing to the text.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NOT_IN_A_LINE = re.compile("[\t\n\r]")
_NO_CHARACTER = re.compile("[\0\ufffd\ud800-\udfff]")


def pages_of(pdf: Container, progress: Progress) -> Iterator[tuple[list[Drawn], bool]]:
    """The glyphs of each, and whether it has pictures."""
    device = _Device(_Resources())
    interpreter = PDFPageInterpreter(device.rsrcmgr, device)
    file: Any = as_file(pdf.source)
    pages = _attempt(pdf, list, PDFPage.get_pages(file))
    if not pages:
        raise pdf.damaged(say.NO_PAGES())
    for done, page in enumerate(pages):
        progress(done, len(pages))
        device.drawn, device.has_pictures = [], False
        _attempt(pdf, interpreter.process_page, page)
        yield device.drawn, device.has_pictures


def _attempt(pdf: Container, read: Any, argument: object) -> Any:
    try:
        return read(argument)
    except PDFEncryptionError as error:
        raise ContainerError(say.IS_LOCKED()) from error
    except MemoryError:
        raise
    except Exception as error:  # on a damaged file the library raises errors of every kind
        raise pdf.damaged(str(error)[:100] or type(error).__name__) from error


class _Resources(PDFResourceManager):
    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        """With no Unicode map, the library asks the font file, but overlooks that it may number otherwise."""
        font, places = super().get_font(objid, spec), resolve1(spec.get("CIDToGIDMap"))
        if not isinstance(font, PDFCIDFont) or not isinstance(places, PDFStream) or "ToUnicode" in spec:
            return font
        if font.unicode_map and font.cidcoding in ("Adobe-Identity", "Adobe-UCS"):
            font.unicode_map = _renumbered(font.unicode_map, places.get_data())
        return font


def _renumbered(in_file: UnicodeMap, places: bytes) -> UnicodeMap:
    texts, found = in_file.cid2unichr, UnicodeMap()
    numbered = enumerate(struct.unpack_from(f">{len(places) // 2}H", places))
    found.cid2unichr = {number: texts[place] for number, place in numbered if place and place in texts}
    return found


class _Device(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.drawn: list[Drawn] = []
        self.has_pictures = False
        self._fonts: dict[PDFFont, tuple[Font, dict[int, Glyph]]] = {}
        self._spans: list[tuple[int, object]] = []

    def render_image(self, *_: Any, **__: Any) -> None:
        self.has_pictures = True

    def begin_page(self, *_: Any, **__: Any) -> None:
        self._spans = []

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        self._spans.append((len(self.drawn), props.get("ActualText") if isinstance(props, dict) else None))

    def end_tag(self) -> None:
        """A span may say what its glyphs stand for together, as for a syllable of an Indian script."""
        start, actual = self._spans.pop() if self._spans else (0, None)
        if isinstance(actual, bytes) and (text := _plain(decode_text(actual))):
            for at, drawn in enumerate(self.drawn[start:], start):
                self.drawn[at] = drawn._replace(glyph=drawn.glyph._replace(text=text if at == start else ""))

    def render_char(
        self, matrix: Matrix, font: PDFFont, size: float, scaling: float, rise: float, number: int, *_: Any
    ) -> float:
        if font not in self._fonts:
            self._fonts[font] = Font(_name_of(font), font.is_multibyte()), {}
        own, glyphs = self._fonts[font]
        glyph = glyphs.get(number) or glyphs.setdefault(number, _glyph(font, number))
        a, b, c, d, x, y = matrix
        along, up = ((-c, -d), (a, b)) if font.is_vertical() else ((a, b), (c, d))
        scale, advance = math.hypot(*along) or 1, glyph.width * size * scaling
        dx, dy = along[0] / scale, along[1] / scale
        start, height = x * dx + y * dy, abs(size * math.hypot(*up) * _size_factor(font)) or 1
        end, direction = start + abs(advance) * scale, round(2 * dx) * 8 + round(2 * dy)
        self.drawn.append(Drawn(own, glyph, start, end, y * dx - x * dy, height, direction))
        return advance


def _size_factor(font: PDFFont) -> float:
    """A Type 3 font has units of its own, so its size alone says nothing."""
    return (abs(font.get_height()) or 1) if font.hscale != 0.001 else 1


def _name_of(font: PDFFont) -> str:
    name = getattr(font, "basefont", font.fontname)
    return "" if name == "unknown" or not isinstance(name, str) else name


def _glyph(font: PDFFont, number: int) -> Glyph:
    try:
        text = _plain(font.to_unichr(number))
    except PDFUnicodeNotDefined:
        text = None
    return Glyph(number, text, font.char_width(number))


def _plain(text: str) -> str | None:
    if _NO_CHARACTER.search(text):
        return None
    letters = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), unshaped(text))
    return _NOT_IN_A_LINE.sub(" ", letters)
