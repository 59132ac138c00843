"""One spot's bytes, what it may have been, and a field for the user's own text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.deciding import AS_IS, Option, Spot
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import SourceError
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.engine.messages.window import panels
from mojiscope.widgets.common.parts import button, column, field, label, link, row, table, tooltip
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.common.theme import fixed_font, in_bold
from mojiscope.widgets.common.work import do_nothing
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.open_file import WORTH_A_PANE

_MOST_BYTES, _LONGEST_TYPED, _MOST_LINES = 36, 30_000, 4


class Corrector(QWidget):
    done = Signal()
    replace_wanted = Signal(object, object)

    def __init__(self, document: Document, is_narrow: bool = False) -> None:
        super().__init__()
        self._document, self._purpose = document, f"options {id(self)}"
        self._now, self._options = "", list[Option]()
        self._use: Callable[[Option], object] = do_nothing
        self.title, self.bytes = label(), label(name=say.ITS_BYTES(), faint=True, wrap=True)
        self.title.setFont(in_bold(self.title.font()))
        self.title.setMinimumWidth(1)
        self.why_not = label(wrap=True)
        self.bytes.setFont(fixed_font(-2))
        self.bytes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.model = TableModel[Option](
            self,
            [
                Column(say.TEXT, lambda option: option.text),
                Column(say.CHANCE, _chance),
                Column(
                    panels.WHAT_HAPPENED,
                    lambda option: say.AS_IT_STANDS() if option.story == AS_IS else option.story.title,
                ),
            ],
        )
        self.list = table(say.OPTIONS(), self.model, (20, 9) if is_narrow else (28, 9))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setWordWrap(True)
        self.field = field(say.CORRECTION())
        self.use_button = button(say.USE_HERE(), self._use_here)
        self.all_button = button(say.REPLACE_ALL(), self._replace_all)
        self.more_button = link("", lambda: self._list(self._options, is_folded=False))
        self.heading = row(self.title, grow=self.title)
        buttons = row(None, self.all_button, self.use_button)
        parts = self.heading, self.why_not, self.bytes, self.list, self.more_button, self.field, buttons
        self.setLayout(column(*parts, margin=6, spacing=4, grow=self.list))
        self.list.selectionModel().currentRowChanged.connect(self._take)
        self.list.doubleClicked.connect(self._use_here)
        self.field.returnPressed.connect(self._use_here)
        self.model.take_key(self.list, Qt.Key.Key_Return, self._use_here)
        self.destroyed.connect(lambda _=None, purpose=self._purpose: document.work.forget(purpose))

    def show_spot(self, title: str, spot: Spot, use: Callable[[str], object]) -> None:
        hints, (start, end) = self._document.hints, spot.span
        self._show(title, spot.after, partial(spot.options, hints), lambda option: use(option.text))
        try:
            data = self._document.source.read(start, min(end, start + _MOST_BYTES)) if spot.before else b""
        except SourceError:
            data = b""
        self.bytes.setText(data.hex(" ").upper() + (" …" if end - start > _MOST_BYTES else ""))
        self.use_button.setText(say.USE_HERE())
        self.all_button.setToolTip(tooltip(say.REPLACE_ALL_TIP(text=escaped(spot.after[:60]))))
        # A line edit would drop the line ends, and all past its limit.
        fits = len(spot.after) < _LONGEST_TYPED and not {"\r", "\n"} & {*spot.after}
        self.field.setVisible(fits)
        self.all_button.setVisible(fits and bool(spot.after))

    def show_column(
        self, title: str, rank: Callable[[Progress], list[Option]], use: Callable[[Option], object]
    ) -> None:
        self._show(title, "", rank, use)
        self.bytes.clear()
        self.use_button.setText(say.USE_FOR_COLUMN())
        self.field.hide()
        self.all_button.hide()

    def show_nothing(self, title: str, why: str) -> None:
        self.show_column(title, lambda _: [], do_nothing)
        self.use_button.hide()
        self.why_not.setText(why)
        self.why_not.setVisible(bool(why))

    def start(self, typing: bool) -> None:
        if typing and not self.field.isHidden():
            self.field.setFocus()
            self.field.selectAll()
        elif not self.use_button.isHidden():
            self.list.setFocus()

    def _show(
        self, title: str, now: str, rank: Callable[[Progress], list[Option]], use: Callable[[Option], object]
    ) -> None:
        self._now, self._use = now, use
        self.use_button.show()
        self.why_not.hide()
        self.title.setText(escaped(title))
        self.field.setText(now)
        self._list([])

        def task(progress: Progress) -> list[Option]:
            progress(0, 1)  # lets the window paint first, and skips a cell that was only passed through
            return rank(progress)

        self._document.work.start(self._purpose, task, self._list)

    def _list(self, options: list[Option], is_folded: bool = True) -> None:
        self._options = options
        likely = [
            option
            for at, option in enumerate(options)
            if not is_folded or at == 0 or option.confidence >= WORTH_A_PANE or option.story == AS_IS
        ]
        self.model.show(likely)
        self.more_button.setText(panels.SHOW_UNLIKELY(len(options) - len(likely)))
        self.more_button.setAccessibleName(self.more_button.text())
        self.more_button.setVisible(len(likely) < len(options))
        most = _MOST_LINES * self.fontMetrics().height()
        for at in range(self.model.rowCount()):  # wrapped, or readings that start alike would look the same
            self.list.setRowHeight(at, min(self.list.sizeHintForRow(at), most) + 6)
        if self.list.hasFocus() and not self.field.isModified():
            self.list.selectRow(0)

    def _take(self, index: QModelIndex) -> None:
        if index.isValid():
            self.field.setText(self.model.records[index.row()].text)

    @property
    def _chosen(self) -> Option | None:
        if self.field.isModified() and not self.field.isHidden():
            return Option(AS_IS, 1.0, self.field.text())
        return self.model.records[at] if (at := self.list.currentIndex().row()) >= 0 else None

    def _use_here(self) -> None:
        if chosen := self._chosen:
            self._use(chosen)
        self.done.emit()

    def _replace_all(self) -> None:
        if chosen := self._chosen:
            self.replace_wanted.emit(self._now, chosen.text)
        self.done.emit()


def _chance(option: Option) -> str:
    is_unranked = option.story == AS_IS and not option.confidence
    return "" if is_unranked else percent(option.confidence)
