"""Training runs from end to end on a tiny corpus, and learns from it."""

import random

import numpy as np
import pytest
from texts import FRENCH, GERMAN, HEBREW, JAPANESE, RUSSIAN

from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.model import storage
from mojiscope.engine.model.fitted import Network, network
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.tables import Model
from mojiscope.training import fitting, tables
from mojiscope.training.examples import Examples

CORPUS = {"fr": FRENCH, "de": GERMAN, "ru": RUSSIAN, "he": HEBREW, "ja": JAPANESE}


def test_the_tables_learn_the_words_of_their_corpus(tmp_path):
    strings = {code: [CORPUS.get(code, FRENCH)] * 5 for code in LANGUAGES}
    names = {code: ["Zoë"] for code in LANGUAGES}
    built = tables.build(strings, lambda code: {}, names, ["Zoë"], ["a → b ± 1"])
    storage.save(built, tmp_path / "m.npz")
    model = Model(**storage.mapped(tmp_path / "m.npz"))
    assert all(
        np.array_equal(table, built[name]) and table.flags.aligned for name, table in vars(model).items()
    )
    assert np.isin(terms_in("Brücke книгах Bürcke").keys, model.term_keys).tolist() == [True, True, False]
    seen, unseen = (model.pair_cost[model.glyph[ord(a)], model.glyph[ord(b)]] for a, b in ("fé", "fк"))
    assert seen < unseen


@pytest.mark.parametrize("name", ["story", "decoding"])
def test_the_shipped_models_were_fitted_on_todays_measurements(name, rows):
    assert [*rows[name][0].features] == network(name).names


def test_a_fitted_model_tells_right_from_wrong():
    rng = random.Random(0)
    rows = [
        fitting.Row({"margin": (at := rng.random()), "price": rng.random()}, at > 0.5, 1, "")
        for _ in range(300)
    ]
    stored = fitting.fit(rows)
    fitted = Network(stored.pop("names"), **{key: np.array(value) for key, value in stored.items()})
    assert (
        fitted.log_odds({"margin": 0.1, "price": 0.5})
        < -2
        < 2
        < fitted.log_odds({"margin": 0.9, "price": 0.5})
    )


@pytest.fixture(scope="module")
def rows():
    examples = Examples({code: [text] for code, text in CORPUS.items()}, {}, seed=0)
    return {
        "story": fitting.story_rows(examples, [FRENCH], 10),
        "decoding": fitting.decoding_rows(examples, 10),
    }
