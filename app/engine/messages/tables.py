"""About tables that a library holds."""

from mojiscope.engine.messages.message import Message, PartName

TABLE = PartName("table {name}")
ROW = Message("row {number:,} of {name}")
CHANGED_MEANWHILE = Message("the table {name} has changed since it was read")
COLUMN_NAME_KEPT = Message("The name of the column {column} is left as it is, because programs may use it.")
FOLLOW_THEIR_KEYS = Message(
    "{count:,} value in {column} is spelt as the key that it refers to, so that they still match.",
    "{count:,} values in {column} are spelt as the keys that they refer to, so that they still match.",
)
