"""Where a file went, its report, and taking it back."""

from mojiscope.engine.messages.message import Message

SAVED_IN = Message("Saved {name} in {folder}")
TEXT_CHECKED = Message("Every character fits the copy's encoding.")
CELLS_DIFFER = Message("{count:,} cell is repaired.", "{count:,} cells are repaired.")
ORIGINAL_UNTOUCHED = Message("Your original is as it was.")
OPEN_COPY = Message("Open")
SHOW_FOLDER = Message("Show in Folder")
VIEW_REPORT = Message("View Report")
UNDO = Message("Undo")
DISMISS = Message("Close this message")
WORKBOOK_FILES = Message("Excel workbook (*.xlsx)")
MARKED_CSV_FILES = Message("CSV in UTF-8 with a BOM (*.csv)")

REPORT_TITLE = Message("Report of Changes")
CHANGES = Message("Changes")
LISTING = Message("Listing the changes…")
ALL_LISTED = Message("{count:,} change was made.", "{count:,} changes were made.")
FIRST_LISTED = Message("These are the first {count:,} rows. The saved report has them all.")
FILE = Message("File")
WHERE = Message("Where")
LINE = Message("line {number:,}")
NOT_MADE = Message("Not made. {story}")
SAVE_REPORT = Message("Save Report…")
CLOSE = Message("Close")

FOLDER_NAME = Message("Folder")
LOCATION = Message("In")
BROWSE = Message("Browse…")
COPIES_OF = Message("{name} (repaired)")
COPIES = Message("Repaired copies")
COPIES_GO_TO = Message(
    "The copy goes into a folder of its own. Your original stays as it is.",
    "The copies go into a folder of their own. Your originals stay as they are.",
)
IS_NEW = Message("This folder will be made.")
IS_THERE = Message("This folder is there already. Nothing in it is replaced unless you agree.")
IS_A_FILE = Message("A file has this name.")
NO_SUCH_LOCATION = Message("There is no such place, or it cannot be written to.")
WRITE = Message("Write Copies")
WITH_NEW_NAMES = Message("Repair {count:,} garbled name too", "Repair {count:,} garbled names too")
READ_BACK = Message(
    "{count:,} file with a structure, such as a table, was read back and is intact.",
    "{count:,} files with a structure, such as tables, were read back and are intact.",
)
PUT_BACK = Message("Put back {count:,} original.", "Put back {count:,} originals.")
NAMES_PUT_BACK = Message("Gave {count:,} old name back.", "Gave {count:,} old names back.")
AND_MORE = Message("And {count:,} more.")

SAVE = Message("Save…")
SAVE_FIRST = Message("Save a copy of {name} with your corrections first?")
WRITE_FIRST = Message("Write copies of {title} with your choices first?")
OR_LOST = Message("Otherwise they are lost.")

NEAREST_OR_MARK = Message("Take the nearest character, or else a question mark")
LAST_RESORT = Message("Where nothing is near")
LAST_RESORT_MARK = Message("Where nothing is near, write a question mark")
LAST_RESORT_OMIT = Message("Where nothing is near, leave the character out")
LAST_RESORT_USED = Message(
    "Nothing is near to {count:,} character, which is lost. Double-click its last cell to type a substitute.",
    "Nothing is near to {count:,} characters, which are lost. Double-click a last cell to type a substitute.",
)
BYTES_HAVE_NO_NEAREST = Message("Nothing is near to unreadable bytes. Choose another way.")
