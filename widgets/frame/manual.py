"""The manual, in a window of its own. Its pages are installed with the program, so it needs no network."""

import re
from collections.abc import Iterator
from importlib.resources import files

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QFrame, QListWidget, QTextBrowser, QWidget

from mojiscope.engine.messages.window import frame as say
from mojiscope.widgets.common.parts import button, column, field, row
from mojiscope.widgets.common.theme import colours, fixed_font

_FIRST = ("window.md", "copies.md", "formats.md", "recipes.md", "reports.md", "command-line.md")
_LAST = ("ranking.md", "figures.md", "architecture.md")
_FOLDER = "mojiscope.manual"
_TEXT_WIDTH, _MARGIN, _LIST_WIDTH = 740, 24, 220


def pages() -> dict[str, str]:
    """The text of each, by its file's name. Those for users come first."""
    texts = {
        page.name: page.read_text("utf-8") for page in files(_FOLDER).iterdir() if page.name.endswith(".md")
    }
    return {name: texts[name] for name in (*_FIRST, *sorted(texts.keys() - {*_FIRST, *_LAST}), *_LAST)}


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(say.MANUAL_TITLE())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pages, self._name, self._visited = pages(), _FIRST[0], list[tuple[str, int]]()
        self.search, self.contents = field(say.SEARCH_MANUAL()), QListWidget()
        self.search.setClearButtonEnabled(True)
        self.contents.setAccessibleName(say.PAGES())
        self.contents.setSpacing(3)
        self.contents.setWordWrap(True)
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._pages.values()])
        self.page, self.back_button = QTextBrowser(openLinks=False), button(say.BACK(), self._go_back)
        self.page.setAccessibleName(say.MANUAL_TITLE())
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        for part in (self.search, self.contents):
            part.setFixedWidth(_LIST_WIDTH)
        side = column(self.search, self.contents, self.back_button, margin=8)
        self.setLayout(row(side, self.page, spacing=0, grow=self.page))
        self.resize(_LIST_WIDTH + _TEXT_WIDTH + 4 * _MARGIN, parent.height() - _MARGIN)
        self._show(self._name)

        self.contents.currentRowChanged.connect(lambda at: self._go_to(list(self._pages)[at]))
        self.page.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        for keys, then in (
            (QKeySequence.StandardKey.Find, self.search.setFocus),
            (QKeySequence.StandardKey.Back, self._go_back),
            (QKeySequence.StandardKey.Cancel, self.close),
            (QKeySequence.StandardKey.Close, self.close),
        ):
            QShortcut(keys, self).activated.connect(then)
        self.page.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange and self.isVisible():
            self._show(self._name, self.page.verticalScrollBar().value())

    def _go_to(self, name: str) -> None:
        if name != self._name:
            self._visited.append((self._name, self.page.verticalScrollBar().value()))
            self._show(name)
            self.page.find(self.search.text())

    def _go_back(self) -> None:
        if self._visited:
            self._show(*self._visited.pop())

    def _show(self, name: str, scrolled: int = 0) -> None:
        self._name, document = name, self.page.document()
        _set_page(document, self._pages[name])
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        document.size()  # lays it all out, so that the scroll bar has its range
        self.page.verticalScrollBar().setValue(scrolled)
        self.contents.setCurrentRow(list(self._pages).index(name))
        self.back_button.setEnabled(bool(self._visited))

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif (name := link.path() or self._name) in self._pages:
            self._visited.append((self._name, self.page.verticalScrollBar().value()))
            self._show(name)
            self.page.scrollToAnchor(link.fragment())

    def _filter(self, words: str) -> None:
        for at, text in enumerate(self._pages.values()):
            self.contents.setRowHidden(at, words.casefold() not in " ".join(text.split()).casefold())
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        """After a page's last match comes the next page that has one."""
        names, now = list(self._pages), self.contents.currentRow()
        later = (at % len(names) for at in range(now + 1, now + 1 + len(names)))
        found = next((at for at in later if not self.contents.isRowHidden(at)), None)
        if self.search.text() and not self.page.find(self.search.text()) and found is not None:
            self._show(names[found])
            self.page.find(self.search.text())


def _set_page(document: QTextDocument, markdown: str) -> None:
    """Qt's own Markdown is cramped, and has no anchors."""
    document.setDocumentMargin(_MARGIN)
    document.setMarkdown(markdown)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            _style_table(table)
    for block in _blocks(document):
        cursor, form = QTextCursor(block), block.blockFormat()
        is_code = form.hasProperty(QTextFormat.Property.BlockCodeLanguage)
        if form.headingLevel():
            form.setTopMargin(20)
            form.setBottomMargin(8)
            _add_anchor(block)
        elif is_code:
            form.setBackground(QColor(colours().window))
            form.setNonBreakableLines(False)
        elif not cursor.currentTable():
            form.setTopMargin(8)
            form.setBottomMargin(8)
        cursor.setBlockFormat(form)
        _style_pieces(block, is_code)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _style_table(table: QTextTable) -> None:
    form = table.format()
    form.setBorderCollapse(True)
    form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    form.setBorderBrush(QColor(colours().rule))
    form.setCellSpacing(0)
    form.setCellPadding(5)
    form.setTopMargin(4)
    form.setBottomMargin(10)
    table.setFormat(form)


def _add_anchor(heading: QTextBlock) -> None:
    form = QTextCharFormat()
    form.setAnchor(True)
    form.setAnchorNames([re.sub(r"[^\w -]", "", heading.text().lower()).replace(" ", "-")])
    _selecting(heading, 0, 1).mergeCharFormat(form)


def _style_pieces(block: QTextBlock, is_code: bool) -> None:
    for piece in block.textFormats():
        cursor, form = _selecting(block, piece.start, piece.length), QTextCharFormat(piece.format)
        if form.isImageFormat():
            form = _fitted_picture(block.document(), form)
        elif is_code or form.fontFixedPitch():
            form.setFontFamilies(fixed_font().families())
            form.setFontStyleHint(fixed_font().styleHint())
            form.setFontPointSize(block.document().defaultFont().pointSizeF())
        cursor.setCharFormat(form)


def _fitted_picture(document: QTextDocument, form: QTextCharFormat) -> QTextCharFormat:
    picture = form.toImageFormat()
    image = QImage.fromData(files(_FOLDER).joinpath(picture.name()).read_bytes())
    image = image.scaledToWidth(min(image.width(), _TEXT_WIDTH), Qt.TransformationMode.SmoothTransformation)
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image)
    return picture


def _selecting(block: QTextBlock, start: int, length: int) -> QTextCursor:
    cursor = QTextCursor(block)
    cursor.setPosition(block.position() + start)
    cursor.setPosition(block.position() + start + length, QTextCursor.MoveMode.KeepAnchor)
    return cursor
