"""The ranked readings, and the two hints that can change their order."""

from functools import cmp_to_key

from PySide6.QtCore import QCollator, QLocale, QModelIndex, QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from mojiscope.engine.doors.viewing import ENCODINGS, LANGUAGES, Diagnosis, Reading
from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import column, field, label, row, size_column, table, width_of
from mojiscope.widgets.common.table_model import Column, TableModel
from mojiscope.widgets.state.document import Document

_WIDEST = 54


class RankingPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._diagnosis: Diagnosis | None = None
        self.model = TableModel[Reading](
            self,
            [
                Column(say.READING, _title),
                Column(say.CONFIDENCE, lambda each: percent(each.confidence)),
                Column(say.LOOKS_ODD, lambda each: percent(each.junk)),
                Column(say.LANGUAGE, _language),
                Column(say.PREVIEW, lambda each: each.preview),
            ],
        )
        self.table = table(say.RANKED_READINGS(), self.model, (0, 9, 9, 0))
        self.table.clicked.connect(self._choose)
        self.table.selectionModel().currentRowChanged.connect(self._moved)

        self.language = QComboBox()
        self.language.setAccessibleName(say.LANGUAGE_OF_TEXT())
        self.language.addItem(say.ANY_LANGUAGE(), "")
        alphabet = cmp_to_key(QCollator(QLocale(spoken().code)).compare)
        for language in sorted(LANGUAGES.values(), key=lambda each: alphabet(each.title)):
            self.language.addItem(language.title, language.code)
        self.language.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.word = field(say.KNOWN_WORD(), 28)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._rank)
        self.word.textChanged.connect(lambda: self._pause.start())
        self.language.currentIndexChanged.connect(self._rank)
        hints = column(label(say.KNOW_MORE(), faint=True), self.language, self.word, None, margin=4)
        self.setLayout(row(self.table, hints, margin=4, grow=self.table))
        self.setFocusProxy(self.table)
        document.changed.connect(self._refresh)

    def _refresh(self) -> None:
        diagnosis = self._document.diagnosis
        if diagnosis is not self._diagnosis:
            self._diagnosis = diagnosis
            self.model.show(diagnosis.readings if diagnosis else [])
            self._fit_columns()
        chosen = (
            at
            for at, each in enumerate(self.model.records)
            if each.sections == self._document.chosen.sections
        )
        if (at := next(chosen, None)) is None:
            self.table.selectionModel().clear()
        else:
            self.table.selectRow(at)

    def _fit_columns(self) -> None:
        """So that the preview gets all the room that is left."""
        for at, text in ((0, _title), (3, _language)):
            widths = (self.fontMetrics().horizontalAdvance(f"{text(each)}   ") for each in self.model.records)
            size_column(self.table, at, min(max(widths, default=0), width_of(_WIDEST, self)))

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
            code = self.language.currentData()
            self._document.rank_with((code,) if code else (), self.word.text().strip())


def _language(reading: Reading) -> str:
    return LANGUAGES[reading.language].title if reading.language and reading.junk < 0.5 else ""


def _title(reading: Reading) -> str:
    also = ", ".join(ENCODINGS[label].short_name for label in reading.also[:3])
    return (
        (say.ALSO_AND_MORE if reading.also[3:] else say.ALSO)(title=reading.title, encodings=also)
        if also
        else reading.title
    )
