"""What happened to a text. {written}, {misread} and {saved} are names of encodings."""

from mojiscope.engine.messages.message import Message

SAVED = Message("Saved as {saved}")
SAVED_IN_PARTS = Message("Saved in several encodings: {encodings}")
MISREAD = Message("Written as {written}, misread as {misread}, saved as {saved}")
THEN_MISREAD = Message("{story}, misread as {misread}, saved as {saved}")
MISREAD_AGAIN = Message("{story}, misread again as {misread}, saved as {saved}")
OTHER_PARTS = Message("{story}. Other parts: {other}")
SPLIT_SURROGATES = Message("Written as CESU-8, which splits each emoji in two, and misread as {misread}")
WIDENED_LINE_ENDS = Message("Written as {written}, then put out of step by a conversion of its line ends")
LOST_ESCAPES = Message("Written as {written}, then stripped of its escape bytes")
RECASED = {
    "lower": Message("Written as {written}, misread as {misread}, put in lower case"),
    "upper": Message("Written as {written}, misread as {misread}, put in capitals"),
    "title": Message("Written as {written}, misread as {misread}, put in title case"),
}
LOST_HOLES = Message("Written as {written}, misread as {misread}, which lost some bytes")
WRITTEN_BACK = Message(
    "Written as {written}, misread as {misread}, and saved as that, which broke some characters"
)
LOST_LETTERS = Message("Letters replaced by a mark")
STRAY_BOM = Message("Invisible mark (BOM) left by joining files")
BY_HAND = Message("Corrected by you")
REPLACED = Message("Replaced by you")

TITLE = Message("{written} misread as {misread}")
TITLE_TWICE = Message("{written} misread as {misread}, twice")
TITLE_TIMES = Message(
    "{written} misread as {misread}, {count} time", "{written} misread as {misread}, {count} times"
)
TITLE_SEVERAL = Message("{written} misread in turn as {misread}")
TITLE_AND_MORE = Message("{title}, and {count} more", "{title}, and {count} more")
TITLE_WITH_REPAIRS = Message("{encodings} + repairs")
