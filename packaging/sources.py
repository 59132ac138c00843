"""Puts into dist/ the source that the licence notice says is beside the program. It needs libpq's headers."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
_COPYLEFT = {"mutagen": "mutagen", "psycopg": "psycopg", "psycopg-c": "psycopg-binary"}
"""Each source package, with the installed one that is built from it."""


def main() -> None:
    DIST.mkdir(exist_ok=True)
    # Python's source archive lacks the scripts that build the program.
    name = f"mojiscope-{version('mojiscope')}-source"
    archive = ["git", "archive", f"--prefix={name}/", f"--output={DIST / name}.tar.gz", "HEAD"]
    subprocess.run(archive, cwd=ROOT, check=True)
    wanted = [f"{source}=={version(built)}" for source, built in _COPYLEFT.items()]
    options = ["--no-deps", "--no-binary", ",".join(_COPYLEFT), "--dest", str(DIST)]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, *wanted], check=True)


if __name__ == "__main__":
    main()
