"""What the panes share: their readings, the rows in view, and the selection. Only those rows are read."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from mojiscope.engine.doors.deciding import NO_CHOICES, Choices
from mojiscope.engine.doors.viewing import (
    Passage,
    Reading,
    Rows,
    Source,
    SourceError,
    Span,
    Table,
    damaged_lines,
)
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.theme import colours, fixed_font
from mojiscope.widgets.panes.cell import Cell, line_height
from mojiscope.widgets.panes.marks import Role
from mojiscope.widgets.state.document import Document

_KEPT_ROWS, _KEPT_PAGES, _ACCENTS = 120, 8, 24
_WORD = re.compile(r'[^ \t\r\n,;"<>()`]+|.', re.DOTALL)


@dataclass(frozen=True)
class View:
    """What one pane shows."""

    role: Role
    reading: Reading
    choices: Choices = NO_CHOICES
    source: Source | None = None
    """That of its `pages`."""
    pages: list[Passage] = field(default_factory=list, compare=False)


@dataclass(frozen=True)
class Row:
    start: int
    end: int
    starts_line: bool
    cells: list[Cell]
    height: int


class Sheet(QObject):
    moved = Signal()
    selected = Signal()
    filtered = Signal()
    renumbered = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.views: list[View] = []
        self.is_hidden = False
        self.table: Table | None = None
        """While it is shown, places go by its rows and not by lines."""
        self.font = fixed_font()
        self.top = 0
        self.wrapped, self.shift = True, 0
        """Without wrapping, the view is `shift` pixels along the lines."""
        self.only_damaged = False
        self.damaged: Any = None
        """The runs of damaged lines, once they are found, while only those are shown."""
        self._filtered_by: Reading | None = None
        self.anchor: Span = (0, 0)
        self.cursor: Span = (0, 0)
        self.active_pane: int | None = 0
        """Where the selection was made. None is the hex view."""
        self.scripts_without_a_font: set[str] = set()
        self.width, self._height = 300, 300
        self._laid_out: dict[int, Row] = {}
        self._rows: list[Row] | None = None
        document.changed.connect(self._find_damaged)

    @property
    def lead(self) -> int:
        """The pane whose text would be saved."""
        return next((at for at, view in enumerate(self.views) if view.role is Role.LEAD), 0)

    @property
    def first_rival(self) -> int:
        return sum(view.role is not Role.RIVAL for view in self.views)

    @property
    def pane(self) -> int:
        """The pane of text that the user is working in."""
        return self.lead if self.active_pane is None else self.active_pane

    @property
    def cut(self) -> Rows:
        return Rows(self.document.findings.lines, self.size, self.wrapped, self.damaged)

    @property
    def overhang(self) -> int:
        """How far the longest row in view runs out of its pane."""
        return max([0, *(cell.width - self.width for row in self.rows for cell in row.cells)])

    @property
    def size(self) -> int:
        return self.document.source.size if self.document.ready and self.views else 0

    @property
    def selection(self) -> Span:
        return min(self.anchor[0], self.cursor[0]), max(self.anchor[1], self.cursor[1])

    @property
    def rows(self) -> list[Row]:
        """Those in view, the last perhaps in part."""
        if self._rows is None:
            try:
                self._rows = self._fill()
            except SourceError as error:
                self._rows = []
                self.document.fail(error)
        return self._rows

    @property
    def bottom(self) -> int:
        """The end of the last row that is wholly in view."""
        rows = self.rows
        if len(rows) > 1 and sum(row.height for row in rows) > self._height:
            return rows[-2].end
        return rows[-1].end if rows else 0

    def show_views(self, views: list[View]) -> None:
        views = [replace(view, source=self.document.source, pages=[]) for view in views]
        if views != self.views:
            stays = len(views) == len(self.views)
            self.views = [next((old for old in self.views if old == view), view) for view in views]
            self.active_pane = self.active_pane if stays else self.lead
            self.lay_out_again()

    def number_by(self, table: Table | None) -> None:
        if table is not self.table:
            self.table = table
            self.renumbered.emit()

    def resize(self, width: int, height: int) -> None:
        if (width, height) != (self.width, self._height):
            self._laid_out = self._laid_out if width == self.width else {}
            self.width, self._height = width, height
            self._move(self.top)

    def wrap(self, wrapped: bool) -> None:
        self.wrapped, self.shift = wrapped, 0
        self.lay_out_again()

    def shift_to(self, shift: int) -> None:
        self.shift = max(0, shift)
        self.moved.emit()

    def show_only_damaged(self, only: bool) -> None:
        self.only_damaged, self._filtered_by = only, None
        self.document.work.cancel("filter")
        self._filter(None)
        self._find_damaged()

    def lay_out_again(self) -> None:
        self._laid_out, self.scripts_without_a_font = {}, set()
        self._move(self.top)

    def scroll_to(self, place: int) -> None:
        self._move(max(0, place))

    def scroll_by(self, rows: int) -> None:
        self._move(self.row_from(self.top, rows))

    def select(self, span: Span, extend: bool = False, reveal: bool = True) -> None:
        self.anchor, self.cursor = self.anchor if extend and self.anchor[1] else span, span
        reveal = reveal and not self.is_hidden  # laying the text out takes time
        if reveal and span[0] < self.size and not self.cut.shows(span[0]):
            self.show_only_damaged(False)
        if reveal and not self.top <= span[0] < self.bottom:
            if self.row_from(span[0], -1) >= self.bottom or self.row_from(span[0], 1) < self.top:
                self._move(self.row_from(span[0], -2))
            elif span[0] < self.top:
                self._move(span[0])
            for _ in range(len(self.rows)):
                if self.bottom <= span[0] and len(self.rows) > 1:
                    self._move(self.rows[1].start)
        if reveal and not self.wrapped:
            self._shift_to_show(span[0])
        self.selected.emit()

    def row_from(self, place: int, rows: int) -> int:
        """The start of the row that is this many below the one that holds `place`."""
        try:
            return self.cut.step(place, rows)
        except SourceError:
            return 0  # painting will report it

    def passage(self, pane: int, start: int, end: int) -> Passage:
        view, place = self.views[pane], start
        parts: list[Passage] = []
        while place < min(end, self.size) or not parts:
            page = next(
                (
                    kept
                    for kept in view.pages
                    if kept.offsets[0] <= place < kept.offsets[-1] or place < kept.offsets[0] <= 4
                ),
                None,
            )
            if page is None:
                try:
                    page = view.reading.page_at(self.document.source, place, view.choices)
                except ValueError:  # in a rival's encoding, the file may break its format
                    page = view.reading.as_it_stands.page_at(self.document.source, place)
                view.pages[:] = [page, *view.pages[:_KEPT_PAGES]]
            parts.append(page.between(start, end))
            place = max(page.offsets[-1], place + 1)
        return parts[0] if len(parts) == 1 else Passage.joined(parts)

    def character_at(self, pane: int, place: int) -> Passage:
        around = self.passage(pane, max(0, place - 64), place + 1)
        index = around.index_at(place)
        return around.between(around.offsets[index], place + 1) if index >= 0 else Passage("", [place])

    def word_at(self, pane: int, place: int) -> Span:
        around = self.passage(pane, max(0, place - 200), place + 200)
        index = around.index_at(place)
        start, end = next((word.span() for word in _WORD.finditer(around.text) if word.end() > index), (0, 0))
        return around.offsets[start], max(around.offsets[end], place + 1)

    def _shift_to_show(self, place: int) -> None:
        for cell in (row.cells[self.pane] for row in self.rows if row.start <= place < row.end):
            x = round(cell.point_of(place).x())
            along = self.width - x if cell.runs_leftward else x
            if not self.shift <= along < self.shift + self.width:
                self.shift_to(min(along - self.width // 2, self.overhang))

    def _find_damaged(self) -> None:
        document = self.document
        if not document.ready:
            self.damaged = self._filtered_by = None
        elif self.only_damaged and document.reading is not self._filtered_by:
            self._filtered_by = document.reading
            task = partial(damaged_lines, document.source, document.reading, document.findings.lines)
            document.work.start("filter", task, self._filter, say.SEARCHING())

    def _filter(self, damaged: Any) -> None:
        self.damaged = damaged
        self._move(self.top)
        self.filtered.emit()

    def _move(self, top: int) -> None:
        self.top, self._rows = top, None
        self.document.work.give_way()
        self.moved.emit()

    def _fill(self) -> list[Row]:
        if not self.size:
            return []
        self.top = self.cut.at(self.top)
        rows, room = [], self._height
        for row in self._rows_from(self.top):
            rows.append(row)
            if (room := room - row.height) <= 0:
                return rows
        for start in self.cut.back_from(self.top):
            if (above := next(self._rows_from(start))).height > room:
                break
            rows, room, self.top = [above, *rows], room - above.height, above.start
        return rows

    def _rows_from(self, start: int) -> Iterator[Row]:
        return (self._laid_out.get(row.start) or self._lay_out(*row) for row in self.cut.on_from(start))

    def _whole_letters(self, pane: int, start: int, end: int) -> Passage:
        """Where a long line is cut, accents stay with their letter in the row above."""
        passage = self.passage(pane, start, end + _ACCENTS)

        def past_accents(place: int) -> int:
            first = index = bisect_left(passage.offsets, place, hi=len(passage.text))
            while (
                place
                and index < len(passage.text)
                and passage.offsets[index] < place + _ACCENTS
                and unicodedata.category(passage.text[index]).startswith("M")
            ):
                index += 1
            return place if index == first else passage.offsets[index]

        return passage.between(past_accents(start), past_accents(end))

    def _lay_out(self, start: int, end: int, starts_line: bool) -> Row:
        passages, look = [self._whole_letters(pane, start, end) for pane in range(len(self.views))], colours()
        lead = passages[self.lead]
        rivals = [
            passage for passage, view in zip(passages, self.views, strict=True) if view.role is Role.RIVAL
        ]
        style = self.font, self.width, look, self.wrapped, bool(self.views[self.lead].reading.stories)
        cells = [
            Cell(passage, rivals if passage is lead else [lead], view.role, *style)
            for passage, view in zip(passages, self.views, strict=True)
        ]
        self.scripts_without_a_font |= cells[self.lead].scripts_without_a_font()
        if len(self._laid_out) > _KEPT_ROWS:
            del self._laid_out[next(iter(self._laid_out))]
        self._laid_out[start] = Row(
            start, end, starts_line, cells, max(line_height(self.font), *(cell.height for cell in cells))
        )
        return self._laid_out[start]
