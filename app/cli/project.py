"""Leaves out of `check` what a project's pyproject.toml excludes or allows."""

from collections.abc import Sequence
from dataclasses import replace

import click

from mojiscope.engine.batch.folders import Entry
from mojiscope.engine.batch.outcomes import Outcome
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.fields.findings import Problem
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.settings.project import Projects
from mojiscope.engine.settings.settings import SettingsError


def not_excluded(entries: Sequence[Entry], projects: Projects) -> list[Entry]:
    try:
        return [entry for entry in entries if not projects.of(entry.path).excludes(entry.path)]
    except SettingsError as error:
        raise click.UsageError(escaped(error)) from error


def without_allowed(outcome: Outcome, allowed: set[str]) -> Outcome:
    """Only the encoding is excused. Garbled text and bad bytes are findings in any."""
    parts = [(None, outcome), *outcome.parts]
    excused = {name for name, part in parts if part.diagnosis and _is_in(part.diagnosis, allowed)}
    findings = [
        finding
        for finding in outcome.findings
        if finding.problem is not Problem.NOT_UTF_8 or finding.part not in excused
    ]
    return replace(outcome, findings=tuple(findings))


def _is_in(diagnosis: Diagnosis, allowed: set[str]) -> bool:
    """Where the encoding is in doubt, any reading will do. A false declaration is never excused."""
    if diagnosis.trace.overruled or diagnosis.best.is_mixed:
        return False
    readings = diagnosis.readings if diagnosis.is_held else [diagnosis.best]
    return any(allowed & {reading.encoding, *reading.also} for reading in readings)
