"""The ranked readings, the two hints that can change their order, and the far-fetched ones on request."""

from collections.abc import Sequence
from functools import cmp_to_key

from PySide6.QtCore import QCollator, QLocale, QModelIndex, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from mojiscope.engine.doors.deciding import far_fetched, has_known_word
from mojiscope.engine.doors.running import Progress
from mojiscope.engine.doors.viewing import ENCODINGS, LANGUAGES, Diagnosis, Reading
from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import notices
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import (
    column,
    field,
    holding,
    label,
    link,
    row,
    table,
    width_of,
)
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.common.theme import in_bold
from mojiscope.widgets.panes.sheet import Sheet
from mojiscope.widgets.state.open_file import WORTH_A_PANE


class RankingPanel(QWidget):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, self._document = sheet, sheet.document
        self._diagnosis: Diagnosis | None = None
        self._is_folded, self._is_doubted = True, False
        self._far_fetched: list[Reading] = []
        self.model = TableModel[Reading](
            self,
            [
                Column(say.PREVIEW, lambda reading: reading.preview),
                Column(say.CONFIDENCE, self._confidence),
                Column(say.LOOKS_ODD, lambda reading: percent(reading.junk)),
                Column(say.LANGUAGE, _language),
                Column(say.READING, _title),
            ],
        )
        self.table = table(say.RANKED_READINGS(), self.model, (62, 13, 9, 12))
        self.table.clicked.connect(self._choose)
        self.table.selectionModel().currentRowChanged.connect(self._moved)

        self.language = QComboBox()
        self.language.setAccessibleName(say.LANGUAGE_OF_TEXT())
        self.language.addItem(say.ANY_LANGUAGE(), "")
        self.language.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.word = field(say.KNOWN_WORD(), 28)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._rank)
        self.word.textChanged.connect(lambda: self._pause.start())
        self.language.currentIndexChanged.connect(self._rank)
        self.title, self.outcome = (
            label(say.KNOW_MORE(), wrap=True),
            label(say.PICK_A_ROW(), faint=True, wrap=True),
        )
        self.title.setFont(in_bold(self.font()))
        self.more_button = link("", self._unfold)
        hints = holding(column(self.title, self.language, self.word, self.outcome, None, margin=6))
        hints.setFixedWidth(max(width_of(40, self), self.word.minimumWidth() + 12))
        self.word.setMaximumWidth(hints.width())
        listed = column(self.table, row(self.more_button, None), spacing=2, grow=self.table)
        self.setLayout(row(hints, listed, margin=4, grow=listed))
        self.setFocusProxy(self.table)
        self._document.changed.connect(self._refresh)

    def doubt(self) -> None:
        """The user says that the text still looks wrong."""
        self._is_doubted = True
        self.title.setText(say.WHAT_SHOULD_IT_SAY())
        self.word.setFocus()
        self._unfold()
        self._look_further()

    def showEvent(self, event: QShowEvent) -> None:
        if self.language.count() == 1:  # not before, since it would hold up the opening of every file
            alphabet = cmp_to_key(QCollator(QLocale(spoken().code)).compare)
            for language in sorted(LANGUAGES.values(), key=lambda language: alphabet(language.title)):
                self.language.addItem(language.title, language.code)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._document.diagnosis is not self._diagnosis:
            self._diagnosis, self._far_fetched = self._document.diagnosis, []
            self._list()
            if self._is_doubted:
                self._look_further()
        self._follow_choice()

    def _unfold(self) -> None:
        self._is_folded = False
        self._list()

    def _list(self, first: Sequence[Reading] = ()) -> None:
        ranked, chosen = self._diagnosis.readings if self._diagnosis else (), self._document.chosen
        likely = [
            reading
            for reading in ranked
            if reading.confidence >= WORTH_A_PANE
            or reading is ranked[0]
            or reading.sections == chosen.sections
        ]
        unlikely = [
            reading
            for reading in (*self._far_fetched, *ranked)
            if reading not in likely and reading not in first
        ]
        unlikely.sort(key=lambda reading: reading.junk)
        self.model.show([*first, *likely, *([] if self._is_folded else unlikely)])
        self.more_button.setText(say.SHOW_UNLIKELY(len(unlikely)))
        self.more_button.setAccessibleName(self.more_button.text())
        self.more_button.setVisible(self._is_folded and bool(unlikely))
        self._follow_choice()

    def _follow_choice(self) -> None:
        chosen = self._document.chosen.sections
        rows = (at for at, reading in enumerate(self.model.records) if reading.sections == chosen)
        if (at := next(rows, None)) is None:
            self.table.selectionModel().clear()
        else:
            self.table.selectRow(at)

    def _look_further(self) -> None:
        document, place = self._document, self._sheet.selection[0]
        source, shown, hints = document.source, document.best, document.hints
        ranked = [reading.sections for reading in self._diagnosis.readings] if self._diagnosis else []

        def task(progress: Progress) -> tuple[list[Reading], bool, list[Reading]]:
            found = [
                reading
                for reading in far_fetched(source, shown, hints, place, progress)
                if reading.sections not in ranked
            ]
            with_word = [reading for reading in found if has_known_word(source, reading, hints, place)]
            found.sort(key=lambda reading: reading.junk)  # worked out here, and not while painting
            return found, has_known_word(source, shown, hints, place), with_word

        def show(found: list[Reading], is_shown: bool, with_word: list[Reading]) -> None:
            self._far_fetched, with_word = found, [] if is_shown else with_word
            told = say.WORD_FOUND if is_shown or with_word else say.WORD_NOT_FOUND
            self.outcome.setText(
                told(word=escaped(hints.known_word)) if hints.known_word else say.PICK_A_ROW()
            )
            self._list(with_word)
            if with_word:
                document.choose(with_word[0])

        document.work.start("look further", task, lambda found: show(*found), notices.SEARCHING())

    def _confidence(self, reading: Reading) -> str:
        return percent(reading.confidence) if reading not in self._far_fetched else say.FAR_FETCHED()

    def _moved(self, index: QModelIndex) -> None:
        if (
            index.isValid()
            and self.table.selectionModel().hasSelection()
            and self.model.records[index.row()].sections != self._document.chosen.sections
        ):
            self._choose(index)

    def _choose(self, index: QModelIndex) -> None:
        self._document.choose(self.model.records[index.row()])

    def _rank(self) -> None:
        if self._document.ready:
            self._is_doubted, self._is_folded = True, False
            code = self.language.currentData()
            self._document.rank_with((code,) if code else (), self.word.text().strip())


def _language(reading: Reading) -> str:
    return LANGUAGES[reading.language].title if reading.language and reading.junk < 0.5 else ""


def _title(reading: Reading) -> str:
    if not reading.also:
        return reading.title
    also = ", ".join(ENCODINGS[label].short_name for label in reading.also[:3])
    return (say.ALSO_AND_MORE if len(reading.also) > 3 else say.ALSO)(title=reading.title, encodings=also)
