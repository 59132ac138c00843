"""Seconds of CPU and peak memory of `fix` on a dBase table in Windows-1251 with no label. Linux only.

uv run python tests/benchmarks/dbase.py ROWS [ROWS ...]
"""

import os
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import wordfreq

FIELDS = [(b"ID", b"N", 9), (b"NAME", b"C", 30), (b"CODE", b"C", 6)]


def write(path, rows):
    """Each name is two of the 5,000 commonest Russian words, so nearly all are distinct."""
    common = wordfreq.top_n_list("ru", 5000)
    words = [word.encode("cp1251", "ignore") for word in common if word.isalpha() and len(word) < 15]
    chance = random.Random(0)
    with path.open("wb") as file:
        file.write(struct.pack("<4BIHH20x", 3, 124, 5, 17, rows, 33 + 32 * len(FIELDS), 46))
        file.writelines([*(struct.pack("<11sc4xB15x", *field) for field in FIELDS), b"\r"])
        for row in range(rows):
            file.write(b" %9d%-30bA%05d" % (row, b" ".join(chance.choices(words, k=2)), row % 9973))


for rows in map(int, sys.argv[1:]):
    with tempfile.TemporaryDirectory() as folder:
        write(table := Path(folder, "table.dbf"), rows)
        process = subprocess.Popen([sys.executable, "-m", "mojiscope", "fix", table, "-qo", f"{folder}/out/"])
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0 and Path(folder, "out/table.cpg").exists()
        print(f"{rows:,} rows: {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss >> 10} MiB")
