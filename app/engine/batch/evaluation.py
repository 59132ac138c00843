"""Measures detection on labelled files, laid out as `ENCODING/file`."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from mojiscope.engine.batch.folders import list_files
from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.detect.pipeline import StrictDecodingError, diagnose_source
from mojiscope.engine.messages import files as say
from mojiscope.engine.propose import second_opinions
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import FileSource, Progress, no_progress

LARGEST = 64 << 20
"""The second opinions need a whole file in memory."""
Tool = Callable[[FileSource, bytes], Reading | None]


@dataclass
class Score:
    files: int = 0
    right: int = 0
    seconds: float = 0.0
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)


def evaluate(
    folder: Path, hints: Hints, progress: Progress = no_progress
) -> tuple[dict[str, Score], list[str]]:
    """Each tool's score, and why any files were left out. An answer is right if it gives the right text."""
    tools = _tools(hints)
    scores, left_out = {name: Score() for name in tools}, []
    entries = list_files([folder])
    for done, entry in enumerate(entries):
        progress(done, len(entries))
        try:
            if len(entry.name.parts) < 2:
                raise LookupError(say.NOT_LABELLED())
            with FileSource(entry.path) as source:
                if source.size > LARGEST:
                    raise ValueError(say.TOO_LARGE(mebibytes=LARGEST >> 20))
                data = source.read(0, source.size)
                truth = Reading.plain(for_reading(entry.name.parts[0], data))
                expected = truth.decode(data)
                for name, tool in tools.items():
                    started, score = time.perf_counter(), scores[name]
                    answer = tool(source, data)
                    score.seconds += time.perf_counter() - started
                    score.files += 1
                    if answer and answer.decode(data) == expected:
                        score.right += 1
                    else:
                        score.confusions[
                            truth.encoding, " + ".join(answer.encodings) if answer else say.NO_ANSWER()
                        ] += 1
        except (OSError, LookupError, ValueError, RecursionError, MemoryError) as error:
            left_out.append(say.ABOUT_FILE(path=entry.name, remark=error))
    return scores, left_out


def _tools(hints: Hints) -> dict[str, Tool]:
    def ours(source: FileSource, data: bytes) -> Reading | None:
        try:
            return diagnose_source(source, hints, path=source.path).best.unrepaired
        except StrictDecodingError:
            return None

    return {"mojiscope": ours, **{name: partial(_theirs, name) for name in second_opinions.installed()}}


def _theirs(name: str, source: FileSource, data: bytes) -> Reading | None:
    label = second_opinions.opinion_of(name, data)
    try:
        return Reading.plain(for_reading(label, data)) if label else None
    except LookupError:
        return None
