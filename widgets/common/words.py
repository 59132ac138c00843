"""A headline and its notes in a box of one height. What does not fit is cut, and is in the tooltip."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel, QWidget

from mojiscope.widgets.common.parts import tooltip
from mojiscope.widgets.common.theme import enlarged


class Words(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.notes = _Clipped(self), _Clipped(self)
        self.headline.setFont(enlarged(self.font(), 2.5))
        self.setFixedHeight(2 * self.headline.step + self.notes.step + 2)

    def say(self, headline: str, notes: str) -> None:
        if (headline, notes) != (self.headline.text(), self.notes.text()):
            self.headline.setText(headline)
            self.notes.setText(notes)
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        headline, notes, width = self.headline, self.notes, self.width()
        above = headline.fit(width, 2 * headline.step if notes.text() else self.height())
        below = notes.fit(width, self.height() - above - 2)
        top = (self.height() - above - below - 2) // 2
        headline.setGeometry(0, top, width, above)
        notes.setGeometry(0, top + above + 2, width, below)
        is_cut = headline.is_cut or notes.is_cut
        self.setToolTip(tooltip(f"{headline.text()} {notes.text()}") if is_cut else "")


class _Clipped(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self._lines: list[str] = []
        self.is_cut = False

    @property
    def step(self) -> int:
        return self.fontMetrics().height()

    def fit(self, width: int, most_height: int) -> int:
        """Returns the height that it takes."""
        text, most, starts = self.text(), most_height // self.step, list[int]()
        layout, option = QTextLayout(text, self.font()), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        while text and len(starts) <= most and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            starts.append(2 * line.textStart())
        layout.endLayout()
        self.is_cut, units = len(starts) > most, text.encode("utf-16-le")
        spans = zip(starts[:most], [*starts[1:most], len(units)], strict=False)
        self._lines = [units[start:end].decode("utf-16-le").rstrip() for start, end in spans]
        self.update()
        return len(self._lines) * self.step

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for at, line in enumerate(self._lines):
                cut = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self.width() + 1)
                painter.drawText(QRect(0, at * self.step, self.width(), self.step), 0, cut)
