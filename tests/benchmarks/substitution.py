"""Tables that are worked out from the text: accuracy on held-out text, time, and the cost to sound text.

uv run --group benchmarks python tests/benchmarks/substitution.py [accuracy|seconds|overhead ...]
"""

import random
import time
from pathlib import Path
from unittest.mock import patch

import click
import corpus
import numpy as np

import mojiscope
from mojiscope.engine.detect import analysis
from mojiscope.engine.review.solving import tables_in

PAGES = {"pl": "cp1250", "cs": "cp1250", "fr": "cp1252", "tr": "cp1254", "ru": "cp1251", "el": "cp1253"}


def page(language, codec="utf-8", count=20):
    lines = [line for line in corpus.translations()[language] if len(line) > 60 and line.isprintable()]
    usable = [
        line for line in lines if line.encode(codec, "ignore").decode(codec) == line and "%" not in line
    ]
    return "".join(f"{line}\n" for line in random.Random(0).sample(usable, count))


def shuffled(text, codec):
    return text.encode(codec).translate(bytes([*range(128), *random.Random(1).sample(range(128, 256), 128)]))


def renumbered(text):
    symbols = (ord(symbol) for symbol in dict.fromkeys(text) if not symbol.isspace())
    return text.translate(
        dict(zip(symbols, [*range(0x21, 0x7F), *range(0xA1, 0x200)], strict=False))
    ).encode()


def accuracy():
    """Of the letters that were unknown, with their case; and of the symbols that are called sure."""
    kinds = {
        "an unknown page": [
            (text := page(code, codec), shuffled(text, codec)) for code, codec in PAGES.items()
        ],
        "renumbered": [(text := page(code), renumbered(text)) for code in ("de", "es", "nl", "sk", "uk")],
    }
    for kind, cases in kinds.items():
        shares, sure = [], []
        for text, data in cases:
            tables = tables_in(mojiscope.diagnose(data).best)
            symbols = data.decode() if kind == "renumbered" else as_western(data)
            letters = {letter.symbol: letter for table in tables for letter in table.letters}
            pairs = [(letters.get(symbol), own) for symbol, own in zip(symbols, text, strict=True)]
            unknown = [
                (letter, own) for letter, own in pairs if own.isalpha() and (letter or not own.isascii())
            ]
            shares.append(np.mean([bool(letter) and letter.text == own for letter, own in unknown] or [0]))
            sure += [letter.text == own for letter, own in set(pairs) if letter and letter.probability >= 0.9]
        print(
            f"{kind}: {np.mean(shares):.1%} of letters; of the symbols given 0.9 or more, {np.mean(sure):.1%}"
        )


def as_western(data):
    return mojiscope.to_utf8_from(data, "windows-1252")


def seconds():
    mojiscope.recover(b"caf\xe9")
    for name, data in {
        "renumbered": renumbered(page("de")),
        "unknown": shuffled(page("ru", "cp1251"), "cp1251"),
    }.items():
        for times in (1, 500):
            solving = patch.object(analysis, "table_for" if name == "unknown" else "with_tables")
            real, spent = solving.get_original()[0], []
            with solving as spy:
                spy.side_effect = lambda *given, real=real, spent=spent: timed(real, given, spent)
                started = time.process_time()
                mojiscope.recover(data * times, guess=True)
            whole = time.process_time() - started
            print(f"{name}, {len(data) * times:,} bytes: solved in {sum(spent):.1f} s, all in {whole:.1f} s")


def timed(function, arguments, spent):
    started = time.process_time()
    result = function(*arguments)
    spent.append(time.process_time() - started)
    return result


def overhead():
    """The share of `diagnose` on sound text that goes to looking for a table."""
    texts = ["\n".join(lines[:80]).encode() for lines in corpus.translations().values()]
    texts += [path.read_bytes() for path in sorted(Path(random.__file__).parent.glob("*.py"))[:100]]
    mojiscope.diagnose(b"caf\xe9")
    real, spent, started = analysis.with_tables, [], time.process_time()
    with patch.object(analysis, "with_tables", lambda *given: timed(real, given, spent)):
        found = sum(mojiscope.diagnose(text).table is not None for text in texts)
    print(
        f"{len(texts)} sound texts, {found} with a table: {sum(spent) / (time.process_time() - started):.1%}"
    )


BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (accuracy, seconds, overhead)}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names):
    for name in names or BENCHMARKS:
        BENCHMARKS[name]()


if __name__ == "__main__":
    main()
