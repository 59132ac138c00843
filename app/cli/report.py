"""Outcomes as lines for people, and as JSON for programs."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import click

from mojiscope.engine.batch.outcomes import Outcome, Plan, Status
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.findings import Finding
from mojiscope.engine.messages import commands as say
from mojiscope.engine.messages import formats
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.output.saving import TargetExistsError, TargetIsOriginalError
from mojiscope.engine.review.checked import checked_in_words
from mojiscope.engine.text.survey import Survey

_COLOURS = {Status.HELD: "yellow", Status.FAILED: "red", Status.CONVERTED: "green"}
_IN_A_DRY_RUN = {
    Status.CONVERTED: say.WOULD_BE_CONVERTED,
    Status.UNCHANGED: say.WOULD_BE_UNCHANGED,
    Status.SKIPPED: say.WOULD_BE_SKIPPED,
    Status.HELD: say.WOULD_BE_HELD,
}
_ADVICE: dict[type[Exception], Message] = {
    TargetExistsError: say.TRY_FORCE,
    TargetIsOriginalError: say.TRY_IN_PLACE,
}
_MOST_LISTED = 20
_IN_DOUBT = (Verdict.AMBIGUOUS, Verdict.DOUBTFUL)
_IN_A_CONVERSION = (
    "path", "error", "verdict", "summary", "encoding", "confidence", "repairs", "doubtful_repairs",
    "undecodable_bytes",
)  # fmt: skip


def detection(name: str, outcome: Outcome, explain: bool) -> str:
    """Of a file in a folder, the readings are listed only where there is a choice to make."""
    diagnosis = outcome.diagnosis
    if not diagnosis:
        return conversion(name, outcome, Plan())
    lines = [formats.FORMAT(name=outcome.format)] if outcome.format else []
    lines += [
        *diagnosis.notes,
        *outcome.notes,
        *diagnosis.variants,
        *formats.first_few(list(map(str, outcome.places)), _MOST_LISTED),
    ]
    is_worth_ranking = explain or not outcome.job.entry.depth or diagnosis.verdict in _IN_DOUBT
    if diagnosis.has_text and not outcome.has_parts and is_worth_ranking:
        lines += _ranking(diagnosis, 12 if explain else 4)
        lines += diagnosis.trace.lines() if explain else []
    parts = [detection(*part, explain) for part in outcome.parts]
    summary = outcome.reason or diagnosis.summary
    return _paragraph(f"{click.style(escaped(name), bold=True)}: {escaped(summary)}", lines, parts)


def finding(name: str, found: Finding) -> str:
    """As compilers write it, so that an editor can jump there."""
    place = found.cell if found.is_in_sheet else f"{found.line}:{found.column}"
    return escaped(f"{':'.join(filter(None, [name, found.part, place]))}: {found.message}")


def conversion(name: str, outcome: Outcome, plan: Plan) -> str:
    status, (detail, lines) = outcome.status, _explained(outcome, plan)
    said = _IN_A_DRY_RUN.get(status, status.value) if plan.dry_run else status.value
    head = (say.FAILURE if outcome.error else say.OUTCOME)(
        name=escaped(name), status=click.style(said(), fg=_COLOURS.get(status)), detail=escaped(detail)
    )
    parts = [
        conversion(part, own, plan)
        for part, own in outcome.parts
        if status is not Status.HELD or own.status is not Status.CONVERTED
    ]
    checked = checked_in_words(outcome.checked) if outcome.checked else []
    return _paragraph(head.rstrip(), [*outcome.notes, *lines, *checked], parts)


def _explained(outcome: Outcome, plan: Plan) -> tuple[str, list[str]]:
    """What follows its status, and the lines below that."""
    diagnosis = outcome.diagnosis
    if outcome.error:
        detail = str(outcome.error).removeprefix(f"{outcome.job.entry.path}: ")
        advice, lines = _ADVICE.get(type(outcome.error)), list(map(str, outcome.losses[:_MOST_LISTED]))
        if outcome.losses:
            lines.append(say.PAST_LACKING() if outcome.losses[-1].character else say.PAST_UNDECODABLE())
        return advice(problem=detail) if advice else detail, lines
    if outcome.reason or not diagnosis:
        return outcome.reason or "", [say.TRY_A_COPY()] if outcome.is_linked else []
    summary, survey = diagnosis.summary, diagnosis.survey
    if outcome.status is Status.HELD:
        return summary, _ways_to_settle(diagnosis, outcome.has_parts, plan)
    if outcome.status is Status.SKIPPED or not survey:
        return summary, []
    if not plan.repair:
        if diagnosis.verdict in (Verdict.DAMAGED, Verdict.DOUBTFUL):
            return say.TRY_FIX(summary=summary), []
        return summary, diagnosis.notes
    if survey.repairs:
        summary = say.REPAIRED(survey.repairs, summary=summary)
    return summary, _damage_left(outcome, diagnosis, survey, plan)


def _damage_left(outcome: Outcome, diagnosis: Diagnosis, survey: Survey, plan: Plan) -> list[str]:
    """With the options that would repair more."""
    lines = []
    if plan.hints.columns and survey.junk:  # a repair may fit them, but their columns were not named
        lines, survey = [say.GARBLED_WITH_OTHER_COLUMNS(survey.junk)], replace(survey, junk=0)
    lines += replace(diagnosis, survey=survey).notes
    for left in outcome.doubtful:
        lines.append((say.LEFT_IN_CELL if left.is_in_sheet else say.LEFT_ALONE)(0, **left._asdict()))
    if outcome.has_parts:  # each part has its own advice
        return lines
    if survey.offers > survey.blanks and not plan.settling.accept_doubtful:
        lines.append(say.TRY_ACCEPTING())
    if survey.junk and not plan.settling.misreading and not plan.recipe:
        lines.append(say.TRY_MISREAD())
    if survey.guessable:
        lines.append(say.TRY_GUESS())
    return lines


def _ways_to_settle(diagnosis: Diagnosis, has_parts: bool, plan: Plan) -> list[str]:
    if has_parts:
        return list(diagnosis.remarks)
    if diagnosis.obstacle:
        return [] if plan.settling.misreading else [say.TRY_AS_TEXT()]
    if diagnosis.table:
        return diagnosis.notes
    is_misread = plan.repair and any(reading.stories for reading in diagnosis.readings[:3])
    ways = [*_ranking(diagnosis, 3), say.TRY_FROM(encoding=diagnosis.best.encoding)]
    if is_misread and not plan.settling.misreading:
        ways.append(say.TRY_MISREAD())
    return ways


def record(name: str, outcome: Outcome) -> dict[str, Any]:
    """For JSON."""
    found: dict[str, Any] = {"path": name, "error": str(outcome.error) if outcome.error else None}
    if diagnosis := outcome.diagnosis:
        survey = diagnosis.survey
        found |= {
            "verdict": diagnosis.verdict,
            "format": outcome.format,
            "places": [_published(asdict(place)) for place in outcome.places],
            "parts": [record(*part) for part in outcome.parts],
            "summary": outcome.reason or diagnosis.summary,
            "notes": [*diagnosis.notes, *outcome.notes, *diagnosis.variants],
            "encoding": diagnosis.best.encoding if diagnosis.has_text else None,
            "confidence": round(diagnosis.encoding_confidence, 4),
            "repairs": survey and survey.repairs,
            "doubtful_repairs": survey and survey.offers,
            "undecodable_bytes": survey and survey.undecodable,
            "readings": [
                {
                    "encoding": reading.encoding,
                    "encodings": reading.encodings,
                    "also": reading.also,
                    "confidence": round(reading.confidence, 4),
                    "junk": round(reading.junk, 4),
                    "language": reading.language,
                    "story": reading.story,
                    "steps": [asdict(step) for step in reading.steps],
                    "preview": reading.preview,
                }
                for reading in diagnosis.readings
                if diagnosis.has_text
            ],
            "trace": {key: value for key, value in asdict(diagnosis.trace).items() if key != "samples"},
        }
    return found


def conversion_record(name: str, outcome: Outcome) -> dict[str, Any]:
    whole, target = record(name, outcome), outcome.job.target
    return {
        **{key: whole.get(key) for key in _IN_A_CONVERSION},
        "summary": outcome.reason or whole.get("summary"),
        "status": outcome.status.name.lower(),
        "output": str(target) if target and outcome.status in (Status.CONVERTED, Status.UNCHANGED) else None,
        "notes": whole.get("notes", list(outcome.notes)),
        "checked": outcome.checked and asdict(outcome.checked),
        "left_alone": [finding_record(name, left) for left in outcome.doubtful],
        "losses": [
            {"character": loss.character, "count": loss.count, "line": loss.line} for loss in outcome.losses
        ],
        "parts": [conversion_record(*part) | {"output": None} for part in outcome.parts],
    }


def finding_record(name: str, found: Finding) -> dict[str, Any]:
    return {"path": name} | {
        key.removeprefix("is_"): value for key, value in _published(found._asdict()).items()
    }


def _published(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key != "is_in_sheet"}


def _ranking(diagnosis: Diagnosis, most: int) -> list[str]:
    readings = diagnosis.readings[:most]
    titles = [
        reading.title if reading.stories or reading.is_mixed else reading.encoding for reading in readings
    ]
    width = max(map(len, titles))
    return [
        say.RANKED(
            confidence=percent(reading.confidence),
            junk=reading.junk,
            title=title.ljust(width),
            preview=reading.preview[:48],
        )
        for reading, title in zip(readings, titles, strict=True)
    ]


def _paragraph(head: str, lines: list[str], paragraphs: Sequence[str] = ()) -> str:
    inner = [
        line for paragraph in formats.first_few(paragraphs, _MOST_LISTED) for line in paragraph.split("\n")
    ]
    return "\n".join([head, *(f"  {line}" for line in [*map(escaped, lines), *inner])])
