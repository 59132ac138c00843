"""About PDFs."""

from mojiscope.engine.messages.message import Message, PartName

PDF = Message("PDF")
UNNAMED_FONT = PartName("font with no name")
ANOTHER = PartName("{name} ({number})")
IS_LOCKED = Message("this PDF is encrypted; open it with its password, and save a copy without one")
NEEDS_OCR = Message("this PDF has pictures but no text, as a scan does; it needs OCR")
NO_TEXT = Message("this PDF has no text; if its letters are drawn as shapes, it needs OCR")
NO_PAGES = Message("it has no pages")
PAGES_NEED_OCR = Message(
    "{count:,} page has pictures but no text, and may need OCR.",
    "{count:,} pages have pictures but no text, and may need OCR.",
)
SYMBOLS_UNKNOWN = Message(
    "The PDF does not say what {count:,} symbol is, so the copy has \ufffd in its place.",
    "The PDF does not say what {count:,} symbols are, so the copy has \ufffd in their places.",
)
ONLY_NUMBERS = Message("The PDF gives only the numbers of this font's glyphs, and not their letters.")
COPY_IS_TEXT = Message("The copy is the PDF's text, in UTF-8.")
NEVER_REWRITTEN = Message("A PDF is never rewritten. Its repaired text can be saved as a .txt file.")
