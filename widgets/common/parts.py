"""Small widgets and questions in which users' text always stays text."""

import html
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window.notices import FAILURE
from mojiscope.widgets.common.direction import InItsDirection
from mojiscope.widgets.common.theme import LINK_STYLE, MAIN_BUTTON_STYLE, TICK_BOX_STYLE

_PANGRAM = "the quick brown fox jumps over the lazy dog"


def label(text: str = "", name: str = "", faint: bool = False, wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setAccessibleName(name)
    if faint:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return made


def button(text: str, on_click: Callable[[], object], name: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setAccessibleName(name or text.replace("&", "").rstrip("…"))
    made.setAutoDefault(False)
    made.clicked.connect(lambda: on_click())
    return made


def link(text: str, on_click: Callable[[], object]) -> QPushButton:
    made = button(text, on_click)
    made.setStyleSheet(LINK_STYLE)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def main_button(text: str, on_click: Callable[[], object]) -> QPushButton:
    made = button(text, on_click)
    made.setStyleSheet(MAIN_BUTTON_STYLE)
    return made


def tool(sign: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setText(sign)
    made.setAccessibleName(name)
    made.setToolTip(name)
    made.clicked.connect(lambda: on_click())
    return made


def tick_box(text: str, on_click: Callable[[bool], object]) -> QCheckBox:
    made = QCheckBox(text)
    made.setAccessibleName(text)
    made.setStyleSheet(TICK_BOX_STYLE)
    made.clicked.connect(lambda: on_click(made.isChecked()))
    return made


def choice(name: str, items: Mapping[Any, Message]) -> QComboBox:
    """Each item's key is its data."""
    made = QComboBox()
    made.setAccessibleName(name)
    for key, text in items.items():
        made.addItem(text(), key)
    return made


def width_of(letters: int, widget: QWidget) -> int:
    """Of so many Latin letters. A Japanese font's own average is that of its kanji."""
    return letters * widget.fontMetrics().horizontalAdvance(_PANGRAM) // len(_PANGRAM)


def field(name: str, letters: int = 0) -> QLineEdit:
    made = QLineEdit(placeholderText=name)
    made.setAccessibleName(name)
    if letters:
        made.setFixedWidth(max(width_of(letters, made), made.fontMetrics().horizontalAdvance(f"{name}     ")))
    return made


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def table(
    name: str, model: QAbstractItemModel, widths: Sequence[int] = (), view: QTableView | None = None
) -> QTableView:
    """`widths` are in letters. The last column takes the rest."""
    made = view or QTableView()
    made.setModel(model)
    made.setItemDelegate(InItsDirection(made))
    for index, letters in enumerate([*widths, 0]):
        size_column(made, index, width_of(letters, made))
    made.setAccessibleName(name)
    made.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    made.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    made.setTabKeyNavigation(False)
    made.setShowGrid(False)
    made.setWordWrap(False)
    made.setAlternatingRowColors(True)
    made.verticalHeader().hide()
    made.verticalHeader().setDefaultSectionSize(made.fontMetrics().height() + 6)
    made.horizontalHeader().setHighlightSections(False)
    made.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    made.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    made.horizontalHeader().setStretchLastSection(True)
    return made


def size_column(view: QTableView, index: int, width: int) -> None:
    """Never narrower than its heading and a sorting arrow."""
    heading = view.horizontalHeader().sectionSizeHint(index) + view.fontMetrics().height()
    view.setColumnWidth(index, max(width, heading))


Item = QWidget | QLayout | None


def row(*items: Item, margin: int = 0, spacing: int = 6, grow: Item = None) -> QBoxLayout:
    """None is a stretch."""
    return _filled(QHBoxLayout(), items, margin, spacing, grow)


def column(*items: Item, margin: int = 0, spacing: int = 6, grow: Item = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing, grow)


def place_popup(popup: QWidget, corner: QPoint) -> None:
    """Shows it there, or as near as the screen allows."""
    screen = (QApplication.screenAt(corner) or popup.screen()).availableGeometry()
    popup.move(
        min(corner.x(), screen.right() - popup.width()), min(corner.y(), screen.bottom() - popup.height())
    )
    popup.show()


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromEncoded(folder.absolute().as_uri().encode()))


def caption(text: object) -> str:
    """For a button, tab or menu, where `&` would mark a shortcut."""
    return escaped(text).replace("&", "&&")


def shortened(text: str, most: int) -> str:
    return f"{text[:most]}…" if len(text) > most else text


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>"


def failure(cause: object) -> str:
    """As a sentence. A cause is worded to follow a colon, and may start with a name that keeps its case."""
    text = str(cause).rstrip(".。")
    first = text.partition(" ")[0]
    is_a_word = first.isalpha() and first.islower() and first != "mojiscope"
    return FAILURE(cause=first.capitalize() + text.removeprefix(first) if is_a_word else text)


def ask(
    parent: QWidget, question: str, *answers: Message, detail: str = "", safe: Message | None = None
) -> Message | None:
    """The answer that was clicked, or None for Cancel. With no answers it only tells.

    Return takes the `safe` answer, or else cancels: a stray key must never lose anything.
    """
    box = QMessageBox(
        QMessageBox.Icon.Question if answers else QMessageBox.Icon.Warning, "mojiscope", "", parent=parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText("\n\n".join(escaped(text) for text in (question, detail) if text))
    buttons = {box.addButton(answer(), QMessageBox.ButtonRole.AcceptRole): answer for answer in answers}
    leave = box.addButton(QMessageBox.StandardButton.Cancel if answers else QMessageBox.StandardButton.Ok)
    box.setDefaultButton(next((made for made, answer in buttons.items() if answer is safe), leave))
    box.exec()
    box.deleteLater()
    return next((answer for made, answer in buttons.items() if made is box.clickedButton()), None)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], margin: int, spacing: int, grow: Item) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, int(item is grow))
        else:
            layout.addLayout(item, int(item is grow))
    return layout
