"""About looking through changes, composing a reading, and recipes."""

from mojiscope.engine.messages.message import Message

REPORT_HEADINGS = (
    Message("File"),
    Message("Part"),
    Message("Table"),
    Message("Column"),
    Message("Row"),
    Message("Key"),
    Message("Cell"),
    Message("Line"),
    Message("Before"),
    Message("After"),
    Message("Made"),
    Message("Confidence"),
    Message("Letters filled in"),
    Message("What happened"),
)
MADE = Message("yes")
NOT_MADE = Message("no")
ENCODING_CHANGED = Message("Change of encoding")
NAME_CHANGED = Message("Change of name")
REPORT_SUFFIX = Message("{path} cannot hold a list of changes; end its name in .csv or .json")
REPORT_IS_IN_USE = Message("{path} is read or written by this run, so the report needs another name")

CELLS_CHANGED = Message("{count:,} cell changed", "{count:,} cells changed")
VALUES_CHANGED = Message("{count:,} value changed", "{count:,} values changed")
IN_COLUMNS = Message("{changed} in {count:,} column", "{changed} in {count:,} columns")
ALL_ELSE_IDENTICAL = Message("The copy was read back: {changed}; all else is identical.")
IN_FIELDS = Message("{changed} in {count:,} field", "{changed} in {count:,} fields")
AND_OTHER_PARTS = Message("{changed}, as did {count:,} other part", "{changed}, as did {count:,} other parts")
SAME_STRUCTURE = Message("The copy was read back, and has the structure of the original.")

DOUBTFUL_ACCEPTED = Message("The doubtful repairs are made too.")
AS_NAMED = Message("The misreading that was named is undone. {story}.")
NAMED_FITS_NOWHERE = Message("The misreading that was named fits none of this text.")
NAMED_READS_WORSE = Message("Words that it cannot have given, or that read far better as they are, are left.")
NAMED_NEEDS_ONE_ENCODING = Message(
    "This file mixes encodings. Convert it first, and name the misreading of its copy."
)
BAD_MISREADING = Message("a misreading is two different encodings, as in windows-1251:windows-1252")

WRITTEN_AS = Message("It was written in {encoding}")
PROBABLY_WRITTEN = Message("It was probably written so")
OPENED_AS = Message("A program that expects {encoding} shows it so")
OPENED_AND_SAVED = Message("A program took it for {encoding}, and saved it so")
LETTER_LOST = Message("A program lost a letter, and saved it so")
IN_THE_COPY = Message("Your copy will have")
IF_ACCEPTED = Message("If you accept it, your copy will have")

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
