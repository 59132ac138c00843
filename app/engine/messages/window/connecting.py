"""The dialog that connects to a database server."""

from mojiscope.engine.messages.message import Message

TITLE = Message("Connect to a Database")
ADVICE = Message(
    "The database is only read. Saving writes a script for you to review and run, and another that undoes it."
)
KIND = Message("Kind")
MYSQL = Message("MySQL or MariaDB")
POSTGRESQL = Message("PostgreSQL")
HOST = Message("Host or socket")
PORT = Message("Port")
DATABASE = Message("Database")
USER = Message("User")
PASSWORD = Message("Password")
FROM_THE_USUAL_FILES = Message("not needed if it is in {file}")
CONNECT = Message("Connect")
READING = Message("Reading the tables…")
SAVE_SCRIPTS = Message("Save the Repair Script")
SCRIPT_FILES = Message("SQL scripts (*.sql)")
