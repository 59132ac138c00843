"""Text whose characters were swapped by a table."""

from mojiscope.engine.messages.message import Message

SHIFTED = Message("Each letter was moved by a fixed step, as happens in text from a PDF")
UNKNOWN_PAGE = Message("Written in a code page or a font that has no known table")
RENUMBERED = Message("The letters were renumbered, as happens in text from a PDF")

OFFERED = Message("This text is probably garbled ({sure} sure). {story}.")
HOW_TO_TAKE = Message("A guess reads it as “{preview}”. It is taken only if you ask, as with --guess.")
UNSURE_LETTERS = Message(
    "The text cannot settle {count:,} character of the table.",
    "The text cannot settle {count:,} characters of the table.",
)
