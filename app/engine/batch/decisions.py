"""Puts what the user has said, in a recipe or in options, over a diagnosis."""

from typing import NamedTuple

from mojiscope.engine.batch.outcomes import Plan
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import Container, Part
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.review.replay import as_decided, replayed, replayed_on_parts
from mojiscope.engine.text.choices import NO_CHOICES, Choices
from mojiscope.engine.text.source import Progress, Source


class Decision(NamedTuple):
    diagnosis: Diagnosis
    """It leads with the reading to follow."""
    choices: Choices


def decide_text(
    source: Source, diagnosis: Diagnosis, plan: Plan, progress: Progress
) -> tuple[Decision, list[str]]:
    """With notes for the user."""
    choices, notes = NO_CHOICES, list[str]()
    if plan.recipe and diagnosis.has_text:
        recipe, notes = replayed(plan.recipe, source, diagnosis, plan.hints)
        diagnosis, choices = as_decided(diagnosis, recipe, source, progress), recipe.choices
    return Decision(*plan.settling.applied(source, diagnosis, choices, progress)), notes


def decide_parts(
    container: Container, encoding: Encoding | None, plan: Plan, progress: Progress
) -> tuple[dict[Part, Decision], list[str]]:
    """Only for the parts that are not simply left to the diagnosis."""
    recipes, notes = (
        replayed_on_parts(plan.recipe, container, plan.hints, progress) if plan.recipe else ({}, [])
    )
    decisions = {
        part: Decision(as_decided(diagnosis, recipe, part.open()), recipe.choices)
        for part, (recipe, diagnosis) in recipes.items()
    }
    examined = ContainerExport(container, plan.hints, None, encoding=encoding)
    for treated in examined.treated(progress) if plan.settling else ():
        if treated.diagnosis:
            usual = decisions.get(treated.part) or Decision(treated.diagnosis, NO_CHOICES)
            settled = Decision(*plan.settling.applied(treated.source, *usual, progress))
            # A sheet may owe its repairs to the others, so it is not judged again without them.
            if settled.diagnosis is not usual.diagnosis or treated.part.book:
                decisions[treated.part] = settled
    return decisions, notes
