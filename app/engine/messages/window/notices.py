"""The banner of one file's tab, and its progress bar."""

from mojiscope.engine.messages.message import Message

READING = Message("Reading {name}…")
READING_STOPPED = Message("You stopped the reading of {name}.")
FAILURE = Message("{cause}.")
CHECKING = Message("Checking the whole file")
COUNTING = Message("Counting")
FINDING_DOUBTS = Message("Finding the places to check")
SOLVING = Message("Working out the other letters")
SEARCHING = Message("Searching")
SAVING = Message("Saving")
CHECKING_EXPORT = Message("Checking the export")
APPLYING = Message("Applying the recipe")

FINE_SO_FAR = Message("No damage so far, but only a sample has been checked.")
PROVISIONAL = Message("So far, only a sample of the file has been checked.")
EXCEL_NEEDS_A_MARK = Message("Excel may still garble it: Save for Excel writes a copy that it opens rightly.")
TELL_IT_UTF8 = Message("If a program garbles it, tell that program to use UTF-8.")
SAVED_AS = Message("Saved as {name}.")
NO_FONT = Message("No installed font has {scripts} characters: the empty boxes are not damage.")
EMOJI = Message("emoji")
CHINESE = Message("Chinese")

PARTS = Message("Parts of the file")
PART = Message("Part")
NO_PARTS = Message("This {format} has no text that mojiscope can read.")
REPAIRED_IN_ALL_PARTS = Message(
    "In the whole {format}, {count:,} place can be fixed.",
    "In the whole {format}, {count:,} places can be fixed.",
)
PARTS_UNCLEAR = Message(
    "{count:,} part is unclear, and stays as it is until you choose its reading.",
    "{count:,} parts are unclear, and stay as they are until you choose their readings.",
)
PARTS_DAMAGED = Message(
    "{count:,} other part needs your eye: open it from the list.",
    "{count:,} other parts need your eye: open them from the list.",
)

WHY = Message("Why?")
STILL_WRONG = Message("It still looks wrong")
REVIEW = Message("Review")
ACCEPT_ALL = Message("Accept All Suggestions")
TAKE_TABLE = Message("Use the Suggested Text")
REVIEW_LETTERS = Message("Review the Letters")
DECODE = Message("Decode the Codes")
SHOW_WHERE = Message("Show Where")
USE_READING = Message("Use This Reading")
SAVE_COPY = Message("Save UTF-8 Copy…")
SAVE_AS_SET = Message("Save as the Recipe Says…")
SAVE_SCRIPT = Message("Save Repair Script…")
SAVE_REPAIRED = Message("Save Repaired Copy…")
SAVE_FOR_EXCEL = Message("Save for Excel…")
COPY_TEXT = Message("Copy Text")
CHECK_WHOLE_FILE = Message("Check the Whole File")
RELOAD = Message("Reload")

DOES_NOT_PARSE = Message("Read that way, the file breaks the rules of its format: {cause}.")
COULD_NOT = Message("That could not be done: {cause}")
MAY_BREAK = Message("A program may then fail to open the copy. Change it all the same?")
CHANGE_ANYWAY = Message("Change It")
REPLACED = Message(
    "Replaced {count:,} match. Your file is left as it is.",
    "Replaced {count:,} matches. Your file is left as it is.",
)
NO_MATCH = Message("Found no “{text}”.")
STILL_SAVING = Message("A copy of {name} is still being saved.")
STOP_SAVING = Message("Stop Saving")
DISCARD = Message("Discard Them")
