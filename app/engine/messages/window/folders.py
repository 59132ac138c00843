"""The tab for many files."""

from mojiscope.engine.messages.message import Message

ITEMS = Message("{count:,} item", "{count:,} items")
FILES = Message("Files")
FILE = Message("File")
VERDICT = Message("Verdict")
ENCODING = Message("Encoding")
LANGUAGE = Message("Language")
CONFIDENCE = Message("Confidence")
REPAIRS = Message("Repairs")
RESULT = Message("Result")

FINE = Message("fine")
NOT_UTF8 = Message("not UTF-8")
GARBLED = Message("garbled")
MAYBE_GARBLED = Message("maybe garbled")
MIXED = Message("mixed encodings")
UNCLEAR = Message("unclear")
LOST = Message("with lost text")
EMPTY = Message("empty")
NOT_TEXT = Message("not text")
UNREADABLE = Message("unreadable")
YOUR_CHOICE = Message("your choice")
REPAIRED = Message("repaired")

FILTER = Message("Filter by name, verdict or encoding")
ONLY_TROUBLED = Message("Only files that need work")
OPTIONS = Message("Copies in {encoding}…")
OPTIONS_NAME = Message("Form of the copies")
PREVIEW = Message("Preview of the chosen file")
ABOUT_FILE = Message("About the chosen file")
BEFORE = Message("Before")
AFTER = Message("After")
CHOOSE_A_ROW = Message("Click a file to preview it. Double-click to open it.")

EXAMINING = Message("Examining {title}…")
EXAMINING_JOB = Message("Examining")
WRITING = Message("Writing copies of {title}…")
WRITING_JOB = Message("Writing")
NONE_LISTED = Message("No files of {title} are listed.")
FOUND = Message("{count:,} file: {tally}.", "{count:,} files: {tally}.")
WRITTEN = Message("Written to {folder}: {tally}.")
REPLACED = Message("Replaced in place, with backups: {tally}.")
FAILED = Message("failed: {cause}")
SEE_WHY = Message("Click a file that failed to read why.")
SEE_WHY_HELD = Message("Click a file that was held to read why.")
HELD_BACK = Message("Unclear files are held back until you open them and choose a reading.")
STAYS_LOST = Message("Lost text stays lost in a copy: open those files to see what can be filled in.")
ONLY_LISTED = Message(
    "Only the {count:,} file that the filter shows is written.",
    "Only the {count:,} files that the filter shows are written.",
)
WITH_RECIPE = Message("The recipe {name} is applied to each file.")
WRITE_COPIES = Message("Write Copies…")
REPLACE_ORIGINALS = Message("Replace Originals…")
RELOAD = Message("Reload")
CHOOSE_FOLDER = Message("Folder for the Copies")

STILL_WRITING = Message("The copies are still being written.")
STOP_WRITING = Message("Stop Writing")
DISCARD = Message("Discard Them")
NAMES_TAKEN = Message(
    "That folder already has {count:,} file of these names.",
    "That folder already has {count:,} files of these names.",
)
REPLACE = Message("Replace")
IS_THE_SOURCE = Message("That is where the originals are, and the copies have the same names.")
REPLACE_THEM = Message("Replace the originals that need a change?")
BACKUPS = Message(
    "Each one that changes is kept beside the new file, with .bak added to its name. Undo puts it back."
)
REPLACE_WITH_BACKUPS = Message("Replace and Keep Backups")
ANOTHER_FOLDER = Message("Choose Another Folder…")

GARBLED_NAMES = Message(
    "{count:,} name of a file or folder is garbled.", "{count:,} names of files or folders are garbled."
)
REPAIR_NAMES = Message("Repair Names…")
NAMES_TITLE = Message("Repair Names")
NAMES = Message("Names to repair")
NAMES_ADVICE = Message(
    "The ticked files and folders get their new names. None ever takes the place of another."
)
OLD_NAME = Message("Now")
NEW_NAME = Message("New name")
NOT_SURE = Message("Not sure. {story}")
RENAME = Message("Rename")
RENAMED = Message("Renamed {count:,} file or folder.", "Renamed {count:,} files or folders.")
