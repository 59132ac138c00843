"""Fits the shares of a column's components, by expectation and maximisation."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp

import numpy as np

from mojiscope.engine.model import priors
from mojiscope.engine.model.fitted import probability
from mojiscope.engine.model.scorer import total
from mojiscope.engine.model.tables import Costs
from mojiscope.engine.repair.components import Component
from mojiscope.engine.repair.word_costs import NO_TEXT, contests

_ROUNDS = 8
_UNSEEN = 0.3
"""Each component counts as so many words more than were seen to follow it."""


def with_shares(mixture: Sequence[Component], words: Sequence[str]) -> list[Component]:
    """Only words that two components read differently count, since only for such words do shares matter.

    So once a misreading explains all the words that it can change, the next follows too, unless it reads
    much better as it is; and sound words that it cannot have given say nothing against it.
    """
    costs, texts, _ = contests(words, mixture)
    is_contested = ((texts != texts.max(axis=1, keepdims=True)) & (texts != NO_TEXT)).any(axis=1)
    likelihoods, counts = np.exp(-costs[is_contested]), np.ones(len(mixture))
    for _ in range(_ROUNDS):
        posteriors = likelihoods * counts
        counts = (posteriors / posteriors.sum(axis=1, keepdims=True)).sum(axis=0) + _UNSEEN
    shares = counts / counts.sum()
    for at in (at for at, component in enumerate(mixture) if component.is_throughout):
        chance = _chance_of_all(costs[is_contested], at)
        shares *= 1 - chance
        shares[at] += chance
    prices = -np.log(np.maximum(shares, exp(-priors.RAREST_COMPONENT)))
    return [
        replace(component, price=price) for component, price in zip(mixture, prices.tolist(), strict=True)
    ]


def _chance_of_all(costs: Costs, component: int) -> float:
    """That every word follows it, and not half of them. Most accidents befall a whole column."""
    by_word = np.log(2) - (costs[:, component] - total(costs))
    return probability(priors.SHARES[0.5] - priors.SHARES[1.0] + float(by_word.sum()))
