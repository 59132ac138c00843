"""Scripts are written for real servers, run by their own clients, and undone."""

import json
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from texts import FRENCH, GERMAN, JAPANESE, POLISH, RUSSIAN, misread

from mojiscope.engine.containers.servers import mysql_login
from mojiscope.engine.containers.servers.address import Address, ServerError
from mojiscope.engine.containers.servers.container import LiveDatabase
from mojiscope.engine.containers.servers.mysql import MySqlServer
from mojiscope.engine.containers.servers.postgresql import PostgreSqlServer

pytestmark = pytest.mark.usefixtures("no_logins")
AWKWARD = 'L\'été à Zürich \\ "Noël"; 100%\r\n\t-- enfin'
SECRET = "sé#cret/p@ss"


def serialized(text):
    return f'a:1:{{i:0;s:{len(text.encode())}:"{text}";}}'


class Database:
    def __init__(self, clients, run):
        self.clients, self.run = clients, run

    def fix(self, *options, status=0):
        """Returns what was said."""
        before, result = self.dump(), self.run("fix", self.url(), "-o", "repair.sql", *options)
        assert (result.exit_code, self.dump()) == (status, before), result.stderr
        return result.stderr

    def apply(self, script="repair.sql"):
        self.sql(Path(script).read_bytes())

    def check(self, query, wanted, status=0):
        """The script gives these rows, also when it is run twice. Its undoing gives back all as it was."""
        before, said = self.dump(), self.fix(status=status)
        for _ in range(2):
            self.apply()
            assert self.rows(query) == wanted
        self.apply("repair.undo.sql")
        assert self.dump() == before
        return said


class Maria(Database):
    def url(self, user="root"):
        return f"mysql://{user}@localhost/live?unix_socket={self.clients.home}/socket"

    def sql(self, script):
        return self.clients("mariadb", "-Nr", "--default-character-set=utf8mb4", "live", sql=script)

    def make(self, script, *values):
        self.clients("mariadb", sql=b"DROP DATABASE IF EXISTS live; CREATE DATABASE live CHARSET utf8mb4")
        self.sql(script.format(*(f"_utf8mb4 x'{text.encode().hex()}'" for text in values)).encode())

    def rows(self, query):
        columns, _, rest = query.partition(" FROM ")
        converted = ", ".join(f"CONVERT({column} USING utf8mb4)" for column in columns.split(", "))
        return [
            *map(json.loads, self.sql(f"SELECT JSON_ARRAY({converted}) FROM {rest}".encode()).splitlines())
        ]

    def dump(self):
        return sorted(
            self.clients("mariadb-dump", "--compact", "--skip-extended-insert", "live").splitlines()
        )


