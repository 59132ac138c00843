"""Seconds and memory for `fix` of Parquet files of some sizes, in which three texts in ten are garbled.

uv run --group benchmarks python tests/benchmarks/parquet.py [--rows 1000000 --rows 10000000]
"""

import os
import tempfile
from itertools import islice
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.parquet as pq
from formats import records
from speed import MOJISCOPE, timed

GROUP = 1 << 20
"""The rows in a row group, as pyarrow and pandas write them."""


def write(path, count):
    texts = pa.array([row[1] for row in islice(records("utf-8"), 50_000)])
    schema = pa.schema({"id": pa.int64(), "text": pa.string()})
    with pq.ParquetWriter(path, schema) as writer:
        for start in range(0, count, GROUP):
            numbers = range(start, min(count, start + GROUP))
            column = texts.take([number % len(texts) for number in numbers])
            writer.write_table(pa.table([pa.array(numbers), column], schema=schema))


@click.command()
@click.option("--rows", multiple=True, type=int, default=(1_000_000, 10_000_000))
def main(rows):
    for count in rows:
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, "table.parquet"), Path(folder, "copy.parquet")
            write(source, count)
            before = sum(os.times()[2:4])
            _, peak = timed(*MOJISCOPE, "fix", source, "-o", target)
            result = "repaired" if target.exists() and target.read_bytes() != source.read_bytes() else "LEFT"
            print(f"{count:,} rows: {sum(os.times()[2:4]) - before:.1f} s of CPU, {peak:.0f} MiB, {result}")


if __name__ == "__main__":
    main()
