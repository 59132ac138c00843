"""Builds the scorer's tables from text."""

import random
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.model.tables import COLUMNS, EDGE, POOLED, UNKNOWN, VISUAL_HEBREW, code_points
from mojiscope.training import lexicon, ngrams, pairs, shapes
from mojiscope.training.characters import characters, switch_costs
from mojiscope.training.spellings import (
    Weights,
    half_width,
    old_spelling,
    respelled_list,
    weighted_words,
    words_of,
)
from mojiscope.training.usage import UNSPACED, decorated

# How many n-grams each column keeps. With the lexicon, they must fit in 30 MB.
_BUDGETS = {"ja": 110_000, "zh": 100_000, "zh-Hant": 90_000, "ko": 55_000, "th": 40_000, POOLED: 120_000}
_BUDGET_BY_PRICE = [(4.5, 20_000), (5.8, 14_800), (7.0, 4_700), (99, 2_400)]
_SPELT_OUT, _LISTED = 40_000, 300_000
"""How many of a language's commonest words train its n-grams, and how many may enter the lexicon."""
_AROUND_FOREIGN = re.compile(r".{0,24}[^\x00-\x7f].{0,48}")
_SYMBOL = re.compile(r"[^\w\x00-\x7f]")
_LINES_OF_A_DOCUMENT = 24


def build(
    strings: Mapping[str, list[str]],
    word_list: Callable[[str], Weights],
    local_names: Mapping[str, list[str]],
    all_names: Sequence[str],
    documents: Iterable[str],
) -> dict[str, NDArray[Any]]:
    words, to_list = {}, {}
    for code in tqdm(LANGUAGES, "Weighing words"):
        listed = respelled_list(code, dict(islice(word_list(code).items(), _LISTED)), strings[code])
        words[code] = weighted_words(
            code, [*strings[code], *local_names[code]], dict(islice(listed.items(), _SPELT_OUT))
        )
        to_list[code] = lexicon.words_to_list(code, strings[code], listed, local_names[code])
    shares = {code: float(np.exp(-0.4 * language.price)) for code, language in LANGUAGES.items()}
    lines = {code: _lines(code, strings[code], shares[code]) for code in LANGUAGES}
    running = code_points("".join(map(_joined, [*lines.values(), _as_found(documents)])))
    rarity = shapes.rarities({code: (words[code], shares[code]) for code in LANGUAGES}, running)

    words[POOLED] = _pooled(words, shares, all_names)
    words[VISUAL_HEBREW] = {word[::-1]: weight for word, weight in words["he"].items()}
    columns = [
        ngrams.train(words[column], rarity, _budget(column))
        for column in tqdm(COLUMNS, "Counting n-grams")
        if column != UNKNOWN
    ]
    return {
        **vars(characters()),
        "rarity": rarity,
        "shape_cost": shapes.shape_costs(running),
        "switch_cost": switch_costs(),
        **pairs.train(lines, running, rarity),
        **ngrams.pack(columns),
        **lexicon.train(to_list, all_names),
    }


def _budget(column: str) -> int:
    price = LANGUAGES[column].price if column in LANGUAGES else 5.8
    return _BUDGETS.get(column) or next(budget for most, budget in _BUDGET_BY_PRICE if price <= most)


def _lines(language: str, strings: list[str], share: float) -> list[str]:
    """Longer strings are more like running text than labels are."""
    rng = random.Random(language)
    count = min(round(60_000 * share), 4 * len(strings))
    drawn = rng.choices(strings, [min(len(string), 80) for string in strings], k=count)
    drawn = [old_spelling(language, string[:160]) if rng.random() < 0.5 else string[:160] for string in drawn]
    if language == "ja":
        drawn[::20] = map(half_width, drawn[::20])
    return list(decorated(drawn, language in UNSPACED, rng))


def _as_found(documents: Iterable[str]) -> list[str]:
    """Pieces of code, tables, markup and art. Those with symbols come first: translations have few."""
    rng, found = random.Random(0), []
    for text in documents:
        # ¤ is a placeholder in locales' number patterns. Beside a number in anyone's file, it was €.
        pieces = [
            piece for piece in dict.fromkeys(_AROUND_FOREIGN.findall(text[:60_000])) if "¤" not in piece
        ]
        pieces.sort(key=lambda piece: rng.random() + (0 if _SYMBOL.search(piece) else 0.7))
        found += pieces[:_LINES_OF_A_DOCUMENT]
    return list(dict.fromkeys(found))


def _joined(lines: list[str]) -> str:
    """Some lines follow a line end; others stand alone, whole or cut at any point."""
    rng = random.Random(0)
    starts = rng.choices(["\n", "\r\n", EDGE * 2, ""], [4, 2, 2, 2], k=len(lines))
    return "".join(
        start + line if start else EDGE * 2 + line[rng.randrange(len(line) + 1) :]
        for start, line in zip(starts, lines, strict=True)
    )


def _pooled(words: dict[str, Weights], shares: dict[str, float], names: Sequence[str]) -> Weights:
    """All spaced languages as one, with rare words nearly as heavy as common ones: it is for names."""
    spelt = sorted(word for word in set(words_of("\n".join(names))) if word < "\u0e00")
    pooled: Weights = {word: 4 / len(spelt) for word in spelt}
    for language, share in shares.items():
        if language not in (*UNSPACED, "ko", "th"):
            flat = {word: weight**0.4 for word, weight in words[language].items()}
            scale = share**0.5 / sum(flat.values())
            for word, weight in flat.items():
                pooled[word] = pooled.get(word, 0) + weight * scale
    return pooled
