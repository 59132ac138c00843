"""Dumps are made by real servers, repaired, and loaded again. Each server has only a socket of its own."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, JAPANESE, POLISH, RUSSIAN, misread

BLOBS = [b"\xac\x10\0\1", misread("é").encode(), b"'\\\xff\n"]
WESTERN = [FRENCH, GERMAN, 'L\'été à Zürich \\ "Noël"\n\tenfin']
EASTERN = [RUSSIAN, "Привет, как дела?", "Спасибо 😀"]
WITH_BACKSLASH_BYTES = [JAPANESE, "ソフトの表示と機能", "予定表を確認してください"]


def serialized(text):
    return f'a:1:{{i:0;s:{len(text.encode())}:"{text}";}}'


def load_into(mariadb, sql):
    start = b"DROP DATABASE IF EXISTS d; CREATE DATABASE d CHARSET utf8mb4; USE d;\n"
    mariadb("mariadb", "--binary-mode", "--default-character-set=utf8mb4", sql=start + sql)


@pytest.mark.parametrize(
    ("texts", "stored", "table", "dumped_with"),
    [
        (WESTERN, lambda text: misread(text).encode(), "utf8mb4", "utf8mb4"),
        (
            WESTERN,
            lambda text: misread(text).encode(),
            "utf8mb4",
            "utf8mb4 --complete-insert --skip-extended-insert",
        ),
        (WITH_BACKSLASH_BYTES, lambda text: misread(text, "cp932").encode(), "utf8mb4", "utf8mb4 --hex-blob"),
        (WESTERN, lambda text: misread(text).encode(), "utf8mb4", "utf8mb4 --compact"),
        (EASTERN, str.encode, "latin1", "utf8mb4"),
        (EASTERN, str.encode, "latin1", "latin1"),
        (EASTERN, lambda text: misread(text).encode(), "utf8mb3", "utf8"),
        (WESTERN, lambda text: text.encode("cp1252"), "latin1", "latin1"),
        (EASTERN[:2], lambda text: text.encode("cp1251"), "cp1251", "cp1251 --databases"),
        (EASTERN[:2], lambda text: text.encode("cp1251"), "latin1", "latin1"),
        (EASTERN, str.encode, "utf8mb4", "utf8mb4"),
    ],
)
def test_mariadb_loads_the_writers_values(fix, mariadb, texts, stored, table, dumped_with):
    def wrapped(text):
        return b'a:1:{i:0;s:%d:"%s";}' % (len(stored(text)), stored(text))

    rows = list(zip(texts, BLOBS, strict=False))
    values = ",".join(
        f"({at},x'{stored(text).hex()}',x'{blob.hex()}',x'{wrapped(text).hex()}')"
        for at, (text, blob) in enumerate(rows)
    )
    create = f"CREATE TABLE t (id int PRIMARY KEY, v text, b blob, s text) CHARSET {table};"
    load_into(mariadb, f"{create} INSERT INTO t VALUES {values};".encode())
    load_into(
        mariadb, fix("d.sql", mariadb("mariadb-dump", *f"--default-character-set={dumped_with}".split(), "d"))
    )
    query = b"SELECT HEX(CONVERT(v USING utf8mb4)), HEX(b), HEX(CONVERT(s USING utf8mb4)) FROM t ORDER BY id"
    found = [
        [*map(bytes.fromhex, line.split("\t"))]
        for line in mariadb("mariadb", "-N", "d", sql=query).decode().splitlines()
    ]
    assert found == [[text.encode(), blob, serialized(text).encode()] for text, blob in rows]


def test_mariadb_finds_no_duplicate_key(fix, mariadb):
    values = ",".join(f"('{text}')" for text in ["Café", misread("Café"), misread(GERMAN)])
    load_into(
        mariadb,
        f"SET NAMES utf8mb4; CREATE TABLE t (v varchar(99) UNIQUE); INSERT INTO t VALUES {values};".encode(),
    )
    load_into(mariadb, fix("d.sql", mariadb("mariadb-dump", "d")))
    found = mariadb("mariadb", "-N", "--default-character-set=utf8mb4", "d", sql=b"SELECT v FROM t").decode()
    assert set(found.splitlines()) == {"Café", misread("Café"), GERMAN}


def restore(postgresql, sql, encoding="UTF8"):
    start = f"DROP DATABASE IF EXISTS d; CREATE DATABASE d ENCODING '{encoding}' TEMPLATE template0;\n\\c d\n"
    postgresql("psql", "-X", "-v", "ON_ERROR_STOP=1", "postgres", sql=start.encode() + sql)


@pytest.mark.parametrize(
    ("texts", "damage", "encoding", "dumped_with"),
    [
        (WESTERN, misread, "UTF8", []),
        (WITH_BACKSLASH_BYTES, lambda text: misread(text, "cp932"), "UTF8", []),
        (WESTERN, misread, "UTF8", ["--column-inserts"]),
        (WESTERN, str, "WIN1252", []),
        (EASTERN, lambda text: misread(text, as_if="latin-1"), "LATIN1", []),
    ],
)
def test_postgresql_loads_the_writers_values(fix, postgresql, texts, damage, encoding, dumped_with):
    rows = list(zip(texts, BLOBS, strict=True))
    values = ",".join(
        f"({at},convert_from('\\x{damage(text).encode().hex()}','UTF8'),'\\x{blob.hex()}')"
        for at, (text, blob) in enumerate(rows)
    )
    restore(
        postgresql,
        f"CREATE TABLE t (id int PRIMARY KEY, v text, b bytea); INSERT INTO t VALUES {values};".encode(),
        encoding,
    )
    restore(postgresql, fix("d.sql", postgresql("pg_dump", *dumped_with, "d")), "UTF8")
    query = "SELECT encode(convert_to(v,'UTF8'),'hex'), encode(b,'hex') FROM t ORDER BY id"
    found = [
        [*map(bytes.fromhex, line.split("|"))]
        for line in postgresql("psql", "-XAt", "-c", query, "d").decode().split()
    ]
    assert found == [[text.encode(), blob] for text, blob in rows]


DUMP = (
    "-- MySQL dump\n/*!40101 SET NAMES {0} */;\nCREATE TABLE `t` (`a` text, `b` text) DEFAULT CHARSET={1};\n"
    "INSERT INTO `t` VALUES ('{2}','{3}');\n"
)


def test_the_user_is_told_of_each_character_set(fix):
    assert fix("d.sql", DUMP.format("latin1", "latin1", RUSSIAN, "")).decode() == DUMP.format(
        "utf8mb4", "utf8mb4", RUSSIAN, ""
    )
    assert "“utf8mb4” connection" in fix.said
    assert "declared as “latin1”" in fix.said


def test_a_column_of_a_dump_can_be_chosen(fix):
    copy = fix(
        "d.sql", DUMP.format("utf8mb4", "utf8mb4", misread(FRENCH), misread(GERMAN)), "--column", "t.b"
    )
    assert copy.decode() == DUMP.format("utf8mb4", "utf8mb4", misread(FRENCH), GERMAN)


def test_a_dump_is_written_only_in_utf8(fix):
    assert fix("d.sql", DUMP.format("utf8mb4", "utf8mb4", GERMAN, ""), "--to", "latin1", status=1) is None
    assert "only in UTF-8" in fix.said


def test_binary_values_among_shift_jis_hold_a_dump(fix):
    dump = DUMP.format("cp932", "cp932", JAPANESE, "あ").replace("`b` text", "`b` blob")
    assert fix("d.sql", dump.encode("cp932"), status=3) is None
    assert "--hex-blob" in fix.said


def test_a_binary_value_is_known_with_no_table_to_go_by(fix):
    def dump(text):
        return f"INSERT INTO t VALUES ('{text}','".encode() + b"\xac\x10');\n"

    assert fix("d.sql", dump(misread(f"{FRENCH} {GERMAN}"))) == dump(f"{FRENCH} {GERMAN}")


@pytest.mark.parametrize(
    ("columns", "options", "values", "is_held"),
    [
        ("a varchar(9000), b varchar(9000)", "", "('x','y')", True),
        (",".join(f"c{at} varchar(50)" for at in range(45)), "", "()", True),
        ("a varchar(200), b varchar(200), KEY (a, b)", "ENGINE=MyISAM", "('x','y')", True),
        ("a varchar(800) PRIMARY KEY", "", "('x')", True),
        ("a varchar(9) PRIMARY KEY", "", "('Bär'),('Bar')", True),
        ("a tinytext", "", f"('{'für Bären ' * 24}')", True),
        ("a varchar(20000), b varchar(9000)", "", "('x','y')", False),
        ("a varchar(255), b text, KEY (a), KEY (a(100), b(100))", "ENGINE=MyISAM", "('x','y')", False),
        ("a varchar(9) COLLATE latin1_bin PRIMARY KEY", "", "('Bär'),('Bar')", False),
        ("a tinytext", "", f"('{misread('für Bären ' * 20)}')", False),
    ],
    ids=lambda each: str(each)[:24],
)
def test_a_table_that_would_outgrow_utf8mb4_holds_the_dump(fix, mariadb, columns, options, values, is_held):
    load_into(
        mariadb,
        f"CREATE TABLE t (v text) CHARSET latin1; INSERT INTO t VALUES ('{misread(RUSSIAN)}');"
        f"CREATE TABLE u ({columns}) CHARSET latin1 {options}; INSERT INTO u VALUES {values};".encode(),
    )
    copy = fix("d.sql", mariadb("mariadb-dump", "d"), status=3 * is_held)
    if is_held:
        assert (copy, "table u would not load" in fix.said) == (None, True)
    else:
        load_into(mariadb, copy)
        found = mariadb("mariadb", "-N", "--default-character-set=utf8mb4", "d", sql=b"SELECT v FROM t")
        assert found.decode().strip() == RUSSIAN


def test_every_chunk_of_a_long_dump_gets_its_repairs_and_its_labels(fix, monkeypatch):
    monkeypatch.setattr("mojiscope.engine.text.pages.CHUNK", 4096)

    def dump(text, charset):
        rows = "".join(f"INSERT INTO `t` VALUES ('{text} {at}');\n" for at in range(120))
        return "SET NAMES utf8mb4;\n" + f"CREATE TABLE `t` (`v` text) CHARSET={charset};\n{rows}" * 2

    assert fix("d.sql", dump(misread(RUSSIAN), "latin1")).decode() == dump(RUSSIAN, "utf8mb4")


def answer(mariadb, query):
    found = mariadb("mariadb", "-Nr", "--default-character-set=utf8mb4", "d", sql=query.encode())
    return found.decode().splitlines()


def reloaded(fix, mariadb, script, *options, dumped_with="", command="fix"):
    """Runs the script, and then loads a repaired dump in place of its database."""
    load_into(mariadb, script.encode() if isinstance(script, str) else script)
    dump = mariadb("mariadb-dump", "--routines", *dumped_with.split(), "d")
    load_into(mariadb, copy := fix("d.sql", dump, *options, command=command))
    return copy


PROGRAMS = """SET NAMES {client};
CREATE TABLE t (st varchar(20), body text) CHARSET {client};
INSERT INTO t VALUES ('{word}', '{text}');
CREATE VIEW v AS SELECT body FROM t WHERE st = '{word}' COLLATE {client}_bin;
DELIMITER //
CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.body = CONCAT(NEW.body, ' {word}')//
CREATE PROCEDURE p() BEGIN
  DECLARE x varchar(20) DEFAULT '{word}'; -- it's {word}
  INSERT INTO t VALUES ('new', 'x'); SELECT x;
