"""One question: its sentence before and after, the alternatives, and the buttons that answer it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from mojiscope.engine.doors.deciding import Doubt, Question, Sentence
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import panels
from mojiscope.engine.messages.window import queue as say
from mojiscope.widgets.common.parts import button, caption, column, field, label, main_button, row
from mojiscope.widgets.common.theme import colours, enlarged
from mojiscope.widgets.panes.marks import Mark
from mojiscope.widgets.panes.one_line import draw_line

MOST_ALTERNATIVES, _WORTH_A_BUTTON, _LONGEST = 3, 1e-4, 24


class QuestionCard(QWidget):
    answered = Signal(object)
    """With the text that the user settles on."""
    skipped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.question, self._around = Question(Doubt.LEFT, ""), Sentence("", "")
        self._shown: Callable[[str], str] = str
        self.title, self.where = label(), label(faint=True)
        self.title.setFont(enlarged(self.font(), 1, bold=True))
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.before, self.after = SentenceLine(panels.BEFORE()), SentenceLine(panels.AFTER())
        sentences = QGridLayout()
        sentences.setVerticalSpacing(3)
        for at, line in enumerate((self.before, self.after)):
            sentences.addWidget(label(line.accessibleName(), faint=True), at, 0)
            sentences.addWidget(line, at, 1)
        self.alternatives = [
            button("", partial(self.take, at), say.ALTERNATIVE_NAME(number=at))
            for at in range(1, MOST_ALTERNATIVES + 1)
        ]
        self.field = field(say.TYPE_IT())
        self.field.textEdited.connect(self._show_typed)
        self.field.returnPressed.connect(self.accept)
        self.yes_button = main_button(say.YES(), self.accept)
        self.no_button, self.next_button = (
            button(say.NO(), self.refuse),
            button(say.NEXT(), self.skipped.emit),
        )
        for made in (self.no_button, self.next_button):
            made.setMinimumHeight(self.fontMetrics().height() + 18)
        self.buttons = row(self.yes_button, self.no_button, self.next_button, None, spacing=8)
        others = row(label(say.OR(), faint=True), *self.alternatives, self.field, grow=self.field)
        heading = row(self.title, self.where, grow=self.title)
        self.setLayout(column(heading, sentences, others, self.buttons, None, spacing=8))

    def ask(
        self, question: Question, around: Sentence, where: str, given: str | None, shown: Callable[[str], str]
    ) -> None:
        """`shown` gives the file's text as a person reads it."""
        if question is not self.question:
            self.field.clear()
        around = Sentence(*map(shown, around))
        self.question, self._around, self._shown = question, around, shown
        self.title.setText(_wording(question))
        self.where.setText(where)
        self.before.show_text(around, shown(question.before), Mark.JUNK | Mark.LEAD)
        others = [option for option in question.options[1:] if option[1] >= _WORTH_A_BUTTON]
        for at, made in enumerate(self.alternatives):
            made.setVisible(at < len(others))
            if at < len(others):
                text, chance = caption(with_signs(shown(others[at][0])[:_LONGEST])), percent(others[at][1])
                made.setText(say.ALTERNATIVE(text=text, sure=chance, number=at + 1))
        self._show_typed(self.field.text())
        if given is not None and not self.field.text():
            self.after.show_text(around, shown(given), Mark.REPAIRED if given != question.before else Mark(0))

    def accept(self) -> None:
        if typed := self.field.text():
            offered = (self.question.before, *dict(self.question.options))
            self.answered.emit(next((text for text in offered if self._shown(text) == typed), typed))
        elif self.question.options:
            self.answered.emit(self.question.suggestion)
        else:
            self.edit()

    def refuse(self) -> None:
        self.answered.emit(self.question.before)

    def take(self, number: int) -> None:
        if self.alternatives[number - 1].isVisible():
            self.answered.emit(self.question.options[number][0])

    def edit(self) -> None:
        self.field.setText(self._shown(self.question.suggestion))
        self.field.setFocus()
        self.field.selectAll()
        self._show_typed(self.field.text())

    def _show_typed(self, typed: str) -> None:
        question = self.question
        mark = Mark.TYPED if typed else Mark.REPAIRED if question.options else Mark(0)
        self.after.show_text(self._around, typed or self._shown(question.suggestion), mark)
        self.yes_button.setText(say.USE_TYPED() if typed else say.YES() if question.options else say.TYPE())
        self.no_button.setText(say.NO() if question.options else say.LEAVE())


class SentenceLine(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFont(enlarged(self.font(), 2))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._around, self._word, self._mark = Sentence("", ""), "", Mark(0)

    @property
    def text(self) -> str:
        return self._around.left + self._word + self._around.right

    def show_text(self, around: Sentence, word: str, mark: Mark) -> None:
        self._around, self._word, self._mark = around, word, mark
        self.setAccessibleDescription(with_signs(self.text))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, (left, right) = self.rect().adjusted(8, 0, -8, 0), self._around
        while len(left) > 4 and self.fontMetrics().horizontalAdvance(with_signs(left)) > area.width() / 2:
            left = "…" + left[5:]  # the word must stay in view
        text, span = left + self._word + right, (len(left), len(left) + len(self._word))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().paper))
            painter.setPen(QColor(colours().ink))
            draw_line(painter, area, text, [(*span, self._mark)])


def _wording(question: Question) -> str:
    if not question.options:
        return say.WHAT_SHOULD_IT_BE()
    return (say.IS_THE_GUESS_RIGHT if question.fills_in else say.IS_IT_GARBLED)(
        sure=percent(question.confidence)
    )
