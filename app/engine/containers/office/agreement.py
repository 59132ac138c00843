"""Gives a text the same repair in every cell of a workbook, so that lookups still find it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.csv_rows import csv_rows
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.fields.columns import laid_out, layout_for
from mojiscope.engine.fields.places import syntax_in
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.story import STRAY_BOM
from mojiscope.engine.text.source import Progress, Source
from mojiscope.engine.text.survey import Survey

Sheet = tuple[Source, Diagnosis]


def in_agreement(sheets: Sequence[Sheet], progress: Progress) -> list[Diagnosis]:
    """Where they differ, the sheet with the most repairs has the best evidence."""
    if not any(_repairs(found) for _, found in sheets):
        return [found for _, found in sheets]
    outcomes = [set(_outcomes(*sheet, progress)) for sheet in sheets]
    repairs: dict[str, Edit] = {}
    diagnoses = (found for _, found in sheets)
    for found, own in sorted(zip(diagnoses, outcomes, strict=True), key=lambda pair: _repairs(pair[0])):
        story, chance = (*found.best.stories, STRAY_BOM)[0], found.best.confidence
        repairs |= {
            old: Edit(0, len(old), old, new, story, chance, True) for old, new in sorted(own) if old != new
        }
    return [
        _with_repairs(source, found, frozenset(repairs[old] for old, _ in own if old in repairs), progress)
        if any(old in repairs and repairs[old].after != new for old, new in own)
        else found
        for (source, found), own in zip(sheets, outcomes, strict=True)
    ]


def _repairs(found: Diagnosis) -> int:
    return found.survey.repairs if found.survey and not found.is_held else 0


def _outcomes(source: Source, found: Diagnosis, progress: Progress) -> Iterator[tuple[str, str]]:
    """Each text outside ASCII, and what it becomes."""
    if not found.has_text or (found.survey and found.survey.first_foreign is None):
        return
    texts = (chunk.text.encode(errors="replace") for chunk in found.best.chunks(source, progress=progress))
    copy = Spool().add(texts) if _repairs(found) else source
    with suppress(ContainerError):  # writing the sheet reports it
        for olds, news in zip(csv_rows(source, ""), csv_rows(copy, ""), strict=False):
            if len(olds) == len(news):
                yield from (pair for pair in zip(olds, news, strict=True) if not pair[0].isascii())


def _with_repairs(source: Source, found: Diagnosis, edits: frozenset[Edit], progress: Progress) -> Diagnosis:
    syntax = syntax_in(source, found.best)
    if not syntax or found.is_held:
        return found
    best = laid_out(found.best, replace(layout_for(found.best, syntax), settled=edits))
    if not found.best.stories:
        best = replace(best, confidence=min(edit.confidence for edit in edits))
    return found.with_readings([best, *found.readings[1:]], Survey.of(source, best, progress), True)
