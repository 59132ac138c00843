"""The banner's headline for one file: what is wrong, and then how far that is put right."""

from mojiscope.engine.messages.message import Message

FINE = Message("This text is fine: there is nothing to repair.")
FINE_IN_LANGUAGE = Message("This {language} text is fine: there is nothing to repair.")
INTACT = Message("This text is intact, but saved in a way that many programs garble.")
INTACT_IN_LANGUAGE = Message("This {language} text is intact, but saved in a way that many programs garble.")
GARBLED = Message("This text is garbled.")
GARBLED_IN_LANGUAGE = Message("This {language} text is garbled.")
ACCENTS = Message("This text has garbled accents.")
COLUMNS_GARBLED = Message("{count:,} column has garbled text.", "{count:,} columns have garbled text.")
COLUMNS_WITH_ACCENTS = Message(
    "{count:,} column has garbled accents.", "{count:,} columns have garbled accents."
)
MIXED = Message("Parts of this file were saved in different ways, so some look garbled.")
DOUBTFUL = Message("This text may be garbled.")
LOST = Message("This text has lost some letters.")
UNREADABLE = Message("Parts of this text cannot be read.")
UNCLEAR = Message("This file can be read in more than one way. Which one makes sense?")
UNSURE = Message("mojiscope is not sure how to read this file. Does the text below make sense?")
YOU_CHOSE = Message("You chose how to read this file.")
CODES = Message("This text has codes in place of letters, such as “{code}” for “{meaning}”.")

SWAPPED = Message("This text is garbled, and mojiscope has a suggestion ({sure} sure).")
PUT_BACK = Message("The letters are put back.")
UNSURE_LETTERS = Message("{count:,} of them needs your eye.", "{count:,} of them need your eye.")
HOW_TO_FINISH = Message("Words with an unsure letter are purple. Click one, and correct it on the right.")
KEEP_TABLE = Message("Save Recipe keeps these letters for the next document from the same source.")

WITH_COUNTS = Message("{wrong} {counts}")
FIXABLE = Message("{count:,} place can be fixed", "{count:,} places can be fixed")
AND_WAITING = Message("{fixable}; {count:,} needs your eye.", "{fixable}; {count:,} need your eye.")
AND_DAMAGE_LEFT = Message("{fixable}; some damage is left.")
ALL_FIXABLE = Message("{count:,} place can be fixed.", "All {count:,} places can be fixed.")
SO_MANY_FIXABLE = Message("{fixable}.")
WAITING = Message("{count:,} place needs your eye.", "{count:,} places need your eye.")
DONE = Message(
    "Nothing is left to check, and {count:,} place is fixed.",
    "Nothing is left to check, and {count:,} places are fixed.",
)
PART_DONE = Message("Nothing is left to do in this part, but the file has more.")
NOTHING_CHANGED = Message("Nothing is left to check, and the text stays as it is.")

COPY_IS_SHOWN = Message("Below is what your copy will have. Your file stays as it is.")
SCRIPT_IS_SHOWN = Message(
    "Below is what the repair script will write. The database changes only if you run it."
)
SAVED_IN = Message("It is in {encoding} ({sure} sure). A UTF-8 copy reads rightly in today's programs.")
READ_AS = Message("{story}.")
CAUSE = Message("{story} ({sure} sure).")
GUESSES = Message(
    "{count:,} lost letter is filled in, in purple.", "{count:,} lost letters are filled in, in purple."
)
MORE_UNLISTED = Message("The file has more such places than are listed.")
LEFT_OUT = Message(
    "{count:,} change is not made; see Changes.", "{count:,} changes are not made; see Changes."
)
GARBLED_WITH_COLUMNS_LEFT = Message(
    "With the unticked columns left as they are, {count:,} word still looks garbled.",
    "With the unticked columns left as they are, {count:,} words still look garbled.",
)
