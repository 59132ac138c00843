"""About compressed files and archives, and extracting them."""

from mojiscope.engine.messages.message import Message

GZIP = Message("gzip file")
BZIP2 = Message("bzip2 file")
XZ = Message("xz file")
ZSTANDARD = Message("Zstandard file")
TAR = Message("tar archive")
FILE = Message("file")

BAD_HEADER = Message("the header at byte {offset:,} is broken")
AFTER_THE_MEMBERS = Message(
    "{count:,} byte after the archive's end is not examined, and stays as it is.",
    "{count:,} bytes after the archive's end are not examined, and stay as they are.",
)
SPARSE_MEMBERS = Message(
    "{count:,} member is stored as a sparse file, and stays as it is.",
    "{count:,} members are stored as sparse files, and stay as they are.",
)
UNOPENED = Message(
    "{count:,} member, {name}, is not examined: unpack music, databases, dBase and xls files to repair them.",
    "{count:,} members, such as {name}, are not examined: "
    "unpack music, databases, dBase and xls files to repair them.",
)
IN_A_SERIES = Message(
    "This tar archive is one of a series of backups or volumes, and the others would not fit a repaired one."
)
ONLY_NAMES = Message("Only the names of its members are examined.")
NO_ARCHIVE = Message("Only names are repaired, and this is no archive, so its contents stay as they are.")

IS_ENCRYPTED = Message(
    "{name} is encrypted or packed in a rare way, so it cannot be extracted here; "
    "save a copy of the archive, and extract that"
)
NAME_IN_DOUBT = Message("the name {name} is still in doubt; choose a reading for the names first")
LEADS_OUT = Message("{name} leads out of the folder, so it is extracted as {new}.")
NAME_CHANGED = Message("The name {name} is taken or not allowed here, so it is extracted as {new}.")
LINK_LEFT_OUT = Message("The link {name} is left out, because it does not lead to a file in the archive.")
SPECIAL_LEFT_OUT = Message("{name} is left out, because it is a device or a pipe.")
