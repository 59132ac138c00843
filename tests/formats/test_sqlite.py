"""SQLite files are repaired in a copy, which SQLite itself then reads."""

import random
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from texts import FRENCH, GERMAN, POLISH, RUSSIAN, misread

from mojiscope.engine.containers.sqlite.snapshot import uri_of

BLOB = misread("é").encode() + b"\x80"


def make(script, **texts):
    with closing(sqlite3.connect("a.db")) as database:
        database.create_function("garbled", 1, misread)
        database.create_collation("OWN", lambda first, second: (first > second) - (first < second))
        database.executescript(script.format(fr=FRENCH, de=GERMAN, pl=POLISH, blob=BLOB.hex(), **texts))


def rows(query, name="b.db"):
    with closing(sqlite3.connect(name)) as database:
        return database.execute(query).fetchall()


@pytest.fixture
def repair(run):
    def repair(*options, status=0):
        before = Path("a.db").read_bytes()
        result = run("fix", "a.db", "-o", "b.db", *options)
        assert (result.exit_code, Path("a.db").read_bytes()) == (status, before), result.stderr
        assert Path("b.db").exists() == (not status)
        return result.stderr

    return repair


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16le"])
@pytest.mark.parametrize("kind", ["", "WITHOUT ROWID"])
def test_only_garbled_text_changes(repair, encoding, kind):
    make(
        """PRAGMA encoding = '{encoding}';
        CREATE TABLE "t ""1" (k TEXT, n BLOB, rowid, raw BLOB, size AS (length(k)), PRIMARY KEY (k, n))
            {kind};
        INSERT INTO "t ""1" VALUES (garbled('{fr}'), x'ff', x'{blob}', garbled('é')), ('{pl}', 2, 1.5, NULL),
            (garbled('{de}'), 3, garbled('{fr}'), x'{blob}')""",
        encoding=encoding,
        kind=kind,
    )
    repair()
    assert rows('SELECT * FROM "t ""1" ORDER BY n') == [
        (POLISH, 2, 1.5, None, len(POLISH)),
        (GERMAN, 3, FRENCH, BLOB, len(GERMAN)),
        (FRENCH, b"\xff", BLOB, misread("é"), len(FRENCH)),
    ]


def test_invalid_utf8_is_decoded_and_php_lengths_follow(repair):
    data = RUSSIAN.encode("cp1251")
    php = b'a:1:{i:0;s:%d:"%s";}' % (len(data), data)
    make(
        """CREATE TABLE t (a, b, c);
        INSERT INTO t VALUES (CAST(x'{a}' AS TEXT), CAST(x'{b}' AS TEXT), 'plain')""",
        a=data.hex(),
        b=php.hex(),
    )
    repair()
    assert rows("SELECT * FROM t") == [
        (RUSSIAN, f'a:1:{{i:0;s:{len(RUSSIAN.encode())}:"{RUSSIAN}";}}', "plain")
    ]


def test_no_trigger_fires_and_references_follow(repair):
    make("""CREATE TABLE t (a TEXT PRIMARY KEY, b); CREATE TABLE log (x);
        CREATE TRIGGER touched AFTER UPDATE ON t BEGIN INSERT INTO log VALUES (1); END;
        CREATE TABLE child (a REFERENCES T ON UPDATE SET NULL);
        INSERT INTO t VALUES (garbled('{fr}'), garbled('{de}')); INSERT INTO child SELECT a FROM t""")
    repair("--column", "b")
    assert rows("SELECT * FROM t JOIN child USING (a)") == [(misread(FRENCH), GERMAN)]
    repair("--force")
    assert rows("SELECT *, (SELECT count(*) FROM log) FROM t JOIN child USING (a)") == [(FRENCH, GERMAN, 0)]
    assert rows("SELECT * FROM sqlite_master") == rows("SELECT * FROM sqlite_master", "a.db")


@pytest.mark.parametrize(
    ("column", "index"),
    [("UNIQUE ON CONFLICT REPLACE", ""), ("", "CREATE UNIQUE INDEX i ON t (upper(a)) WHERE a > ''")],
)
def test_a_repair_that_would_merge_keys_is_left_everywhere(repair, column, index):
    make(
        """CREATE TABLE child (a REFERENCES t (a)); CREATE TABLE t (a {column}, b); {index};
        INSERT INTO t VALUES ('{fr}', NULL), (garbled('{fr}'), garbled('{pl}')), (garbled('{de}'), NULL);
        INSERT INTO child SELECT a FROM t""",
        column=column,
        index=index,
    )
    assert "1 value in t.a is left garbled" in repair()
    assert rows("SELECT * FROM t") == [(FRENCH, None), (misread(FRENCH), POLISH), (GERMAN, None)]
    assert rows("SELECT a FROM child ORDER BY 1") == rows("SELECT a FROM t ORDER BY 1")


