"""The strip under a tab that tells where a file went and what was checked. It never moves the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import saving as say
from mojiscope.widgets.common.parts import button, column, label, row, shortened, show_folder, tool
from mojiscope.widgets.common.theme import colours, draw_badge, in_bold
from mojiscope.widgets.dialogs.report_dialog import Report, ReportDialog

_MOST_NOTES, _LONGEST_NOTE = 4, 240
_SAFE_TO_OPEN = (".txt", ".xlsx", ".ods", ".docx", ".odt", ".pptx", ".odp", ".rtf")
"""The desktop would run a script, and Excel would garble a CSV file."""


@dataclass(frozen=True)
class Receipt:
    sentence: str
    notes: Sequence[str] = ()
    is_good: bool = True
    folder: Path | None = None
    file: Path | None = None
    report: Report | None = None
    undo: Callable[[], object] | None = None
    is_recipe: bool = False


class ReceiptBar(QWidget):
    dismissed = Signal()

    def __init__(self, receipt: Receipt) -> None:
        super().__init__()
        self.receipt, hidden = receipt, len(receipt.notes) - _MOST_NOTES
        notes = [shortened(note, _LONGEST_NOTE) for note in receipt.notes[:_MOST_NOTES]]
        if hidden > 0:
            notes.append(say.AND_MORE(hidden))
        self.sentence = label(escaped(receipt.sentence), wrap=True)
        self.notes = label(escaped(" ".join(notes)), wrap=True)
        self.sentence.setFont(in_bold(self.sentence.font()))
        for text in (self.sentence, self.notes):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # a path cannot wrap
        self.buttons = [button(title, step) for title, step in self._steps().items()]
        for step in self.buttons:
            step.setMinimumSize(step.sizeHint().width() + 16, step.sizeHint().height() + 6)
        self.close_button = tool("✕", say.DISMISS(), self.dismissed.emit)
        words = column(self.sentence, spacing=2)
        if notes:
            words.addWidget(self.notes)
        layout = row(words, *self.buttons, self.close_button, spacing=8, grow=words)
        layout.setContentsMargins(46, 8, 8, 8)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, is_good = colours(), self.receipt.is_good
        colour, sign = (look.good, "✓") if is_good else (look.warning, "!")
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(look.good_wash if is_good else look.warning_wash))
            painter.fillRect(0, 0, self.width(), 1, QColor(look.rule))
            draw_badge(painter, QRectF(14, self.height() / 2 - 10, 20, 20), colour, sign, self.font())

    def _steps(self) -> dict[str, Callable[[], object]]:
        receipt, steps = self.receipt, dict[str, Callable[[], object]]()
        if (file := receipt.file) and file.suffix.lower() in _SAFE_TO_OPEN:
            steps[say.OPEN_COPY()] = lambda: show_folder(file)
        if folder := receipt.folder:
            steps[say.SHOW_FOLDER()] = lambda: show_folder(folder)
        if report := receipt.report:
            summary = " ".join([f"{receipt.sentence.rstrip('.。')}.", *receipt.notes])
            steps[say.VIEW_REPORT()] = lambda: ReportDialog(self, summary, report)
        if receipt.undo:
            steps[say.UNDO()] = receipt.undo
        return steps
