"""About text inside a format."""

from collections.abc import Sequence

from mojiscope.engine.messages.message import Message

TEXT = Message("text")
TABLE = Message("table")
RECORDS = Message("records of one length")
JSON = Message("JSON")
HTML = Message("HTML")
XML = Message("XML")
MYSQL = Message("MySQL or MariaDB dump")
POSTGRESQL = Message("PostgreSQL dump")
SQL = Message("SQL")
SERIALIZED = Message("PHP-serialized data")
PROPERTIES = Message("Java properties")
GETTEXT = Message("gettext catalogue")
CARDS = Message("vCard or iCalendar")
RTF = Message("RTF")
GEDCOM = Message("GEDCOM")
OFX = Message("OFX")
LATEX = Message("LaTeX")
JSP = Message("JSP")
CSS = Message("CSS")
FORMAT = Message("Format: {name}")

RECOUNTED = Message("Length of a serialized string, counted again")
RELABELLED = Message("Character set, made true")
IN_ANOTHER_CHARSET = Message("Statement in another character set than the rest of the dump")
SPELT_ALIKE = Message("Name, spelt as in the rows that use it")
REFOLDED = Message("Line folded inside a character")
RAW_BYTES = Message("Bytes left unencoded in quoted-printable text")
STRAY_ESCAPES = Message("Letters that are still written as entities or escapes")
STILL_ENCODED = Message("Encoded for transport, and never decoded")

MISLABELLED = Message("This text is fine, but the way it is labelled or laid out garbles it when it is read.")
CONNECTION_RELABELLED = Message(
    "The copy is loaded over a “{new}” connection, not “{old}”, because its text is in UTF-8."
)
STORAGE_RELABELLED = Message(
    "What is declared as “{old}” is “{new}” in the copy, or some letters would be lost on loading. "
    "That changes the order of sorting and the size of indexes."
)
SQL_ASCII_RELABELLED = Message(
    "What is declared as “SQL_ASCII” is “UTF8” in the copy, or PostgreSQL would take each byte for a letter."
)
SQL_ASCII_KEPT = Message(
    "This dump declares “SQL_ASCII”, under which PostgreSQL takes each byte for a letter. "
    "That stays, since its text needs no change."
)
MADE_STRICT = Message(
    "This dump has rows for tables that it does not define. The copy sets a strict SQL mode, so that loading "
    "stops with an error if a column cannot hold a repaired value. Then make that table utf8mb4."
)
NAMES_KEPT = Message(
    "{count:,} value is left garbled, because a view, a check or a program quotes it, "
    "and only some of the columns that hold it are repaired: {example}",
    "{count:,} values are left garbled, because views, checks or programs quote them, "
    "and only some of the columns that hold them are repaired. One is {example}",
)
LENGTHS_RECOUNTED = Message("The lengths of PHP-serialized strings are counted in the copy's encoding.")
KEYS_KEPT = Message(
    "{count:,} key is left garbled, because its repair would make it the same as another: {examples}",
    "{count:,} keys are left garbled, because their repairs would make them the same as others: {examples}",
)

VALUE_TOO_LONG = Message("a row or value runs on for over {mebibytes} MiB")
NESTED_TOO_DEEP = Message("its PHP-serialized strings lie too deep inside each other")
TOO_MANY_BRACES = Message("its braces nest over {count:,} deep")
BAD_ESCAPES = Message("its backslashes are not as the format has them")
BINARY_NOT_KEPT = Message(
    "This dump has binary values, or statements in another character set, "
    "that cannot be told from its text in {encoding}. "
    "Dump it again with --hex-blob, or in UTF-8."
)
TABLE_OUTGROWN = Message(
    "This dump's text needs utf8mb4, in which table {table} would not load whole: a row, a key or a value "
    "would be too long, or two keys the same. Change that table, or dump it apart."
)
ERRORS_IGNORED = Message(
    "This dump has INSERT IGNORE for tables that it does not define. If they are latin1, some repaired "
    "letters would load as “?” with no error. Dump it again with its tables, or without --insert-ignore."
)
NO_LONGER_A_MEMBER = Message("“{value}” would be no member of its enum or set, and would load as nothing")
OTHER_PARTITION = Message(
    "a changed value may belong in another partition. Dump it again with --load-via-partition-root"
)
MAY_FAIL_A_CHECK = Message(
    "a changed value may fail the check “{check}”, and then the dump would not load. "
    "Take that check out of the dump, or choose the other columns with --column"
)
NOT_IN_ITS_CHARSET = Message("a value would not survive the “{charset}” that the dump declares for it")
MESSAGE_TWICE = Message("two messages have the same id")
FALSE_LENGTH = Message("a PHP-serialized string would have a false length")
UNSAFE_AS_TEXT = Message(
    "This file cannot be read as {format}: {cause}. Treating it as plain text could break it."
)
DUMP_ONLY_IN_UTF8 = Message(
    "A dump with binary values or a declared character set can be written only in UTF-8."
)
ANSEL = Message("This GEDCOM file is in ANSEL, which mojiscope cannot read. Export it again as UTF-8.")
CANNOT_DECLARE = Message("{format} has no name for {encoding}. Choose another encoding, such as UTF-8.")
NAMES_ITS_CODE_PAGE = Message(
    "“{label}” tells its reader the file's code page, and cannot be made true of the copy. "
    "Keep the file's own encoding with --to, or use --format text and change the label yourself"
)
IN_SISTER = Message("the top of its {suffix} file")
BYTES_AS_ESCAPES = Message("an escape stands for a byte of the old code page")
HEADER_NOT_FOUND = Message("the header that names the code page is not among the first lines")
SOME_BACKSLASHES_DOUBLED = Message(
    "a letter whose second byte is a backslash has none after it, though others have. "
    "It is unclear which backslashes are meant"
)
CHARACTER_CONSTANT = Message(
    "the character constant {constant} is one byte, and would be several in the copy. "
    "Write it as an escape, keep the file's own encoding with --to, or use --format text"
)
BACKSLASHES_DROPPED = Message(
    "The backslashes that {encoding} needed after some letters are left out, or the copy would not compile."
)
RTF_NOT_ONE_PAGE = Message(
    "This RTF file has binary data or fonts in several code pages, so its bytes cannot be converted."
)
WRITTEN_AS_ESCAPES = Message("Letters outside ASCII are written as escapes, which every reader understands.")
DECLARED = Message("the file declares {label}")

NO_COLUMNS = Message("it has no columns or keys to choose from")
NO_SUCH_COLUMN = Message("it has no column {name!r}; it has {names}")
NO_SUCH_KEY = Message("it has no column or key {name!r} with text outside ASCII; it has {names}")

IN_COLUMN = Message("column {name}")
IN_TABLE_COLUMN = Message("column {table}.{name}")
IN_KEY = Message("key {name}")
IN_KEYS = Message("the keys")
IN_ELEMENT = Message("element {name}")
ELSEWHERE = Message("other text")
AT_LINE = Message("line {line:,}")
AT_CELL = Message("cell {cell}")
DAMAGE_IN = Message(
    "{where}: {count:,} place, at {first}. {story}.",
    "{where}: {count:,} places, the first at {first}. {story}.",
)
MUCH_DAMAGE_IN = Message(
    "{where}: at least {count:,} place, the first at {first}. {story}.",
    "{where}: at least {count:,} places, the first at {first}. {story}.",
)
AND_MORE = Message("… and {count:,} more", "… and {count:,} more")


def first_few(lines: Sequence[str], most: int) -> list[str]:
    """And then how many more there are."""
    return [*lines[:most], AND_MORE(len(lines) - most)] if len(lines) > most else list(lines)
