"""The places that need a person, and the preview of a replacement."""

from mojiscope.engine.messages.message import Message

TITLE = Message("Needs Your Eye")
SO_MANY = Message("Needs Your Eye ({count:,})")
QUESTIONS = Message("Places to check")
ANSWER = Message("Answer")
SO_SURE = Message("{sure} sure")
NO_SUGGESTION = Message("no suggestion")
ACCEPTED = Message("✓ accepted")
SURE = Message("✓ beyond doubt")
CORRECTED = Message("✓ corrected")
LEFT = Message("✕ left as it is")
NOTHING_TO_ASK = Message("Nothing in this text is guessed or doubtful.")
ASKED_BY_LETTER = Message("The suggestion for this text is taken as a whole, and not place by place.")
STILL_LOOKING = Message("The places to check are listed once the whole file has been read.")

IS_THE_GUESS_RIGHT = Message("A letter was lost here. Is this guess right? ({sure} sure)")
IS_IT_GARBLED = Message("This may be garbled, or meant that way. Change it? ({sure} sure)")
WHAT_SHOULD_IT_BE = Message("This is damaged, and no repair fits it. What should it say?")
AND_ELSEWHERE = Message("{place}, and {count:,} more place", "{place}, and {count:,} more places")
OR = Message("Or")
ALTERNATIVE = Message("{text} · {sure}  ({number})")
ALTERNATIVE_NAME = Message("Alternative {number}")
TYPE_IT = Message("Type the right text (T)")
YES = Message("Yes (Y)")
NO = Message("No (N)")
NEXT = Message("Next (→)")
TYPE = Message("Type It (T)")
USE_TYPED = Message("Use My Text")
LEAVE = Message("Leave It (N)")
YES_TO_ALL = Message("Yes to All the Rest")

REPLACE_WHICH = Message("Replace “{old}” with “{new}” in the ticked words?")
WORDS_TO_REPLACE = Message("Words to replace")
NOW = Message("Now")
BECOMES = Message("Becomes")
IN_THE_FILE = Message("In your file")
GUESSED_FROM = Message("{text} (a guess was made)")
FIRST_AT = Message("First at")
REAL_ONES_UNTICKED = Message(
    "You are correcting a guess, so the words that really are spelt so are not ticked."
)
NOT_LISTED = Message(
    "{count:,} more match is not listed, and is replaced only if every word is ticked.",
    "{count:,} more matches are not listed, and are replaced only if every word is ticked.",
)
REPLACE_SO_MANY = Message("Replace in {count:,} Place", "Replace in {count:,} Places")
