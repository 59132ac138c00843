"""The kinds of file that can be opened."""

from mojiscope.engine.messages.message import Message

ALL_FILES = Message("All files")
TABLES = Message("Tables")
TABLE_EXAMPLES = Message("CSV, Excel, OpenDocument, Parquet")
DOCUMENTS = Message("Documents")
DOCUMENT_EXAMPLES = Message("Word, PowerPoint, RTF, EPUB")
TEXTS = Message("Text")
TEXT_EXAMPLES = Message("Any text, subtitles, web pages, JSON, XML")
MAIL = Message("Mail")
MAIL_EXAMPLES = Message("Messages, mailboxes, contacts, calendars")
DATABASES = Message("Databases")
DATABASE_EXAMPLES = Message("SQLite, SQL dumps, live servers")
ARCHIVES = Message("Archives")
ARCHIVE_EXAMPLES = Message("zip, tar, gz, bz2, xz, zst")
