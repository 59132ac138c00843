"""The choices for a copy: its encoding, its line ends, and what becomes of characters that do not fit."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from mojiscope.engine.doors.writing import ExportOptions, for_writing
from mojiscope.engine.messages.window import dialogs as say
from mojiscope.engine.messages.window import saving
from mojiscope.widgets.common.parts import button, choice, column, row, tick_box
from mojiscope.widgets.common.pickers import EncodingButton

_PRESETS = {say.PLAIN_UTF8: ExportOptions(bom=False), say.FOR_EXCEL: ExportOptions(bom=True)}
_LINE_ENDS = {"keep": say.KEEP_LINE_ENDS, "crlf": say.CRLF, "lf": say.LF, "cr": say.CR}
WAYS_OUT = {"nearest": say.NEAREST, "references": say.REFERENCES, "question-marks": say.QUESTION_MARKS}
_OR_MARK = "nearest, or a mark"


class ExportForm(QWidget):
    changed = Signal()

    def __init__(self, options: ExportOptions) -> None:
        super().__init__()
        self.preset = choice(say.PRESET(), dict(enumerate([*_PRESETS, say.CUSTOM])))
        self.encoding = EncodingButton(say.ENCODING(), options.target, for_writing)
        self.line_ends = choice(say.LINE_ENDS(), _LINE_ENDS)
        self.bom, self.nfc = (tick_box(text(), self._changed) for text in (say.BOM, say.NFC))
        self.fields = QFormLayout(self)
        self.fields.setContentsMargins(0, 0, 0, 0)
        for control in (self.preset, self.encoding, self.line_ends):
            self.fields.addRow(control.accessibleName(), control)
        for box in (self.bom, self.nfc):
            self.fields.addRow("", box)
        self._set(options)
        self.preset.activated.connect(lambda at: self._set([*_PRESETS.values(), self.options][at]))
        self.encoding.picked.connect(self._encoding_picked)
        self.line_ends.activated.connect(self._changed)

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(
            self.encoding.encoding, self.bom.isChecked(), self.line_ends.currentData(), self.nfc.isChecked()
        )

    def _set(self, options: ExportOptions) -> None:
        self.encoding.pick(options.target)
        self.bom.setChecked(options.target.unit > 1 if options.bom is None else options.bom)
        self.line_ends.setCurrentIndex(self.line_ends.findData(options.line_ends))
        self.nfc.setChecked(options.nfc)
        self._changed()

    def _encoding_picked(self) -> None:
        self.bom.setChecked(self.encoding.encoding.unit > 1)
        self._changed()

    def _changed(self, *_: object) -> None:
        presets = [*_PRESETS.values(), self.options]
        self.preset.setCurrentIndex(presets.index(self.options))
        self.bom.setEnabled(bool(self.encoding.encoding.bom))
        self.changed.emit()


class OptionsDialog(QDialog):
    """For many files, whose losses are not known beforehand."""

    def __init__(self, parent: QWidget, options: ExportOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(say.EXPORT_TITLE())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._substitutes = options.substitutes
        self.form, self.on_loss = (
            ExportForm(options),
            choice(say.ON_LOSS(), {"stop": say.STOP, **WAYS_OUT, _OR_MARK: saving.NEAREST_OR_MARK}),
        )
        self.on_loss.setCurrentIndex(
            max(0, self.on_loss.findData(_OR_MARK if options.last_resort else options.on_loss))
        )
        self.form.fields.addRow(say.ON_LOSS(), self.on_loss)
        self.use_button = button(say.USE_OPTIONS(), self.accept)
        self.use_button.setDefault(True)
        self.setLayout(
            column(
                self.form,
                row(None, button(say.CANCEL(), self.reject), self.use_button),
                margin=14,
                spacing=10,
            )
        )
        self.open()

    @property
    def options(self) -> ExportOptions:
        """With no tick, each file keeps the byte order mark that it has or needs."""
        chosen = self.form.options
        bom = chosen.bom if chosen.bom or chosen.target.unit > 1 else None
        chosen, on_loss = replace(chosen, bom=bom, substitutes=self._substitutes), self.on_loss.currentData()
        if on_loss == _OR_MARK:
            return replace(chosen, on_loss="nearest", last_resort="?")
        return replace(chosen, on_loss=on_loss)
