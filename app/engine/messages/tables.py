"""About tables that a library holds."""

from mojiscope.engine.messages.message import Message, PartName

TABLE = PartName("table {name}")
ROW = Message("row {number:,} of {name}")
CHANGED_MEANWHILE = Message("the table {name} has changed since it was read")
COLUMN_NAME_KEPT = Message("The name of the column {column} is left as it is, because programs may use it.")
FOLLOW_THEIR_KEYS = Message(
    "{count:,} value in {column} is spelt as the key that it refers to, so that they still match.",
    "{count:,} values in {column} are spelt as the keys that they refer to, so that they still match.",
)
FIXED_COLUMN = Message("The column “{column}” only tells the rows apart, so changes to it are not saved.")
ENCRYPTED = Message("this {format} is encrypted, and cannot be read")
NEEDS_A_FILE = Message("its copy needs a {suffix} file beside it, so it must be given a name with -o")
SISTERS_SAVED = Message(
    "{count:,} file that goes with it is saved too: {names}.",
    "{count:,} files that go with it are saved too: {names}.",
)
SOUND = Message("This text is fine: there is nothing to repair.")
SISTERS_TOO = Message("The files that go with it, such as its .cpg and .shp, are replaced where needed.")
GOES_WITH = Message("It goes with {name}.")

DBASE = Message("dBase table")
FIELDS_DO_NOT_FIT = Message("its fields do not fit in its records")
MEMO_IS_SHORT = Message("its memo file lacks a memo")
ONLY_LABELLED = Message("The table itself stays as it is, and gets a .cpg file that names Windows-1252.")
NAMES_WOULD_NOT_FIT = Message(
    "In UTF-8, a field's name would be longer than the {most} bytes that dBase allows. "
    "So the text keeps its bytes, and the header and the .cpg file now name its code page, {number}."
)
WIDENED = Message("The field {name} is widened from {old:,} to {new:,} bytes, which UTF-8 needs.")
INDEX_LEFT = Message("The index {name} would be out of date, so the copy has none. Build it again.")
INDEX_IN_PLACE = Message(
    "Its index {name} would be out of date. Write a copy instead, and build the index again for that."
)
MEMOS_MISSING = Message(
    "Its memo file, {name}.dbt or {name}.fpt, is missing, so its memos cannot be converted with it."
)
VALUE_TOO_LONG = Message(
    "In UTF-8, cell {cell} (field {name}) needs {width:,} bytes, and a dBase field holds {most:,}. "
    "Shorten it in the window, or keep the table as it is and name its encoding in a .cpg file."
)
NAME_TOO_LONG = Message(
    "In UTF-8, the field name {name} is longer than the {most} bytes that dBase allows. "
    "Shorten it in the window, or keep the table as it is and name its encoding in a .cpg file."
)
RECORD_TOO_LONG = Message("In UTF-8, its records would be longer than the {most:,} bytes that dBase allows.")
VARCHAR = Message("The field {name} is a Varchar of Visual FoxPro, which mojiscope cannot write.")
LEVEL_7 = Message("It is in the format of dBase 7, which cannot hold UTF-8. Save it as CSV, and repair that.")

TRACK = Message("music file")
FOLDER_FOR_TRACKS = Message("Choose a Folder for {count:,} Track", "Choose a Folder for {count:,} Tracks")
OTHER_TRACKS_TOO = Message("Your answer holds for all the tracks in the table.")
TAGS = PartName("tags")
FRAMES_WOULD_BE_LOST = Message(
    "Its tag has entries that cannot be written back, and would be lost. Save it once in a tag editor."
)
STAYS_VERSION_4 = Message("Its tag stays ID3v2.4, since 2.3, which more players read, cannot hold all of it.")
