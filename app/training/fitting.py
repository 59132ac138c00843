"""Fits the models of `engine.model.fitted`, on what the engine finds in labelled examples."""

import json
import random
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import exp
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.detect.decision import evidence_for, features_of
from mojiscope.engine.detect.evidence import Evidence
from mojiscope.engine.detect.features import USUAL_LEGACY_STORY, decoding_features
from mojiscope.engine.detect.ranking import rank_encodings
from mojiscope.engine.detect.search import Finding, Search
from mojiscope.engine.detect.vocabulary import Vocabulary
from mojiscope.engine.model.fitted import Features
from mojiscope.engine.propose.evidence import Sample
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import Settings
from mojiscope.engine.text.source import BytesSource
from mojiscope.training.examples import COLUMN_END, Example, Examples, pieces_of
from mojiscope.training.ngrams import Floats

SOUND_TO_GARBLED = 20
"""The base rate assumed: of the texts that reach the engine, twenty are sound for each garbled one."""
KNOWN_TO_UNKNOWN = 25
"""Of the files in a legacy encoding, one in 26 is taken to be in a code page that the catalogue lacks."""
PLAIN_TO_MIXED = 8
"""Of the files that are not UTF-8, eight are in one encoding for each that is in several."""
STRANGE_TO_GARBLED = 0.7
"""Of those twenty, so many are in no known language, or are no words at all."""
_HIDDEN_UNITS, _PENALTY, _STARTS = 24, 1.0, 8
_MISLABELLED = 0.004
"""The share of right repairs that are labelled wrong: the sound documents hold some real damage."""
_FOR = {
    "margin", "margin beyond", "gain by new character", "checks itself", "the usual story",
    "bytes that check", "usual damage", "words", "new letters", "new characters that check", "real words",
    "share of real words", "letters in real words", "real words after", "share of real words after",
    "junk before", "worst pair before", "controls before", "glaring pairs before", "undecodable before",
    "old letters abroad", "gain of a word here", "real letters gained here", "whole characters that check",
}  # fmt: skip
_EITHER_WAY = {
    "changes ASCII", "in pairs", "only decodes", "unspaced", "unspaced after", "share alike",
    "gain elsewhere", "words elsewhere", "only letters replaced", "share of names", "share of names after",
}  # fmt: skip
"""Every other measurement counts against a reading."""
_BASE_RATES = {"rare swap": -5.0, "one variant": -6.0}
"""Log-odds that the examples cannot teach: real spellings differ from a neighbour's in just one letter, or
fit a rare misreading, far more often than made-up ones do."""
_CLEAR_WINNER, _OVERDRAWN = 0.8, 0.2
_RIGHT, _WRONG = 0.8, 0.5
"""Shares of right words. Between the two, an example teaches nothing."""


class Row(NamedTuple):
    features: Features
    is_right: bool
    weight: float
    note: str


def story_rows(examples: Examples, documents: Sequence[str], count: int) -> list[Row]:
    """`count` is the number of garbled examples; the other kinds follow from it."""

    def many(make: Callable[[], Example | None], share: float) -> list[Example]:
        return [example for _ in range(round(count * share)) if (example := make())]

    def spread(make: Callable[[], Example], share: float) -> list[Example]:
        return [*map(examples.spread, many(make, share))]

    garbled = spread(examples.garbled, 0.65) + many(partial(examples.table, True), 0.35)
    sound = spread(examples.sound, 0.7) + many(partial(examples.table, False), 0.3)
    sound += pieces_of(documents, random.Random(0))
    strange, mixed = spread(examples.strange, 1.5), many(examples.mixed, 0.25)
    plain = many(partial(examples.legacy, True), 0.4)
    return [
        *_rows(_of_stories, garbled, 1),
        *_rows(_of_stories, sound, (SOUND_TO_GARBLED - STRANGE_TO_GARBLED) * count / len(sound)),
        *_rows(_of_stories, strange, STRANGE_TO_GARBLED * count / len(strange)),
        *_rows(_of_stories, mixed, 1),
        *_rows(_of_stories, plain, PLAIN_TO_MIXED * len(mixed) / len(plain)),
    ]


