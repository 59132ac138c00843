"""About SQLite files and database servers."""

from mojiscope.engine.messages.message import Message

SQLITE = Message("SQLite database")
MYSQL = Message("MySQL or MariaDB database")
POSTGRESQL = Message("PostgreSQL database")

LOCKED = Message("another program has locked this database; close that program, and try again")
UNFINISHED = Message(
    "a program stopped while it was writing to this database; open it once with that program or with sqlite3"
)
ENCRYPTED = Message("this database is encrypted, or is no SQLite database; repair a decrypted copy")
NO_ROOM = Message("the database cannot be copied to the folder for temporary files ({cause})")
IN_USE = Message(
    "{path} is in use, or was not closed, for it has {journal}; close its program, or write another file"
)
SIDE_FILE = Message("It belongs to the database {name}, whose copy has all that it holds.")
TABLE_UNREAD = Message("Table {name} is left out, because it cannot be read ({cause}).")
NO_RIGHT = Message("this user may not read all of it")
INDEX_HAS_NO_TEXT = Message(
    "this full-text index keeps no text, so only the database's own program can update it"
)
REFERENCES_BREAK = Message("some of its rows would no longer find the rows that they refer to")
NAMES_SOMETHING = Message("it is the name of a table or a column")
VALUES_KEPT = Message(
    "{count:,} value in {column} is left garbled, such as {example}: {cause}.",
    "{count:,} values in {column} are left garbled, such as {example}: {cause}.",
)

BAD_ADDRESS = Message(
    "write a database's address as mysql://user@host/database or postgresql://user@host/database, "
    "with any of @ / ? # [ ] inside its parts written as %40 %2F %3F %23 %5B %5D"
)
NO_DATABASE = Message("the address names no database; end it with /NAME")
UNKNOWN_OPTION = Message("a MySQL address takes only these options: {options}")
LOGIN_REFUSED = Message("the server refused the login ({cause})")
CANNOT_CONNECT = Message("cannot connect to the server ({cause})")
NO_SOCKETS = Message("Windows has no MySQL socket: give a host and a port")
CANNOT_READ = Message("the server did not let the database be read ({cause})")
PASSWORD_FOR = Message("Password for {address}")
ONLY_SOME_COMMANDS = Message(
    "only detect, check and fix read a database's address; in the window, use File > Connect to a Database"
)
ONE_ADDRESS = Message("give one database's address, with no other paths")
NEEDS_A_SCRIPT = Message("a database is only read: name the script that repairs it, as in -o repair.sql")
NOT_FOR_A_SERVER = Message("{option} does not apply to a database server")

COLUMN_KEPT = Message("{column} is left garbled: {cause}.")
CANNOT_HOLD = Message(
    "it cannot hold the repaired text, and cannot be widened without a change to its keys, rows or views"
)
DATABASE_CANNOT_HOLD = Message(
    "a database in {encoding} cannot hold the repaired text; dump it with pg_dump, and repair the dump"
)
FIXED_VALUES = Message("its type lists the values that it may have; dump the database, and repair the dump")
CHOOSES_PARTITION = Message(
    "it chooses each row's partition, and a repair may fit none; add a partition for all other values"
)
REFRESH_VIEW = Message("The materialized view {name} keeps its old text until you refresh it.")
NOT_TEXT = Message("it is no column of text")
HAS_STRAY_BYTES = Message(
    "it holds bytes that its character set lacks; dump it with that character set, and repair the dump"
)
LINKED_OUTSIDE = Message("the foreign key {name} joins it to a table that was not read")
WOULD_CLASH = Message("the unique key {name} would take the repair for another row's value")
CHANGES_SHAPE = Message("the repair would change the structure of its JSON or array")
WIDENED = Message("{column} becomes {type}, so that it can hold the repaired text.")
TRIGGER_FIRES = Message("The trigger or rule {name} will run for each UPDATE of {table}.")
TRIGGERS_UNSEEN = Message(
    "Triggers may run for each UPDATE. To have them named, log in as a user with the TRIGGER privilege."
)
KEY_RENEWED = Message("The foreign key {name} is dropped for a moment, and added again.")
HAS_NO_KEY = Message("{table} has no key, so each UPDATE searches it for a row with all the same values.")
NO_TRANSACTIONS = Message("{table} has no transactions, so a script that fails leaves it partly changed.")
CHECKS_APPLY = Message("If the constraint {name} refuses a repair, the script stops and no value changes.")
CONNECT_IN_UTF8 = Message(
    "Text that is stored as {charset} changes. A program that connects in {charset}, and takes the bytes "
    "for another encoding, must connect in UTF-8 from now on."
)
SCRIPTS_WRITTEN = Message(
    "The database is unchanged. Review the {count:,} update in {script}, and run it; {undo} undoes it.",
    "The database is unchanged. Review the {count:,} updates in {script}, and run it; {undo} undoes it.",
)
NOTHING_TO_UPDATE = Message("There is nothing to update, so no script was written.")
SCRIPT_REPAIRS = Message(
    "Repairs garbled text in {database}. Make a backup, read this through, and then run:"
)
SCRIPT_UNDOES = Message("Undoes the repair of {database}. To put the garbled text back, run:")
SCRIPT_IS_GUARDED = Message("A cell that has been changed in the meantime is left alone.")
