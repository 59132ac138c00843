"""Mends Qt's own file dialog, which is shown where the desktop has none."""

from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QApplication, QFileDialog, QToolButton

_ARROWS = ("backButton", "forwardButton", "toParentButton")


def show_arrows() -> None:
    """They are black whatever the look, so they are given the colour of the text."""
    if not isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
        return
    for arrow in filter(None, (dialog.findChild(QToolButton, name) for name in _ARROWS)):
        picture, icon = arrow.icon().pixmap(arrow.iconSize()), QIcon()
        for mode, brush in {
            QIcon.Mode.Normal: dialog.palette().text(),
            QIcon.Mode.Disabled: dialog.palette().placeholderText(),
        }.items():
            with QPainter(picture) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
                painter.fillRect(picture.rect(), brush)
            icon.addPixmap(picture, mode)
        arrow.setIcon(icon)
