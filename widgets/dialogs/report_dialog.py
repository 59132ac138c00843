"""Shows what a save has changed, and saves that list."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.writing import Row, check_unused, report_writer, save_file
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import dialogs, panels
from mojiscope.engine.messages.window import saving as say
from mojiscope.widgets.common.parts import button, column, label, row, table
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.common.work import Work
from mojiscope.widgets.dialogs.targets import choose_target, tell_failure

_MOST_ROWS = 10_000


@dataclass(frozen=True)
class Report:
    rows: Callable[[Progress], Iterable[Row]]
    suggestion: Path
    originals: Sequence[Path]
    """It quotes them, so it is saved no more open than they are, and never in their place."""
    is_of_many: bool = False


def _where(found: Row) -> str:
    at = found[1].location
    place = at.cell or at.key or (say.LINE(number=at.line) if at.line else "")
    return " · ".join(filter(None, [found[1].part, place, at.column]))


def _story(found: Row) -> str:
    return say.NOT_MADE(story=found[1].story) if found[1].is_made is False else found[1].story


_COLUMNS: list[Column[Row]] = [
    Column(say.FILE, lambda found: found[0]),
    Column(say.WHERE, _where),
    Column(dialogs.BEFORE, lambda found: found[1].before),
    Column(dialogs.AFTER, lambda found: found[1].after),
    Column(panels.WHAT_HAPPENED, _story),
]


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, summary: str, report: Report) -> None:
        super().__init__(parent)
        self.setWindowTitle(say.REPORT_TITLE())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._report, self._work = report, Work(self)
        self.model, self.status = TableModel(self, _COLUMNS), label(say.LISTING(), wrap=True)
        changes = table(say.CHANGES(), self.model, (22, 36, 36, 36))
        changes.setColumnHidden(0, not report.is_of_many)
        self.save_button = button(say.SAVE_REPORT(), self._save)
        buttons = row(self.status, self.save_button, button(say.CLOSE(), self.reject), grow=self.status)
        told = label(escaped(summary), wrap=True)
        self.setLayout(column(told, changes, buttons, margin=14, spacing=10, grow=changes))
        self.resize(parent.window().size() * 0.85)
        self._work.start(
            "list",
            lambda progress: list(islice(report.rows(progress), _MOST_ROWS + 1)),
            self._show,
            otherwise=lambda error: self.status.setText(escaped(error)),
        )
        self.open()

    def _show(self, rows: list[Row]) -> None:
        self.model.show(rows[:_MOST_ROWS])
        made = sum(bool(change.is_made) for _, change in rows)
        self.status.setText(say.FIRST_LISTED(_MOST_ROWS) if len(rows) > _MOST_ROWS else say.ALL_LISTED(made))

    def _save(self) -> None:
        report = self._report
        target = choose_target(
            self, dialogs.SAVE_REPORT, None, report.suggestion, False, dialogs.REPORT_FILES()
        )
        if not target:
            return

        def task(progress: Progress) -> None:
            check_unused(target.path, report.originals)
            blocks = report_writer(target.path)(report.rows(progress))
            save_file(
                blocks, target.path, [path for path in report.originals if path.exists()], target.replaces
            )

        self._work.start(
            "save",
            task,
            lambda _: self.status.setText(escaped(dialogs.SAVED(path=target.path))),
            otherwise=lambda error: tell_failure(self, error),
        )
