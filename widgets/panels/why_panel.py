"""What happened to the file: drawn as steps with one of its words at each, and then told in full."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from mojiscope.engine.doors.viewing import (
    SourceError,
    Stage,
    Verdict,
    explanation_of,
    plain_summary,
    stages_of,
)
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import column, holding, label, row, shortened, width_of
from mojiscope.widgets.common.theme import colours, enlarged
from mojiscope.widgets.state.document import Document

_LONGEST_WORD = 22


class WhyPanel(QScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._document = document
        self._explained: object = None
        self.chains: list[list[Stage]] = []
        self.text = ""
        self.setAccessibleName(say.WHY())
        document.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        document, findings = self._document, self._document.findings
        subject = document.diagnosis, document.reading, findings.grouping, findings.corrections
        if not self.isVisible() or not (diagnosis := document.diagnosis) or subject == self._explained:
            return
        self._explained = subject
        changes = (
            group.places[0] for group in sorted(findings.grouping.groups, key=lambda group: -group.sure)
        )
        is_readable = diagnosis.has_text and diagnosis.verdict is not Verdict.SOUND and not findings.changes
        place = document.first_place[0] if document.first_place and is_readable else None
        try:
            self.chains = stages_of(document.source, document.reading, changes, place)
        except SourceError:
            self.chains = []
        notes = diagnosis.remarks if diagnosis.table else diagnosis.notes  # a table's notes name an option
        finding = " ".join([plain_summary(diagnosis), *notes, *findings.corrections])
        lines = dict.fromkeys([finding, *explanation_of(diagnosis)])
        self.text = "\n".join(map(with_signs, lines))
        paragraphs = [label(told, wrap=True) for told in re.split("\n(?! )", self.text)]
        for paragraph in paragraphs:
            paragraph.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWidget(holding(column(*map(_drawn, self.chains), *paragraphs, None, margin=10, spacing=8)))


def _drawn(chain: list[Stage]) -> QWidget:
    parts: list[QWidget] = []
    for stage in chain:
        arrow = label("→", faint=True)
        arrow.setFont(enlarged(arrow.font(), 8))
        parts += [arrow, _Card(stage)]
    return holding(row(*parts[1:], None, spacing=10))


class _Card(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._is_garbled = stage.is_garbled
        word = label(with_signs(shortened(stage.word, _LONGEST_WORD)))
        word.setFont(enlarged(self.font(), 6))
        told = label(stage.caption, wrap=True)
        told.setMinimumWidth(width_of(36, self))
        self.setLayout(column(told, None, word, margin=10, spacing=2))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().bad_wash if self._is_garbled else colours().good_wash))
            painter.drawRoundedRect(self.rect(), 8, 8)
