"""About reading and writing files, one or many."""

from mojiscope.engine.messages.message import Message

ABOUT_FILE = Message("{path}: {remark}")
IS_FOLDER = Message("{path} is a folder, not a file")
IS_DEVICE = Message("{path} is a device or pipe, not a file")
NO_LONGER_READABLE = Message("{path} can no longer be read: {cause}")
CUT_SHORT = Message("{path} was cut short by another program")
GONE = Message("{path} was deleted or moved by another program")
CHANGED = Message("{path} was changed by another program")

TARGET_IS_ORIGINAL = Message("{path} is the original file")
TARGET_IS_NO_FILE = Message("{path} is a folder or a device, not a file")
TARGET_EXISTS = Message("{path} already exists")
WRONG_SUFFIX = Message(
    "{path} would not be a true {suffix} file, since a copy keeps its format; end its name in {fitting}"
)
IS_A_LINK = Message("This is a link to {path}, so writing over it changes that file.")
HAS_OTHER_NAMES = Message(
    "This file has {count:,} other name (a hard link), which keeps the old text when it is written over.",
    "This file has {count:,} other names (hard links), which keep the old text when it is written over.",
)
LINK_TO_ANOTHER = Message("This is the same file as {path}, and is treated under that name.")
NAME_HAS_A_LINK = Message("{path} keeps its name, because the link {link} leads to it.")
TOO_MANY_FOLDERS = Message("it is over {count:,} folders deep, which is the limit")
NESTED_TOO_DEEPLY = Message("its contents are nested too deeply to be read")
OUT_OF_MEMORY = Message("there is not enough memory for it")
WORKER_ENDED = Message("the process that worked on it ended, perhaps for lack of memory")
OWN_FAULT = Message("mojiscope has a bug, and could not handle it ({kind}: {cause})")
CANNOT_WRITE = Message("{path} cannot be written: {cause}")
OWNER_WOULD_CHANGE = Message("{path} would lose its owner or its group, so save a copy instead")
WOULD_REPLACE_ORIGINAL = Message("its copy would replace the original {path}")
BACKUP_KEPT = Message("The original is kept as {path}.")
CHANGED_SINCE = Message("{name} stays, and so does its backup, because {changed} has changed since.")
CANNOT_PUT_BACK = Message("{name} cannot be put back: {cause}.")
COPIED_AS_IT_IS = Message("It is copied as it is.")
RENAMED = Message("Another file has the same name, so this copy is named {name}.")

EXAMINED = Message("examined")
CONVERTED = Message("converted")
UNCHANGED = Message("unchanged")
SKIPPED = Message("skipped as binary")
HELD = Message("held for review")
FAILED = Message("failed")
SO_MANY = Message("{count:,} {label}")
NOTHING_TO_DO = Message("nothing to do")

NOT_LABELLED = Message("it is not in a folder named after its encoding")
TOO_LARGE = Message("it is over {mebibytes} MiB")
NO_ANSWER = Message("no answer")
TOO_LARGE_FOR_A_DIFF = Message("it is over {mebibytes} MiB, which is the limit for a diff")
