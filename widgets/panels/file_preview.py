"""Beside a list of files: all that is said of the chosen one, and a few of its lines."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.deciding import NO_CHOICES
from mojiscope.engine.doors.viewing import Line, preview_file
from mojiscope.engine.messages.files import ABOUT_FILE
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import folders as say
from mojiscope.widgets.common.parts import column, label, table
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.state.listing import BatchRow, Listing


class FilePreview(QWidget):
    def __init__(self, batch: Listing) -> None:
        super().__init__()
        self._batch = batch
        self.about = label(say.CHOOSE_A_ROW(), say.ABOUT_FILE(), wrap=True)
        self.model = TableModel[Line](
            self, [Column(say.BEFORE, lambda line: line.before), Column(say.AFTER, lambda line: line.after)]
        )
        lines = table(say.PREVIEW(), self.model)
        lines.horizontalHeader().setSectionResizeMode(lines.horizontalHeader().ResizeMode.Stretch)
        self.setLayout(column(self.about, lines, margin=6, grow=lines))

    def show_row(self, row: BatchRow | None) -> None:
        self._batch.work.cancel("preview")
        self.model.show([])
        if not row:
            self.about.setText(say.CHOOSE_A_ROW())
            return

        def show(summary: object, lines: list[Line]) -> None:
            is_new = row.result and row.result != str(summary)
            result = [ABOUT_FILE(path=say.RESULT(), remark=row.result)] if is_new else []
            self.about.setText("\n".join(map(escaped, [summary, *result])))
            self.model.show(lines)

        show(row.entry.name, [])
        choices = row.recipe.choices if row.recipe else NO_CHOICES
        task = partial(preview_file, row.entry.path, self._batch.hints, row.reading, choices)
        self._batch.work.start(
            "preview", task, lambda found: show(*found), otherwise=lambda error: show(error, [])
        )
