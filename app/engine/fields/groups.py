"""Judges each column or key by itself, and keeps that judgement where it reads better than the file's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from math import prod
from typing import NamedTuple

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable, with_replacements
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.detect.pipeline import best_reading, diagnose_source
from mojiscope.engine.fields.samples import Samples
from mojiscope.engine.formats.syntax import Group
from mojiscope.engine.model import priors
from mojiscope.engine.model.scorer import text_costs, total
from mojiscope.engine.repair.misfits import misfits
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.steps import Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.source import BytesSource, Progress

_MOST_JUDGED, _MOST_COMPARED, _LONGEST_COMPARED = 60, 60, 200


class Judged(NamedTuple):
    default: Repairer | None
    """The file's, in the light of its groups."""
    own: tuple[tuple[Group, Repairer | None], ...]
    """Every group, the largest first."""
    encoding_confidence: float
    """That all their bytes are decoded rightly. 0 unless each that needs decoding was judged."""


def diagnose_values(text: str, encoding: Encoding, hints: Hints, given: Encoding | None = None) -> Diagnosis:
    """Of values from a file in `encoding`. In UTF-8, their undecodable bytes may yet be any other's."""
    if encoding is UTF_8 and has_undecodable(text):
        data = text.encode(errors="surrogateescape")
    else:
        data, given, hints = with_replacements(text, " ").encode(), UTF_8, replace(hints, content_type=None)
    data = data.removeprefix(UTF_8.bom)
    if hints.thorough or not data:
        return diagnose_source(BytesSource(data), hints, given)
    return Diagnosis((best_reading(data, hints, given),), Verdict.SOUND, 1.0)


def repairer_in_utf8(section: Section) -> Repairer | None:
    """One that gives the section's text from the same bytes, read as UTF-8."""
    if section.encoding is UTF_8 or not section.encoding.ascii_compatible:
        return section.repairer if works_by_words(section) else None
    repairer, decoding = section.repairer or Repairer(), Step(section.encoding.label, "utf-8")
    writers = [replace(each, story=Story((*each.story.steps, decoding))) for each in repairer.writers]
    return replace(repairer, writers=(*writers, Writer(price=priors.RAREST_WRITER)))


def works_by_words(section: Section) -> bool:
    """Damage that changes ASCII too hides a file's format, or any value's."""
    return not section.repairer or all(each.keeps_ascii for each in section.repairer.stories)


def judge_groups(
    samples: Samples, default: Repairer | None, encoding: Encoding, hints: Hints, progress: Progress
) -> Judged:
    texts = {group: "\n".join(samples.groups[group]) + "\n" for group, _ in samples.sizes.most_common()}
    found: dict[Group, Diagnosis] = {}
    for rank, (group, text) in enumerate(islice(texts.items(), _MOST_JUDGED)):
        progress(rank, len(texts))
        if default and len(texts) > 1 and _is_open(group, text, default):
            found[group] = diagnose_values(text, encoding, hints)
    by_itself = {
        group: repairer_in_utf8(each.best.sections[0]) for group, each in found.items() if each.has_text
    }
    # What the whole file only suggests, one column may prove: its words are real, where names are not.
    writers = (writer for each in by_itself.values() if each for writer in each.writers)
    default = default and _with_trust(
        default, {each.story: each.trust for each in writers if each.is_applied}
    )
    own, confidences = [], []
    for group, text in texts.items():
        repairer, confidence = default, float(not has_undecodable(text))
        if default and group in by_itself:
            alone = with_rare_writers(
                _without_deliberate(_without_strays(by_itself[group], default), default), default
            )
            rivals = {default}
            if alone and alone.applied_stories:  # a story of its own must beat the file's doubtful one too
                rivals.add(_with_trust(default, dict.fromkeys(default.stories, 1.0)))
            if all(reads_better(text, alone, rival, hints) for rival in rivals):
                repairer = alone
            if _repaired(text, alone) == _repaired(text, repairer):
                confidence = found[group].encoding_confidence
        own.append((group, repairer))
        confidences.append(confidence)
    return Judged(default, tuple(own), prod(confidences))


def _with_trust(default: Repairer, trusts: Mapping[Story, float]) -> Repairer:
    """For those of its legacy misreadings that it only offers. If none changes, it is the same object."""
    writers = tuple(
        each
        if each.is_applied or each.story.checks_itself
        else replace(each, trust=trusts.get(each.story, each.trust))
        for each in default.writers
    )
    return default if writers == default.writers else replace(default, writers=writers)


def with_rare_writers(repairer: Repairer | None, other: Repairer | None) -> Repairer | None:
    """A sample may lack what `other` has seen elsewhere. Only stories that cannot fit by chance are taken."""
    if not other:
        return repairer
    own = repairer or replace(other, writers=(Writer(),))
    rare = [
        replace(each, price=priors.RAREST_WRITER)
        for each in other.writers
        if each.story not in own.stories and (each.story.checks_itself or each.story.decoding.steps)
    ]
    return replace(own, writers=(*own.writers, *rare), blanks=own.blanks or other.blanks)


def reads_better(text: str, repairer: Repairer | None, rival: Repairer | None, hints: Hints) -> bool:
    """Whether the lines on which they differ gain more than the stories that `rival` lacks cost."""
    ours, theirs = (_repaired(text, each).split("\n") for each in (repairer, rival))
    pairs = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]][:_MOST_COMPARED]
    if not pairs:
        return False
    known = rival.stories if rival else [AS_IS]
    price = sum(each.price for each in (repairer.stories if repairer else ()) if each not in known)
    ours, theirs = map(list, zip(*pairs, strict=True))
    return _price(ours, hints) + price < _price(theirs, hints)


def _is_open(group: Group, text: str, default: Repairer) -> bool:
    """Where only UTF-8 was misread and all reads well now, there is nothing more to learn."""
    if group.is_loose or not default.has_stories:
        return False
    return not all(each.checks_itself for each in default.stories) or bool(
        len(misfits(_repaired(text, default)))
    )


def _without_strays(repairer: Repairer | None, default: Repairer) -> Repairer | None:
    """In a file with one legacy misreading, another that fits a few names of one column does so by chance."""
    if not repairer or all(each.checks_itself for each in default.applied_stories):
        return repairer
    main, *others = repairer.writers
    own = [
        each
        for each in others
        if each.story in default.stories or each.story.checks_itself or not each.story.is_damage
    ]
    return replace(repairer, writers=(main, *own))


def _without_deliberate(repairer: Repairer | None, default: Repairer) -> Repairer | None:
    """UTF-8 proves itself, so the whole file doubts it only for what stands around it."""
    doubted = {
        each.story: each for each in default.writers if each.story.checks_itself and not each.is_applied
    }
    if not repairer or not doubted:
        return repairer
    return replace(repairer, writers=tuple(doubted.get(each.story, each) for each in repairer.writers))


def _repaired(text: str, repairer: Repairer | None) -> str:
    return repairer.repair(text).text if repairer else text


def _price(values: Sequence[str], hints: Hints) -> float:
    """In one language, or each in its own, as in a column of names."""
    costs = text_costs([f" {with_replacements(each[:_LONGEST_COMPARED])} " for each in values])
    prices = hints.language_prices
    return float(min(total(costs.sum(axis=0) + prices), total(costs + prices).sum()))
