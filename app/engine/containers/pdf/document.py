"""A PDF, with a part for each font, since each has a table of its own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from mojiscope.engine.containers.container import (
    Container,
    ContainerError,
    Copies,
    Part,
    as_lines,
    from_lines,
)
from mojiscope.engine.containers.pdf.fonts import Font
from mojiscope.engine.containers.pdf.lines import Layout, lay_out
from mojiscope.engine.messages import containers
from mojiscope.engine.messages import pdf as say
from mojiscope.engine.messages.extras import library
from mojiscope.engine.messages.fonts import FONT
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Progress, Source

_SIGNATURE = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-\d")


def is_pdf(head: bytes) -> bool:
    return bool(_SIGNATURE.match(head))


class Pdf(Container):
    title, reader, gives_text = say.PDF, "UTF-8", True

    def __init__(self, source: Source, progress: Progress) -> None:
        super().__init__(source)
        self._layout: Layout = []
        self._read(progress)
        fonts = list(dict.fromkeys(piece[0] for piece in self._layout if isinstance(piece, tuple)))
        self._texts = {font: font.texts() for font in fonts}
        self._fonts: dict[Part, list[Font]] = {}
        names = Counter[str]()
        for same in _judged_together(fonts):
            name = FONT(name=same[0].name) if same[0].name else say.UNNAMED_FONT()
            names[name] += 1
            name = say.ANOTHER(name=name, number=names[name]) if names[name] > 1 else name
            doubt = say.ONLY_NUMBERS() if same[0].is_numbered else ""
            part = Part(name, partial(as_lines, self._lines(same)), font=same[0].name, doubt=doubt)
            self._fonts[part] = same
        self.parts = list(self._fonts)
        if unknown := sum(font.unknown_count() for font in fonts if not font.has_words):
            self.remarks.append(say.SYMBOLS_UNKNOWN(unknown))

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        texts = self._decided(copies)
        pieces = (piece if isinstance(piece, str) else texts[piece[0]][piece[1]] for piece in self._layout)
        lines = "".join(pieces).rstrip("\n").split("\n")
        told.append(say.COPY_IS_TEXT())
        yield "".join(line.rstrip(" ") + "\n" for line in lines).encode()

    def read_back(self, copy: Source, copies: Copies, told: list[str], progress: Progress) -> None:
        found = Counter(copy.read(0, copy.size).decode())
        found.subtract("".join(text for texts in self._decided(copies).values() for text in texts))
        if any(count for character, count in found.items() if character not in " \n"):
            raise ReadBackError(self.title(), containers.NOT_AS_DECIDED())

    def _read(self, progress: Progress) -> None:
        library("pdfminer", "pdfminer.six")
        from mojiscope.engine.containers.pdf.reading import pages_of

        scans = 0
        for glyphs, has_pictures in pages_of(self, progress):
            lay_out(glyphs, self._layout)
            if has_pictures and not glyphs:
                scans += 1
        if not self._layout:
            raise ContainerError(say.NEEDS_OCR() if scans else say.NO_TEXT())
        if scans:
            self.remarks.append(say.PAGES_NEED_OCR(scans))

    def _lines(self, fonts: Sequence[Font]) -> list[bytes]:
        return [text.encode() for font in fonts for text in self._texts[font]]

    def _decided(self, copies: Copies) -> dict[Font, list[str]]:
        texts = dict(self._texts)
        for part, copy in copies.items():
            lines = iter(from_lines(copy, self._lines(self._fonts[part]), part))
            texts |= {font: list(islice(lines, len(font.runs))) for font in self._fonts[part]}
        return texts


def _judged_together(fonts: Sequence[Font]) -> list[list[Font]]:
    """The subsets of a font share its text's history, but not their numbers. The longest come first."""
    groups: dict[Font | str, list[Font]] = {}
    for font in fonts:
        if font.has_words:
            groups.setdefault(font if font.is_numbered else font.name, []).append(font)
    return sorted(groups.values(), key=lambda same: -sum(len(run) for font in same for run in font.runs))
