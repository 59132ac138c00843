"""Under the panes: the character at the cursor, and a key to the marks."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTextLayout
from PySide6.QtWidgets import QSizePolicy, QWidget

from mojiscope.engine.doors.viewing import SourceError, Span, Survey, character_name, has_undecodable
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import label, row, tooltip
from mojiscope.widgets.common.theme import colours
from mojiscope.widgets.panels.places import place_name
from mojiscope.widgets.panes.marks import Mark, format_of
from mojiscope.widgets.panes.sheet import Sheet
from mojiscope.widgets.panes.underlines import format_range

_KEY = {
    say.KEY_DIFFERS: Mark.DIFFERS,
    say.KEY_JUNK: Mark.JUNK | Mark.LEAD,
    say.KEY_REPAIRED: Mark.REPAIRED,
    say.KEY_DOUBTFUL: Mark.DOUBTFUL,
    say.KEY_RESTORED: Mark.RESTORED,
    say.KEY_TYPED: Mark.TYPED,
}
_GAP = "   "


class Details(QWidget):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet = sheet
        self.unasked: Span = (0, 0)
        """A selection that the user did not make, and so wants no details of."""
        self.text = label(name=say.DETAILS(), faint=True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.key = _Key()
        layout = row(self.text, self.key, grow=self.text)
        layout.setContentsMargins(14, 0, 8, 0)
        self.setLayout(layout)
        sheet.selected.connect(self._refresh)
        sheet.renumbered.connect(self._refresh)
        sheet.document.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.key.show_marks(self._marks_in_use())
        try:
            self.text.setText("   ·   ".join(self._facts()))
        except SourceError:
            self.text.clear()
        self.text.setToolTip(tooltip(self.text.text()))

    def _marks_in_use(self) -> Mark:
        sheet, document = self._sheet, self._sheet.document
        found = document.findings.last_outcome or Survey()
        in_use = {
            Mark.DIFFERS: not sheet.table
            and (len(sheet.views) > sheet.first_rival or (sheet.lead and not found.repairs)),
            Mark.JUNK: found.junk or found.lost,
            Mark.REPAIRED: found.repairs,
            Mark.DOUBTFUL: found.offers,
            Mark.RESTORED: found.restored or (document.letter_table and document.recipe.guess),
            Mark.TYPED: document.recipe.choices.has_own_text,
        }
        return Mark(sum(mark for mark, is_used in in_use.items() if is_used))

    def _facts(self) -> list[str]:
        sheet, document = self._sheet, self._sheet.document
        start, end = sheet.selection
        if (start, end) != self.unasked:
            self.unasked = 0, 0
        if sheet.table:
            return [say.DOUBLE_CLICK()]
        if not start < end <= sheet.size or (start, end) == self.unasked:
            return [say.SIZE(sheet.size), say.CLICK_TO_SEE()]
        character = sheet.character_at(sheet.pane, start)
        first, last = character.offsets[0], max(character.offsets[-1], start + 1)
        name = (
            say.IS_UNREADABLE()
            if has_undecodable(character.text)
            else ", ".join(map(character_name, character.text))
        )
        facts = [place_name(sheet, start), say.OFFSET(place=start)]
        facts += [
            document.source.read(first, min(last, first + 16)).hex(" ").upper(),
            name or say.NO_CHARACTER(),
        ]
        if end > last:
            facts.append(say.SELECTED(end - start))
        return facts


class _Key(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(say.KEY())
        self._words: dict[str, Mark] = {}

    def show_marks(self, marks: Mark) -> None:
        if (words := {word(): mark for word, mark in _KEY.items() if mark & marks}) != self._words:
            self._words = words
            self.setFixedSize(self.sizeHint())
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(_GAP.join(self._words)) + 4, self.fontMetrics().height() + 2
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        layout, ranges = QTextLayout(_GAP.join(self._words), self.font()), []
        for word, mark in self._words.items():
            start = layout.text().index(word)
            ranges.append(format_range(start, start + len(word), format_of(mark, colours())))
        layout.setFormats(ranges)
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().ink))
            layout.draw(painter, QPointF())
