"""The kinds of file that can be opened."""

from mojiscope.engine.messages.message import Message

ALL_FILES = Message("All files")
TABLES = Message("Tables")
TABLE_EXAMPLES = Message("CSV, Excel (xlsx, xls), OpenDocument")
DOCUMENTS = Message("Documents")
DOCUMENT_EXAMPLES = Message("Word, PowerPoint, RTF, PDF, EPUB")
TEXTS = Message("Text")
TEXT_EXAMPLES = Message("Any text, subtitles, web pages, JSON, XML")
MAIL = Message("Mail")
MAIL_EXAMPLES = Message("Messages, mailboxes, contacts, calendars")
DATABASES = Message("Databases")
DATABASE_EXAMPLES = Message("SQL dumps, SQLite, dBase, shapefiles")
MUSIC = Message("Music")
MUSIC_EXAMPLES = Message("The tags of MP3, FLAC, Ogg and M4A")
ARCHIVES = Message("Archives")
ARCHIVE_EXAMPLES = Message("zip, tar, gz, bz2, xz, zst")