def decoding_rows(examples: Examples, count: int) -> list[Row]:
    known, unknown = (
        [*filter(None, (examples.legacy(is_known) for _ in range(count)))] for is_known in (True, False)
    )
    return [*_rows(_of_a_decoding, known, 1), *_rows(_of_a_decoding, unknown, 1 / KNOWN_TO_UNKNOWN)]


def fit(rows: Sequence[Row]) -> dict[str, Any]:
    """Where one fit ends depends on where it starts. The mean of several is again one network."""
    fits = [_fit_once(rows, seed) for seed in range(_STARTS)]
    base_rates = [_BASE_RATES.get(name, 0.0) for name in rows[0].features]
    tables = {
        "direct": np.mean([network["direct"] for network in fits], axis=0) + base_rates,
        "hidden": np.hstack([network["hidden"] for network in fits]),
        "hidden_bias": np.hstack([network["hidden_bias"] for network in fits]),
        "output": np.hstack([network["output"] for network in fits]) / _STARTS,
        "output_bias": np.mean([network["output_bias"] for network in fits]),
    }
    return {
        "names": [*rows[0].features],
        **{name: np.round(table, 4).tolist() for name, table in tables.items()},
    }


def _fit_once(rows: Sequence[Row], seed: int) -> dict[str, Floats]:
    names = list(rows[0].features)
    values = np.array([[row.features[name] for name in names] for row in rows], dtype=float)
    mean, spread = values.mean(axis=0), values.std(axis=0) + 0.1
    inputs, labels = (values - mean) / spread, np.array([row.is_right for row in rows])
    weights = np.array([row.weight for row in rows], dtype=float)
    weights /= np.median(weights[~labels])
    signs = np.array([1 if name in _FOR else 0 if name in _EITHER_WAY else -1 for name in names])
    units, count = _HIDDEN_UNITS, len(names)
    all_signs = np.r_[signs, np.repeat(signs, units), np.zeros(units), np.ones(units), 0]

    start = np.random.default_rng(seed).normal(0, 0.2, len(all_signs))
    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in all_signs]
    found = minimize(
        partial(_loss, inputs=inputs, labels=labels, weights=weights),
        np.where(all_signs, abs(start) * all_signs, start),
        jac=True,
        bounds=bounds,
        options={"maxiter": 1500},
    )
    direct, hidden, hidden_bias, output, output_bias = _layers(found.x, count)
    direct, hidden = direct / spread, hidden / spread[:, None]
    return {
        "direct": direct,
        "hidden": hidden,
        "hidden_bias": hidden_bias - mean @ hidden,
        "output": output,
        "output_bias": output_bias[0] - mean @ direct,
    }


def _layers(flat: Floats, count: int) -> list[Floats]:
    """The network's five arrays, out of the one that the optimiser moves. It has `count` inputs."""
    units = _HIDDEN_UNITS
    direct, hidden, *rest = np.split(flat, np.cumsum([count, count * units, units, units]))
    return [direct, hidden.reshape(count, units), *rest]


def _loss(flat: Floats, inputs: Floats, labels: Floats, weights: Floats) -> tuple[float, Floats]:
    """With its gradient."""
    direct, hidden, hidden_bias, output, output_bias = _layers(flat, inputs.shape[1])
    inner = np.tanh(inputs @ hidden + hidden_bias)
    log_odds = inputs @ direct + inner @ output + output_bias
    chance = expit(log_odds)
    labelled = np.where(labels, chance, 1 - chance + _MISLABELLED * chance) + 1e-12
    errors = weights * np.where(labels, -1, 1 - _MISLABELLED) * chance * (1 - chance) / labelled
    back = np.outer(errors, output) * (1 - inner**2)
    slope = np.r_[errors @ inputs, (inputs.T @ back).ravel(), back.sum(axis=0), errors @ inner, errors.sum()]
    penalty = np.r_[flat[:-1], 0] * _PENALTY
    return float(penalty @ flat / 2 - weights @ np.log(labelled)), slope + penalty


