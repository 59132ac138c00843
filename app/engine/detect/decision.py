"""Turns ranked encodings and writers into readings, each with the chance that its text is right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding, Kind, has_undecodable
from mojiscope.engine.detect.deliberate import seems_deliberate
from mojiscope.engine.detect.ranking import Candidate, Ranking
from mojiscope.engine.detect.trust import chance_of_damage, chance_of_real_text, gains_real_words, left_alike
from mojiscope.engine.detect.writers import Finding
from mojiscope.engine.model import priors
from mojiscope.engine.model.fitted import probability
from mojiscope.engine.propose.excerpts import Excerpt
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading

_MOST_RIVALS = 3
_A_LINE_UNSEEN, _A_LINE_EITHER_WAY = 0.3, 0.25


@dataclass(frozen=True)
class Decision:
    readings: list[Reading]
    """Best first."""
    encoding_confidence: float
    """The probability that the best reading decodes rightly, whatever is true of its repairs."""

    def led_by(self, obvious: Reading) -> "Decision":
        first, *others = self.readings
        if first.stories != obvious.stories:
            first, others = obvious, self.readings
        lead = replace(first, sections=obvious.sections, confidence=max(first.confidence, obvious.confidence))
        rest = [replace(each, confidence=min(each.confidence, 1 - lead.confidence)) for each in others]
        return Decision([lead, *rest], max(self.encoding_confidence, lead.confidence))


def decide(
    ranking: Ranking,
    findings: Sequence[Finding],
    typical: Sequence[Excerpt],
    marks: Repairer | None,
    unexplained: int = 0,
) -> Decision:
    """`findings` are about the text in `ranking.base`; with none, it is as the best candidate has it."""
    best = ranking.candidates[0]
    stands = ranking.is_declared(ranking.encoding) or any(
        each.story == ranking.first_story for each in findings
    )
    first = ranking.first_story if stands else AS_IS
    judged = [
        (each, _trust(each, ranking, typical, unexplained)) for each in findings if _has_evidence(each, first)
    ]
    kept = [(each, trust) for each, trust in judged if _is_worth_keeping(each, trust, first)]
    is_plain = all(each.story == ranking.first_story for each, _ in kept)
    decodings = {each.story.decoding for each, _ in kept} | ({ranking.first_story} if is_plain else set())
    if decodings == {ranking.first_story}:
        encoding_confidence = best.probability * (real := _chance_of_real_text(ranking) if is_plain else 1.0)
    else:
        encoding_confidence = real = 1.0
    if not is_plain:
        # Garbled text in a legacy encoding is decoded rightly only if the whole story holds.
        decoded = [(each, trust) for each, trust in kept if each.story.decoding.steps]
        encoding_confidence *= prod(
            trust
            if trust >= priors.SURE or not each.story.is_damage
            else min(trust, 1 - trust) * 2 * priors.UNEXPLAINED_LINES
            for each, trust in decoded
        )
    left_out = [(each, trust) for each, trust in judged if not any(each is other for other, _ in kept)]
    encoding_confidence *= prod(1 - trust for each, trust in left_out if each.story.decoding.steps)
    repairs = prod(
        trust if trust >= priors.SURE else 1 - trust for each, trust in judged if each.story.is_damage
    )

    def reading(section: Section, confidence: float, like: Candidate | None = None) -> Reading:
        labels = like.labels if like else section.encodings
        evidence = tuple(each for each in ranking.proposals if each.encoding in labels)
        sample = like.text if like and section.repairer == like.section.repairer else ""
        return Reading(
            (section,),
            min(confidence, priors.MOST_CONFIDENCE),
            like.language if like else None,
            labels[1:] if like else (),
            evidence,
            sample,
        )

    boms = replace(marks or Repairer(), bom_trust=1.0) if ranking.has_bom else marks or Repairer()
    if is_plain:
        section = replace(best.section, repairer=best.section.repairer or (boms if marks else None))
        lead, rivals = [reading(section, encoding_confidence * repairs, best)], ranking.candidates[1:]
    else:
        writers = _writers(kept, typical, ranking.first_story)
        section = _section(ranking.base, writers, boms)
        main = reading(
            section, encoding_confidence * repairs, best if decodings == {ranking.first_story} else None
        )
        lead = [replace(main, language=writers[0].language if writers[0].is_applied else best.language)]
        weakest, trust = min(kept, key=lambda each: (each[0].probability, -len(each[0].words)))
        for story, share in weakest.rivals[:_MOST_RIVALS]:
            swapped = [
                replace(each, story=story, language=None) if each.story == weakest.story else each
                for each in writers
            ]
            if trust >= priors.SURE or not story.is_damage:
                lead.append(
                    reading(
                        _section(ranking.base, swapped, boms), main.confidence * share / weakest.probability
                    )
                )
        rivals = ranking.candidates[
            not main.stories and not main.encodings[1:] and decodings == {ranking.first_story} :
        ]
    rest = max(0.0, real - sum(each.confidence for each in lead)) if not is_plain else real
    others = [
        reading(each.section, min(each.probability * rest, lead[0].confidence), each)
        for each in [*rivals, *ranking.hopeless]
        if ranking.case.hints.thorough
    ]
    ordered = sorted([*lead[1:], *others], key=lambda each: -each.confidence)
    return Decision([lead[0], *ordered], min(encoding_confidence, priors.MOST_CONFIDENCE))


def _trust(finding: Finding, ranking: Ranking, typical: Sequence[Excerpt], unexplained: int) -> float:
    story, text, hints = finding.story, "\n".join(finding.texts), ranking.case.hints
    if story == AS_IS:
        return 1.0
    if not story.is_damage or story.pattern:
        is_known = ranking.is_declared(story.origin) or hints.is_known_in([text])
        chance = finding.probability * chance_of_real_text(text, story.origin, is_known)
        return chance * probability(finding.margin)
    if hints.is_known_in([text]) and not hints.is_known_in(each.text for each in finding.excerpts):
        return finding.probability
    chance = chance_of_damage(finding, typical, unexplained, hints.thorough)
    return (
        min(chance, priors.MAYBE_DELIBERATE)
        if chance > priors.MAYBE_DELIBERATE and seems_deliberate(finding)
        else chance
    )


def _has_evidence(finding: Finding, first: Story) -> bool:
    """Lines that the file's encoding can read are in another only if that makes real words of them."""
    if (
        finding.story.is_damage
        or finding.story.pattern
        or finding.story == AS_IS
        or _is_needed(finding, first)
    ):
        return True
    before = "\n".join(first.undo_roughly(each.text) for each in finding.excerpts)
    return gains_real_words(before, "\n".join(finding.texts))