END//
"""


@pytest.mark.parametrize("dumped_with", ["utf8mb4", "{}", "utf8mb4 --compact"])
@pytest.mark.parametrize(
    ("client", "written_in", "word", "text"),
    [
        ("latin1", "cp1252", "fermé", FRENCH),
        ("latin1", "utf-8", "fermé", FRENCH),
        ("latin1", "utf-8", "закрыто", RUSSIAN),
        ("latin1", "cp1251", "закрыто", RUSSIAN),
        ("cp1251", "cp1251", "да", RUSSIAN),
    ],
)
def test_views_and_programs_keep_up_with_the_rows(fix, mariadb, client, written_in, word, text, dumped_with):
    script = PROGRAMS.format(client=client, word=word, text=text).encode(written_in)
    reloaded(fix, mariadb, script, dumped_with=f"--default-character-set={dumped_with.format(client)}")
    query = "SELECT * FROM v; CALL p(); SELECT body FROM t WHERE st = 'new'"
    assert answer(mariadb, query) == [text, word, f"x {word}"]


def test_a_view_follows_rows_that_are_not_repaired(fix, mariadb):
    script = PROGRAMS.format(client="latin1", word="fermé", text=FRENCH)
    reloaded(fix, mariadb, script, "--column", "body")
    assert answer(mariadb, "SELECT * FROM v; SELECT st FROM t") == [FRENCH, misread("fermé")]


def test_a_program_in_shift_jis_keeps_its_bytes(fix, mariadb):
    tables = f"CREATE TABLE a (v text); CREATE TABLE z AS SELECT '{misread(GERMAN)}' AS v;"
    trigger = "CREATE TRIGGER g BEFORE INSERT ON a FOR EACH ROW SET NEW.v = '表';"
    load_into(mariadb, tables.encode())
    mariadb("mariadb", "--default-character-set=sjis", "d", sql=trigger.encode("cp932"))
    dump = mariadb("mariadb-dump", "d")
    assert fix("d.sql", dump) == dump.replace(misread(GERMAN).encode(), GERMAN.encode())


NAMED = f"""SET NAMES latin1;
CREATE TABLE kind (name varchar(20) PRIMARY KEY) CHARSET latin1;
CREATE TABLE `größen` (
  body text, e enum('groß','klein','Łódź') DEFAULT 'groß', s set('süß','öl','a'),
  `für` varchar(20) CHECK (`für` LIKE 'Bü%'), kind varchar(20), FOREIGN KEY (kind) REFERENCES kind (name)
) CHARSET latin1;
INSERT INTO kind VALUES ('Gemüse');
INSERT INTO `größen` VALUES ('{GERMAN}', 'Łódź', 'süß,öl', 'Bücher', 'Gemüse');
INSERT INTO `größen` (body) VALUES ('groß');
CREATE VIEW v AS SELECT e, s FROM `größen` JOIN kind ON kind = name WHERE e = 'Łódź' AND name = 'Gemüse';
"""


@pytest.mark.parametrize("connection", ["utf8mb4", "latin1"])
@pytest.mark.parametrize(
    "how", ["fix", "convert", *(f"fix --column {name}" for name in ["body", "e", "s", "für", "kind", "name"])]
)
def test_a_name_changes_everywhere_or_nowhere(fix, mariadb, how, connection):
    command, *options = how.split()
    reloaded(
        fix, mariadb, NAMED, *options, dumped_with=f"--default-character-set={connection}", command=command
    )
    is_repaired = {name: how == "fix" or name in options or connection == "latin1" for name in "es"}
    member, members = (
        right if is_repaired[name] else misread(right) for name, right in (("e", "Łódź"), ("s", "süß,öl"))
    )
    assert answer(mariadb, "SELECT * FROM v") == [f"{member}\t{members}"]


def test_a_quoted_value_is_left_if_only_one_of_its_columns_is_chosen(fix, mariadb):
    script = f"""SET NAMES latin1; CREATE TABLE t (a text, b text); INSERT INTO t VALUES ('Köln', 'Köln'),
        ('{GERMAN}', ''); CREATE VIEW v AS SELECT count(*) FROM t WHERE a = 'Köln' AND b = 'Köln';"""
    reloaded(fix, mariadb, script, "--column", "a")
    assert answer(mariadb, "SELECT * FROM v; SELECT a FROM t") == ["1", misread("Köln"), GERMAN]
    assert "left garbled" in fix.said


def test_no_two_members_become_one(fix, mariadb):
    members = ["Café", misread("Café"), misread("Crème brûlée")]
    rows = ",".join(f"('{member}')" for member in members)
    reloaded(fix, mariadb, f"CREATE TABLE t (e enum{(*members,)}); INSERT INTO t VALUES {rows};")
    assert answer(mariadb, "SELECT * FROM t") == [*members[:2], "Crème brûlée"]


@pytest.mark.parametrize("key", ["UNIQUE (v(7))", "w varchar(30) AS (left(v, 30)) VIRTUAL, UNIQUE (w)"])
def test_mariadb_finds_no_duplicate_in_a_prefix_or_a_generated_column(fix, mariadb, key):
    texts = ["Müller A", misread("Müller A" if "AS" in key else "Müller B"), misread(GERMAN[:28])]
    rows = ",".join(f"('{text}')" for text in texts)
    reloaded(fix, mariadb, f"CREATE TABLE t (v text, {key}); INSERT INTO t (v) VALUES {rows};")
    assert set(answer(mariadb, "SELECT v FROM t")) == {*texts[:2], GERMAN[:28]}


def test_a_program_without_backslash_escapes_hides_no_blob(fix, mariadb):
    script = f"""CREATE TABLE a (p text); CREATE TABLE z (v text, b blob);
        INSERT INTO z VALUES ('{misread(GERMAN)}', x'C383C2A9'); SET sql_mode = 'NO_BACKSLASH_ESCAPES';
        CREATE TRIGGER g BEFORE INSERT ON a FOR EACH ROW SET NEW.p = CONCAT('C:\\', '{misread("Bäume")}');"""
    reloaded(fix, mariadb, script)
    query = "INSERT INTO a VALUES (''); SELECT * FROM a; SELECT v, HEX(b) FROM z"
    assert answer(mariadb, query) == ["C:\\Bäume", f"{GERMAN}\tC383C2A9"]


@pytest.mark.parametrize("engine", ["InnoDB", "MyISAM"])
@pytest.mark.parametrize(
    "dumped_with", ["", "--compact", "--complete-insert", "--default-character-set=latin1"]
)
def test_rows_alone_load_rightly_or_stop(fix, mariadb, engine, dumped_with):
    table = f"CREATE TABLE t (v text, b blob) ENGINE={engine} CHARSET {{}};".format
    rows = f"INSERT INTO t VALUES ('{misread(FRENCH)}', x'AC10'), ('{misread(POLISH)}', '');"
    load_into(mariadb, (table("latin1") + rows).encode())
    copy = fix("d.sql", mariadb("mariadb-dump", "--no-create-info", *dumped_with.split(), "d"))
    assert "strict SQL mode" in fix.said
    with pytest.raises(AssertionError, match="Incorrect string value"):
        load_into(mariadb, table("latin1").encode() + b"\n" + copy)
    load_into(mariadb, table("utf8mb4").encode() + b"\n" + copy)
    assert answer(mariadb, "SELECT v, HEX(b) FROM t") == [f"{FRENCH}\tAC10", f"{POLISH}\t"]
    assert fix("again.sql", copy) == copy


def test_rows_alone_that_ignore_errors_are_held_if_a_letter_may_be_lost(fix):
    dump = "-- MySQL dump\nSET NAMES utf8mb4;\nINSERT IGNORE INTO `t` VALUES ('{}');\n".format
    assert fix("d.sql", dump(misread(POLISH)), status=3) is None
    assert "--insert-ignore" in fix.said
    assert fix("d.sql", dump(misread(FRENCH))).decode() == dump(FRENCH)
    assert fix("d.sql", dump(POLISH)).decode() == dump(POLISH)


def result(postgresql, query):
    return (
        postgresql("psql", "-XAtq", "d", sql=f"SET client_encoding = 'UTF8'; {query}".encode())
        .decode()
        .splitlines()
    )


@pytest.mark.parametrize(
    "key",
    [
        "(lower(email))",
        "(upper(btrim(email)), coalesce(n, 0))",
        "(left(email, 4))",
        "(made)",
        "(split_part(email, '@', 1))",
        "(md5(lower(email)))",
    ],
)
def test_postgresql_finds_no_duplicate_in_an_expression(fix, postgresql, key):
    emails = [
        misread("José@x.test"),
        "José@y.test" if "left" in key or "split" in key else "josé@x.test",
        misread("Renée@x.test"),
    ]
    rows = ",".join(f"('{email}')" for email in emails)
    script = f"""CREATE TABLE u (email text, n int, made text GENERATED ALWAYS AS (lower(email)) STORED);
        INSERT INTO u VALUES {rows}; CREATE UNIQUE INDEX ON u {key};"""
    restore(postgresql, script.encode())
    restore(postgresql, fix("d.sql", postgresql("pg_dump", "d")))
    assert result(postgresql, "SELECT email FROM u") == [*emails[:2], "Renée@x.test"]


@pytest.mark.parametrize("dumped_with", [[], ["--inserts"]])
@pytest.mark.parametrize("column", [None, "body", "e", "list", "kind"])
def test_postgresql_names_change_everywhere_or_nowhere(fix, postgresql, column, dumped_with):
    script = f"""CREATE TYPE size AS ENUM ('groß', 'sehr süß', 'öl');
        CREATE TABLE kind (name text PRIMARY KEY); INSERT INTO kind VALUES ('Gemüse');
        CREATE TABLE t (body text, e size DEFAULT 'groß', list size[], kind text REFERENCES kind,
            CHECK (kind LIKE 'Gemü%'));
        INSERT INTO t VALUES ('{GERMAN}', 'groß', '{{sehr süß,öl}}', 'Gemüse');
        CREATE FUNCTION f() RETURNS bigint LANGUAGE sql
            AS $$ SELECT count(*) FROM public.t
            WHERE e = 'groß' AND kind = 'Gemüse' AND 'öl' = ANY (list) $$;"""
    restore(postgresql, misread(script).encode())
    options = ["--column", column] if column else []
    restore(postgresql, fix("d.sql", postgresql("pg_dump", *dumped_with, "d"), *options))
    right = {"body": GERMAN, "e": "groß", "list": '{"sehr süß",öl}', "kind": "Gemüse"}
    values = [text if column in (name, None) else misread(text) for name, text in right.items()]
    assert result(postgresql, "SELECT *, f() FROM t") == ["|".join([*values, "1"])]


def test_sql_ascii_becomes_utf8_with_its_text(fix, postgresql):
    script = f"CREATE TABLE t (v varchar({len(GERMAN)})); INSERT INTO t VALUES ('{GERMAN}');"
    restore(postgresql, script.encode("cp1252"), "SQL_ASCII")
    copy = fix("d.sql", postgresql("pg_dump", "--create", "--clean", "d"))
    assert (b"SQL_ASCII" in copy, "SQL_ASCII" in fix.said) == (False, True)
    postgresql("psql", "-X", "-v", "ON_ERROR_STOP=1", "postgres", sql=copy)
    assert result(postgresql, "SELECT v, length(v) FROM t") == [f"{GERMAN}|{len(GERMAN)}"]


def test_sql_ascii_that_stays_is_told_of(fix):
    dump = f"SET client_encoding = 'SQL_ASCII';\nCOPY t (v) FROM stdin;\n{GERMAN}\n\\.\n"
    assert (fix("d.sql", dump).decode(), "SQL_ASCII" in fix.said) == (dump, True)


def test_a_locale_goes_with_its_database(fix):
    dump = (
        "SET client_encoding = 'UTF8';\nCREATE DATABASE d WITH ENCODING = '{}' LOCALE = 'de_DE.{}';\n"
        "CREATE TABLE t (v text);\nCOPY t (v) FROM stdin;\n{}\n\\.\n"
    ).format
    copy = fix("d.sql", dump("LATIN1", "ISO-8859-1", misread(RUSSIAN, as_if="latin-1")))
    assert copy.decode() == dump("UTF8", "UTF-8", RUSSIAN)


@pytest.mark.parametrize(
    "script",
    [
        "SET client_encoding = 'UTF8';\nINSERT INTO t VALUES (E'it\\'s', 'C:\\', '{}', $x$'$x$, '{}');\n",
        "SET client_encoding = 'UTF8';\nSET standard_conforming_strings = off;\n"
        "INSERT INTO t VALUES ('it\\'s', '{}', '{}');\n",
        "BEGIN TRANSACTION;\nINSERT INTO `t` VALUES ('C:\\', '{}', '{}');\n",
        "INSERT INTO `t` VALUES (1, 2), -- it's the first\n(\"it's\", '{}'), (/* ' */ 3, \"{}\");\n",
        "DELIMITER $$\nCREATE PROCEDURE `p`() BEGIN SELECT 1; END$$\nDELIMITER ;\n"
        "INSERT INTO `t` VALUES ('{}', '{}');\n",
    ],
)
def test_no_way_of_quoting_hides_a_later_string(fix, script):
    """Only inside a string is a length counted anew, with the string's escapes undone."""

    def dump(damage):
        texts = (f's:{len(damage(text).encode())}:"{damage(text)}";' for text in [f"l'{FRENCH}"])
        return script.format(next(texts).replace("'", "''"), damage(GERMAN))

    assert fix("d.sql", dump(misread)).decode() == dump(str)


