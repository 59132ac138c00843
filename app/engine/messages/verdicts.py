"""What a diagnosis says. {sure} is a percentage, {story} a sentence from `stories.py`."""

from mojiscope.engine.messages.message import Message

EMPTY = Message("This file is empty.")
NOT_TEXT = Message("This is {kind}, not a text file.")
BINARY = Message("This is binary data, not a text file.")
ASCII = Message("This is plain text with no special letters (ASCII): there is nothing to repair.")
SOUND = Message("This text is fine, and in UTF-8: there is nothing to repair ({sure} sure).")
SOUND_IN_LANGUAGE = Message(
    "This {language} text is fine, and in UTF-8: there is nothing to repair ({sure} sure)."
)
LEGACY = Message("This is text saved as {encoding}, so UTF-8 programs garble it ({sure} sure).")
LEGACY_IN_LANGUAGE = Message(
    "This is {language} text saved as {encoding}, so UTF-8 programs garble it ({sure} sure)."
)
GARBLED = Message("This text is garbled ({sure} sure). {story}.")
GARBLED_IN_LANGUAGE = Message("This {language} text is garbled ({sure} sure). {story}.")
JOINED = Message("This text was joined from several files, which left invisible marks (BOMs) in it.")
MIXED = Message("This file mixes encodings ({sure} sure). {story}.")
DOUBTFUL = Message(
    "This is {encoding} text with {count:,} place that may be garbled, or may be meant that way.",
    "This is {encoding} text with {count:,} places that may be garbled, or may be meant that way.",
)
AMBIGUOUS = Message("The file alone cannot tell which encoding it is in: it may be {first} or {second}.")
AMBIGUOUS_PARTS = Message(
    "This file mixes encodings, and its bytes cannot tell which every part is in. The likeliest is {first}."
)
PROBABLY = Message("This is probably {first}, but too few of its words are known to be sure.")
UNKNOWN = Message(
    "No encoding reads these bytes well: they may be in one that mojiscope lacks. The least bad is {first}."
)
RIVAL = Message("{title} ({sure})")
UNRECOVERABLE = Message("This {encoding} text is damaged.")

OFFERS = Message(
    "{count:,} doubtful repair will be left out unless accepted.",
    "{count:,} doubtful repairs will be left out unless accepted.",
)
JUNK_LEFT = Message(
    "{count:,} word still looks garbled, and no repair fits it.",
    "{count:,} words still look garbled, and no repair fits them.",
)
GUESSABLE = Message(
    "{count:,} letter was lost and is not filled in, but it can be guessed.",
    "{count:,} letters were lost and are not filled in, but they can be guessed.",
)
RESTORED = Message(
    "{count:,} lost letter is restored from its context.",
    "{count:,} lost letters are restored from their context.",
)
UNDECODABLE = Message(
    "{count:,} byte cannot be read as text: it is corrupt, or binary data.",
    "{count:,} bytes cannot be read as text: they are corrupt, or binary data.",
)
LOST = Message(
    "Letters are gone for good in {count:,} place. {cause}",
    "Letters are gone for good in {count:,} places. {cause}",
)
LOST_THEN_GBK = Message(
    "Probably a misreading as UTF-8 replaced bytes by “�”, which was then misread as GBK."
)
LOST_THEN_EAST_ASIAN = Message(
    "Probably a misreading as UTF-8 replaced bytes by “�”, which was then misread in an East Asian encoding."
)
LOST_THEN_WESTERN = Message(
    "Probably a misreading as UTF-8 replaced bytes by “�”, which was then misread as Windows-1252."
)
LOST_THEN_CYRILLIC = Message(
    "Probably a misreading as UTF-8 replaced bytes by “�”, which was then misread as Windows-1251."
)
LOST_TO_REPLACEMENTS = Message("Probably a program misread the bytes, and saved “�” in their place.")
LOST_TO_QUESTION_MARKS = Message("Probably they were saved in an encoding that lacked them, and became “?”.")
EXPORT_AGAIN = Message(
    "To lose nothing, export the text again from where it began, with UTF-8 chosen at every step."
)

VARIANT = Message("At byte {place:,}, {code} is “{ours}” in {encoding} but “{theirs}” in {relative}.")
INVISIBLE_VARIANT = Message(
    "At byte {place:,}, {code} is “{ours}” in {encoding} but no visible character in {relative}."
)
NOT_VALID_AS_SET = Message(
    "the settings say {encoding}, but the bytes are not valid in it, first at byte {place:,}"
)
PERCENT = Message("{number}%")


def percent(probability: float) -> str:
    """Rounds down. Nothing is ever certain."""
    number = "<1" if probability < 0.01 else ">99" if probability >= 0.995 else int(probability * 100 + 0.05)
    return PERCENT(number=number)
