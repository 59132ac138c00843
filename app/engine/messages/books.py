"""About electronic books."""

from mojiscope.engine.messages.message import Message

BOOK = Message("EPUB book")
HAS_DRM = Message(
    "this book is encrypted (DRM), so its text cannot be read here; ask its seller for a corrected copy"
)
CHAPTER_TOO_LARGE = Message("{name} in this book is over {mebibytes} MiB, which is the limit")
