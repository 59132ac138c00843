"""About writing a new Excel workbook."""

from mojiscope.engine.messages.message import Message

TOO_MANY_ROWS = Message(
    "the sheet “{sheet}” has over {count:,} rows, which is all that Excel can hold; save it as CSV instead"
)
TOO_MANY_COLUMNS = Message(
    "the sheet “{sheet}” has over {count:,} columns, which is all that Excel can hold; save it as CSV instead"
)
CELL_TOO_LONG = Message(
    "cell {cell} of “{sheet}” has over {count:,} characters, which is all that Excel can hold; "
    "save it as CSV instead"
)
SHEET_TOO_LARGE = Message("the sheet “{sheet}” would be over {gibibytes} GiB; save it as CSV instead")
CELL_NOT_TEXT = Message("cell {cell} of “{sheet}” has bytes that cannot be read as text")
CELL_NOT_FINITE = Message("cell {cell} of “{sheet}” has a number that Excel cannot hold")
SHEET = Message("the sheet “{sheet}”")
OTHER_CELLS = Message("its cells would differ")
EVERY_CELL_READ_BACK = Message("Every cell of the workbook was read back.")
