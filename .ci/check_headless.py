"""Run by an environment's own Python: uses mojiscope-headless, installed with no extra."""

import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import mojiscope

MOST_MEGABYTES = 120


def run(*arguments):
    command = Path(sysconfig.get_path("scripts"), "mojiscope")
    return subprocess.run([command, *arguments], input="CafÃ©\n", capture_output=True, encoding="utf-8")


assert not any(map(find_spec, ["PySide6", "mojiscope.widgets", "mojiscope.training"]))
assert mojiscope.fix_column(["CafÃ©", None]) == ["Café", None]
assert mojiscope.detect(b"caf\xe9")["encoding"] == "windows-1252"
assert version("mojiscope-headless") in run("--version").stdout
assert run("fix", "-").stdout == "Café\n"
assert "has no window" in run().stderr

with tempfile.TemporaryDirectory() as folder:
    (document := Path(folder, "a.pdf")).write_bytes(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
    refusal = run("detect", document)
    assert "pip install pdfminer.six" in refusal.stderr + refusal.stdout, refusal

sql = subprocess.run([sys.executable, "-I", "-c", "import mojiscope.sql"], capture_output=True, text=True)
assert "pip install duckdb" in sql.stderr

size = sum(path.stat().st_size for path in Path(sysconfig.get_path("purelib")).rglob("*")) / 1e6
assert size < MOST_MEGABYTES, size
print(f"The headless package works, in {size:.0f} MB.")