def save(fitted: dict[str, dict[str, Any]], output: Path) -> None:
    output.write_text(json.dumps(fitted, separators=(",", ":")) + "\n", "utf-8")


def _rows(
    rows_of: Callable[[Example, float], list[Row]], examples: Sequence[Example], weight: float
) -> Iterable[Row]:
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(rows_of, weight=weight), examples, chunksize=50)  # type: ignore[call-arg]
        return [row for rows in tqdm(found, "Measuring examples", len(examples)) for row in rows]


def _of_stories(example: Example, weight: float) -> list[Row]:
    """One for each story that the engine's own search finds, in each column that follows it."""
    given, hints = UTF_8.decode(example.data).split(COLUMN_END), Hints(thorough=False)
    first, encodings = AS_IS, list[Encoding]()
    if UTF_8.decode_strictly(example.data) is None:
        ranking = rank_encodings(Sample.of(BytesSource(example.data), 0), hints, None)
        first, encodings = ranking.first_story, ranking.other_encodings
    search = Search([Vocabulary(column.split("\n")) for column in given], first, encodings, hints)
    written = dict(
        zip(search.columns, zip(given, example.text.split(COLUMN_END), strict=False), strict=False)
    )
    rows = []
    for finding in search.run():
        if finding.story == first or not finding.columns:
            continue
        is_clear = search.rivals(finding)[0].probability > _CLEAR_WINNER
        by_column = evidence_for(finding)
        for column, features in features_of(finding, by_column).items():
            evidence, (before, after) = by_column[column], written.get(column, ("", ""))
            share = _share_right(evidence, after) if before != after else 0
            # Undoing UTF-8 with nothing lost is seldom wrong in garbled text, even if more is left to undo.
            is_a_layer = finding.story.checks_itself and not evidence.loses_bytes and not first.steps
            if share >= _RIGHT or before == after or (share < _WRONG and is_clear and not is_a_layer):
                note = f"{finding.story.title}: {[*evidence.words][:4]} → {evidence.texts[0]!r}"
                own = weight * example.weight / len(finding.columns)
                own *= _frequency(finding) if share >= _RIGHT else 1.0
                rows.append(Row(features, share >= _RIGHT, own, note))
    return rows


def _frequency(finding: Finding) -> float:
    """How often it happens, for each time that it is drawn. Rare misreadings are drawn far too often."""
    if not finding.story.is_unchecked_damage:
        return 1.0
    return exp(-_OVERDRAWN * max(0.0, finding.price - USUAL_LEGACY_STORY))


def _share_right(evidence: Evidence, written: str) -> float:
    """Of the words that a story makes, with letter case, spaces and lost letters aside."""
    made = " ".join(outcome.text for outcome in evidence.words.values()).casefold()
    words = [word for word in re.findall(r"[^\s\ufffd?]+", made) if not word.isascii()]
    return sum(word in written.casefold() for word in words) / len(words) if words else 1.0


def _of_a_decoding(example: Example, weight: float) -> list[Row]:
    allowed = [label for label in ENCODINGS if label not in example.left_out] if example.left_out else []
    hints = Hints(Settings(encodings=allowed))
    ranking = rank_encodings(Sample.of(BytesSource(example.data), 0), hints, None)
    best, encoding = ranking.candidates[0], ranking.encoding
    is_right = encoding.decode(example.data) == example.text
    if encoding is UTF_8 or ranking.more_text.isascii() or not (is_right or best.probability > _CLEAR_WINNER):
        return []
    return [
        Row(
            decoding_features(ranking.more_text, encoding),
            is_right,
            weight,
            f"{encoding.label} {best.text[:80]!r}",
        )
    ]
