"""One row of one pane: shaped text that knows which bytes lie under each point."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from itertools import accumulate, groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from mojiscope.engine.doors.viewing import Passage, Span
from mojiscope.engine.messages.message import translated
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.direction import runs_leftward
from mojiscope.widgets.common.theme import Colours
from mojiscope.widgets.panes.marks import Role, format_of, marked
from mojiscope.widgets.panes.underlines import draw_low_lines, format_range, set_marks


def line_height(font: QFont) -> int:
    """The same in every script, so that rows stay level whichever font steps in."""
    return _measured(font.toString())[0]


@cache
def _measured(description: str) -> tuple[int, float]:
    """A line's height and its baseline."""
    (font := QFont()).fromString(description)
    metrics = QFontMetricsF(font)
    height = round(metrics.height() * 1.3)
    return height, metrics.ascent() + height * 0.1


@lru_cache(maxsize=4096)
def _units_in(piece: str) -> int:
    """Qt counts in UTF-16 units."""
    return len(piece) + (piece > "\uffff")


class Cell:
    def __init__(
        self,
        passage: Passage,
        others: Sequence[Passage],
        role: Role,
        font: QFont,
        width: int,
        look: Colours,
        wrapped: bool,
        is_damaged: bool,
    ) -> None:
        self.passage, self._look = passage, look
        pieces, marks = marked(passage, others, role, is_damaged)
        text = "".join(pieces)
        self._units = [0, *accumulate(map(_units_in if max(text, default="") > "\uffff" else len, pieces))]
        self._layout = QTextLayout(text, font)
        option = QTextOption()
        self.runs_leftward = runs_leftward(passage.text)
        option.setWrapMode(
            option.WrapMode.WrapAtWordBoundaryOrAnywhere if wrapped else option.WrapMode.NoWrap
        )
        option.setTextDirection(
            Qt.LayoutDirection.RightToLeft if self.runs_leftward else Qt.LayoutDirection.LeftToRight
        )
        if self.runs_leftward:
            option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        ranges, first = [], 0
        for mark, run in groupby(marks):
            last = first + len(list(run))
            ranges += [(self._units[first], self._units[last], format_of(mark, look))] if mark else []
            first = last
        self._low_lines = set_marks(self._layout, ranges)

        (self._step, baseline), self.height = _measured(font.toString()), 0
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, self.height + baseline - line.ascent()))
            self.height += self._step
        self._layout.endLayout()
        self.width = 0 if wrapped else round(self._layout.lineAt(0).naturalTextWidth())

    @property
    def text(self) -> str:
        """As it is drawn."""
        return self._layout.text()

    def left(self, shift: int) -> int:
        """Where it is drawn when the view has moved this far towards the ends of the lines."""
        return shift if self.runs_leftward else -shift

    def draw(self, painter: QPainter, corner: QPointF, selection: Span) -> None:
        first, last = self.characters_in(selection)
        selected = QTextCharFormat()
        selected.setBackground(QColor(self._look.selection))
        ranges = [format_range(self._units[first], self._units[last], selected)] if first < last else []
        self._layout.draw(painter, corner, ranges)
        draw_low_lines(painter, self._layout, corner, self._low_lines)

    def characters_in(self, span: Span) -> tuple[int, int]:
        offsets, count = self.passage.offsets, len(self.passage.text)
        if span[0] >= span[1] or span[0] >= offsets[-1]:
            return 0, 0
        return max(0, self.passage.index_at(span[0])), bisect_left(offsets, span[1], hi=count)

    def bytes_at(self, point: QPointF) -> Span:
        """Those of the letter at this point, with its accents."""
        offsets = self.passage.offsets
        if not self.passage.text:
            return offsets[0], offsets[0] + 1
        line = self._layout.lineAt(max(0, min(int(point.y() // self._step), self._layout.lineCount() - 1)))
        end = line.textStart() + line.textLength()
        units = [unit for unit in range(line.textStart(), end) if self._layout.isValidCursorPosition(unit)]
        boxes = {unit: self._box(line, unit) for unit in units}
        unit = min(
            boxes,
            key=lambda candidate: max(
                boxes[candidate].left() - point.x(), point.x() - boxes[candidate].right()
            ),
            default=0,
        )
        first = max(0, bisect_right(self._units, unit) - 1)
        last = max(first + 1, bisect_left(self._units, self._layout.nextCursorPosition(unit)))
        return offsets[first], max(offsets[min(last, len(offsets) - 1)], offsets[first] + 1)

    def point_of(self, place: int) -> QPointF:
        """The middle of the character that holds this byte."""
        unit = self._units[max(0, self.passage.index_at(place))]
        line = self._layout.lineForTextPosition(unit)
        return QPointF(self._box(line, unit).center().x(), (line.lineNumber() + 0.5) * self._step)

    def _box(self, line: QTextLine, unit: int) -> QRectF:
        """From the glyphs: where directions meet, cursor positions are not beside their characters."""
        runs = line.glyphRuns(unit, max(1, self._layout.nextCursorPosition(unit) - unit))
        return reduce(QRectF.united, (run.boundingRect() for run in runs), QRectF())

    def scripts_without_a_font(self) -> set[str]:
        if self.passage.text.isascii() or not any(
            0 in run.glyphIndexes() for run in self._layout.glyphRuns()
        ):
            return set()
        letters = {
            letter: index
            for index, letter in enumerate(self.passage.text)
            if letter.isalpha() or "\U0001f300" <= letter < "\U0001fb00"
        }
        boxes = (
            letter
            for letter, at in letters.items()
            if any(0 in run.glyphIndexes() for run in self._layout.glyphRuns(self._units[at], 1))
        )
        return set(map(_script_of, boxes))


def _script_of(letter: str) -> str:
    if not letter.isalpha():
        return say.EMOJI()
    script = unicodedata.name(letter, f"U+{ord(letter):04X}").split()[0]
    return say.CHINESE() if script == "CJK" else translated(script.title())
