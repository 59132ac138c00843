"""Turns a ranking of encodings and a decision into readings, each with the chance that its text is right."""

from dataclasses import dataclass, replace
from math import prod

from mojiscope.engine.charsets.catalogue import UTF_8, encoding_of_bom
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.detect.decision import Decision, chance_of_real_text
from mojiscope.engine.detect.ranking import Candidate, Ranking
from mojiscope.engine.model import priors
from mojiscope.engine.repair.components import SPARE_AS_IS, Mixture
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading

_MOST_RIVALS = 3


@dataclass(frozen=True)
class Readings:
    readings: list[Reading]
    """Best first."""
    encoding_confidence: float
    """The probability that the best reading decodes rightly, whatever is true of its repairs."""


def readings_of(ranking: Ranking, decision: Decision, repairer: Repairer) -> Readings:
    """`repairer` is for the text in `ranking.base`."""
    best, mixture = ranking.candidates[0], repairer.mixture
    seen = [component for component in mixture if not component.is_spare]
    is_as_ranked = {part.story.decoding for part in mixture if part.is_at_work} <= {ranking.first_story}
    is_plain = all(component.story == ranking.first_story for component in seen)
    real = _chance_of_real_text(ranking) if is_plain else 1.0
    decodes = decision.chance_of_decodings(ranking.first_story, is_plain)
    decodes *= best.probability * real if is_as_ranked else 1.0
    decodes *= prod(part.probability for part in mixture if part.story.pattern and not part.story.is_damage)

    section = best.section if best.section.repairer else _section(ranking.base, repairer)
    confidence = decodes * _chance_of_repairs(decision, ranking.case.hints.guess)
    lead = _reading(ranking, section, confidence, best if is_as_ranked else None)
    if not is_plain and mixture[0].probability >= priors.SURE:
        lead = replace(lead, language=mixture[0].language)
    rivals = _rivals(ranking, decision, repairer, lead.confidence)
    if ranking.case.hints.thorough:
        rest = real if is_plain else max(0.0, 1 - sum(reading.confidence for reading in [lead, *rivals]))
        others = ranking.candidates[1:] if is_as_ranked and not lead.stories else ranking.candidates
        for other in [*others, *ranking.hopeless]:
            rivals.append(_reading(ranking, other.section, other.probability * rest, other))
    rivals = [replace(rival, confidence=min(rival.confidence, lead.confidence)) for rival in rivals]
    rivals.sort(key=lambda rival: -rival.confidence)
    return Readings([lead, *rivals], min(decodes, priors.MOST_CONFIDENCE))


def _chance_of_repairs(decision: Decision, guess: bool) -> float:
    """That of the least sure repair that is applied. With none, that the text is as sound as it is left."""
    if decision.table:
        return decision.table.probability if guess else 1 - decision.table.probability
    damage = (judged for judged in decision.stories if judged.story.is_damage)
    chances = [chance for judged in damage for chance in judged.probabilities.values()]
    applied = [chance for chance in chances if chance >= priors.SURE]
    return min(applied) if applied else 1 - max(chances, default=0.0)


def _rivals(ranking: Ranking, decision: Decision, repairer: Repairer, confidence: float) -> list[Reading]:
    """With the most contested story replaced."""
    contested = [
        judged
        for judged in decision.stories
        if judged.rivals and judged.story in repairer.stories
        if judged.probability >= priors.SURE or not judged.story.is_damage
    ]
    if not contested or not ranking.case.hints.thorough:
        return []
    weakest, readings = max(contested, key=lambda judged: judged.rivals[0][1]), []
    for story, odds in weakest.rivals[:_MOST_RIVALS]:
        mixture = tuple(
            replace(component, story=story, language=None) if component.story == weakest.story else component
            for component in repairer.mixture
        )
        section = _section(ranking.base, replace(repairer, mixture=mixture))
        readings.append(_reading(ranking, section, confidence * odds))
    return readings


def _reading(ranking: Ranking, section: Section, confidence: float, like: Candidate | None = None) -> Reading:
    labels = like.labels if like else section.encodings
    return Reading(
        (section,),
        min(confidence, priors.MOST_CONFIDENCE),
        like.language if like else None,
        labels[1:] if like else (),
        tuple(proposal for proposal in ranking.proposals if proposal.encoding in labels),
        like.text if like and section.repairer == like.section.repairer else "",
    )


def _chance_of_real_text(ranking: Ranking) -> float:
    """Valid UTF-8 and a BOM prove themselves, and the user's word is taken."""
    best, hints, encoding = ranking.candidates[0], ranking.case.hints, ranking.encoding
    is_unicode = encoding in (UTF_8, encoding_of_bom(ranking.sample.head))
    is_proven = (is_unicode and not best.section.repairer) or encoding.kind is Kind.STATEFUL
    if ranking.is_given or is_proven or not hints.thorough:
        return 1.0
    is_known = ranking.is_declared(encoding) or hints.is_known_in([best.text])
    return chance_of_real_text(ranking.more_text, encoding, is_known)


def _section(base: Encoding, repairer: Repairer) -> Section:
    """Where all the components' bytes are in one encoding, the section is in that one."""
    seen = [component for component in repairer.mixture if not component.is_spare]
    decoding, *others = {component.story.decoding for component in seen}
    knows_its_page = any(part.story.was_saved_on_a_mac for part in seen)  # which tells what `_` stands for
    if decoding.steps and not (others or decoding.is_damage or decoding.pattern or knows_its_page):
        mixture: Mixture = tuple(replace(part, story=Story(part.story.steps[:-1])) for part in seen)
        if all(component.story != AS_IS for component in mixture):
            mixture = (*mixture, replace(SPARE_AS_IS, language=mixture[0].language))
        base, repairer = decoding.origin, replace(repairer, mixture=mixture)
    return Section(base, repairer if repairer.has_work else None)
