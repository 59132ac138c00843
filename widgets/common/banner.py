"""The strip on top of a tab: one sentence, notes under it, the next step, and any progress.

It keeps one height, so that the text under it never moves.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Literal

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import frame as say
from mojiscope.widgets.common.parts import Item, button, column, link, main_button, row
from mojiscope.widgets.common.theme import colours, draw_badge
from mojiscope.widgets.common.words import Words
from mojiscope.widgets.common.work import Work

Tone = Literal["good", "warning", "bad", "accent"]
Step = tuple[Message, Callable[[], object]]
_SIGNS = {"good": "✓", "warning": "!", "bad": "✕", "accent": "i"}
_MOST_OTHER_STEPS, _MOST_LINKS = 3, 2


@dataclass(frozen=True)
class Notice:
    tone: Tone
    sentence: str
    notes: Sequence[str] = ()
    next_step: Step | None = None
    other_steps: Sequence[Step] = ()
    links: Sequence[Step] = ()
    """Ways to find out more."""


class Banner(QWidget):
    def __init__(self, *works: Work) -> None:
        super().__init__()
        self._works, self._notice = works, Notice("accent", "")
        self._steps: list[Step | None] = []
        self._words = Words()
        self.sentence, self.notes = self._words.headline, self._words.notes
        makers = [main_button, *[button] * _MOST_OTHER_STEPS, *[link] * _MOST_LINKS]
        self.buttons = [make("", partial(self._take, at)) for at, make in enumerate(makers)]
        self.main_button, *others = self.buttons[:-_MOST_LINKS]
        for other in others:
            other.setMinimumHeight(self.fontMetrics().height() + 18)
        self.progress = QProgressBar(maximum=1000)
        self.progress.setAccessibleName(say.PROGRESS())
        self.progress.setFixedWidth(220)
        self.cancel_button = button(say.CANCEL(), self._cancel)
        links = column(None, *self.buttons[-_MOST_LINKS:], None, spacing=0)
        parts: list[Item] = [self._words, self.progress, self.cancel_button, links, *others, self.main_button]
        self.setLayout(layout := row(*parts, spacing=8, grow=self._words))
        layout.setContentsMargins(52, 5, 14, 5)
        self.setFixedHeight(self._words.height() + 10)
        for work in works:
            work.progressed.connect(self._show_progress)
        self._show_progress()
        self.say(self._notice)

    @property
    def tone(self) -> Tone:
        return self._notice.tone

    def say(self, notice: Notice) -> None:
        others = [*notice.other_steps, *[None] * _MOST_OTHER_STEPS][:_MOST_OTHER_STEPS]
        self._notice, self._steps = notice, [notice.next_step, *others, *notice.links]
        self._words.say(escaped(notice.sentence), escaped(" ".join(notice.notes)))
        for made, step in zip_longest(self.buttons, self._steps):
            made.setVisible(step is not None)
            made.setText(step[0]() if step else "")
            made.setAccessibleName(made.text().rstrip("…"))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, tone = colours(), self._notice.tone
        circle = QRectF(14, self.height() / 2 - 13, 26, 26)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(getattr(look, f"{tone}_wash")))
            draw_badge(painter, circle, getattr(look, tone), _SIGNS[tone], self.sentence.font())

    def _take(self, at: int) -> None:
        if step := self._steps[at]:
            step[1]()

    def _cancel(self) -> None:
        for work in self._works:
            work.cancel_shown()

    def _show_progress(self) -> None:
        job = next((work.shown for work in self._works if work.shown), None)
        self.progress.setVisible(job is not None)
        self.cancel_button.setVisible(job is not None)
        if job:
            self.progress.setFormat(say.PROGRESS_OF(job=job.title))
            # Or Qt paints the whole window at once, in the middle of whatever started the job.
            self.progress.setUpdatesEnabled(False)
            self.progress.setValue(round(1000 * (job.share or 0)))
            self.progress.setUpdatesEnabled(True)
