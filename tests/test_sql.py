import duckdb
import pytest

import mojiscope.sql


@pytest.fixture(scope="module")
def database():
    connection = duckdb.connect()
    mojiscope.sql.register(connection)
    mojiscope.sql.register(connection)
    return connection


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (r"detect_encoding('caf\xE9'::BLOB)", "windows-1252"),
        (r"detect_confidence('caf\xE9'::BLOB) > 0.99", True),
        (r"to_utf8('caf\xE9'::BLOB)", "café"),
        (r"to_utf8_from('a\xFF'::BLOB, 'utf-8')", "a\ufffd"),
        ("transcode('éӒ', 'latin1')", b"\xe9&#1234;"),
        (r"is_valid_utf8('\xE9'::BLOB)", False),
        ("fix_mojibake('CafÃ©')", "Café"),
        ("charset_version()", mojiscope.charset_version()),
        ("count(*) FROM supported_encodings() WHERE label = 'koi8-r'", 1),
        ("coalesce(detect_encoding(''::BLOB), to_utf8(''::BLOB), detect_confidence(''::BLOB)::TEXT)", None),
        (
            "coalesce(fix_mojibake(NULL), to_utf8(NULL), to_utf8_from(NULL, 'gbk'), to_utf8_from('a', NULL))",
            None,
        ),
        ("transcode(NULL, 'gbk') IS NULL AND is_valid_utf8(NULL) IS NULL", True),
    ],
)
def test_functions(database, expression, value):
    assert database.execute(f"SELECT {expression}").fetchone() == (value,)


def test_an_unknown_label_is_an_sql_error(database):
    with pytest.raises(duckdb.Error, match="unknown encoding 'klingon'"):
        database.execute("SELECT transcode('a', 'klingon')")


def test_a_cursor_can_be_registered(database):
    cursor = database.cursor()
    mojiscope.sql.register(cursor)
    assert cursor.execute("SELECT count(*) > 200 FROM supported_encodings()").fetchone() == (True,)


def test_a_column_longer_than_one_batch(database):
    rows = "SELECT ['MÃ¼ller', 'Zoë', NULL][n % 3 + 1] || ' ' || n AS name, n FROM range(5000) AS t(n)"
    fixed = database.execute(f"SELECT fix_mojibake(name) FROM ({rows}) ORDER BY n").fetchall()
    assert fixed == [([f"Müller {n}", f"Zoë {n}", None][n % 3],) for n in range(5000)]


def test_a_whole_column_is_judged_together(database):
    names = ["Pawe³ Nowak", "£ukasz Wójcik", "Ma³gorzata D¹browska", "Dêbica", "Smith", None, "Dêbica"]
    database.execute("CREATE TEMP TABLE people AS SELECT unnest(?) AS name", [names])
    repairs = dict(database.execute("FROM column_repairs('people', name)").fetchall())
    assert repairs["Dêbica"] == "Dębica" and len(repairs) == 4
    assert database.execute("SELECT fix_mojibake(name) FROM people").fetchall()[3] == ("Dêbica",)
    assert database.execute("SELECT fix_column(NULL), fix_column(['CafÃ©', NULL])").fetchone() == (
        None,
        ["Café", None],
    )