class Postgres(Database):
    def url(self, user="tester"):
        return f"postgresql://{user}@/live?host={self.clients.home}"

    def sql(self, script):
        return self.clients("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "live", sql=script)

    def make(self, script, *values, encoding="UTF8"):
        start = f"DROP DATABASE IF EXISTS live; CREATE DATABASE live ENCODING '{encoding}' TEMPLATE template0"
        self.clients("psql", "-X", "postgres", sql=start.encode())
        stored = (text if isinstance(text, bytes) else text.encode() for text in values)
        self.sql(
            script.format(*(f"convert_from('\\x{data.hex()}', '{encoding}')" for data in stored)).encode()
        )

    def rows(self, query):
        columns, _, rest = query.partition(" FROM ")
        script = f"SET client_encoding = UTF8; SELECT json_build_array({columns}) FROM {rest}"
        return [*map(json.loads, self.sql(script.encode()).splitlines())]

    def dump(self):
        return sorted(
            line for line in self.clients("pg_dump", "live").splitlines() if b"restrict" not in line
        )


@pytest.fixture
def maria(mariadb, run):
    return Maria(mariadb, run)


@pytest.fixture
def postgres(postgresql, run):
    return Postgres(postgresql, run)


@pytest.fixture(params=["maria", "postgres"])
def server(request):
    return request.getfixturevalue(request.param)


def test_only_garbled_cells_change_and_php_lengths_follow(server):
    texts = [AWKWARD, RUSSIAN, POLISH]
    values = [*map(misread, texts[:2]), POLISH, serialized(misread(GERMAN))]
    server.make(
        """CREATE TABLE t (id int PRIMARY KEY, v text, php text);
        INSERT INTO t VALUES (1, {0}, {3}), (2, {1}, NULL), (3, {2}, '')""",
        *values,
    )
    server.check("v, php FROM t ORDER BY id", [[AWKWARD, serialized(GERMAN)], [RUSSIAN, None], [POLISH, ""]])
    script = Path("repair.sql")
    assert (
        script.stat().st_mode & 0o077,
        script.read_text().replace("\n", "").replace("\xa0", "").isprintable(),
    ) == (0, True)


def test_a_cell_that_was_edited_since_is_left_alone(server):
    server.make(
        "CREATE TABLE t (id int PRIMARY KEY, a text, b text); INSERT INTO t VALUES (1, {0}, {0})",
        misread(GERMAN),
    )
    server.fix()
    server.sql(b"UPDATE t SET a = replace(a, 'Die', 'DIE')")
    server.apply()
    assert server.rows("a, b FROM t") == [[misread(GERMAN).replace("Die", "DIE"), GERMAN]]


def test_a_table_without_a_key_is_undone_exactly(server):
    server.make(
        """CREATE TABLE t (n float, d date, a text, b text); INSERT INTO t VALUES
        (0.1, NULL, {1}, {1}), (0.2, '2020-01-02', {0}, {0}), (0.2, '2020-01-02', {0}, {0}), (0.2,
            '2020-01-02', {1}, {1})""",
        misread(GERMAN),
        GERMAN,
    )
    server.fix()
    before = server.dump()
    server.apply()
    assert server.rows("a, b FROM t") == [[GERMAN, GERMAN]] * 4
    server.apply("repair.undo.sql")
    assert (server.dump(), "t has no key" in Path("repair.sql").read_text()) == (before, True)


FAMILY = """CREATE TABLE t (k varchar(200) PRIMARY KEY, v text){options};
    CREATE TABLE child (id int PRIMARY KEY, k varchar(200),
        CONSTRAINT refers FOREIGN KEY (k) REFERENCES t (k) ON UPDATE SET NULL){options};
    INSERT INTO t VALUES ({{0}}, {{0}}), ({{1}}, {{1}}), ({{2}}, NULL); INSERT INTO child VALUES (1,
            {{0}}), (2, {{1}})"""


def test_references_follow_and_keys_that_would_merge_are_told(server):
    server.make(FAMILY.format(options=""), misread(GERMAN), misread(FRENCH), FRENCH)
    said = server.check(
        "k, v FROM child JOIN t USING (k) ORDER BY id", [[GERMAN, GERMAN], [misread(FRENCH), FRENCH]]
    )
    assert "1 value in t.k is left garbled" in said


def test_naming_the_referring_column_repairs_its_key_too(server):
    server.make(
        """CREATE TABLE towns (name varchar(200) PRIMARY KEY);
        CREATE TABLE people (town varchar(200), FOREIGN KEY (town) REFERENCES towns (name));
        INSERT INTO towns VALUES ({0}); INSERT INTO people VALUES ({0})""",
        misread(GERMAN),
    )
    server.fix("--column", "people.town", "--report", "changes.csv")
    assert Path("changes.csv").stat().st_mode & 0o077 == 0
    server.apply()
    assert server.rows("name, town FROM towns, people") == [[GERMAN, GERMAN]]


def test_a_script_that_would_break_a_new_reference_changes_nothing(server):
    server.make(FAMILY.format(options=""), misread(GERMAN), misread(FRENCH), "x")
    server.fix()
    server.sql(b"INSERT INTO child SELECT 3, k FROM child WHERE id = 1")
    before = server.dump()
    with pytest.raises(AssertionError, match="foreign key"):
        server.apply()
    assert server.dump() == before


def test_utf8_in_latin1_columns_widens_them_and_their_references(maria):
    maria.make(FAMILY.format(options=" CHARSET latin1"), misread(RUSSIAN), misread(JAPANESE), "x")
    said = maria.check("k, v FROM child JOIN t USING (k) ORDER BY id", [[RUSSIAN] * 2, [JAPANESE] * 2])
    assert "child.k becomes varchar(200) CHARACTER SET utf8mb4" in said


def test_a_widened_column_keeps_its_definition_and_gains_room(maria):
    long = "Спасибо за помощь 😀 " * 6
    maria.make(
        """CREATE TABLE `t ``1` (id binary(2) PRIMARY KEY, a tinytext NOT NULL COMMENT 'it''s,\\n  odd',
            b varchar(200) CHARSET utf8mb3 COLLATE utf8mb3_unicode_ci DEFAULT 'x', c text, size int AS
            (length(c)),
            seen timestamp NOT NULL DEFAULT '2001-02-03' ON UPDATE current_timestamp) CHARSET latin1;
        CREATE TRIGGER touched BEFORE UPDATE ON `t ``1` FOR EACH ROW SET @touched = 1;
        INSERT INTO `t ``1` (id, a, b, c) VALUES (x'ff00', {0}, {1}, {2})""",
        *map(misread, [long, long[:40], GERMAN]),
    )
    said = maria.check("a, b, c, seen FROM `t ``1`", [[long, long[:40], GERMAN, "2001-02-03 00:00:00"]])
    assert "touched will run" in said and ".a becomes text" in said and ".c becomes" not in said


@pytest.mark.parametrize(
    ("table", "more"),
    [
        ("(id int PRIMARY KEY, a varchar(900), b text, UNIQUE (a, id))", ""),
        ("(id int PRIMARY KEY, a varchar(200) UNIQUE, b text)", ", (2, 'Bär', ''), (3, 'Bar', '')"),
    ],
)
def test_a_column_that_cannot_be_widened_is_left_whole(maria, table, more):
    maria.make(
        f"CREATE TABLE t {table} CHARSET latin1; INSERT INTO t VALUES (1, {{0}}, {{0}}){more}",
        misread(RUSSIAN),
    )
    assert "t.a is left garbled" in maria.check(
        "a, b FROM t WHERE id = 1", [[misread(RUSSIAN), RUSSIAN]], status=3
    )


def test_sql_ascii_gets_utf8_and_room_for_it(postgres):
    postgres.make(
        """CREATE TABLE t (id int PRIMARY KEY, a varchar(70)); INSERT INTO t VALUES (1, {0});
        CREATE TABLE u (id int PRIMARY KEY, b text); INSERT INTO u VALUES (1, {1})""",
        RUSSIAN.encode("cp1251"),
        misread(GERMAN),
        encoding="SQL_ASCII",
    )
    assert "t.a becomes varchar" in postgres.check("a, b FROM t, u", [[RUSSIAN, GERMAN]])


@pytest.mark.parametrize("encoding", ["LATIN1", "WIN1252"])
def test_utf8_in_a_western_database_is_repaired_where_it_fits(postgres, encoding):
    western = f"{GERMAN} Ángel está aquí."
    script = "CREATE TABLE t (id int PRIMARY KEY, a text, b text); INSERT INTO t VALUES (1, {0}, {1})"
    postgres.make(script, western, RUSSIAN, encoding=encoding)
    assert "t.b is left garbled: a database in" in postgres.check("a FROM t", [[western]], status=3)


def test_postgresqls_own_kinds_of_tables_and_columns(postgres):
    postgres.make(
        """CREATE SCHEMA "o'ther"; CREATE DOMAIN title AS varchar(200);
        CREATE TABLE "o'ther".t (id uuid, at timestamptz, a title, b char(99), c jsonb, d text[], PRIMARY
            KEY (id, at))
            PARTITION BY RANGE (at);
        CREATE TABLE part PARTITION OF "o'ther".t DEFAULT;
        CREATE TRIGGER touched BEFORE UPDATE ON part FOR EACH ROW EXECUTE FUNCTION
            suppress_redundant_updates_trigger();
        INSERT INTO part VALUES (gen_random_uuid(), now(), {0}, {0}, jsonb_build_object('k', {0}),
            ARRAY[{0}, 'x']);
        CREATE TABLE mail (id int PRIMARY KEY, a text); CREATE UNIQUE INDEX once ON mail (lower(a));
        INSERT INTO mail VALUES (1, {0}), (2, replace({1}, 'Die', 'DIE'))""",
        misread(GERMAN),
        GERMAN,
    )
    said = postgres.check("a, b::text, c, d FROM part", [[GERMAN, GERMAN, {"k": GERMAN}, [GERMAN, "x"]]])
    assert "touched will run" in said and "unique key once" in said


def test_detect_check_and_reports_take_an_address(server, run):
    server.make("CREATE TABLE t (id int PRIMARY KEY, a text); INSERT INTO t VALUES (7, {0})", misread(GERMAN))
    assert json.loads(run("detect", server.url(), "--json").stdout)["verdict"] == "garbled"
    checked = run("check", server.url())
    assert checked.exit_code == 1 and "Straße" in checked.stdout
    server.fix("--report", "changes.csv")
    assert "id=7" in Path("changes.csv").read_text()
    assert "--force" in server.fix(status=1)
    server.apply()
    assert run("check", server.url()).exit_code == 0
    assert "nothing to update" in run("fix", server.url(), "-o", "again.sql").stderr
    assert not Path("again.sql").exists()


@pytest.mark.parametrize("way", ["file", "environment", "prompt", "address", "wrong"])
def test_a_password_is_found_and_never_shown(server, run, monkeypatch, way):
    is_maria, url = isinstance(server, Maria), server.url("reader")
    user, words = ("reader@localhost", "IDENTIFIED BY") if is_maria else ("reader", "PASSWORD")
    server.make(
        "CREATE TABLE t (id int PRIMARY KEY, a text); INSERT INTO t VALUES (1, {0});"
        "CREATE TABLE closed (a text);"
        f"DROP USER IF EXISTS {user}; CREATE USER {user} {words} '{SECRET}'; GRANT SELECT ON t TO {user}",
        misread(GERMAN),
    )
    Path("more.cnf").write_text(
        f'[client]\npassword = "{SECRET}" # mine\n[mysqld]\npassword=no' * (way == "file")
    )
    Path(".my.cnf").write_text(f"!include {Path('more.cnf').absolute()}\n")
    Path(".pgpass").touch(0o600)
    Path(".pgpass").write_text(f"*:*:live:reader:{SECRET}\n" * (way == "file"))
    if way == "environment":
        monkeypatch.setenv("MYSQL_PWD" if is_maria else "PGPASSWORD", SECRET)
    monkeypatch.setattr("mojiscope.cli.servers._can_ask", lambda: way == "prompt")
    url = {"address": server.url("reader:sé%23cret%2Fp%40ss"), "wrong": server.url("reader:cret")}.get(
        way, url
    )
    result = run("fix", url, "-o", "repair.sql", "--report", "changes.json", data=f"{SECRET}\n")
    written = [path.read_text() for pattern in ("*.sql", "*.json") for path in Path().glob(pattern)]
    assert (result.exit_code, len(written)) == ((1, 0) if way == "wrong" else (0, 3)), result.stderr
    assert ("refused the login" in result.stderr) == (way == "wrong")
    assert "cret" not in "".join([result.output, *written])


def test_the_transaction_is_read_only(server):
    server.make("CREATE TABLE t (a text)")
    reader = (MySqlServer if isinstance(server, Maria) else PostgreSqlServer)(Address.parse(server.url()))
    reader.read_schema()
    with pytest.raises(reader.errors, match=r"(?i)read.only"):
        reader._connection.cursor().execute(
            f"INSERT INTO {reader.relations[0].quoted.removeprefix('ONLY')} VALUES ('')"
        )
    reader.close()


@pytest.mark.parametrize(
    ("words", "status", "told"),
    [
        ("fix mysql://u:cret@{socket}/d -o r.sql", 1, "cannot connect"),
        ("fix postgres://u:cret@{socket}/d -o r.sql", 1, "cannot connect"),
        ("fix postgres://u@{socket}/d?cret=1 -o r.sql", 1, "write a database's address"),
        ("fix mysql://u:se/cret@{socket}/d -o r.sql", 2, "write a database's address"),
        ("fix jdbc:mysql://u:cret@{socket}/d -o r.sql", 2, "write a database's address"),
        ("check DATABASE_URL=mysql://u:cret@{socket}/d", 2, "write a database's address"),
        ("fix oracle://u:cret@{socket}/d -o r.sql", 2, "write a database's address"),
        ("fix mysql://u:cret@{socket} -o r.sql", 1, "names no database"),
        ("fix mysql://u:cret@{socket}/d", 2, "name the script"),
        ("fix mysql://u:cret@{socket}/d --in-place", 2, "--in-place does not apply"),
        ("check mysql://u:cret@{socket}/d .", 2, "no other paths"),
        ("convert -f latin1 mysql://u:cret@{socket}/d", 2, "only detect, check and fix"),
        ("mysql://u:cret@{socket}/d", 2, "Connect to a Database"),
    ],
)
def test_errors_are_clear_and_quote_no_password(run, tmp_path, words, status, told):
    result = run(*words.format(socket=str(tmp_path / "none").replace("/", "%2F")).split())
    assert (result.exit_code, told in result.stderr, "cret" in result.output) == (status, True, False), (
        result.output
    )
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("product", "driver"), [("mysql", "pymysql"), ("postgresql", "psycopg")])
def test_a_missing_driver_is_named(run, monkeypatch, product, driver):
    monkeypatch.setitem(sys.modules, driver, None)
    assert "pip install" in run("detect", f"{product}://%2Fnone/d").stderr


