"""The empty window, and the frame around the tabs."""

from mojiscope.engine.messages.message import Message

INVITATION = Message("Drop a garbled file or a folder here")
PROMISE = Message("mojiscope shows what went wrong and saves a repaired copy. Your own file stays as it is.")
OPEN_A_FILE = Message("Open a File…")
OPEN_A_FOLDER = Message("Open a Folder…")
PASTE = Message("Paste Text")
RECENT = Message("Recent")
NOTHING_RECENT = Message("The files that you open are listed here.")
OR_SAMPLE = Message("Try a sample")
SAMPLE_TABLE = Message("A table that reads CafÃ©")
SAMPLE_SUBTITLES = Message("Russian subtitles")
SAMPLE_STOCK = Message("A Japanese stock list")
SAMPLE_LOG = Message("A log in two encodings")
WHAT_IT_OPENS = Message("What it can open")
CONNECT = Message("Connect to MySQL, MariaDB or PostgreSQL…")
READ_MANUAL = Message("Read the manual ({keys})")

MANUAL_TITLE = Message("The mojiscope Manual")
SEARCH_MANUAL = Message("Search the manual")
PAGES = Message("Pages")
BACK = Message("Back")

TITLE = Message("{name} – mojiscope")
OPEN_FILES = Message("Open files")
CHOOSE_FILES = Message("Open")
CHOOSE_FOLDER = Message("Open a Folder")
PASTED_BYTES = Message("Pasted bytes")
PASTED_TEXT = Message("Pasted text")
NOTHING_TO_PASTE = Message("There is no text to paste.")
BADLY_INSTALLED = Message("mojiscope is not installed properly: {cause}")
ABOUT_TITLE = Message("About mojiscope")
ABOUT = Message("mojiscope {version}\n\nSee what happened to garbled text, and get it back.\n\n{credit}")
CREDIT = Message(
    "Its language model is trained on wordfreq, Firefox and LibreOffice translations, Unicode CLDR and "
    "the Thai National Corpus word list."
)

PROGRESS = Message("Progress")
PROGRESS_OF = Message("{job}… %p%")
CANCEL = Message("Cancel")
