"""What each command prints as its outcomes come in, and the exit status that they add up to."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mojiscope.cli import project, report
from mojiscope.cli.system import FAILED, HELD
from mojiscope.engine.batch.folders import Entry
from mojiscope.engine.batch.names import Renaming, new_path
from mojiscope.engine.batch.outcomes import Outcome, Plan, Status, tally
from mojiscope.engine.detect.diagnosis import Verdict
from mojiscope.engine.fields.findings import Finding, Problem
from mojiscope.engine.messages import commands as say
from mojiscope.engine.messages import files
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.settings.project import Projects


class Reporter:
    def __init__(self, as_json: bool) -> None:
        self.as_json, self.statuses = as_json, Counter[Status]()
        self._names: dict[Path, str] = {}
        self._has_held_parts = self._has_name_problems = False

    def add_names(self, renamings: Sequence[Renaming], repaired: bool, problems: Sequence[str]) -> None:
        self._names = {renaming.path: renaming.new_name for renaming in renamings if renaming.is_sure}
        self._has_name_problems = bool(problems)
        self.show_names(renamings, repaired)
        for problem in problems:
            click.echo(escaped(problem), err=True)

    def wanted(self, entries: list[Entry]) -> list[Entry]:
        return entries

    def add(self, name: str, outcome: Outcome) -> None:
        self.statuses[outcome.status] += 1
        self._has_held_parts |= bool(outcome.parts_held)
        self.show(name, outcome)

    def finish(self, many: bool) -> int:
        if many:
            self.show_total()
        is_only_file_skipped = self.statuses[Status.SKIPPED] and not many
        if self.statuses[Status.FAILED] or is_only_file_skipped:
            return FAILED
        return HELD if self.statuses[Status.HELD] or self._has_held_parts or self._has_name_problems else 0

    def show(self, name: str, outcome: Outcome) -> None:
        raise NotImplementedError

    def show_names(self, renamings: Sequence[Renaming], repaired: bool) -> None:
        for renaming in renamings:
            click.echo(escaped(files.ABOUT_FILE(path=renaming.path, remark=renaming)), err=True)
        if self._names and not repaired:
            click.echo(say.TRY_NAMES(), err=True)

    def show_total(self) -> None:
        click.echo(say.TOTAL(self.statuses.total(), tally=tally(self.statuses)), err=True)

    def show_record(self, record: dict[str, Any], err: bool = False) -> None:
        """In ASCII, so that it is safe in any terminal and keeps file names that are not Unicode."""
        repaired = new_path(path := Path(record["path"]), self._names)
        click.echo(
            json.dumps(record | ({"repaired_path": str(repaired)} if repaired != path else {})), err=err
        )


class Detection(Reporter):
    def __init__(self, as_json: bool, explain: bool) -> None:
        super().__init__(as_json)
        self._explain = explain

    def show(self, name: str, outcome: Outcome) -> None:
        if self.as_json:
            self.show_record(report.record(name, outcome))
        else:
            click.echo(report.detection(name, outcome, self._explain), err=not outcome.diagnosis)


class Check(Reporter):
    def __init__(self, as_json: bool, strict: bool) -> None:
        super().__init__(as_json)
        self._strict, self._counted, self._passed_over = strict, 0, 0
        self._unchecked, self._projects = 0, Projects()

    def wanted(self, entries: list[Entry]) -> list[Entry]:
        return project.not_excluded(entries, self._projects)

    def show(self, name: str, outcome: Outcome) -> None:
        self._show_unchecked(name, outcome)
        allowed = self._projects.of(Path(name)).encodings_allowed(Path(name))
        for finding in project.without_allowed(outcome, allowed).findings:
            self._show_finding(name, finding)
        for inner, failed in [(name, outcome), *((f"{name}:{part}", own) for part, own in outcome.parts)]:
            if failed.error and self.as_json:
                self.show_record(report.record(inner, failed))
            elif failed.error:
                click.echo(report.conversion(inner, failed, Plan()), err=True)

    def show_names(self, renamings: Sequence[Renaming], repaired: bool) -> None:
        for renaming in renamings:
            finding = Finding(
                Problem.NAME, str(renaming), renaming.is_sure, renaming.path.name, renaming.new_name
            )
            self._show_finding(str(renaming.path), finding)

    def show_total(self) -> None:
        total = say.CHECKED(self.statuses.total() - self._unchecked, findings=say.FINDINGS(self._counted))
        total = say.NOT_ALL_CHECKED(self._unchecked, total=total) if self._unchecked else total
        click.echo(say.NOT_COUNTED(self._passed_over, total=total) if self._passed_over else total, err=True)

    def finish(self, many: bool) -> int:
        return FAILED if super().finish(many or bool(self._passed_over)) or self._counted else 0

    def _show_unchecked(self, name: str, outcome: Outcome) -> None:
        """It is no finding, since a hook is given every file of a commit. A folder's are only counted."""
        diagnosis = outcome.diagnosis
        self._unchecked += outcome.is_binary
        if not diagnosis or not outcome.job.entry.is_named:
            return
        if outcome.is_binary:
            click.echo(
                escaped(say.NOT_CHECKED(name=name, detail=outcome.reason or diagnosis.summary)), err=True
            )
        elif outcome.has_parts and diagnosis.verdict is Verdict.SOUND:
            for remark in diagnosis.remarks:  # of members and messages that are locked
                click.echo(escaped(files.ABOUT_FILE(path=name, remark=remark)), err=True)

    def _show_finding(self, name: str, finding: Finding) -> None:
        if not (finding.is_sure or self._strict):
            self._passed_over += 1
            return
        self._counted += 1
        click.echo(
            json.dumps(report.finding_record(name, finding))
            if self.as_json
            else report.finding(name, finding)
        )


