"""What is wrong at one place in a text, or with a name."""

from mojiscope.engine.messages.message import Message

SHOULD_BE = Message("“{before}” should be “{after}”. {story}.")
MAY_BE = Message("“{before}” may be “{after}” ({confidence} sure).")
UNDECODABLE = Message("{count:,} byte cannot be decoded.", "{count:,} bytes cannot be decoded.")
LOST = Message("“{mark}” stands where letters were lost.")
JUNK = Message("“{word}” looks garbled, and no repair fits it.")
MORE = Message(
    "There is more from here on; only the first {count:,} place is listed.",
    "There is more from here on; only the first {count:,} places are listed.",
)

NAME_SHOULD_BE = Message("This name should be “{name}”. {story}.")
NAME_MAY_BE = Message("This name may be “{name}”, but that is too doubtful to act on.")
SPLIT_BY_A_MAC = Message("A Mac split its letters into their parts")
NAME_TAKEN = Message("{path} keeps its name, because “{name}” is taken.")
CANNOT_RENAME = Message("{path} cannot be renamed: {cause}")
