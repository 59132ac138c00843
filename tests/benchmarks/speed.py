"""Speed and memory beside the peers, each at two sizes ten times apart. Linux only; needs GNU iconv.

uv run --group benchmarks python tests/benchmarks/speed.py [NAME ...]
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import islice
from pathlib import Path
from timeit import timeit

import click
import corpus
from faker import Faker
from held_out import misread

import mojiscope

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from compiled modules
MIB = 1 << 20
MOJISCOPE = [sys.executable, "-m", "mojiscope"]
FTFY = """import ftfy, sys
lines = open(sys.argv[1], encoding="utf-8", newline="")
with open(sys.argv[2], "w", encoding="utf-8", newline="") as out:
    out.writelines(map(ftfy.fix_encoding, lines))"""
CHARDET = """import chardet, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    data = path.read_bytes()
    text = data.decode(chardet.detect(data)["encoding"] or "utf-8", "replace")
    pathlib.Path(sys.argv[2], path.name).write_bytes(text.encode())"""
ONLY_DETECT = """import chardet, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    print(path, chardet.detect(path.read_bytes()))"""
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def timed(*command):
    """Seconds, and peak MiB."""
    os.sync()
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-S", "-c", PEAK, *map(str, command)])
    return time.perf_counter() - started, int(peak) / 1024


def rows(languages, prose=False):
    rng = random.Random(0)
    strings = [text.replace("\n", " ") for language in languages for text in corpus.translations()[language]]
    if prose:
        return (" ".join(rng.choices(strings, k=4)) + "\n" for _ in range(10**9))
    return (f"{number},{rng.choice(strings)},{rng.random():.4f}\n" for number in range(10**9))


def write(path, lines, size, encode=str.encode, one_line=False):
    with path.open("wb") as file:
        while file.tell() < size:
            block = b"".join(encode(next(lines)) for _ in range(2000))
            file.write(block.replace(b"\n", b";") if one_line else block)


def convert(folder):
    source, target = folder / "in", folder / "out"
    for codec, language in [("cp932", "ja"), ("cp949", "ko"), ("cp1252", "fr")]:
        for size, kind in [(25.6, "prose"), (256, "prose"), (256, "a table"), (256, "one line")]:
            one_line = kind == "one line"
            write(
                source,
                rows([language], kind != "a table"),
                size * MIB / 16,
                lambda text, codec=codec: text.encode(codec, "ignore"),
                one_line,
            )
            source.write_bytes(source.read_bytes() * 16)
            ours = min(
                timed(*MOJISCOPE, "convert", "--from", codec, source, "-o", target, "--force")
                for _ in range(3)
            )
            iconv = min(
                timed("sh", "-c", f"iconv -f {codec} -t utf-8 {source} > {target}; sync {target}")
                for _ in range(3)
            )
            print(
                f"convert {codec} {size} MiB, {kind}: {ours[0]:.2f} s, {ours[1]:.0f} MiB; "
                f"iconv {iconv[0]:.2f} s; {ours[0] / iconv[0]:.2f} times its time"
            )


def fix(folder):
    source, target, rng = folder / "in", folder / "out", random.Random(1)
    table = dict(enumerate(misread(bytes(range(256)))))

    def garbled(text):
        return text.encode().decode("latin-1").translate(table).encode()

    kinds = {
        "sound": str.encode,
        "garbled": garbled,
        "mixed": lambda text: garbled(text) if rng.random() < 0.3 else text.encode(),
    }
    for kind, encode in kinds.items():
        for size, one_line in [(10, False), (100, False), (100, True)]:
            write(source, rows(["fr", "de", "es", "ru"]), size * MIB, encode, one_line)
            ours = timed(*MOJISCOPE, "fix", source, "-o", target, "--force")
            left = target.read_bytes().count("Ã©".encode())
            if not one_line:
                ftfy = timed(sys.executable, "-c", FTFY, source, target)[0]
            print(
                f"fix {kind} {size} MiB{', one line' * one_line}: "
                f"{ours[0]:.2f} s, {ours[1]:.0f} MiB, {left} left garbled; ftfy by line {ftfy:.2f} s; "
                f"{ftfy / ours[0]:.1f} times its speed"
            )


def table(folder):
    """Names, towns and notes with their punctuation, in seven languages. 30% of the rows are garbled."""
    source, target, rng, stocks = folder / "in.csv", folder / "out.csv", random.Random(1), []
    for locale in ["fr_FR", "de_DE", "es_ES", "pl_PL", "tr_TR", "ru_RU", "el_GR"]:
        (people := Faker(locale)).seed_instance(1)
        words = " ".join(corpus.translations()[locale[:2]]).replace('"', "").split()
        stocks.append(([people.name() for _ in range(3000)], [people.city() for _ in range(500)], words))

    def line(at):
        names, towns, words = rng.choice(stocks)
        note = (
            " ".join(rng.choices(words, k=6)) + rng.choices(["", ".", "?", " &amp; co"], [9, 9, 3, 0.02])[0]
        )
        return f'{at},"{rng.choice(names)}",{rng.choice(towns)},"{note}",{rng.randrange(999)}\n'

    for count in (60_000, 400_000):
        lines = [*map(line, range(count))]
        source.write_text(
            "".join(misread(each.encode()) if rng.random() < 0.3 else each for each in lines), "utf-8"
        )
        seconds, peak = timed(*MOJISCOPE, "fix", source, "-o", target, "--force")
        wrong = sum(map(str.__ne__, lines, target.read_text("utf-8").splitlines(keepends=True)))
        ftfy = timed(sys.executable, "-c", FTFY, source, target)[0]
        print(f"table of {count:,}: {seconds:.1f} s, {peak:.0f} MiB, {wrong} wrong; ftfy {ftfy:.1f} s")


def lossy(folder):
    """Bytes lost on every line: of real phrases, and of shuffled pieces, so that hardly a word recurs."""
    source, target, rng = folder / "in", folder / "out", random.Random(1)
    mojiscope.recover(b"caf\xe9")
    for language, codec in [("ru", "cp1252"), ("ja", "cp932"), ("zh_Hans", "gbk"), ("ko", "cp949")]:
        pieces = re.findall(r"[^ ]{1,6} ?", " ".join(corpus.translations()[language]).replace("\n", " "))
        lines = ("".join(rng.choices(pieces, k=8)) + "\n" for _ in range(10**9))

        def damaged(text, codec=codec):
            return text.encode().decode(codec, "replace").encode()

        pasted = [timeit(partial(mojiscope.diagnose, damaged(next(lines))), number=1) for _ in range(10)]
        print(
            f"lossy {language}, a line: {pasted[0]:.2f} s for the first, then at most {max(pasted[1:]):.2f} s"
        )
        for kind, size in [("phrases", 1), ("phrases", 10), ("pieces", 1), ("pieces", 10)]:
            write(source, lines if kind == "pieces" else rows([language], prose=True), size * 10**6, damaged)
            seconds, peak = timed(*MOJISCOPE, "fix", source, "-o", target, "--force")
            print(f"lossy {language}, {size} MB of {kind}: {seconds:.1f} s, {peak:.0f} MiB")


def words(folder):
    """Thai that never repeats, beside ordinary Thai."""
    source, rng = folder / "in", random.Random(1)
    pieces = re.findall("[ก-ฮ][^ก-ฮ\0-~]*", "".join(corpus.translations()["th"]))
    for size, codec in [(0.1, "utf-8"), (4, "utf-8"), (0.1, "cp874"), (4, "cp874")]:
        seconds = []
        for lines in (
            rows(["th"], prose=True),
            ("".join(rng.choices(pieces, k=5)) + "\n" for _ in range(10**9)),
        ):
            source.write_bytes(
                "".join(islice(lines, int(size * 10**6 / 6)))
                .encode(codec, "ignore")[: int(size * 10**6)]
                .rpartition(b"\n")[0]
            )
            seconds.append(timed(*MOJISCOPE, "detect", source)[0])
        print(
            f"{size} MB of Thai in {codec}: ordinary {seconds[0]:.1f} s, never repeating {seconds[1]:.1f} s"
        )


def batch(folder):
    pairs = [("fr", "cp1252"), ("ru", "cp1251"), ("ja", "cp932"), ("pl", "cp1250"), ("de", "utf-8")]
    texts = {language: rows([language]) for language, _ in pairs}
    for count in (1000, 5000):
        source, ours, theirs = (folder / f"{name}-{count}" for name in ("in", "ours", "theirs"))
        source.mkdir()
        theirs.mkdir()
        for number in range(count):
            language, codec = pairs[number % len(pairs)]
            (source / f"{number}.csv").write_bytes(
                "".join(next(texts[language]) for _ in range(20)).encode(codec, "ignore")
            )
        seconds, peak = timed(*MOJISCOPE, "fix", source, "-o", ours)
        chardet = timed(sys.executable, "-c", CHARDET, source, theirs)[0]
        detecting = (
            timed(*MOJISCOPE, "detect", source)[0],
            timed(sys.executable, "-c", ONLY_DETECT, source)[0],
        )
        print(f"detect of {count}: {detecting[0]:.1f} s; a chardet loop {detecting[1]:.1f} s")
        print(
            f"batch of {count}: {seconds:.1f} s, {peak:.0f} MiB, {len(list(ours.iterdir()))} written; "
            f"a chardet loop {chardet:.1f} s"
        )


def sql(folder):
    import duckdb
    import ftfy

    import mojiscope.sql

    rng = random.Random(1)
    people = [
        each
        for locale in ("en_US", "de_DE", "fr_FR", "es_ES", "pl_PL", "ru_RU", "ja_JP")
        for each in corpus.people(locale, 5000)
    ]
    for count in (100_000, 1_000_000):
        cells = [f"{rng.choice(people)[0]}, {rng.choice(people)[2]}" for _ in range(count)]
        column = [misread(cell.encode()) if rng.random() < 0.05 else cell for cell in cells]
        (folder / "t.tsv").write_text(
            "".join(f"{a}\t{b}\n" for a, b in zip(column, cells, strict=True)), "utf-8"
        )
        database = duckdb.connect()
        database.execute(
            "CREATE TABLE t AS FROM read_csv(?, delim='\t', quote='', header=false, names=['cell', 'truth'])",
            [str(folder / "t.tsv")],
        )
        mojiscope.sql.register(database)
        database.create_function(
            "fix_encoding",
            lambda text: ftfy.fix_encoding(text),
            ["VARCHAR"],
            "VARCHAR",
            null_handling="special",
        )
        queries = {
            name: f"SELECT count(*) FROM t WHERE {name}(cell) != truth"
            for name in ["fix_mojibake"] * (count < 1_000_000) + ["fix_encoding"]
        }
        queries["column_repairs"] = (
            "SELECT count(*) FROM t LEFT JOIN column_repairs('t', cell) ON cell = before"
            " WHERE coalesce(after, cell) != truth"
        )
        for name, query in queries.items():
            started = time.perf_counter()
            (wrong,) = database.execute(query).fetchone()
            print(f"sql {count:,} rows, {name}: {time.perf_counter() - started:.1f} s, {wrong} wrong")


def prose(folder):
    """Pages of about 3,000 letters, each in one language and none like another. A fifth are garbled."""
    import ftfy

    rng, pages = random.Random(1), []
    for language in ["fr", "de", "es", "pl", "tr", "ru", "el", "ja"] * 25:
        sentences = [" ".join(text.split()) for text in corpus.translations()[language] if len(text) > 30]
        pages.append("\n\n".join(" ".join(rng.sample(sentences, 6)) for _ in range(7)))
    given = [misread(page.encode()) if rng.random() < 0.2 else page for page in pages]
    for name, function in [("fix_mojibake", mojiscope.fix_mojibake), ("ftfy", ftfy.fix_encoding)]:
        function("Ïðèâåò, CafÃ©")
        started = time.process_time()
        wrong = sum(function(text) != page for text, page in zip(given, pages, strict=True))
        milliseconds = (time.process_time() - started) / len(pages) * 1000
        print(f"prose, {name}: {milliseconds:.2f} ms a page, {wrong} wrong")


def start(folder):
    """Importing and the first call."""
    calls = {
        "ftfy": 'import ftfy; ftfy.fix_text("CafÃ©")',
        "fix_mojibake": 'import mojiscope; mojiscope.fix_mojibake("CafÃ©")',
        "chardet": r'import chardet; chardet.detect(b"caf\xe9")',
        "detect": r'import mojiscope; mojiscope.detect(b"caf\xe9")',
    }

    def waited(code):
        return timeit(partial(subprocess.run, [sys.executable, "-c", code], check=True), number=1)

    rounds = [{name: waited(code) for name, code in calls.items()} for _ in range(15)]
    least = {name: min(times[name] for times in rounds) for name in calls}
    for name, seconds in least.items():
        print(f"start, {name}: {seconds:.3f} s, {seconds / least['ftfy']:.1f} times ftfy's")


BENCHMARKS = {
    measure.__name__: measure for measure in (start, prose, convert, fix, table, lossy, words, batch, sql)
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names):
    sys.stdout.reconfigure(line_buffering=True)
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder))


if __name__ == "__main__":
    main()