AWKWARD = [
    "'", "''", "\\", "\\'", '"', "`", ";", ";\n", "),(", "\n", "\r\n", "\t", "\\n", "\\N", "\n\\.\n", "-- ",
    "/*", "*/", "#", "$$", "{", ",", "NULL", "&amp;", "&nbsp;", "\\u00e9", "%", "Zoë", "東京", "😀",
    "\nINSERT INTO t VALUES ('", "DELIMITER //", "SET NAMES hebrew;", "CREATE TABLE x (",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from([*AWKWARD, *[FRENCH, POLISH, RUSSIAN] * 4]), max_size=4)
ROWS = st.lists(st.tuples(TEXTS, st.booleans(), st.sampled_from(BLOBS) | st.binary(max_size=6)), max_size=5)


def cells(rows, damage):
    """The sentences are garbled, and the other words are sound."""
    for words, is_serialized, blob in [([GERMAN], False, b""), *rows]:
        text = " ".join(word if word in AWKWARD else damage(word) for word in words)
        yield (serialized(text) if is_serialized else text).encode(), blob


def in_hex(rows):
    return [f"{text.hex()} {blob.hex()}" for text, blob in cells(rows, str)]


@settings(max_examples=15, phases=[Phase.generate])
@given(
    rows=ROWS,
    dumped_with=st.sampled_from(["--opt", "--compact", "-c --skip-extended-insert", "--compatible=ansi"]),
)
def test_any_dump_of_mariadb_keeps_its_rows(fix, mariadb, no_read_back, rows, dumped_with):
    values = ",".join(f"(NULL, x'{text.hex()}', x'{blob.hex()}')" for text, blob in cells(rows, misread))
    script = f"CREATE TABLE t (id serial, `v, (w` text, b blob); INSERT INTO t VALUES {values};"
    reloaded(fix, mariadb, script, dumped_with=f"{dumped_with} --default-character-set=utf8mb4")
    assert answer(mariadb, "SELECT LOWER(CONCAT(HEX(`v, (w`), ' ', HEX(b))) FROM t ORDER BY id") == in_hex(
        rows
    )