def test_on_windows_a_socket_is_passed_over_unless_the_address_names_it(monkeypatch, tmp_path):
    monkeypatch.setattr(mysql_login, "_HAS_SOCKETS", False)
    monkeypatch.setenv("MYSQL_UNIX_PORT", str(tmp_path / "none"))
    driver = Mock(connect=dict)
    assert mysql_login.log_in(driver, Address.parse("mysql://u@localhost/d"))["unix_socket"] is None
    with pytest.raises(ServerError, match="give a host and a port"):
        mysql_login.log_in(driver, Address.parse(f"mysql://u@/d?unix_socket={tmp_path}/none"))


def test_a_user_who_may_only_select_still_sees_keys_and_references(maria, run):
    user = "CREATE USER IF NOT EXISTS looker@localhost; GRANT SELECT ON live.* TO looker@localhost"
    maria.make(f"{FAMILY.format(options='')}; {user}", misread(GERMAN), misread(FRENCH), "x")
    assert "Triggers may run" in run("fix", maria.url("looker"), "-o", "repair.sql").stderr
    maria.apply()
    assert maria.rows("k FROM child JOIN t USING (k) ORDER BY id") == [[GERMAN], [FRENCH]]
    assert "Triggers may run" not in maria.fix("--force", "--dry-run")