def test_what_needs_the_databases_own_program_is_left_and_told(repair):
    make("""CREATE TABLE t (a TEXT COLLATE OWN, b); CREATE INDEX i ON t (a);
        INSERT INTO t VALUES (garbled('{fr}'), garbled('{de}'))""")
    assert "no such collation" in repair()
    assert rows("SELECT a, b FROM t NOT INDEXED") == [(misread(FRENCH), GERMAN)]


def test_a_listed_table_keeps_its_name(repair):
    make(
        """CREATE TABLE "{name}" (a); CREATE TABLE contents (name, title);
        INSERT INTO contents VALUES ('{name}', garbled('{de}'))""",
        name=misread("Straßen über Brücken"),
    )
    repair()
    assert rows("SELECT title FROM contents JOIN sqlite_master USING (name)") == [(GERMAN,)]


@pytest.mark.parametrize("module", ["fts4(a)", "fts5(a)", "fts4(a, content=t)", "fts5(a, content='t')"])
def test_full_text_indexes_stay_true(repair, module):
    make(
        """CREATE TABLE t (a); CREATE VIRTUAL TABLE words USING {module};
        INSERT INTO t VALUES (garbled('{de}')); INSERT INTO words (rowid, a) SELECT rowid, a FROM t""",
        module=module,
    )
    repair()
    assert rows("SELECT a FROM words WHERE words MATCH 'Brücke'") == [(GERMAN,)]
    assert rows("INSERT INTO words (words) VALUES ('integrity-check')") == []


def test_an_index_that_cannot_be_rebuilt_holds_the_file(repair):
    make("""CREATE TABLE t (a); CREATE VIRTUAL TABLE words USING fts5(a, content='');
        INSERT INTO t VALUES (garbled('{de}')); INSERT INTO words (rowid, a) SELECT rowid, a FROM t""")
    assert "keeps no text" in repair(status=3)


@pytest.mark.parametrize("text", [GERMAN, misread(GERMAN)])
def test_a_database_in_use_is_read_with_its_log_and_never_replaced(run, text):
    Path("in").mkdir()
    with closing(sqlite3.connect("in/a.db", isolation_level=None)) as user:
        user.executescript(f"""PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES ('{text}');
            BEGIN; INSERT INTO t VALUES ('not committed')""")
        assert run("fix", "in", "-o", "out", "--complete").exit_code == 0
        assert [path.name for path in Path("out").iterdir()] == ["a.db"]
        assert rows("SELECT a FROM t", "out/a.db") == [(GERMAN,)]
        result = run("fix", "in/a.db", "--in-place")
        assert (result.exit_code, "is in use" in result.stderr) == (
            (0, False) if text == GERMAN else (1, True)
        )


@pytest.mark.parametrize("mode", ["WAL", "PERSIST"])
def test_a_closed_database_is_repaired_in_place_with_no_litter(run, mode):
    make(
        "PRAGMA journal_mode = {mode}; CREATE TABLE t (a); INSERT INTO t VALUES (garbled('{de}'))", mode=mode
    )
    before = set(Path().iterdir())
    assert run("fix", "a.db", "--in-place", "--no-backup").exit_code == 0
    assert (set(Path().iterdir()), rows("SELECT a FROM t", "a.db")) == (before, [(GERMAN,)])


def test_a_sound_database_keeps_its_bytes(repair):
    make("CREATE TABLE t (a, b); INSERT INTO t VALUES ('{de}', x'{blob}')")
    repair()
    assert Path("a.db").read_bytes() == Path("b.db").read_bytes()


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda data: data[:5000], "damaged"),
        (lambda data: data[:4096] + bytes(len(data) - 4096), "damaged"),
        (lambda data: data[:20], "damaged"),
        (lambda data: random.Random(0).randbytes(len(data)), "encrypted"),
    ],
)
def test_what_cannot_be_read_is_refused(repair, spoil, told):
    make("CREATE TABLE t (a); INSERT INTO t VALUES (garbled('{de}') || zeroblob(9000))")
    Path("a.db").write_bytes(spoil(Path("a.db").read_bytes()))
    assert told in repair(status=1)


