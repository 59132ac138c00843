"""Adds to an outcome what a report needs: where the damage is, and what became of each part."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status
from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.containers.container import Container, Kind
from mojiscope.engine.containers.export import Treated
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.findings import Finding, findings_in
from mojiscope.engine.fields.places import damaged_places, format_of, is_a_sheet, syntax_in
from mojiscope.engine.messages import containers as say
from mojiscope.engine.messages import files as say_of_files
from mojiscope.engine.messages import verdicts
from mojiscope.engine.messages.binary import advice_for
from mojiscope.engine.messages.message import translated
from mojiscope.engine.output.diffs import only_to_read, unified_diff
from mojiscope.engine.output.losses import LossError
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Progress, Source, blocks_of
from mojiscope.engine.text.survey import Survey

MOST_FINDINGS, _MOST_OFFERS, _MOST_PARTS = 10_000, 10, 200
_DAMAGED = (Verdict.DAMAGED, Verdict.MIXED, Verdict.LEGACY)
_IN_DOUBT = (Verdict.AMBIGUOUS, Verdict.UNRECOVERABLE, Verdict.DOUBTFUL)
_WORST_FIRST = (*_DAMAGED, *_IN_DOUBT, Verdict.SOUND, Verdict.EMPTY, Verdict.NOT_TEXT)


def failure(job: Job, error: Exception) -> Outcome:
    if isinstance(error, ReadBackError):
        return Outcome(job, Status.HELD, reason=str(error))
    if isinstance(error, LossError):  # which cannot be sent from another process
        return Outcome(job, Status.FAILED, error=ValueError(str(error)), losses=tuple(error.losses))
    if not isinstance(error, OSError | ValueError):
        plain = {RecursionError: say_of_files.NESTED_TOO_DEEPLY, MemoryError: say_of_files.OUT_OF_MEMORY}
        message = plain.get(type(error), say_of_files.OWN_FAULT)
        error = ValueError(message(kind=type(error).__name__, cause=error))
    return Outcome(job, Status.FAILED, error=error)


def not_text(kind: str | None) -> str:
    """What it is, and a way to its text."""
    what = verdicts.NOT_TEXT(kind=translated(kind)) if kind else verdicts.BINARY()
    return f"{what} {advice_for(kind)}"


def with_details(outcome: Outcome, source: Source, plan: Plan, progress: Progress) -> Outcome:
    diagnosis = outcome.diagnosis
    if not diagnosis or not diagnosis.has_text or not (survey := diagnosis.survey):
        return outcome
    if plan.detail == "findings":
        return replace(
            outcome,
            findings=tuple(findings_in(source, diagnosis, MOST_FINDINGS, False, progress, plan.hints.format)),
        )
    if plan.detail == "places":
        syntax, places = syntax_in(source, diagnosis.best, plan.hints.format), []
        if syntax and survey.repairs + survey.offers and diagnosis.verdict is not Verdict.LEGACY:
            places = damaged_places(source, diagnosis.best, syntax, is_a_sheet(source), progress)
        return replace(
            outcome, format=format_of(source, diagnosis.best, syntax, plan.hints.format), places=tuple(places)
        )
    is_decided = plan.recipe or plan.settling.accept_doubtful
    if plan.options and plan.repair and survey.offers and not diagnosis.is_held and not is_decided:
        return replace(
            outcome,
            doubtful=tuple(findings_in(source, diagnosis, _MOST_OFFERS, True, progress, plan.hints.format)),
        )
    return outcome


def of_container(
    container: Container, parts: Iterable[Treated], job: Job, plan: Plan, progress: Progress
) -> Outcome:
    plan = replace(plan, hints=replace(plan.hints, format=None))
    tally, last = _Tally(), None
    for treated in parts:
        tally.add(treated.part.name, last := _of_part(treated, job, plan, progress))
    if last and container.is_transparent:
        title, is_table = container.title(), container.parts[0].kind is Kind.TABLE
        described = say.PACKED(inner=last.format, outer=title) if last.format and not is_table else title
        return replace(last, format=described, notes=(*last.notes, *container.remarks))
    return tally.outcome(container, job, plan)


def _of_part(treated: Treated, job: Job, plan: Plan, progress: Progress) -> Outcome:
    part, source, diagnosis, copy, notes, error = treated
    if error or not diagnosis:
        return failure(job, error or ValueError())
    status = status_before_writing(diagnosis, plan) or (Status.CONVERTED if copy else Status.UNCHANGED)
    outcome = with_details(Outcome(job, status, diagnosis, notes), source, plan, progress)
    if part.kept and plan.options and diagnosis.survey:  # none of its repairs is made
        outcome = replace(outcome, diagnosis=replace(diagnosis, survey=replace(diagnosis.survey, repairs=0)))
    if plan.detail != "diff" or not copy:
        return outcome
    target = plan.options.target if plan.options and part.kind is Kind.FILE else UTF_8
    name = name_in_a_diff(job) + b"/" + part.name.encode(errors="surrogateescape")
    encodings = diagnosis.best.sections[0].encoding, target
    return replace(outcome, diff=only_to_read(unified_diff(name, source, blocks_of(copy), encodings)))


def name_in_a_diff(job: Job) -> bytes:
    """Tools that apply a diff take no absolute path."""
    entry = job.entry
    return os.fsencode((entry.name if entry.path.is_absolute() else entry.path).as_posix())


def status_before_writing(diagnosis: Diagnosis, plan: Plan) -> Status | None:
    if plan.options is None:
        return Status.EXAMINED
    if diagnosis.verdict is Verdict.NOT_TEXT:
        return Status.SKIPPED
    return Status.HELD if diagnosis.is_held else None


class _Tally:
    """Sums up the parts of a file. A mailbox has very many, so only the first are kept whole."""

    def __init__(self) -> None:
        self._statuses, self._verdicts, self._survey = Counter[Status](), Counter[Verdict](), Survey()
        self._worst: Diagnosis | None = None
        self._listed: list[tuple[str, Outcome]] = []
        self._findings: list[Finding] = []
        self._diffs: list[bytes] = []
        self._unread = 0

    def add(self, name: str, outcome: Outcome) -> None:
        self._statuses[outcome.status] += 1
        self._findings += [finding._replace(part=name) for finding in outcome.findings]
        self._diffs.append(outcome.diff)
        self._unread += not outcome.diagnosis
        if diagnosis := outcome.diagnosis:
            self._verdicts[diagnosis.verdict] += 1
            self._worst = min(
                self._worst or diagnosis, diagnosis, key=lambda found: _WORST_FIRST.index(found.verdict)
            )
            if survey := diagnosis.survey:
                self._survey.repairs += survey.repairs
                self._survey.offers += survey.offers
                self._survey.undecodable += survey.undecodable
        is_noteworthy = not diagnosis or diagnosis.verdict in (*_DAMAGED, *_IN_DOUBT)
        if is_noteworthy and len(self._listed) < _MOST_PARTS:
            self._listed.append((name, replace(outcome, findings=(), diff=b"")))

    def outcome(self, container: Container, job: Job, plan: Plan) -> Outcome:
        held, changed = (
            self._statuses[Status.HELD] + self._statuses[Status.FAILED],
            self._statuses[Status.CONVERTED],
        )
        if plan.options is None:
            status = Status.EXAMINED
        elif changed or container.gives_text:
            status = Status.HELD if container.obstacle else Status.CONVERTED
        else:
            status = Status.HELD if held else Status.UNCHANGED
        return Outcome(
            job,
            status,
            self._diagnosis(container),
            (say.PARTS_LEFT(held),) if held and status is Status.CONVERTED else (),
            format=container.title(),
            findings=tuple(self._findings),
            diff=b"".join(self._diffs) if status is Status.CONVERTED else b"",
            has_parts=True,
            parts=tuple(self._listed),
            parts_held=held,
        )

    def _diagnosis(self, container: Container) -> Diagnosis:
        damaged, doubted = (
            sum(self._verdicts[verdict] for verdict in kind) for kind in (_DAMAGED, _IN_DOUBT)
        )
        doubted += self._unread
        worst = self._worst if self._worst and self._worst.has_text else Diagnosis.of_nothing(UTF_8)
        message = say.SOME_DAMAGED if damaged else say.SOME_IN_DOUBT if doubted else say.ALL_SOUND
        obstacle = container.obstacle if damaged else None
        return Diagnosis(
            worst.readings,
            worst.verdict if worst.has_text else Verdict.DOUBTFUL if doubted else Verdict.SOUND,
            worst.encoding_confidence,
            survey=self._survey,
            headline=(message if worst.has_text or doubted else say.NO_TEXT)(
                damaged or doubted, format=container.title()
            ),
            remarks=(*container.remarks, *filter(None, [obstacle])),
            obstacle=obstacle,
        )
