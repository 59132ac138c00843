"""What Replace All would change, with a tick for each word."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from mojiscope.engine.doors.deciding import Match, Matches
from mojiscope.engine.messages.locales import number
from mojiscope.engine.messages.visible import with_signs
from mojiscope.engine.messages.window import dialogs, panels
from mojiscope.engine.messages.window import queue as say
from mojiscope.widgets.common.parts import button, column, label, row, table, width_of
from mojiscope.widgets.common.table_model import Column, TickedModel
from mojiscope.widgets.common.theme import enlarged
from mojiscope.widgets.panels.places import place_name
from mojiscope.widgets.panes.sheet import Sheet


class ReplaceDialog(QDialog):
    def __init__(self, parent: QWidget, sheet: Sheet, matches: Matches) -> None:
        super().__init__(parent)
        self._matches, self._ticked = matches, set(matches.meant_from(sheet.selection))
        self.setWindowTitle(panels.REPLACE_ALL())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        old, new = (with_signs(text[:60]) for text in matches.replacement)
        title = label(say.REPLACE_WHICH(old=old, new=new), wrap=True)
        title.setFont(enlarged(self.font(), 2))
        columns: list[Column[Match]] = [
            Column(say.NOW, lambda word: word.now),
            Column(say.BECOMES, lambda word: word.after),
            Column(panels.TIMES, lambda word: number(word.count)),
            Column(say.IN_THE_FILE, _origin),
            Column(say.FIRST_AT, lambda word: place_name(sheet, word.spans[0][0])),
        ]
        self.model = TickedModel(self, columns, lambda word: {word in self._ticked}, self._tick)
        self.model.show(sorted(matches.words, key=lambda word: word not in self._ticked))
        self.table = table(say.WORDS_TO_REPLACE(), self.model, (22, 20, 8, 28))
        self.model.equip(self.table)
        unlisted = matches.count - sum(word.count for word in matches.words)
        notes = {
            say.REAL_ONES_UNTICKED(): len(self._ticked) < len(matches.words),
            say.NOT_LISTED(unlisted): unlisted > 0,
        }
        self.note = label(" ".join(note for note, applies in notes.items() if applies), faint=True, wrap=True)
        self.replace_button = button("", self.accept, panels.REPLACE_ALL())
        self.replace_button.setDefault(True)
        buttons = row(self.note, button(dialogs.CANCEL(), self.reject), self.replace_button, grow=self.note)
        self.setLayout(column(title, self.table, buttons, margin=12, spacing=10, grow=self.table))
        self.resize(width_of(112, self), 320)
        self.accepted.connect(lambda: sheet.document.replace_matches(matches, list(self._ticked)))
        self._count()
        self.replace_button.setFocus()

    def _tick(self, word: Match, is_wanted: bool) -> None:
        (self._ticked.add if is_wanted else self._ticked.discard)(word)
        self.model.refresh()
        self._count()

    def _count(self) -> None:
        is_all = len(self._ticked) == len(self._matches.words)
        count = self._matches.count if is_all else sum(word.count for word in self._ticked)
        self.replace_button.setText(say.REPLACE_SO_MANY(count))
        self.replace_button.setEnabled(count > 0)


def _origin(word: Match) -> str:
    return say.GUESSED_FROM(text=word.original) if word.is_guess else word.original