@settings(max_examples=12, phases=[Phase.generate])
@given(rows=ROWS, dumped_with=st.sampled_from(["--no-owner", "--column-inserts", "--rows-per-insert=3"]))
def test_any_dump_of_postgresql_keeps_its_rows(fix, postgresql, no_read_back, rows, dumped_with):
    values = ",".join(
        f"(convert_from('\\x{text.hex()}', 'UTF8'), '\\x{blob.hex()}'::bytea)"
        for text, blob in cells(rows, misread)
    )
    script = f"CREATE TABLE t AS SELECT v, ARRAY[v, 'x'] AS a, b FROM (VALUES {values}) AS r (v, b);"
    restore(postgresql, script.encode())
    restore(postgresql, fix("d.sql", postgresql("pg_dump", dumped_with, "d")))
    query = "SELECT encode(v::bytea, 'hex') || ' ' || encode(b, 'hex') FROM t WHERE a = ARRAY[v, 'x']"
    assert result(postgresql, query.replace("v::bytea", "convert_to(v, 'UTF8')")) == in_hex(rows)


@given(rows=ROWS, name=st.sampled_from(["t", "`t u`", "[t u]", '"t; u"']))
def test_any_dump_of_sqlite_keeps_its_rows(fix, no_read_back, rows, name):
    with closing(sqlite3.connect(":memory:")) as old, closing(sqlite3.connect(":memory:")) as new:
        old.execute(f"CREATE TABLE {name} (v text DEFAULT 'C:\\', b blob)")
        old.executemany(f"INSERT INTO {name} VALUES (CAST(? AS text), ?)", cells(rows, misread))
        new.executescript(fix("d.sql", "\n".join(old.iterdump())).decode())
        assert new.execute(f"SELECT CAST(v AS blob), b FROM {name}").fetchall() == list(cells(rows, str))


