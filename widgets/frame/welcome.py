"""The empty window: the ways to open a file, recent files, samples, and what can be opened."""

from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import frame as say
from mojiscope.widgets.common.parts import (
    Item,
    button,
    column,
    holding,
    label,
    main_button,
    row,
    tooltip,
    width_of,
)
from mojiscope.widgets.common.theme import colours, in_bold
from mojiscope.widgets.frame.file_kinds import KINDS, can_connect
from mojiscope.widgets.frame.link import Link

_MOST_RECENT = 7
SAMPLES = {
    "orders.csv": say.SAMPLE_TABLE,
    "subtitles.srt": say.SAMPLE_SUBTITLES,
    "stock.csv": say.SAMPLE_STOCK,
    "service.log": say.SAMPLE_LOG,
}


def icon() -> QIcon:
    return QIcon(str(files("mojiscope.resources") / "icon.svg"))


def sample(name: str) -> bytes:
    return (files("mojiscope.resources") / "samples" / name).read_bytes()


class Openers(Protocol):
    def choose_files(self) -> None: ...
    def choose_folder(self) -> None: ...
    def choose_database(self) -> None: ...
    def paste(self) -> None: ...
    def open_path(self, path: Path) -> None: ...
    def open_bytes(self, name: str, data: bytes) -> None: ...
    def show_manual(self) -> None: ...


class Welcome(QWidget):
    def __init__(self, window: Openers) -> None:
        super().__init__()
        self._window = window
        picture, title = label(), label(say.INVITATION())
        picture.setPixmap(icon().pixmap(64, 64))
        font = title.font()
        font.setPointSizeF(font.pointSizeF() * 2)
        title.setFont(font)
        self.open_button = main_button(say.OPEN_A_FILE(), window.choose_files)
        self.folder_button = button(say.OPEN_A_FOLDER(), window.choose_folder)
        self.paste_button = button(say.PASTE(), window.paste)
        ways_in = row(None, self.open_button, self.folder_button, self.paste_button, None, spacing=10)
        for other in (self.folder_button, self.paste_button):
            other.setMinimumSize(other.sizeHint().width() + 32, self.open_button.sizeHint().height())
        self.recent_links: list[Link] = []
        self._recent, self._nothing_recent = (
            column(spacing=0),
            label(say.NOTHING_RECENT(), faint=True, wrap=True),
        )
        self.sample_buttons = [
            Link(text(), partial(self._open_sample, name)) for name, text in SAMPLES.items()
        ]
        manual = Link(say.READ_MANUAL(keys="F1"), window.show_manual)
        servers = [Link(say.CONNECT(), window.choose_database)] if can_connect() else []
        lists = row(
            _section(say.RECENT, 38, self._nothing_recent, self._recent),
            _section(say.OR_SAMPLE, 30, column(*self.sample_buttons, spacing=0), manual),
            _section(say.WHAT_IT_OPENS, 84, _kinds(), *servers),
            spacing=40,
        )
        top = [row(None, part, None) for part in (picture, title, label(say.PROMISE(), faint=True))]
        invitation = column(*top, label(), ways_in, spacing=8)
        self.setLayout(column(None, invitation, row(None, lists, None), None, margin=44, spacing=36))

    def show_recent(self, paths: Sequence[Path]) -> None:
        for link in self.recent_links:
            link.hide()
            link.deleteLater()
        self.recent_links = []
        for path in paths[:_MOST_RECENT]:
            link = Link(
                escaped(path.name or path), partial(self._window.open_path, path), escaped(path.parent.name)
            )
            link.setToolTip(tooltip(escaped(path)))
            self._recent.addWidget(link)
            self.recent_links.append(link)
        self._nothing_recent.setVisible(not paths)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().rule), 2, Qt.PenStyle.DashLine))
            painter.setBrush(QColor(colours().paper))
            painter.drawRoundedRect(self.rect().adjusted(24, 24, -24, -12), 16, 16)

    def _open_sample(self, name: str) -> None:
        self._window.open_bytes(name, sample(name))


class _Examples(QLabel):
    """One line where there is room. Qt's own would rather wrap."""

    def __init__(self, text: str) -> None:
        super().__init__(text, wordWrap=True)
        self.setForegroundRole(QPalette.ColorRole.PlaceholderText)

    def sizeHint(self) -> QSize:
        return self.fontMetrics().size(0, f"{self.text()}  ")


def _section(title: Message, letters: int, *parts: Item) -> QWidget:
    heading = label(title())
    heading.setFont(in_bold(heading.font()))
    made = holding(column(heading, *parts, None, spacing=8))
    made.setMaximumWidth(width_of(letters, made))
    return made


def _kinds() -> QFormLayout:
    form = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    form.setContentsMargins(0, 4, 0, 0)
    form.setLabelAlignment(Qt.AlignmentFlag.AlignTop)
    for kind in KINDS:
        form.addRow(label(kind.title()), _Examples(kind.names))
    return form