def test_sound_latin1_keeps_its_php_lengths(maria):
    counted = f's:{len(GERMAN)}:"{GERMAN}";'
    maria.make(
        """CREATE TABLE t (id int PRIMARY KEY, a text) CHARSET latin1;
        INSERT INTO t VALUES (1, {0}), (2, {1})""",
        counted,
        misread(FRENCH),
    )
    maria.check("a FROM t ORDER BY id", [[counted], [FRENCH]])


def test_reading_can_be_stopped_and_leaves_no_lock(server):
    def stop(done, total):
        raise KeyboardInterrupt

    rows = ", ".join(f"({number}, 'a')" for number in range(2000))
    server.make(f"CREATE TABLE t (id int PRIMARY KEY, a text); INSERT INTO t VALUES {rows}")
    with pytest.raises(KeyboardInterrupt):
        LiveDatabase(Address.parse(server.url()), stop)
    assert server.sql(b"DROP TABLE t") == b""


def test_a_key_that_would_fit_no_partition_stays(server):
    bound = f"VALUES IN ('{misread(GERMAN)}')"
    partitions = (
        f"COLUMNS (k) (PARTITION p {bound})"
        if isinstance(server, Maria)
        else f"(k); CREATE TABLE p PARTITION OF t FOR {bound}"
    )
    server.make(
        f"CREATE TABLE t (k varchar(200), a text) PARTITION BY LIST {partitions};"
        "INSERT INTO t VALUES ({0}, {0})",
        misread(GERMAN),
    )
    assert "t.k is left garbled" in server.check("k, a FROM t", [[misread(GERMAN), GERMAN]], status=3)


def test_xml_is_repaired_and_a_materialized_view_is_named(postgres):
    postgres.make(
        """CREATE TABLE t (id int PRIMARY KEY, a xml); INSERT INTO t VALUES (1, xmlelement(NAME p, {0}));
        CREATE VIEW between_them AS TABLE t; CREATE MATERIALIZED VIEW stored AS TABLE between_them""",
        misread(GERMAN),
    )
    assert "view public.stored keeps" in postgres.check("a FROM t", [[f"<p>{GERMAN}</p>"]])
