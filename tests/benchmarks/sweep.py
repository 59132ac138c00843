"""What a default `fix` does to real files: sound ones, and ones whose mended version is known.

uv run python tests/benchmarks/sweep.py FOLDER [--every N] [--doubts]

FOLDER/sound holds UTF-8 files. Each folder in FOLDER/damaged holds a file `before.*` and a file `after.*`.
"""

import re
import unicodedata
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from mojiscope import Verdict
from mojiscope.engine.fields.pipeline import diagnose_text
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import BytesSource


def diagnosed(path):
    source = BytesSource(data := path.read_bytes(), path.suffix.lower())
    diagnosis = diagnose_text(source, Hints())
    is_written = diagnosis.has_text and not diagnosis.is_held
    return data, diagnosis, diagnosis.best.decode(data) if is_written else None


def of_sound(path):
    data, diagnosis, text = diagnosed(path)
    is_changed = text is not None and text != data.decode("utf-8-sig")
    outcome = "CHANGED" if is_changed else "held" if diagnosis.is_held else str(diagnosis.verdict)
    edits = diagnosis.best.changes(data) if is_changed or diagnosis.verdict is Verdict.DOUBTFUL else []
    shown = dict.fromkeys((edit.before[:50], edit.after[:50]) for edit in edits if edit.applied == is_changed)
    return outcome, f"{path}: {diagnosis.summary} {len(shown)}: {[*shown][:8]}"


def words_in(text):
    """A commit may change a declaration, a line end or a quote too, so only words outside ASCII count."""
    text = unicodedata.normalize("NFC", text.replace("\ufeff", ""))
    return Counter(word for word in re.split(r"[\0-@\[-`{-\x7f]+", text) if not word.isascii())


def of_damaged(folder):
    data, diagnosis, text = diagnosed(next(folder.glob("before*")))
    wanted, given = (
        words_in(each.decode(errors="replace")) for each in (next(folder.glob("after*")).read_bytes(), data)
    )
    if text is None:
        return "held", f"{folder}: {diagnosis.summary}"
    got = words_in(text)
    missing, invented = (
        wanted - got,
        [word for word in got - wanted if word not in given and "\ufffd" not in word],
    )
    shown = f"{[*missing][:4]} for {[*(got - wanted)][:4]}"
    is_told = diagnosis.verdict is not Verdict.SOUND
    outcome = "DIFFERENT" if invented else "right" if not missing else "told" if is_told else "missed"
    return (
        outcome,
        f"{folder}: {diagnosis.summary} {missing.total()} of {wanted.total()}: {shown}",
    )


@click.command()
@click.argument("folder", type=Path)
@click.option("--every", default=1, help="Take only every Nth file.")
@click.option("--doubts", is_flag=True, help="List the sound files that are not called sound, too.")
def main(folder, every, doubts):
    damaged = sorted(path for path in (folder / "damaged").glob("*") if path.is_dir())
    sound = sorted(path for path in (folder / "sound").rglob("*") if path.is_file())
    for examine, paths in ((of_damaged, damaged), (of_sound, sound)):
        outcomes = Counter()
        with ProcessPoolExecutor() as pool:
            for outcome, line in pool.map(examine, paths[::every], chunksize=10):
                outcomes[outcome] += 1
                if outcome not in ("right", "sound") and (
                    doubts or examine is of_damaged or outcome in ("CHANGED", "held")
                ):
                    print(outcome, line, flush=True)
        print(f"{outcomes.total():,} files: {dict(outcomes.most_common())}", flush=True)


if __name__ == "__main__":
    main()
