"""The small fitted models that turn measurements into probabilities. `mojiscope.training` fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from mojiscope.engine.model.tables import Costs

FITTED_FILE = "fitted.json"
Features = Mapping[str, float]


@dataclass(frozen=True)
class Network:
    """A weighted sum plus one hidden layer. Signs are fixed, so more evidence never means less trust."""

    names: list[str]
    direct: Costs
    hidden: Costs
    hidden_bias: Costs
    output: Costs
    output_bias: Costs

    def log_odds(self, features: Features) -> float:
        values = np.array([features[name] for name in self.names], dtype=float)
        layer = np.tanh(values @ self.hidden + self.hidden_bias)
        return float(values @ self.direct + layer @ self.output + self.output_bias)


def probability(log_odds: float) -> float:
    return float(0.5 + 0.5 * np.tanh(log_odds / 2))


@cache
def network(name: str) -> Network:
    stored = json.loads(files("mojiscope.resources").joinpath(FITTED_FILE).read_bytes())[name]
    return Network(stored.pop("names"), **{key: np.array(value) for key, value in stored.items()})
