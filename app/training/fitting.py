"""Fits the models of `engine.model.fitted`, on what the engine finds in labelled examples."""

import json
import random
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.detect.ranking import rank_encodings
from mojiscope.engine.detect.trust import damage_features, decoding_features
from mojiscope.engine.detect.writers import Finding, find_writers
from mojiscope.engine.model.fitted import Features
from mojiscope.engine.propose.accidents import stories_for
from mojiscope.engine.propose.evidence import Sample
from mojiscope.engine.propose.excerpts import Screen, in_batches, typical_excerpts
from mojiscope.engine.repair.story import AS_IS
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import Settings
from mojiscope.engine.text.source import BytesSource
from mojiscope.training.examples import Example, Examples, pieces_of
from mojiscope.training.ngrams import Floats

SOUND_TO_GARBLED = 20
"""The base rate assumed: of the texts that reach the engine, twenty are sound for each garbled one."""
KNOWN_TO_UNKNOWN = 25
"""Of the files in a legacy encoding, one in 26 is taken to be in a code page that the catalogue lacks."""
STRANGE_TO_GARBLED = 0.7
"""Of those twenty, so many are in no known language, or are no words at all."""
_HIDDEN_UNITS, _PENALTY, _STARTS = 16, 0.5, 4
_MISLABELLED = 0.004
"""The share of right repairs that are labelled wrong: the sound documents hold some real damage."""
_FOR = {
    "margin", "margin beyond", "gain by new character", "checks itself", "bytes that check", "words",
    "new letters", "new characters that check", "real words", "share of real words", "letters in real words",
    "real words after", "share of real words after", "junk before", "worst pair before", "controls before",
    "glaring pairs before", "old letters abroad", "words made native",
}  # fmt: skip
_EITHER_WAY = {"changes ASCII", "in pairs", "unspaced", "unspaced after", "share of excerpts alike"}
"""Every other measurement counts against a reading."""
_MOST_BATCHES, _CLEAR_WINNER = 3, 0.8
_RIGHT, _WRONG = 0.8, 0.5
"""Shares of right words. Between the two, an example teaches nothing."""


class Row(NamedTuple):
    features: Features
    is_right: bool
    weight: float
    note: str


def measure(examples: Examples, documents: Sequence[str], count: int) -> dict[str, list[Row]]:
    """`count` is the number of garbled examples; the other kinds follow from it."""
    garbled = [examples.garbled() for _ in range(count)]
    sound = [*(examples.sound() for _ in range(count)), *pieces_of(documents, random.Random(0))]
    strange = [examples.strange() for _ in range(2 * count)]
    known, unknown = (
        [*filter(None, (examples.legacy(each) for _ in range(count)))] for each in (True, False)
    )
    return {
        "damage": [
            *_rows(_damage_rows, garbled, 1),
            *_rows(_damage_rows, sound, (SOUND_TO_GARBLED - STRANGE_TO_GARBLED) * count / len(sound)),
            *_rows(_damage_rows, strange, STRANGE_TO_GARBLED * count / len(strange)),
        ],
        "decoding": [*_rows(_decoding_rows, known, 1), *_rows(_decoding_rows, unknown, 1 / KNOWN_TO_UNKNOWN)],
    }


def fit(rows: Sequence[Row]) -> dict[str, Any]:
    """Where one fit ends depends on where it starts. The mean of several is again one network."""
    fits = [_fit_once(rows, seed) for seed in range(_STARTS)]
    tables = {
        "direct": np.mean([each["direct"] for each in fits], axis=0),
        "hidden": np.hstack([each["hidden"] for each in fits]),
        "hidden_bias": np.hstack([each["hidden_bias"] for each in fits]),
        "output": np.hstack([each["output"] for each in fits]) / _STARTS,
        "output_bias": np.mean([each["output_bias"] for each in fits]),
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

    def parts(flat: Floats) -> list[Floats]:
        direct, hidden, *rest = np.split(flat, np.cumsum([count, count * units, units, units]))
        return [direct, hidden.reshape(count, units), *rest]

    def loss(flat: Floats) -> tuple[float, Floats]:
        direct, hidden, hidden_bias, output, output_bias = parts(flat)
        inner = np.tanh(inputs @ hidden + hidden_bias)
        log_odds = inputs @ direct + inner @ output + output_bias
        chance = expit(log_odds)
        labelled = np.where(labels, chance, 1 - chance + _MISLABELLED * chance) + 1e-12
        errors = weights * np.where(labels, -1, 1 - _MISLABELLED) * chance * (1 - chance) / labelled
        back = np.outer(errors, output) * (1 - inner**2)
        slope = np.r_[
            errors @ inputs, (inputs.T @ back).ravel(), back.sum(axis=0), errors @ inner, errors.sum()
        ]
        penalty = np.r_[flat[:-1], 0] * _PENALTY
        return float(penalty @ flat / 2 - weights @ np.log(labelled)), slope + penalty

    start = np.random.default_rng(seed).normal(0, 0.2, len(all_signs))
    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in all_signs]
    found = minimize(
        loss,
        np.where(all_signs, abs(start) * all_signs, start),
        jac=True,
        bounds=bounds,
        options={"maxiter": 1500},
    )
    direct, hidden, hidden_bias, output, output_bias = parts(found.x)
    direct, hidden = direct / spread, hidden / spread[:, None]
    return {
        "direct": direct,
        "hidden": hidden,
        "hidden_bias": hidden_bias - mean @ hidden,
        "output": output,
        "output_bias": output_bias[0] - mean @ direct,
    }


def save(fitted: dict[str, dict[str, Any]], output: Path) -> None:
    output.write_text(json.dumps(fitted, separators=(",", ":")) + "\n", "utf-8")


def _rows(
    rows_of: Callable[[Example, float], list[Row]], examples: Sequence[Example], weight: float
) -> Iterable[Row]:
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(rows_of, weight=weight), examples, chunksize=50)  # type: ignore[call-arg]
        return [row for rows in tqdm(found, "Measuring examples", len(examples)) for row in rows]


def _damage_rows(example: Example, weight: float) -> list[Row]:
    text, weight = example.data.decode(), weight * example.weight
    typical, odd = typical_excerpts(text), Screen(len(text)).odd_excerpts(text)
    rows = {}
    for batch in in_batches(odd)[:_MOST_BATCHES]:
        excerpts = list(dict.fromkeys([*typical, *batch]))
        stories = stories_for([each.text for each in excerpts], AS_IS, ())
        for finding in find_writers(excerpts, AS_IS, stories, Hints()).findings if stories else ():
            if finding.story.is_damage and finding.words and not finding.story.pattern:
                share = _share_right(finding, example.text) if text != example.text else 0
                is_right = share >= _RIGHT
                is_wrong = text == example.text or (share < _WRONG and finding.probability > _CLEAR_WINNER)
                if is_right or is_wrong:
                    features = damage_features(finding, typical)
                    note = f"{finding.story.title}: {finding.excerpts[0].text!r} → {finding.texts[0]!r}"
                    rows[finding.story] = Row(
                        features, is_right, weight * (1 if is_right else finding.probability), note
                    )
    return list(rows.values())


def _share_right(finding: Finding, written: str) -> float:
    """Of the words that it makes, with letter case, spaces and lost letters aside."""
    made = " ".join(each.text for each in finding.words.values()).casefold()
    words = [word for word in re.findall(r"[^\s\ufffd?]+", made) if not word.isascii()]
    return sum(word in written.casefold() for word in words) / len(words) if words else 1.0


def _decoding_rows(example: Example, weight: float) -> list[Row]:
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
