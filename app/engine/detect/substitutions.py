"""The last story of the decision: that a column's characters were swapped by a table.

Known tables and fixed steps are tried first, and then the solver. Each is priced by the scorer against the
column as its other stories read it. The best is only a guess, which the user may take.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf, log

import numpy as np

from mojiscope.engine.detect.decision import Decision
from mojiscope.engine.detect.vocabulary import Vocabulary
from mojiscope.engine.fonts.known import KNOWN_TABLES, table_of_font
from mojiscope.engine.model import priors
from mojiscope.engine.model.fitted import probability
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.scorer import text_costs
from mojiscope.engine.model.tables import COLUMNS, VISUAL_HEBREW
from mojiscope.engine.repair.components import Component, Mixture
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import Story
from mojiscope.engine.repair.substituted import LABELS, ByTable, InKnownTable, Substituted
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.substitution.noticing import GLYPH_NUMBERS, has_unreadable_letters, unreadable_lines
from mojiscope.engine.substitution.shifts import shifted
from mojiscope.engine.substitution.solver import may_be_solved, solved
from mojiscope.engine.text.source import Progress

_SAMPLE, _MOST_WORDS, _MOST_SOLVED = 4000, 400, 3
_A_REAL_LETTER, _NO_REAL_WORD, _A_LONG_WORD = 1.2, 1.5, 8
_BEYOND_CHANCE = 0.25
"""What the solver gains on each letter of any text, with no language in it."""

Read = Callable[[str], str]


def with_tables(
    decision: Decision, columns: Sequence[Vocabulary], hints: Hints, progress: Progress
) -> Decision:
    """Columns with unreadable letters outside ASCII share one table. Each other column may have its own."""
    reads = [partial(_read, decided.mixture) for decided in decision.columns]
    unread = [
        at
        for at, (column, decided) in enumerate(zip(columns, decision.columns, strict=True))
        if decided.has_odd_words or GLYPH_NUMBERS.search(column.text, 0, _SAMPLE)
        if has_unreadable_letters(column.text[:_SAMPLE], reads[at])
    ]
    lines = "\n".join(_start_of(columns[at].sample, 2 * _SAMPLE // len(unread)) for at in unread).split("\n")
    shared = table_for(lines, reads[unread[0]], hints, progress, is_unread=True) if unread else None
    tables = [
        shared
        if at in unread
        else table_for(column.sample, reads[at], hints, progress, may_solve=at < _MOST_SOLVED)
        for at, column in enumerate(columns)
    ]
    if not any(tables):
        return decision
    decided = [own._replace(table=table) for own, table in zip(decision.columns, tables, strict=True)]
    return replace(decision, columns=decided)


def table_for(
    lines: Sequence[str],
    read: Read,
    hints: Hints,
    progress: Progress,
    is_unread: bool = False,
    may_solve: bool = True,
) -> Component | None:
    """`read` gives what the other stories make of a text, and `is_unread` if that fails outside ASCII."""
    best, best_odds = None, 0.0
    for step in _proposed(lines, read, hints, progress, is_unread, may_solve):
        if (log_odds := _log_odds(step, read, hints)) > best_odds:
            best, best_odds = step, log_odds
        if best_odds > priors.A_CLEAR_TABLE and isinstance(step, Substituted):
            break
    return Component(Story((best,)), probability=probability(best_odds)) if best else None


def _proposed(
    lines: Sequence[str], read: Read, hints: Hints, progress: Progress, is_unread: bool, may_solve: bool
) -> Iterator[ByTable]:
    """The quickest first."""
    text = "\n".join(lines)
    for table in KNOWN_TABLES:
        if part := text if table is table_of_font(hints.font) else table.part_of(text):
            # Sound lines beside the others will stay, so they do not count against it.
            known = InKnownTable(*LABELS, table.name)
            yield replace(known, sample="\n".join(line[0] for line in known.lines_in(part)))
    beyond_ascii = [line for line in lines if not line.isascii()] if is_unread else []
    samples = [(_start_of(unreadable_lines(lines), _SAMPLE), False), (_start_of(beyond_ascii, _SAMPLE), True)]
    for sample, _ in samples:
        if sample and (step := shifted(sample)):
            yield step
    for sample, keeps_ascii in samples if may_solve else ():
        if sample and may_be_solved(sample, keeps_ascii):
            yield solved(sample, keeps_ascii, hints.languages, progress=progress)


def _log_odds(step: ByTable, read: Read, hints: Hints) -> float:
    """The words that it changes must read far better than they did, read as language does, and be real."""
    before, after = (dict.fromkeys(text.split()) for text in (read(step.sample), step.undo(step.sample)))
    old = [word for word in before if word not in after]
    new = [word for word in after if word not in before]
    if not new or (isinstance(step, Substituted) and _leaves_most(step)):
        return -inf
    share = min(1.0, _MOST_WORDS / len(new))
    was, now = (" ".join(words[: round(share * len(words))]).replace("\ufffd", "0") for words in (old, new))
    costs = text_costs([f" {was} ", f" {now} "]) + hints.language_prices
    cost_before, cost = np.delete(costs, COLUMNS.index(VISUAL_HEBREW), axis=1).min(axis=1).tolist()
    usual = _usual_cost(now)
    if isinstance(step, Substituted) and not step.is_a_shift:
        cost += priors.A_SYMBOL * len(step.letters)
        usual = usual if step.keeps_ascii and _is_mostly_ascii(was) else _cost_by_chance(now)
    log_odds = min(cost_before - cost - step.price, usual - cost, _for_real_words(was, now))
    is_its_font = isinstance(step, InKnownTable) and step.known is table_of_font(hints.font)
    return log_odds + priors.ITS_FONT if is_its_font else log_odds


def _leaves_most(table: Substituted) -> bool:
    """Then the text is sound, and the rest is the solver's taste, as where it parts words in camel case."""
    counts = Counter(table.sample)
    left = sum(counts[letter.symbol] for letter in table.letters if letter.text == letter.symbol)
    return 2 * left > sum(counts[letter.symbol] for letter in table.letters)


def _is_mostly_ascii(text: str) -> bool:
    """Letters that were known all along would make any table seem better than chance."""
    return 3 * len(re.findall("[A-Za-z]", text)) > len(text)


def _usual_cost(text: str) -> float:
    return 15 + sum(priors.USUAL_CHARACTER * (1 if character < "\u3000" else 2.4) for character in text)


def _cost_by_chance(text: str) -> float:
    """If its symbols came in no order."""
    return sum(count * (log(len(text) / count) - _BEYOND_CHANCE) for count in Counter(text).values())


def _for_real_words(was: str, now: str) -> float:
    """The lexicon has no words of ASCII, so it says nothing where most are."""

    def evidence(text: str) -> float:
        terms = terms_in(text).distinct()
        weights = _A_REAL_LETTER * (np.minimum(terms.lengths, _A_LONG_WORD) - 1)
        return float(np.where(terms.in_one_language()[0], weights, -_NO_REAL_WORD).sum())

    words = now.split()
    is_telling = 2 * sum(not word.isascii() for word in words) > len(words) and len(terms_in(now).keys)
    return evidence(now) - max(0.0, evidence(was)) if is_telling else inf


def _read(mixture: Mixture, text: str) -> str:
    """With the repairs that are only offered, too."""
    return Repairer(mixture).repair(text).at_best


def _start_of(lines: Sequence[str], size: int) -> str:
    return "\n".join(lines)[:size]
