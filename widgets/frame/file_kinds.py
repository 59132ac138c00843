"""What can be opened, for the start page and the Open dialog. A file is told by its bytes, not by these."""

from importlib.util import find_spec
from typing import NamedTuple

from mojiscope.engine.messages.locales import spoken
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.window import kinds as say


class FileKind(NamedTuple):
    title: Message
    examples: Message
    suffixes: str

    @property
    def _has_parquet(self) -> bool:
        """It needs an extra."""
        return self.title is say.TABLES and find_spec("pyarrow") is not None

    @property
    def names(self) -> str:
        return spoken().comma.join([self.examples(), "Parquet"]) if self._has_parquet else self.examples()

    @property
    def patterns(self) -> str:
        suffixes = f"{self.suffixes} parquet" if self._has_parquet else self.suffixes
        return " ".join(f"*.{suffix}" for suffix in suffixes.split())


KINDS = [
    FileKind(say.TABLES, say.TABLE_EXAMPLES, "csv tsv xlsx xlsm xls ods"),
    FileKind(say.DOCUMENTS, say.DOCUMENT_EXAMPLES, "docx pptx odt odp rtf pdf epub"),
    FileKind(say.TEXTS, say.TEXT_EXAMPLES, "txt log srt vtt html htm json xml md"),
    FileKind(say.MAIL, say.MAIL_EXAMPLES, "eml mbox vcf ics"),
    FileKind(say.DATABASES, say.DATABASE_EXAMPLES, "sql sqlite sqlite3 db dbf shp"),
    FileKind(say.MUSIC, say.MUSIC_EXAMPLES, "mp3 flac ogg opus m4a"),
    FileKind(say.ARCHIVES, say.ARCHIVE_EXAMPLES, "zip tar gz tgz bz2 tbz2 xz txz zst"),
]


def can_connect() -> bool:
    """Whether a driver for a database server is installed."""
    return any(map(find_spec, ("psycopg", "pymysql")))


def filters() -> str:
    """All files come first, since text can have any suffix."""
    named = (f"{kind.title()} ({kind.patterns})" for kind in KINDS)
    return ";;".join([f"{say.ALL_FILES()} (*)", *named])