def test_a_locked_database_is_refused(repair, monkeypatch):
    monkeypatch.setattr("mojiscope.engine.containers.sqlite.snapshot._SECONDS_FOR_A_LOCK", 0)
    make("CREATE TABLE t (a); INSERT INTO t VALUES (garbled('{de}'))")
    with closing(sqlite3.connect("a.db")) as user:
        user.execute("BEGIN EXCLUSIVE")
        assert "has locked" in repair(status=1)


def phrases(text):
    words = text.split()
    return [" ".join(words[at : at + 4]) for at in range(9)]


def store(pairs):
    with closing(sqlite3.connect("a.db")) as database, database:
        database.execute("CREATE TABLE t (a, b)")
        database.executemany("INSERT INTO t VALUES (CAST(? AS TEXT), ?)", pairs)


@pytest.mark.parametrize("damage", [str, misread])
def test_a_column_in_a_code_page_stands_beside_one_in_utf8(repair, damage):
    wanted = list(zip(phrases(RUSSIAN), phrases(GERMAN), strict=True))
    store((first.encode("cp1251"), damage(second)) for first, second in wanted)
    repair()
    assert rows("SELECT * FROM t") == wanted


def test_half_a_letter_stays_and_holds_nothing_back(repair):
    firsts = [text.encode()[: -1 if at == 2 else None] for at, text in enumerate(phrases(RUSSIAN))]
    store(zip(firsts, map(misread, phrases(GERMAN)), strict=True))
    repair()
    assert rows("SELECT CAST(a AS BLOB), b FROM t") == list(zip(firsts, phrases(GERMAN), strict=True))


@pytest.mark.parametrize("names", [["one.a", "TWO.c"], ["one.a", "c"]])
def test_columns_are_chosen_from_several_tables(repair, names):
    make(
        """CREATE TABLE one (a, b); INSERT INTO one VALUES (garbled('{de}'), garbled('{de}'));
        CREATE TABLE two (a, c); INSERT INTO two SELECT * FROM one"""
    )
    options = [f"--column={name}" for name in names]
    assert "no column 'typo'; it has a, b, c" in repair(*options, "--column=typo", status=1)
    said = repair(*options)
    assert rows("SELECT * FROM one, two") == [(GERMAN, misread(GERMAN), misread(GERMAN), GERMAN)]
    assert "no repair fits" not in said and "other columns" in said


@pytest.mark.parametrize("name", ["people.town", "towns.name", "B"])
def test_to_name_one_end_of_a_foreign_key_is_to_name_both(repair, name):
    make("""CREATE TABLE towns (name TEXT PRIMARY KEY); CREATE TABLE people (note, town REFERENCES towns);
        INSERT INTO towns VALUES (garbled('{de}')); INSERT INTO people SELECT name, name FROM towns""")
    repair("--column", name)
    assert rows("SELECT * FROM towns, people") == [(GERMAN, misread(GERMAN), GERMAN)]


def test_the_copy_is_kept_off_a_terminal(run, monkeypatch):
    make("CREATE TABLE t (a); INSERT INTO t VALUES (garbled('{de}'))")
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
    result = run("fix", "a.db")
    assert (result.exit_code, result.stdout, "terminal cannot show" in result.stderr) == (2, "", True)


def test_the_copy_may_have_any_suffix_that_is_true_of_a_database(run):
    make("CREATE TABLE t (a); INSERT INTO t VALUES (garbled('{de}'))")
    assert "end its name in .sqlite" in run("fix", "a.db", "-o", "b.csv").stderr
    run("fix", "a.db", "-o", "b.sqlite")
    assert (rows("SELECT a FROM t", "b.sqlite"), Path("b.csv").exists()) == ([(GERMAN,)], False)


def test_one_in_an_archive_is_told_of(run):
    make("CREATE TABLE t (a); INSERT INTO t VALUES (garbled('{de}'))")
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.db")
    assert "a.db, is not examined" in run("fix", "a.zip", "-o", "b.zip").stderr


@pytest.mark.parametrize(
    ("usual", "for_sqlite"),
    [("file:///C:/a.db", "file:///C:/a.db"), ("file://server/share/a.db", "file:////server/share/a.db")],
)
def test_a_windows_path_is_spelt_as_sqlite_takes_it(usual, for_sqlite):
    assert uri_of(Mock(as_uri=lambda: usual)) == for_sqlite
