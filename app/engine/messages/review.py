"""About looking through changes, composing a reading, and recipes."""

from mojiscope.engine.messages.message import Message

REPORT_HEADINGS = (
    Message("Line"),
    Message("Byte"),
    Message("Before"),
    Message("After"),
    Message("Made"),
    Message("Confidence"),
    Message("Letters filled in"),
    Message("What happened"),
)
MADE = Message("yes")
NOT_MADE = Message("no")

NOT_SAVED_SO = Message("The file cannot be read as {encoding} here.")
STEP_LACKS = Message("Step {step} does not fit: {encoding} has no “{character}”.")
STEP_IS_INVALID = Message("Step {step} does not fit: what it leads back to cannot be read as {encoding}.")
CHANGES_NOTHING = Message("These steps change nothing here.")
READS_WORSE = Message("Left as it is, because it would read worse: {text}")

CHANGES_STRUCTURE = Message("This adds or removes “{sign}”, which is part of the file's structure.")
CHANGES_LENGTH = Message("This file records the lengths of some of its values, and this changes a length.")

BAD_RECIPE = Message("{path} cannot be used as a recipe: {cause}")
NO_RECIPE_FORMAT = Message("it does not start with recipe_format = 1")
NEWER_RECIPE = Message("it is in format {version}, which needs a newer mojiscope")
RECIPE_TOO_LARGE = Message("it is too large")
UNKNOWN_KIND = Message("unknown kind {kind!r}; choose from {kinds}")
TEXT_OR_MAKE = Message("a place needs its bytes, and either text or make")
RECIPE_DOES_NOT_FIT = Message("The recipe is for {wanted}, but this file is plainly {found}")
MADE_FOR_PARTS = Message("The recipe is for a workbook, an archive or a mail, and this is none")
MADE_FOR_ONE_TEXT = Message("The recipe is for a single text, and this file has several parts")
MADE_FOR_A_TABLE = Message("The recipe names columns, and this is not a table")
NO_SUCH_PART = Message("The recipe names the part “{name}”, which this file lacks")
NO_SUCH_COLUMN = Message("The recipe names the column “{name}”, which this table lacks")
READ_OTHERWISE = Message("This file is not in the recipe's encoding, and is read in its own.")
BY_RECIPE = Message("The recipe is applied. {story}.")
PLACES_LEFT_OUT = Message(
    "{count:,} of the recipe's corrections is left out, because the bytes at its place have changed.",
    "{count:,} of the recipe's corrections are left out, because the bytes at their places have changed.",
)