CHECKED = misread("Grüße aus Köln")
KEPT_CHECKS = [
    "v <> '' AND v IS NOT NULL",
    "char_length(trim(v)) BETWEEN 3 AND 40",
    "v LIKE 'Gr%ln' OR v IN ('a', 'b')",
    "octet_length(v) < 99 AND n > 0",
    "w <> 'x'",
]
BROKEN_CHECKS = [
    "n = char_length(v)",
    "char_length(v) > 15",
    "v <> 'Grüße aus Köln'",
    "v LIKE '_________________'",
    "char_length(w) = n",
]


def checked_table(check):
    return f"""CREATE TABLE t (v text, n int, w text GENERATED ALWAYS AS (lower(v)) STORED, CHECK ({check}));
        INSERT INTO t (v, n) VALUES ('{CHECKED}', {len(CHECKED)});""".encode()


def test_mariadb_loads_rows_whose_checks_still_hold(fix, mariadb):
    reloaded(fix, mariadb, checked_table("), CHECK (".join([*KEPT_CHECKS, "v REGEXP '^G[^@]+$'"])))
    assert answer(mariadb, "SELECT v, w FROM t") == ["Grüße aus Köln\tgrüße aus köln"]


def test_postgresql_loads_rows_whose_checks_still_hold(fix, postgresql):
    late = b"ALTER TABLE t ADD CHECK (n = length(v)) NOT VALID;"
    restore(postgresql, checked_table("), CHECK (".join([*KEPT_CHECKS, r"v ~* '^g\S+ '"])) + late)
    restore(postgresql, fix("d.sql", postgresql("pg_dump", "d")))
    assert result(postgresql, "SELECT w FROM t WHERE v = 'Grüße aus Köln'")


