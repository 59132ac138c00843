"""The strip under an archive's parts."""

from mojiscope.engine.messages.message import Message

MEMBERS_CHANGE = Message(
    "Saving also changes the text in {count:,} file inside: it is repaired, or converted to UTF-8.",
    "Saving also changes the text in {count:,} files inside: they are repaired, or converted to UTF-8.",
)
MEMBERS_STAY = Message("The contents of the files inside stay exactly as they are.")
NAMES_ONLY = Message("Repair names only")
EXTRACT = Message("Extract…")
EXTRACT_INTO = Message("Extract into a New Folder")
EXTRACTING = Message("Extracting")
EXTRACTED = Message("{count:,} file is extracted into {path}.", "{count:,} files are extracted into {path}.")
