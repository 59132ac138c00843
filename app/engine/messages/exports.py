"""What a copy would lose, and what was changed so that it still opens."""

from mojiscope.engine.messages.message import Message

UNDECODABLE_BYTES = Message(
    "{count:,} undecodable byte, first on line {line:,}",
    "{count:,} undecodable bytes, first on line {line:,}",
)
LACKING_CHARACTER = Message(
    "{character} {name}: {count:,} time, first on line {line:,}",
    "{character} {name}: {count:,} times, first on line {line:,}",
)
SWAPPED_CHARACTER = Message(
    "{character} {name}, would become {swap}: {count:,} time, first on line {line:,}",
    "{character} {name}, would become {swap}: {count:,} times, first on line {line:,}",
)
CANNOT_DECODE = Message("some bytes cannot be read as text")
TARGET_LACKS = Message(
    "{encoding} lacks {count:,} character of this text", "{encoding} lacks {count:,} characters of this text"
)
TARGET_LACKS_AND_CANNOT_DECODE = Message(
    "{encoding} lacks {count:,} character of this text, and some bytes cannot be read as text",
    "{encoding} lacks {count:,} characters of this text, and some bytes cannot be read as text",
)
DOES_NOT_SURVIVE = Message("the text does not survive being written as {encoding}")
SUBSTITUTED = Message(
    "{count:,} character is written as its nearest: {pairs}.",
    "{count:,} characters are written as their nearest: {pairs}.",
)

NOT_READ_BACK = Message("No copy is saved, because it would not read back rightly. At {place}, {reason}.")
MALFORMED = Message("the {reader} reader says “{cause}”")
OTHER_STRUCTURE = Message("its structure as {format} would change")
OTHER_VALUE = Message("{found!r} would be read in place of {wanted!r}")
KEYS_MERGED = Message("two keys would both be {key!r}")

HAS_NO_BOM = Message("{encoding} has no byte order mark")
KEEP_BYTES_NEEDS_UTF8_COPY = Message("undecodable bytes can be kept only in a UTF-8 copy")
KEEP_BYTES_NEEDS_UTF8_FILE = Message("undecodable bytes can be kept only from a UTF-8 file")

DECLARATION_CORRECTED = Message("In the copy, the declaration “{old}” says “{new}”.")
DECLARATION_ADDED = Message("The copy declares that it is in “{label}”, or it would be misread.")
WRITTEN_FOR_ITS_READER = Message(
    "The copy is in {encoding} with a byte order mark, or {program} would misread it."
)
PYTHON_CANNOT_READ = Message(
    "Python cannot read this file in {encoding}. Choose another encoding, such as UTF-8."
)
REGEDIT4_IS_NOT_UNICODE = Message(
    "The Registry Editor reads a REGEDIT4 file in Windows' own code page. "
    "Choose that as the copy's encoding, or choose a byte order mark or none to get UTF-8 anyway."
)