@pytest.mark.parametrize("check", BROKEN_CHECKS)
def test_a_check_that_a_repair_may_fail_holds_the_dump(fix, check):
    assert fix("d.sql", checked_table(check), status=3) is None
    assert "line 2, column t.v" in fix.said
    assert check in fix.said


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE t (v text, n int);\n{}\n"
        + "-- x\n" * 30_000
        + "ALTER TABLE t ADD CHECK (n = length(v));",
        "CREATE DOMAIN public.long AS text CHECK (length(VALUE) > 15);\n"
        "CREATE TABLE t (v public.long, n int);\n{}",
    ],
    ids=["after its rows", "of a domain"],
)
def test_a_check_may_stand_elsewhere(fix, script):
    assert fix("d.sql", script.format(f"INSERT INTO t VALUES ('{CHECKED}', 17);"), status=3) is None
    assert "may fail the check" in fix.said


def test_a_new_label_alone_may_fail_a_check(fix):
    dump = (
        "-- MySQL dump\nSET NAMES latin1;\nCREATE TABLE `t` (`v` text, `n` int, CHECK ({})) CHARSET=latin1;\n"
        "INSERT INTO `t` VALUES " + "('x',1)," * 20_000 + f"('{GERMAN}',1);\n"
    ).format
    assert fix("d.sql", dump("`n` < char_length(`v`)"), status=3) is None
    assert fix("d.sql", dump("char_length(`v`) > 0"))
