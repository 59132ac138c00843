"""A document as a table, counted in the background once it is wanted."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import Columns, Table, is_whole, leftovers
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.state.document import Document

_FIRST_ROWS = 32


class Tabled(QObject):
    reshaped = Signal()
    surveyed = Signal()
    refused = Signal()
    """It does not parse as a table after all."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.table: Table | None = None
        self.columns: Columns | None = None
        self._is_wanted = False
        self._shape: object = None
        self._surveyed: object = None
        document.changed.connect(self._follow)

    def want(self, wanted: bool) -> None:
        self._is_wanted = wanted
        self._follow()

    def _follow(self) -> None:
        document = self.document
        source, reading, choices = document.source, document.reading, document.recipe.choices
        syntax = reading.layout.syntax if reading.layout else document.syntax
        shape = (source, reading.sections[0].encoding, syntax) if document.ready else None
        if shape != self._shape and self._shape:
            document.work.cancel("table", "columns")
            self._shape = self._surveyed = self.table = self.columns = None
            self.reshaped.emit()
        if not self._is_wanted or not shape:
            return
        if not self._shape:
            self._shape = shape

            def task(progress: Progress) -> Table | None:
                if table := Table.of(source, reading, document.hints.format, progress):
                    # So that the first frame finds them read.
                    table.rows(max(0, table.row_count - 1), 1, reading, choices)
                    table.rows(0, _FIRST_ROWS, reading, choices)
                return table

            document.work.start("table", task, self._keep, say.COUNTING())
        elif self.table and (reading, choices) != self._surveyed and (found := document.findings.survey):
            self._surveyed = reading, choices
            also = None if is_whole(found) else partial(leftovers, is_damaged=bool(reading.stories))
            document.work.start(
                "columns",
                partial(self.table.survey, reading, also=also, choices=choices),
                self._keep_columns,
                say.COUNTING(),
            )

    def _keep(self, table: Table | None) -> None:
        self.table = table
        (self.reshaped if table else self.refused).emit()
        self._follow()

    def _keep_columns(self, columns: Columns) -> None:
        self.columns = columns
        self.surveyed.emit()
