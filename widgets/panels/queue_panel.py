"""The places that need a person, the least sure first, and the question about the chosen one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.deciding import NO_CHOICES, Question, Queue, legible, sentence_around
from mojiscope.engine.doors.viewing import SourceError
from mojiscope.engine.messages.locales import number
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.window import panels
from mojiscope.engine.messages.window import queue as say
from mojiscope.widgets.common.parts import button, label, row, table, width_of
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.common.work import do_nothing
from mojiscope.widgets.panels.places import place_name
from mojiscope.widgets.panels.question_card import MOST_ALTERNATIVES, QuestionCard
from mojiscope.widgets.panes.sheet import Sheet


class QueuePanel(QWidget):
    finished = Signal()
    """The last open question has just been answered."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self._document = sheet, sheet.document
        self._queue: Queue | None = None
        self._awaited: Question | None = None
        """The one that was answered last, until the document has taken the answer."""
        columns: list[Column[Question]] = [
            Column(panels.BEFORE, lambda asked: self._spelling(asked)(asked.before)),
            Column(panels.AFTER, lambda asked: self._spelling(asked)(self._after(asked))),
            Column(panels.TIMES, lambda asked: number(len(asked.spans))),
            Column(say.ANSWER, self._standing),
        ]
        self.model = TableModel[Question](self, columns)
        self.table = table(say.QUESTIONS(), self.model, (19, 19, 7))
        self.table.setFixedWidth(width_of(70, self))
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.selectionModel().currentRowChanged.connect(self._go_there)
        self.card, self.nothing = QuestionCard(), label(faint=True)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.all_button = button(say.YES_TO_ALL(), self._accept_all)
        self.card.buttons.addWidget(self.all_button)
        self.card.answered.connect(self._answer)
        self.card.skipped.connect(self._go_on)
        self.setLayout(layout := row(self.table, self.card, self.nothing, spacing=16, grow=self.card))
        layout.setContentsMargins(4, 4, 14, 4)
        self.setFocusProxy(self.table)
        self._take_keys()
        self._document.changed.connect(self._refresh)
        sheet.renumbered.connect(self._ask)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        QTimer.singleShot(0, self, self._go_there)  # once the text above has its new height

    def _take_keys(self) -> None:
        """Y and N have twins that every keyboard has. In the field, they are typed as usual."""
        card = self.card
        keys: dict[str, Callable[[], object]] = {
            **dict.fromkeys(["Y", "Return", "Enter"], card.accept),
            **dict.fromkeys(["N", "Del", "Backspace"], card.refuse),
            "Right": self._go_on,
            "T": card.edit,
            **{str(at): partial(card.take, at) for at in range(1, MOST_ALTERNATIVES + 1)},
        }
        for key, run in keys.items():
            shortcut = QShortcut(
                QKeySequence(key), self, context=Qt.ShortcutContext.WidgetWithChildrenShortcut
            )
            shortcut.activated.connect(run)

    @property
    def _current(self) -> Question | None:
        at = self.table.currentIndex().row()
        return self.model.records[at] if at >= 0 else None

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        findings = self._document.findings
        questions = findings.queue.questions if findings.queue else []
        nothing = say.ASKED_BY_LETTER if self._document.letter_table else say.NOTHING_TO_ASK
        self.nothing.setText(nothing() if findings.queue else say.STILL_LOOKING())
        self.nothing.setVisible(not questions)
        self.table.setVisible(bool(questions))
        self.card.setVisible(bool(questions))
        self.all_button.setVisible(sum(bool(asked.options) for asked in findings.answers.open) > 1)
        if findings.queue is not self._queue:
            self._queue, self._awaited = findings.queue, None
            self.model.show(questions)
            self._go_on()
        self.model.refresh()
        if self._awaited in findings.answers.given:
            self._move_on()
        self._ask()

    def _answer(self, text: str) -> None:
        if question := self._current:
            self._awaited = question
            self._document.answer(question, text)
            self._refresh()

    def _accept_all(self) -> None:
        self._document.accept_all()
        self._move_on()

    def _move_on(self) -> None:
        self._awaited = None
        self.card.field.clear()
        self.table.setFocus()
        if self._document.findings.answers.open:
            self._go_on()
        else:
            self.finished.emit()

    def _go_on(self) -> None:
        """To the next open question, or with none, simply the next."""
        questions, after = self.model.records, self.table.currentIndex().row() + 1
        ahead = [*range(after, len(questions)), *range(after)]
        waiting = [at for at in ahead if questions[at] in self._document.findings.answers.open]
        if ahead:
            self.table.selectRow((waiting or ahead)[0])

    def _go_there(self) -> None:
        if question := self._current:
            self._sheet.active_pane = self._sheet.lead
            self._sheet.select(question.spans[0])
            self._ask()
            self._read_ahead(question)

    def _read_ahead(self, current: Question) -> None:
        """The engine keeps the last few pages, so the next question's is ready when the key is pressed."""
        document = self._document
        source, reading, waiting = document.source, document.reading, document.findings.answers.open
        if ahead := next((question for question in waiting if question is not current), None):
            document.work.start(
                "read ahead",
                lambda _: sentence_around(source, reading, NO_CHOICES, ahead.spans[0]),
                do_nothing,
            )

    def _ask(self) -> None:
        document, question = self._document, self._current
        if not question or not self.isVisible() or not document.ready:
            return
        try:
            around = sentence_around(
                document.source, document.reading, document.recipe.choices, question.spans[0]
            )
        except SourceError:  # the document's watch reports it
            return
        where, others = place_name(self._sheet, question.spans[0][0]), len(question.spans) - 1
        where = say.AND_ELSEWHERE(others, place=where) if others else where
        given = document.findings.answers.given.get(question)
        self.card.ask(question, around, where, given, self._spelling(question))

    def _spelling(self, question: Question) -> Callable[[str], str]:
        """Letters for the codes of the file's format, unless the question is about the codes themselves."""
        is_about_codes = question.options and legible(question.before) == legible(question.suggestion)
        return legible if self._document.reading.layout and not is_about_codes else str

    def _after(self, question: Question) -> str:
        return self._document.findings.answers.given.get(
            question, question.suggestion if question.options else ""
        )

    def _standing(self, question: Question) -> str:
        given = self._document.findings.answers.given.get(question)
        if given is None:
            return say.SO_SURE(sure=percent(question.confidence)) if question.options else say.NO_SUGGESTION()
        if given == question.before:
            return say.LEFT()
        if question.is_sure and given == question.suggestion:
            return say.SURE()
        return say.ACCEPTED() if given == question.suggestion else say.CORRECTED()
