"""Examines the parts of a file or a database as a plan says, and prepares their copy."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from mojiscope.engine.batch.decisions import decide_parts
from mojiscope.engine.batch.details import of_container
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import Container
from mojiscope.engine.containers.export import ContainerExport, Treated
from mojiscope.engine.review.changes import Change, changes_in_part
from mojiscope.engine.text.source import Progress


def examine_parts(
    container: Container,
    job: Job,
    plan: Plan,
    encoding: Encoding | None,
    record: Callable[[Iterable[Change]], None],
    progress: Progress,
) -> tuple[Outcome, ContainerExport]:
    decisions, notes = decide_parts(container, encoding, plan, progress)
    decided = {
        part: (diagnosis.best, choices)
        for part, (diagnosis, choices) in decisions.items()
        if diagnosis.has_text and not diagnosis.is_held
    }
    export = ContainerExport(container, plan.hints, plan.options, decided, plan.repair, encoding)

    def parts() -> Iterator[Treated]:
        for treated in export.treated(progress):
            record(changes_in_part(export, treated, progress))
            known = decisions[treated.part].diagnosis if treated.part in decided else treated.diagnosis
            yield treated._replace(diagnosis=known)

    outcome = of_container(container, parts(), job, plan, progress)
    return replace(outcome, notes=(*outcome.notes, *notes)), export
