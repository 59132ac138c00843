"""Puts glyphs together into lines, by where they are drawn."""

import unicodedata
from itertools import groupby
from typing import NamedTuple

from mojiscope.engine.containers.pdf.fonts import GAP, Font, Glyph
from mojiscope.engine.fonts.accents import ACCENTS, accented
from mojiscope.engine.fonts.visual_order import RIGHT_TO_LEFT, reading_order

# As shares of the font's size.
_WORD_GAP, _LINE_GAP, _PARAGRAPH_GAP = 0.15, 0.7, 1.9


class Drawn(NamedTuple):
    font: Font
    glyph: Glyph
    start: float
    end: float
    """Both along the line."""
    level: float
    """Across it."""
    size: float
    direction: int


Layout = list[str | tuple[Font, int]]
"""White space, and runs by their places in their fonts."""


def lay_out(page: list[Drawn], layout: Layout) -> None:
    """Adds a page. Lines keep the order in which they are drawn, which follows the columns."""
    lines: list[list[Drawn]] = []
    for drawn in page:
        if not lines or _distance(lines[-1][-1], drawn) > _LINE_GAP:
            lines.append([])
        lines[-1].append(drawn)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        _add_runs(_in_order(_with_accents(line)), layout)
        layout.append("\n" if following and _distance(line[-1], following[0]) < _PARAGRAPH_GAP else "\n\n")


def _distance(last: Drawn, drawn: Drawn) -> float:
    if last.direction != drawn.direction:
        return _PARAGRAPH_GAP
    return abs(drawn.level - last.level) / max(last.size, drawn.size)


def _with_accents(line: list[Drawn]) -> list[Drawn]:
    """An accent that is drawn over a letter is that letter's."""
    found = line[:1]
    for drawn in line[1:]:
        accent, letter = (drawn, found[-1]) if drawn.glyph.text in ACCENTS else (found[-1], drawn)
        is_over = accent.glyph.text in ACCENTS and letter.start < (accent.start + accent.end) / 2 < letter.end
        if is_over and (text := accented(letter.glyph.text or "", accent.glyph.text or "")):
            found[-1] = letter._replace(glyph=letter.glyph._replace(text=text))
        else:
            found.append(drawn)
    return found


def _in_order(line: list[Drawn]) -> list[Drawn | None]:
    """With None for each gap between words."""
    if not RIGHT_TO_LEFT.search("".join(drawn.glyph.text or "" for drawn in line)):
        return _with_gaps(line)
    shown = _with_gaps(sorted(line, key=lambda drawn: drawn.start + drawn.end))
    signs = "".join((drawn.glyph.text or "\ufffc")[0] if drawn else " " for drawn in shown)
    found = []
    for at, sign in reading_order(signs):
        drawn = shown[at]
        is_mirrored = drawn and sign != signs[at]
        found.append(
            drawn._replace(glyph=drawn.glyph._replace(text=sign)) if drawn and is_mirrored else drawn
        )
    return found


def _with_gaps(line: list[Drawn]) -> list[Drawn | None]:
    found: list[Drawn | None] = []
    reach = line[0].start
    for drawn in line:
        is_far_back = drawn.end < reach - 2 * drawn.size
        if (drawn.start - reach > _WORD_GAP * drawn.size or is_far_back) and not _is_mark(drawn):
            found.append(None)
        reach = drawn.end if is_far_back else max(reach, drawn.end)
        found.append(drawn)
    return found


def _is_mark(drawn: Drawn) -> bool:
    text = drawn.glyph.text
    return text is not None and (not text or unicodedata.category(text[0]) == "Mn")


def _add_runs(line: list[Drawn | None], layout: Layout) -> None:
    marks: list[tuple[Font, str]] = []
    for drawn in line:
        if drawn:
            marks.append((drawn.font, drawn.font.mark_of(drawn.glyph)))
        elif marks:
            marks.append((marks[-1][0], GAP))
    for font, same in groupby(marks, lambda mark: mark[0]):
        layout.append((font, len(font.runs)))
        font.runs.append("".join(mark for _, mark in same))