def _is_needed(finding: Finding, first: Story) -> bool:
    return finding.story == first or any(
        has_undecodable(first.undo_roughly(each.text)) for each in finding.excerpts
    )


def _is_worth_keeping(finding: Finding, trust: float, first: Story) -> bool:
    if finding.story.is_damage:
        return trust >= priors.WORTH_OFFERING
    return finding.margin > 0 and (trust > 0.5 or _is_needed(finding, first))


def _chance_of_real_text(ranking: Ranking) -> float:
    """Valid UTF-8 proves itself, and the user's word is taken."""
    best, hints = ranking.candidates[0], ranking.case.hints
    encoding = best.section.encoding
    if (
        ranking.is_given
        or (encoding is UTF_8 and not best.section.repairer)
        or encoding.kind is Kind.STATEFUL
        or not hints.thorough
    ):
        return 1.0
    is_known = ranking.is_declared(encoding) or hints.is_known_in([best.text])
    return chance_of_real_text(ranking.more_text, encoding, is_known)


def _writers(kept: list[tuple[Finding, float]], typical: Sequence[Excerpt], first: Story) -> list[Writer]:
    """The commonest first. Text that no kept story explains is read as it was."""
    counts = {each.story: float(len({*typical} & {*each.excerpts})) for each, _ in kept}
    writers = {
        each.story: Writer(
            each.story, 0.0, trust, each.language, each.lost_bytes, each.may_have_dropped_bytes
        )
        for each, trust in kept
    }
    if rest := {*typical}.difference(*(each.excerpts for each, _ in kept)):
        alike = len({each for story in counts for each in left_alike(story, rest, first)})
        counts[first] = counts.get(first, 0) + len(rest) - alike * (1 - _A_LINE_EITHER_WAY)
        writers.setdefault(first, Writer(first))
    order = sorted(counts, key=lambda story: (bool(story.pattern), -counts[story]))
    shares = np.array([counts[story] + _A_LINE_UNSEEN for story in order])
    prices = dict(
        zip(order, np.minimum(-np.log(shares / shares.sum()), priors.RAREST_WRITER).tolist(), strict=True)
    )
    for story in order:
        prices[story] += priors.LEGACY_AMONG_SOUND * (
            order[0] == AS_IS and story.is_damage and not story.checks_itself
        )
    return [replace(writers[story], price=prices[story]) for story in order]


def _section(base: Encoding, writers: list[Writer], boms: Repairer) -> Section:
    """Where all the writers' bytes are in one encoding, the section is in that one."""
    (decoding, *others) = {each.story.decoding for each in writers}
    knows_its_page = any(each.story.was_saved_on_a_mac for each in writers)  # which tells what `_` stands for
    if decoding.steps and not (others or decoding.is_damage or decoding.pattern or knows_its_page):
        base = decoding.origin
        writers = [replace(each, story=Story(each.story.steps[:-1])) for each in writers]
    if all(each.story != AS_IS for each in writers):
        as_is = Writer(price=priors.RAREST_WRITER, language=writers[0].language)
        writers = [as_is, *writers] if writers[0].story.pattern else [*writers, as_is]
    return Section(base, replace(boms, writers=tuple(writers)) if writers[1:] or boms.blanks else None)
