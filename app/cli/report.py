"""Outcomes as lines for people, and as JSON for programs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from mojiscope.engine.batch.outcomes import Outcome, Status
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.findings import Finding
from mojiscope.engine.messages import commands as say
from mojiscope.engine.messages import formats
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.output.saving import TargetExistsError, TargetIsOriginalError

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
        return conversion(name, outcome, False, False)
    lines = [formats.FORMAT(name=outcome.format)] if outcome.format else []
    lines += [*diagnosis.notes, *outcome.notes, *diagnosis.variants, *_first(list(map(str, outcome.places)))]
    is_worth_ranking = explain or not outcome.job.entry.depth or diagnosis.verdict in _IN_DOUBT
    if diagnosis.has_text and not outcome.has_parts and is_worth_ranking:
        lines += _ranking(diagnosis, 12 if explain else 4)
        lines += diagnosis.trace.lines() if explain else []
    parts = [detection(*each, explain) for each in outcome.parts]
    summary = outcome.reason or diagnosis.summary
    return _paragraph(f"{click.style(escaped(name), bold=True)}: {escaped(summary)}", lines, parts)


def finding(name: str, found: Finding) -> str:
    """As compilers write it, so that an editor can jump there."""
    place = found.cell or f"{found.line}:{found.column}"
    return escaped(f"{':'.join(filter(None, [name, found.part, place]))}: {found.message}")


def conversion(name: str, outcome: Outcome, repair: bool, dry_run: bool) -> str:
    diagnosis, status = outcome.diagnosis, outcome.status
    detail, lines = "", list(outcome.notes)
    if outcome.error:
        detail = str(outcome.error).removeprefix(f"{outcome.job.entry.path}: ")
        if advice := _ADVICE.get(type(outcome.error)):
            detail = advice(problem=detail)
        lines += map(str, outcome.losses[:_MOST_LISTED])
        if outcome.losses:
            lines.append(say.PAST_LACKING() if outcome.losses[-1].character else say.PAST_UNDECODABLE())
    elif outcome.reason:
        detail = outcome.reason
        lines += [say.TRY_A_COPY()] * outcome.is_linked
    elif diagnosis and status is Status.SKIPPED:
        detail = diagnosis.summary
    elif diagnosis and status is Status.HELD and (diagnosis.obstacle or outcome.has_parts):
        detail = diagnosis.summary
        lines += diagnosis.remarks if outcome.has_parts else [say.TRY_AS_TEXT()]
    elif diagnosis and status is Status.HELD:
        detail = diagnosis.summary
        lines += [*_ranking(diagnosis, 3), say.TRY_FROM(encoding=diagnosis.best.encoding)]
    elif diagnosis and diagnosis.survey:
        detail, repairs = diagnosis.summary, diagnosis.survey.repairs
        if repair or diagnosis.verdict not in (Verdict.DAMAGED, Verdict.DOUBTFUL):
            detail = say.REPAIRED(repairs, summary=detail) if repair and repairs else detail
            lines += diagnosis.notes
        else:
            detail = say.TRY_FIX(summary=detail)
        lines += [
            (say.LEFT_IN_CELL if each.cell else say.LEFT_ALONE)(0, **each._asdict())
            for each in outcome.doubtful
        ]
        lines += [say.TRY_GUESS()] * bool(repair and diagnosis.survey.guessable)
    said = _IN_A_DRY_RUN.get(status, status.value) if dry_run else status.value
    head = (say.FAILURE if outcome.error else say.OUTCOME)(
        name=escaped(name), status=click.style(said(), fg=_COLOURS.get(status)), detail=escaped(detail)
    )
    parts = [
        conversion(*each, repair, dry_run)
        for each in outcome.parts
        if status is not Status.HELD or each[1].status is not Status.CONVERTED
    ]
    return _paragraph(head.rstrip(), lines, parts)


def record(name: str, outcome: Outcome) -> dict[str, Any]:
    """For JSON."""
    found: dict[str, Any] = {"path": name, "error": str(outcome.error) if outcome.error else None}
    if diagnosis := outcome.diagnosis:
        survey = diagnosis.survey
        found |= {
            "verdict": diagnosis.verdict,
            "format": outcome.format,
            "places": [asdict(each) for each in outcome.places],
            "parts": [record(*each) for each in outcome.parts],
            "summary": outcome.reason or diagnosis.summary,
            "notes": [*diagnosis.notes, *outcome.notes, *diagnosis.variants],
            "encoding": diagnosis.best.encoding if diagnosis.has_text else None,
            "confidence": round(diagnosis.encoding_confidence, 4),
            "repairs": survey and survey.repairs,
            "doubtful_repairs": survey and survey.offers,
            "undecodable_bytes": survey and survey.undecodable,
            "readings": [
                {
                    "encoding": each.encoding,
                    "encodings": each.encodings,
                    "also": each.also,
                    "confidence": round(each.confidence, 4),
                    "junk": round(each.junk, 4),
                    "language": each.language,
                    "story": each.story,
                    "steps": [asdict(step) for step in each.steps],
                    "preview": each.preview,
                }
                for each in diagnosis.readings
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
        "left_alone": [finding_record(name, each) for each in outcome.doubtful],
        "losses": [
            {"character": each.character, "count": each.count, "line": each.line} for each in outcome.losses
        ],
        "parts": [conversion_record(*each) | {"output": None} for each in outcome.parts],
    }


def finding_record(name: str, found: Finding) -> dict[str, Any]:
    return {"path": name} | {key.removeprefix("is_"): value for key, value in found._asdict().items()}


def _ranking(diagnosis: Diagnosis, most: int) -> list[str]:
    readings = diagnosis.readings[:most]
    titles = [each.title if each.stories or each.encodings[1:] else each.encoding for each in readings]
    width = max(map(len, titles))
    return [
        say.RANKED(
            confidence=percent(each.confidence),
            junk=each.junk,
            title=title.ljust(width),
            preview=each.preview[:48],
        )
        for each, title in zip(readings, titles, strict=True)
    ]


def _first(items: Sequence[str]) -> list[str]:
    return [
        *items[:_MOST_LISTED],
        *[formats.AND_MORE(len(items) - _MOST_LISTED)] * (len(items) > _MOST_LISTED),
    ]


def _paragraph(head: str, lines: list[str], paragraphs: Sequence[str] = ()) -> str:
    inner = [line for each in _first(paragraphs) for line in each.split("\n")]
    return "\n".join([head, *(f"  {line}" for line in [*map(escaped, lines), *inner])])