class Conversion(Reporter):
    def __init__(self, as_json: bool, plan: Plan, quiet: bool, takes_stdout: bool) -> None:
        """`takes_stdout` if the copy or its diff goes to standard output."""
        super().__init__(as_json)
        self._plan, self._quiet, self._takes_stdout = plan, quiet, takes_stdout

    def show(self, name: str, outcome: Outcome) -> None:
        plan = self._plan
        if outcome.diff:
            _show_diff(outcome.diff)
        if self.as_json:
            self.show_record(report.conversion_record(name, outcome), self._takes_stdout)
        elif self._is_worth_telling(outcome):
            click.echo(report.conversion(name, outcome, plan), err=True)

    def show_names(self, renamings: Sequence[Renaming], repaired: bool) -> None:
        if self._quiet or self.as_json:
            return
        message = say.NAME_WOULD_BE_REPAIRED if self._plan.dry_run else say.NAME_REPAIRED
        for renaming in renamings:
            if repaired and renaming.is_sure:
                click.echo(escaped(message(path=renaming.path, name=renaming.new_name)), err=True)
        super().show_names(
            [renaming for renaming in renamings if not (repaired and renaming.is_sure)], repaired
        )

    def show_total(self) -> None:
        if not (self._quiet or self.as_json):
            total = say.DRY_TOTAL if self._plan.dry_run else say.TOTAL
            click.echo(total(self.statuses.total(), tally=tally(self.statuses)), err=True)

    def _is_worth_telling(self, outcome: Outcome) -> bool:
        if outcome.status in (Status.FAILED, Status.HELD) or outcome.parts_held:
            return True
        if outcome.status is Status.SKIPPED:
            return not (self._quiet and outcome.job.entry.depth)
        diagnosis, lists_all = outcome.diagnosis, self._plan.dry_run and self._plan.detail != "diff"
        is_odd = diagnosis and (diagnosis.remarks or diagnosis.verdict not in (Verdict.SOUND, Verdict.EMPTY))
        return not self._quiet and bool(outcome.notes or is_odd or lists_all)


def _show_diff(diff: bytes) -> None:
    """Byte for byte into a file or a pipe, so that it can be applied."""
    if not sys.stdout.isatty():
        click.echo(diff, nl=False)
        return
    for line in diff.decode(errors="surrogateescape").split("\n")[:-1]:
        shown = "\t".join(map(escaped, line.removesuffix("\r").split("\t")))
        click.secho(shown, fg={"-": "red", "+": "green", "@": "cyan"}.get(line[:1]))
