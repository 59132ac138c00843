"""The table of letters that was worked out from a text."""

from mojiscope.engine.messages.message import Message

TITLE = Message("Letters")
HOW = Message(
    "Click a row, and type the right letter. Return confirms it as it is. The rest are worked out again."
)
CLOSE = Message("Close the letters")
IN_THE_FILE = Message("In the file")
READS = Message("Reads")
SURE = Message("Sure")
AS_IN = Message("As in")
UNSURE = Message("⚠ {sure}")
PINNED = Message("✓ yours")
WORD = Message("What the word should be")
WORD_SHOULD_BE = Message("Or correct a word. “{word}” should be:")
CLICK_A_WORD = Message("Or click a word in the text, to correct it here.")
WORD_DOES_NOT_FIT = Message(
    "That does not fit. Type {count:,} character, with any punctuation.",
    "That does not fit. Type {count:,} characters, with any punctuation; equal signs in the file stay equal.",
)
