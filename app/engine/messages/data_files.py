"""About Parquet files and Excel's old workbooks."""

from mojiscope.engine.messages.message import Message, PartName

PARQUET = Message("Parquet file")
ROWS = PartName("rows")
LIST = PartName("list {name}")
PARQUET_ENCRYPTED = Message("this Parquet file is encrypted; decrypt it with its keys first")
NOT_SHOWN = Message(
    "{count:,} column that holds no text is not shown, and stays as it is.",
    "{count:,} columns that hold no text are not shown, and stay as they are.",
)
COLUMN = Message("the column {name}")
SCHEMA = Message("the schema")
OTHER_TYPE = Message("pyarrow cannot write it as the original has it")

XLS = Message("Excel 97 workbook (xls)")
XLS_ENCRYPTED = Message("this workbook is locked with a password; save it without one, and repair that")
XLS_TOO_LARGE = Message("this workbook is over {mebibytes} MiB, which is the limit for xls")
NO_XLS_COPY = Message("Its repair cannot be saved as xls: end the copy's name in .xlsx or .csv.")
ONLY_VALUES = Message(
    "A repaired copy, in xlsx or CSV, has only the values: formulas, formats, charts and macros stay behind."
)
WHICH_SHEET = Message(
    "a CSV file holds one sheet, and this workbook has {sheets}; "
    "name the copy after one, as in {example}, or end its name in .xlsx"
)
OTHER_SHEETS = Message("Only the sheet {name} is in this copy.")
COLUMN_TWICE = Message("two columns of this Parquet file have the same name; rename one, and try again")
