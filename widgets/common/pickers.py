"""Names an encoding from a searchable list by region."""

import re
from collections.abc import Callable

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from mojiscope.engine.doors.viewing import ENCODINGS, LANGUAGES, Encoding, for_reading
from mojiscope.engine.doors.writing import meant_by
from mojiscope.engine.messages.message import as_heading
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.widgets.common.parts import button, column, field, place_popup
from mojiscope.widgets.common.theme import in_bold

_LABEL = Qt.ItemDataRole.UserRole


class EncodingPicker(QFrame):
    """Drops down under a button. Typing filters by name, label, region or language."""

    def __init__(
        self,
        under: QWidget,
        pick: Callable[[Encoding], object],
        compose: Callable[[], object] | None = None,
        look_up: Callable[[str], Encoding] = for_reading,
    ) -> None:
        super().__init__(under, Qt.WindowType.Popup)
        self._pick, self._look_up = pick, look_up
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.search = field(say.SEARCH_ENCODINGS())
        self.search.textChanged.connect(self._filter)
        self.list = QTreeWidget()
        self.list.setHeaderHidden(True)
        self.list.setAccessibleName(say.ENCODINGS())
        self.list.itemClicked.connect(self._choose)
        layout = column(self.search, self.list, margin=6)
        if compose:
            layout.addWidget(button(say.COMPOSE_INSTEAD(), lambda: self.close() and compose()))
        self.setLayout(layout)
        self._filter("")
        self.resize(320, 400)
        place_popup(self, under.mapToGlobal(under.rect().bottomLeft()))
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.list.currentItem())
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _filter(self, text: str) -> None:
        named = meant_by(text, self._look_up, _system_language()) if text else []
        self.list.clear()
        groups: dict[str, QTreeWidgetItem] = {}
        items: dict[Encoding, QTreeWidgetItem] = {}
        for encoding in ENCODINGS.values():
            languages = [LANGUAGES[code] for code in encoding.languages]
            words = [encoding.name, encoding.title, encoding.label]
            words += [name for language in languages for name in (language.name, language.title)]
            if encoding in named or _squeezed(text) in _squeezed(" ".join(words)):
                if encoding.region not in groups:
                    group = groups[encoding.region] = QTreeWidgetItem(
                        self.list, [as_heading(encoding.region)]
                    )
                    group.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    group.setFont(0, in_bold(group.font(0)))
                item = QTreeWidgetItem(groups[encoding.region], [encoding.short_name])
                item.setData(0, _LABEL, encoding.label)
                items[encoding] = item
        if items:
            self.list.setCurrentItem(items[named[0] if named else min(items, key=lambda found: found.rarity)])
        self.list.expandAll()
        self.list.scrollTo(self.list.currentIndex())

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item and (chosen := item.data(0, _LABEL)):
            self.close()
            self._pick(ENCODINGS[chosen])


class EncodingButton(QPushButton):
    picked = Signal()

    def __init__(
        self, name: str, encoding: Encoding, look_up: Callable[[str], Encoding] = for_reading
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAutoDefault(False)
        self.clicked.connect(lambda: EncodingPicker(self, self.pick, look_up=look_up))
        self.pick(encoding)

    def pick(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.setText(f"{encoding.title}  ▾")
        self.picked.emit()


def _system_language() -> str:
    locale = QLocale()
    is_traditional = locale.script() is QLocale.Script.TraditionalHanScript
    return "zh-Hant" if is_traditional else QLocale.languageToCode(locale.language())


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.lower())
