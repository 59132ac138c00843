"""Finishes a table with the scorer, which knows words, capitals and signs, and gives each its probability."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMNS, Costs
from mojiscope.engine.repair.substituted import Letter
from mojiscope.engine.text.source import Progress

ANY_DIGIT = "0"
"""No text tells one digit from another."""
_PASSES, _MOST_PLACES, _LONGEST_WORD = 3, 10, 30
_TAKEN_TWICE, _A_LIGATURE, _OVERCONFIDENCE, _SETTLED = 3.0, 4.0, 0.4, 0.99


def polished(
    text: str, choices: Mapping[str, Sequence[str]], language: str, progress: Progress
) -> dict[str, Letter]:
    """`choices` has what each symbol may stand for, the likeliest first."""
    words, counts = [word[:_LONGEST_WORD] for word in text.split()], Counter(text)
    table = {symbol: Letter(symbol, own[0], float(len(own) == 1)) for symbol, own in choices.items()}
    places = {symbol: _places_of(symbol, words) for symbol in choices}
    for done in range(_PASSES):
        before = [letter.text for letter in table.values()]
        for symbol in sorted(choices, key=lambda symbol: -counts[symbol]):
            if table[symbol].probability < _SETTLED and places[symbol]:
                progress(done, _PASSES)
                costs = _costs(symbol, choices[symbol], places[symbol], table, language)
                costs += (
                    _sharing(symbol, choices[symbol], table, counts) * len(places[symbol]) / counts[symbol]
                )
                costs += [_A_LIGATURE if len(choice) > 1 else 0.0 for choice in choices[symbol]]
                weights = np.exp((costs.min() - costs) * _OVERCONFIDENCE)
                table[symbol] = Letter(symbol, choices[symbol][int(costs.argmin())], float(1 / weights.sum()))
        if before == [letter.text for letter in table.values()]:
            break
    return table


def _places_of(symbol: str, words: list[str]) -> list[str]:
    """Some of its words, each between its neighbours, which tell a capital or a full stop."""
    firsts = {word: at for at, word in reversed(list(enumerate(words))) if symbol in word}
    chosen = sorted(firsts.values())[:: len(firsts) // _MOST_PLACES + 1]
    return [f" {' '.join(words[at - 1 : at + 2]) if at else '. ' + ' '.join(words[:2])} " for at in chosen]


def _costs(
    symbol: str, choices: Sequence[str], places: list[str], table: dict[str, Letter], language: str
) -> Costs:
    known = {ord(other): letter.text for other, letter in table.items()}
    texts = [place.translate(known | {ord(symbol): choice}) for choice in choices for place in places]
    costs: Costs = text_costs(texts)[:, COLUMNS.index(language)].reshape(len(choices), -1).sum(axis=1)
    return costs


def _sharing(symbol: str, choices: Sequence[str], table: dict[str, Letter], counts: Counter[str]) -> Costs:
    """A table seldom has one character twice."""
    loads, own = Counter[str](), counts[symbol]
    for other, letter in table.items():
        if other != symbol and letter.text != ANY_DIGIT:
            loads[letter.text] += counts[other]
    return np.array(
        [
            _TAKEN_TWICE + (own + load) * log(own + load) - own * log(own) - load * log(load) if load else 0.0
            for load in map(loads.__getitem__, choices)
        ],
        np.float32,
    )
