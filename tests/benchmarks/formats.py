"""Time and memory of `fix` inside formats, at sizes ten times apart. Linux only.

uv run --group benchmarks python tests/benchmarks/formats.py [--mebibytes 10 --mebibytes 100] [KIND ...]
"""

import gzip
import json
import os
import quopri
import random
import shutil
import sys
import tempfile
from itertools import count, islice
from pathlib import Path

import click
import corpus
import openpyxl
from held_out import misread
from speed import MIB, MOJISCOPE, timed

DUMP = (
    b"-- MariaDB dump\n/*!40101 SET NAMES utf8mb4 */;\n"
    b"CREATE TABLE `t` (`id` int, `a` text, `b` text, `c` blob, PRIMARY KEY (`id`)) DEFAULT CHARSET=latin1;\n"
)
MESSAGE = (
    b"From a@example.com Mon Jan  1 00:00:00 2024\nFrom: a@example.com\nMessage-ID: <%d@example.com>\n"
    b"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n%s\n\n"
)


def records(second="utf-8"):
    """A number and two texts, of which three in ten are garbled. The second may have been in another page."""
    rng, strings = random.Random(0), corpus.translations()
    western, russian = (
        [text for code in codes for text in strings[code] if not {*text} & {*"\"'\\\n"}]
        for codes in (["fr", "de", "es"], ["ru"])
    )
    pairs = [
        [(text, misread(text.encode(codec, "ignore"))) for text in texts]
        for texts, codec in ((western, "utf-8"), (russian, second))
    ]
    return ((number, *(rng.choice(each)[rng.random() < 0.3] for each in pairs)) for number in count())


def as_csv(rows):
    return "".join(f'{number},"{first}","{second}"\n' for number, first, second in rows).encode()


def as_json_lines(rows):
    return "".join(json.dumps(dict(zip(("id", "a", "b"), row, strict=True))) + "\n" for row in rows).encode()


def as_insert(rows):
    values = (
        f"({number},'{first}','{second}','".encode() + b"\xac\x10\\0')" for number, first, second in rows
    )
    return b"INSERT INTO `t` VALUES " + b",".join(values) + b";\n"


def as_mail(rows):
    rows = list(rows)
    bodies = ("\n".join(row[1] for row in rows[at : at + 50]) for at in range(0, len(rows), 50))
    return b"".join(MESSAGE % (at, quopri.encodestring(body.encode())) for at, body in enumerate(bodies))


def as_references(rows):
    return "".join(f"<p>{row[2]}</p>\n" for row in rows).encode("ascii", "xmlcharrefreplace")


def as_one_string(rows):
    return json.dumps("".join(f"{first}\n" for _, first, _ in rows), ensure_ascii=False)[1:-1].encode()


ENDS = {"one-value.json": b'"}'}
UNCHECKED = """from mojiscope.cli import main
from mojiscope.engine.output import read_back
read_back.IS_ON = False
main()"""
KINDS = {
    "table.csv": (b"id,a,b\n", as_csv, "utf-8"),
    "two-stories.csv": (b"id,a,b\n", as_csv, "cp1251"),
    "escaped.jsonl": (b"", as_json_lines, "utf-8"),
    "one-value.json": (b'{"text": "', as_one_string, "utf-8"),
    "references.html": (b"<html><body>\n", as_references, "utf-8"),
    "with-blobs.sql": (DUMP, as_insert, "utf-8"),
    "table.csv.gz": (b"id,a,b\n", as_csv, "utf-8"),
    "book.xlsx": (b"", None, "utf-8"),
    "mail.mbox": (b"", as_mail, "utf-8"),
}


def write(path, size):
    """A workbook has as many rows as a CSV file of this size."""
    start, written, second = KINDS[path.name]
    rows = records(second)
    if not written:
        sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
        while size > 0:
            sheet.append(row := next(rows))
            size -= len(as_csv([row]))
        book.save(path)
        return
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
        file.write(start)
        while file.tell() < size:
            file.write(written(islice(rows, 1000)))
        file.write(ENDS.get(path.name, b""))


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(list(KINDS)))
@click.option("--mebibytes", multiple=True, type=float, default=(10, 100))
@click.option("--keep", type=Path, help="Copy the inputs into this folder.")
@click.option("--unchecked", is_flag=True, help="Read no copy back, to see what that costs.")
def main(kinds, mebibytes, keep, unchecked):
    program = (sys.executable, "-c", UNCHECKED) if unchecked else MOJISCOPE
    sys.stdout.reconfigure(line_buffering=True)
    for name in kinds or KINDS:
        for size in mebibytes:
            with tempfile.TemporaryDirectory() as folder:
                source, target = Path(folder, name), Path(folder, f"copy-{name}")
                write(source, size * MIB)
                before = sum(os.times()[2:4])
                seconds, peak = timed(*program, "fix", source, "-o", target)
                result = (
                    "repaired"
                    if target.exists() and target.stat().st_size != source.stat().st_size
                    else "LEFT"
                )
                busy = sum(os.times()[2:4]) - before
                print(
                    f"{name:16} {size:4g} MiB: {seconds:.1f} s, {busy:.1f} s of CPU, {peak:.0f} MiB, {result}"
                )
                if keep:
                    shutil.copy(source, keep)


if __name__ == "__main__":
    main()
