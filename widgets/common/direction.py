"""Which way a line of text runs."""

import re
import unicodedata

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

_SUBTITLE_TAGS = re.compile(r"<(?:[ibu]|font [^<>]*)>|\{\\[^{}]*\}", re.IGNORECASE)


def runs_leftward(text: str) -> bool:
    """As Unicode has it, the first letter decides; but not one that a player would hide."""
    kinds = map(unicodedata.bidirectional, "" if text.isascii() else _SUBTITLE_TAGS.sub("", text))
    return next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L"


class InItsDirection(QStyledItemDelegate):
    """Qt would run every item of a list the way the window runs."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        has_tick = option.features & QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
        if not has_tick and runs_leftward(option.text):  # a tick box would change sides too
            option.direction = Qt.LayoutDirection.RightToLeft
