"""Time and memory of `fix` on one table, in SQLite or on a server with a socket of its own. Linux only.

PYTHONPATH=tests uv run --group benchmarks python tests/benchmarks/databases.py [--rows 100000] [KIND ...]
"""

import resource
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import click
from servers import own_mariadb, own_postgresql
from speed import MOJISCOPE, timed

SOUND = "Müller "
GARBLED = SOUND.encode().decode("cp1252")
CREATE = "CREATE TABLE people (id integer PRIMARY KEY, name varchar(40))"
# Each name differs. One in a hundred is garbled, nine have a sound accent, and the rest are in ASCII.
NAME = f"CASE WHEN n % 100 = 0 THEN '{GARBLED}' WHEN n % 10 = 0 THEN '{SOUND}' ELSE 'Miller ' END"
FILL = f"INSERT INTO people SELECT n, {NAME} || n FROM ({{}}) numbers"


@contextmanager
def sqlite(folder, rows):
    numbers = f"WITH s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {rows}) SELECT n FROM s"
    with closing(sqlite3.connect(folder / "in.db")) as database:
        database.executescript(f"{CREATE}; {FILL.format(numbers)}")
    yield folder / "in.db", folder / "out.db"
    with closing(sqlite3.connect(folder / "out.db")) as copy:
        assert copy.execute("SELECT count(*) FROM people WHERE name GLOB 'Mü*'").fetchone() == (rows // 10,)


@contextmanager
def mariadb(folder, rows):
    fill = FILL.format(f"SELECT seq AS n FROM seq_1_to_{rows}")
    script = f"CREATE DATABASE d CHARSET utf8mb4; USE d; SET NAMES utf8mb4, sql_mode = ANSI; {CREATE}; {fill}"
    with own_mariadb() as clients:
        clients("mariadb", sql=script.encode())
        yield f"mysql://root@localhost/d?unix_socket={clients.home}/socket", folder / "out.sql"
    assert (folder / "out.sql").read_bytes().count(b"\nUPDATE") == rows // 100


@contextmanager
def postgresql(folder, rows):
    script = "CREATE DATABASE d ENCODING UTF8 TEMPLATE template0;\n\\c d\nSET client_encoding = UTF8;"
    fill = FILL.format(f"SELECT generate_series(1, {rows}) AS n")
    with own_postgresql() as clients:
        clients("psql", "-X", "postgres", sql=f"{script} {CREATE}; {fill}".encode())
        yield f"postgresql://tester@/d?host={clients.home}", folder / "out.sql"
    assert (folder / "out.sql").read_bytes().count(b"\nUPDATE") == rows // 100


KINDS = {kind.__name__: kind for kind in (sqlite, mariadb, postgresql)}


def processor_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@click.command(help=__doc__)
@click.argument("kinds", nargs=-1, type=click.Choice(KINDS))
@click.option("--rows", "sizes", multiple=True, default=[100_000, 1_000_000, 10_000_000])
def main(kinds, sizes):
    for kind in kinds or KINDS:
        for rows in sizes:
            with tempfile.TemporaryDirectory() as folder, KINDS[kind](Path(folder), rows) as (source, target):
                before = processor_time()
                seconds, peak = timed(*MOJISCOPE, "fix", source, "-o", target, "-q")
                used = processor_time() - before
            click.echo(f"{kind:11}{rows:11,} rows {seconds:7.1f} s, {used:6.1f} s of CPU {peak:5.0f} MiB")


if __name__ == "__main__":
    main()
