"""Text whose characters were swapped by a table."""

from mojiscope.engine.messages.message import Message

SHIFTED = Message("Its alphabet was moved by a fixed step, as when text is copied from a PDF")
UNKNOWN_PAGE = Message("Written in a code page or a font that has no known table")
RENUMBERED = Message("All its letters were renumbered, as when text is copied from a PDF")

OFFERED = Message("This text is probably garbled ({sure} sure). {story}. A guess can read it: “{preview}”.")
HOW_TO_TAKE = Message("Nothing is changed unless you ask for guesses, as with --guess.")
UNSURE_LETTERS = Message(
    "The text cannot settle {count:,} character of the table.",
    "The text cannot settle {count:,} characters of the table.",
)
