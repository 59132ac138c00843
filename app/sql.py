"""The public functions inside DuckDB. Needs the `sql` extra."""

from collections.abc import Callable
from typing import Any

try:
    import pyarrow
    from duckdb import DuckDBPyConnection, list_type
    from duckdb.func import FunctionNullHandling, PythonUDFType
    from duckdb.sqltypes import BLOB, BOOLEAN, DOUBLE, VARCHAR, DuckDBPyType
except ModuleNotFoundError as error:
    error.add_note("mojiscope.sql needs the extra `sql`: pip install duckdb pyarrow")
    raise

from mojiscope import columns, functions, mojibake

_COLUMN_REPAIRS = """
CREATE OR REPLACE TEMP MACRO column_repairs(source, name) AS TABLE
WITH whole AS (SELECT list(DISTINCT name::VARCHAR COLLATE "binary") AS texts FROM query_table(source)),
pairs AS (SELECT unnest(texts) AS before, unnest(fix_column(texts)) AS after FROM whole)
FROM pairs WHERE before != after
"""


def fix_column(values: list[str | None] | None) -> list[str | None] | None:
    return values and columns.fix_column(values)


_FUNCTIONS: list[tuple[Callable[..., Any], list[Any], DuckDBPyType]] = [
    (functions.detect_encoding, [BLOB], VARCHAR),
    (functions.detect_confidence, [BLOB], DOUBLE),
    (functions.to_utf8, [BLOB], VARCHAR),
    (functions.to_utf8_from, [BLOB, VARCHAR], VARCHAR),
    (fix_column, [list_type(VARCHAR)], list_type(VARCHAR)),
    (functions.transcode, [VARCHAR, VARCHAR], BLOB),
    (functions.is_valid_utf8, [BLOB], BOOLEAN),
    (functions.charset_version, [], VARCHAR),
]


def register(connection: DuckDBPyConnection) -> None:
    """Safe to call again. A cursor shares its connection's functions, but needs its own call for
    the tables `supported_encodings()` and `column_repairs()`."""
    present = {
        name for (name,) in connection.execute("SELECT function_name FROM duckdb_functions()").fetchall()
    }
    for function, parameters, result in _FUNCTIONS:
        if function.__name__ not in present:
            connection.create_function(
                function.__name__, function, parameters, result, null_handling=FunctionNullHandling.SPECIAL
            )
    if "fix_mojibake" not in present:
        connection.create_function(
            "fix_mojibake",
            _fix_rows,
            [VARCHAR],
            VARCHAR,
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )
    labels = ", ".join("'" + label.replace("'", "''") + "'" for label in functions.supported_encodings())
    connection.execute(
        f"CREATE OR REPLACE TEMP MACRO supported_encodings() AS TABLE SELECT unnest([{labels}]) AS label"
    )
    connection.execute(_COLUMN_REPAIRS)


def _fix_rows(rows: Any) -> Any:
    """DuckDB hands over up to 2,048 rows at a time. No answer depends on the others."""
    return pyarrow.array(mojibake.fix_each(rows.to_pylist()), pyarrow.string())
