"""Chooses the form of a copy, and shows what it would lose before anything is written."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QDialog, QWidget

from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import ENCODINGS, Encoding, character_name
from mojiscope.engine.doors.writing import ExportOptions, Loss, LossError, substitute, with_stand_ins
from mojiscope.engine.messages.locales import number
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.engine.messages.window import notices, panels, saving
from mojiscope.widgets.common.parts import button, choice, column, label, row, table
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.dialogs.export_form import WAYS_OUT, ExportForm
from mojiscope.widgets.panels.places import place_name
from mojiscope.widgets.panes.sheet import Sheet


class _Check(NamedTuple):
    losses: list[Loss]
    roomier: list[Encoding]
    corrections: list[str]


class ExportDialog(QDialog):
    """Not modal, so that each loss can be looked at in its place."""

    def __init__(self, parent: QWidget, sheet: Sheet, options: ExportOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{say.EXPORT_TITLE()} – {escaped(sheet.document.name)}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._sheet, self._document, self._first = sheet, sheet.document, options
        self._checked: object = None
        self._substitutes = dict(options.substitutes)
        self.form, self.status = ExportForm(options), label(name=say.CHECK_RESULT(), wrap=True)
        self.model = TableModel[Loss](
            self,
            [
                Column(say.TIMES, lambda loss: number(loss.count)),
                Column(panels.WHERE, self._first_place),
                Column(say.CHARACTER, _described),
                Column(say.SUBSTITUTE, self._becomes, edit=self._substitute),
            ],
        )
        self.losses = table(say.LOSSES(), self.model, (9, 16, 54))
        self.losses.setMinimumHeight(160)
        self.on_loss = choice(say.ON_LOSS(), {"stop": say.CHOOSE, **WAYS_OUT})
        self.last_resort = choice(
            saving.LAST_RESORT(), {"?": saving.LAST_RESORT_MARK, "": saving.LAST_RESORT_OMIT}
        )
        self.last_resort.setCurrentIndex(max(0, self.last_resort.findData(options.last_resort)))
        self.advice = label(wrap=True)
        self.export_button = button(say.EXPORT(), self.accept)
        self.export_button.setDefault(True)
        buttons = row(None, button(say.CANCEL(), self.reject), self.export_button)
        parts = self.form, self.status, self.losses, self.on_loss, self.last_resort, self.advice
        self.setLayout(column(*parts, None, buttons, margin=14, spacing=10))
        self.setMinimumWidth(680)

        self.form.changed.connect(self._check)
        self.on_loss.activated.connect(self._settle)
        self.last_resort.activated.connect(self._settle)
        self.losses.selectionModel().currentRowChanged.connect(self._show_place)
        self._document.changed.connect(self._check)
        sheet.renumbered.connect(self.model.refresh)
        self.finished.connect(lambda: self._document.work.cancel("check"))
        self._check()
        self.show()

    @property
    def options(self) -> ExportOptions:
        on_loss = self.on_loss.currentData() if self.model.records else self._first.on_loss
        own = tuple(self._substitutes.items()) if on_loss == "nearest" else ()
        return replace(
            self.form.options,
            on_loss="stop" if on_loss == "keep-bytes" and not self.model.records else on_loss,
            substitutes=own,
            last_resort=self.last_resort.currentData() if self._lacking else None,
        )

    @property
    def _lacking(self) -> list[Loss]:
        """Those with no substitute, where the nearest is wanted."""
        losses = self.model.records if self.on_loss.currentData() == "nearest" else []
        return [loss for loss in losses if self._nearest(loss) is None]

    def _check(self) -> None:
        if not self._document.ready:
            self.reject()
            return
        export = self._document.export(self.form.options)
        if export == self._checked:
            return
        self._checked = export
        self._show(_Check([], [], []))
        self.status.setText(say.CHECKING())
        self.export_button.setEnabled(False)

        def task(progress: Progress) -> _Check:
            losses = export.losses(progress)
            roomier = export.encodings_that_fit(progress) if any(loss.character for loss in losses) else []
            return _Check(losses, roomier, export.corrections_in_words)

        self._document.work.start("check", task, self._show, notices.CHECKING_EXPORT())

    def _show(self, found: _Check) -> None:
        target = self.form.options.target
        self.model.show(found.losses)
        self.losses.setVisible(bool(found.losses))
        self.on_loss.setVisible(bool(found.losses))
        while self.on_loss.count() > 1 + len(WAYS_OUT):
            self.on_loss.removeItem(1 + len(WAYS_OUT))
        if found.losses and self._document.export(ExportOptions(target)).can_keep_bytes:
            self.on_loss.addItem(say.KEEP_BYTES(), "keep-bytes")
        for encoding in found.roomier:
            self.on_loss.addItem(say.USE_ROOMIER(encoding=encoding.title), encoding.label)
        on_loss = self._first.on_loss if target is self._first.target else "stop"
        self.on_loss.setCurrentIndex(max(0, self.on_loss.findData(on_loss)))
        status = say.SOME_DO_NOT_FIT(cause=LossError(target, found.losses)) if found.losses else say.ALL_FIT()
        self.status.setText(" ".join([status, *found.corrections]))
        self._settle()

    def _settle(self) -> None:
        if self.on_loss.currentData() in ENCODINGS:
            self.form.encoding.pick(ENCODINGS[self.on_loss.currentData()])
            return
        is_nearest, losses = self.on_loss.currentData() == "nearest", self.model.records
        lacking = self._lacking
        has_bytes = any(loss.character is None for loss in lacking)
        advice = saving.LAST_RESORT_USED(len(lacking)) if lacking else say.EDIT_SUBSTITUTES()
        self.advice.setText(saving.BYTES_HAVE_NO_NEAREST() if has_bytes else advice)
        self.advice.setVisible(is_nearest and bool(losses))
        self.last_resort.setVisible(bool(lacking) and not has_bytes)
        self.export_button.setEnabled(not losses or (self.on_loss.currentIndex() > 0 and not has_bytes))
        self.model.refresh()
        if self.isVisible():
            self._grow()

    def _grow(self) -> None:
        """Qt's own growing takes no account of wrapped lines, or of the screen's edge."""
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        overhang = self.frameGeometry().bottom() - self.screen().availableGeometry().bottom()
        if overhang > 0:
            self.move(self.x(), max(self.screen().availableGeometry().top(), self.y() - overhang))

    def _first_place(self, loss: Loss) -> str:
        return place_name(self._sheet, loss.place) if self._sheet.table else panels.AT_LINE(number=loss.line)

    def _nearest(self, loss: Loss) -> str | None:
        return (
            substitute(self.form.options.target, loss.character, self._substitutes)
            if loss.character
            else None
        )

    def _becomes(self, loss: Loss) -> str:
        match self.on_loss.currentData():
            case "nearest" if loss.character:
                nearest = self._nearest(loss)
                return str(self.last_resort.currentData()) if nearest is None else nearest
            case "references" | "question-marks" as on_loss:
                return with_stand_ins(loss.character or "\udc80", self.form.options.target, on_loss)
        return ""

    def _substitute(self, loss: Loss, text: str) -> None:
        if loss.character and text != self._becomes(loss):
            self._substitutes[loss.character] = text
            self.on_loss.setCurrentIndex(self.on_loss.findData("nearest"))
            self._settle()

    def _show_place(self, index: QModelIndex) -> None:
        if index.isValid():
            place = self.model.records[index.row()].place
            self._sheet.select((place, place + 1))


def _described(loss: Loss) -> str:
    if loss.character is None:
        return say.UNREADABLE_BYTES()
    return say.DESCRIBED(character=loss.character, name=character_name(loss.character))
