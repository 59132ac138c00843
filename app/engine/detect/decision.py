"""The one decision: from the vocabularies of a file's columns to a mixture of stories for each.

The search finds the stories, a fitted model gives each its probability in each column, and the result is
frozen into repairers. Plain text is one column, and so are the values of `fix_column`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import prod
from typing import NamedTuple

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.detect.evidence import Evidence
from mojiscope.engine.detect.features import column_features, decoding_features, story_features
from mojiscope.engine.detect.search import Column, Finding, Search
from mojiscope.engine.detect.shares import with_shares
from mojiscope.engine.detect.vocabulary import Vocabulary
from mojiscope.engine.model import priors
from mojiscope.engine.model.fitted import Features, network, probability
from mojiscope.engine.model.tables import COLUMN_PRICES, COLUMNS, language_of
from mojiscope.engine.repair.components import SPARE_AS_IS, Component, Mixture
from mojiscope.engine.repair.examples import has_tokens, is_a_chart
from mojiscope.engine.repair.steps import SHIFTS
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints

_BYTES_OUTSIDE_UTF8 = re.compile("[\udc80-\udcff]+")
_MOSTLY_EXAMPLES = 0.4
_OWN_WORDS, _BORROWED_WORDS, _MUCH_DAMAGE, _MOST_SHIFTS = 200, 5, 10, 12


@dataclass(frozen=True)
class JudgedStory:
    """One story, with all that is known for and against it."""

    story: Story
    margin: float
    evidence: dict[Column, Evidence]
    probabilities: dict[Column, float]
    """That it happened to each column that follows it."""
    rivals: list[tuple[Story, float]]
    """Other stories for the same phrases, each with its odds against this one."""
    close_rivals: tuple[Story, ...]
    is_main: bool
    """Whether it is the file's first story, or has taken its place."""

    @property
    def probability(self) -> float:
        return max(self.probabilities.values())

    @property
    def sure_in(self) -> list[Column]:
        return [column for column, chance in self.probabilities.items() if chance >= priors.SURE]

    @property
    def is_needed_to_decode(self) -> bool:
        """Whether it decodes bytes that are no UTF-8, and that no other story reads."""
        words = (word for evidence in self.evidence.values() for word in evidence.words)
        return not self.story.is_damage and (self.is_main or any(map(_BYTES_OUTSIDE_UTF8.search, words)))

    @property
    def is_widespread(self) -> bool:
        whole = Evidence.pooled(self.evidence.values())
        return whole.typical_followers > whole.dissenters + whole.strangers + whole.alike

    @property
    def is_in_a_tie(self) -> bool:
        """Whether it is doubtful in a column where another story would repair some of its words too."""
        return any(own.displaced and column not in self.sure_in for column, own in self.evidence.items())

    def is_kept_in(self, column: Column) -> bool:
        """Even a very doubtful story keeps the words that it reads better from being repaired otherwise."""
        if column not in self.probabilities:
            return False
        least = priors.WORTH_OFFERING if self.story.is_damage else priors.LIKELIER_THAN_NOT
        has_other_repairs = any(other.is_damage and other != self.story for other in column.stories)
        is_a_rival = has_other_repairs and self.margin > 0 and self.evidence[column].displaced > 0
        return self.probabilities[column] >= least or self.is_needed_to_decode or is_a_rival


class ColumnDecision(NamedTuple):
    mixture: Mixture
    spares_examples: bool = False
    has_odd_words: bool = False
    table: Component | None = None
    """One by which its characters were probably swapped."""


@dataclass(frozen=True)
class Decision:
    columns: list[ColumnDecision]
    stories: list[JudgedStory] = field(default_factory=list)
    """With none, the file's first story stands alone."""

    @property
    def has_odd_words(self) -> bool:
        return any(column.has_odd_words for column in self.columns)

    @property
    def table(self) -> Component | None:
        return next((column.table for column in self.columns if column.table), None)

    def chance_of_decodings(self, first: Story, is_plain: bool) -> float:
        """That each value is decoded rightly. If it `is_plain`, the ranking answers for the `first` story."""
        chances = []
        for judged in self.stories:
            story, chance = judged.story, judged.probability
            if not story.is_damage and not (is_plain and story == first):
                chances.append(chance if any(map(judged.is_kept_in, judged.probabilities)) else 1 - chance)
            elif first.steps and (story.decoding != first or (chance > 0.5 and judged.is_widespread)):
                chances.append(max(chance, 1 - chance))
        return prod(chances)


NO_DECISION = Decision([])


def decide(
    columns: Sequence[Vocabulary],
    first: Story,
    encodings: Sequence[Encoding],
    hints: Hints,
    is_declared: bool = False,
) -> Decision:
    """`first` is how the values are read so far, or declared to be. Some may be in any of `encodings`."""
    search = Search(columns, first, encodings, hints, is_declared)
    stories = _all_judged(search.run(), search, first, hints)
    # Two stories for the same words take each other's evidence. Alone, the stronger may be sure.
    while weakest := _weakest_in_a_tie(stories):
        search.drop(weakest.story)
        stories = _all_judged(search.findings(), search, first, hints)
    spares, spares_examples = _spares(stories), _has_little_damage(stories)
    decided = [
        ColumnDecision(_mixture(column, stories, spares, first), spares_examples, bool(column.examined))
        for column in search.columns
    ]
    return Decision(decided, stories)


def evidence_for(finding: Finding) -> dict[Column, Evidence]:
    """In each column where it changes a word."""
    by_column = {column: Evidence.of(finding.story, column, own) for column, own in finding.columns.items()}
    return {column: evidence for column, evidence in by_column.items() if evidence.words}


def features_of(finding: Finding, evidence: dict[Column, Evidence]) -> dict[Column, Features]:
    """What the fitted model is given, and is trained on."""
    if not evidence:
        return {}
    whole = Evidence.pooled(evidence.values())
    language = max(finding.columns.values(), key=lambda support: support.evidence).language
    shared = story_features(finding.story, finding.price, finding.margin, whole, language)
    return {
        column: {**shared, **column_features(finding.story, own, whole)} for column, own in evidence.items()
    }


def chance_of_real_text(text: str, encoding: Encoding, is_declared: bool = False) -> float:
    """That bytes which read like this are in this encoding, and not in one that the catalogue lacks."""
    if text.isascii():
        return 1.0
    log_odds = _odds_of_real_text(text, encoding)
    return probability(log_odds + priors.AGAINST_DECLARATION if is_declared else log_odds)


@lru_cache(maxsize=4)
def _odds_of_real_text(text: str, encoding: Encoding) -> float:
    """Each stage of a diagnosis asks again."""
    return network("decoding").log_odds(decoding_features(text, encoding))


def _all_judged(findings: list[Finding], search: Search, first: Story, hints: Hints) -> list[JudgedStory]:
    findings = [finding for finding in findings if finding.columns]
    decodings = {story: margin for story, _, margin, _ in findings if story.steps and not story.is_damage}
    is_replaced = first.steps and decodings and first not in decodings
    main = max(decodings, key=decodings.__getitem__) if is_replaced else first
    judged = (_judged(finding, search, main, hints) for finding in findings)
    return [story for story in judged if story.probabilities]


def _weakest_in_a_tie(stories: list[JudgedStory]) -> JudgedStory | None:
    """A story that is sure in some column stays."""
    tied = sorted((judged for judged in stories if judged.is_in_a_tie), key=lambda judged: judged.margin)
    return next((judged for judged in tied[:-1] if not judged.sure_in), None)


def _judged(finding: Finding, search: Search, main: Story, hints: Hints) -> JudgedStory:
    story, evidence, rivals = finding.story, evidence_for(finding), search.rivals(finding)
    if search.gives_known_word(story):
        chances = dict.fromkeys(evidence, 1.0)
    elif story == main:
        chances = {column: _chance_of_decoding(story, own) for column, own in evidence.items()}
    else:
        against = priors.AGAINST_DECLARATION if search.is_declared and story.decoding != main else 0.0
        chances = _fitted_chances(finding, evidence, hints, against)
        if story.is_damage and _may_be_meant(evidence, search):
            chances = {column: min(chance, priors.LIKELIER_THAN_NOT) for column, chance in chances.items()}
    # A rival that differs in a few words leaves only those in doubt.
    own_share = next(group.probability for group in rivals if story in group.stories)
    close_share = sum(group.probability for group in rivals if group.is_close)
    share = max(own_share, close_share) if story.is_damage else own_share
    others = [group for group in rivals if story not in group.stories]
    odds = [(group.stories[0], group.probability / max(own_share, 1e-9)) for group in others]
    close = tuple(group.stories[0] for group in others if group.is_close and own_share < priors.SURE * share)
    probabilities = {column: share * chance for column, chance in chances.items()}
    return JudgedStory(story, finding.margin, evidence, probabilities, odds, close, story == main)


def _chance_of_decoding(story: Story, evidence: Evidence) -> float:
    text = _BYTES_OUTSIDE_UTF8.sub(lambda run: story.undo_roughly(run[0]), "\n".join(evidence.texts))
    return chance_of_real_text(text, story.origin)


def _fitted_chances(
    finding: Finding, evidence: dict[Column, Evidence], hints: Hints, against: float
) -> dict[Column, float]:
    """The model's, moved by what the user or the file's label says."""
    chances = {}
    for column, features in features_of(finding, evidence).items():
        # The user's word for the language takes the place of its prior.
        for_language = max(0.0, (COLUMN_PRICES - hints.language_prices)[finding.columns[column].language])
        log_odds = network("story").log_odds(features) + for_language - against
        is_only_offered = _may_fit_by_chance(finding.story, features)
        chances[column] = probability(min(log_odds, 0.0) if is_only_offered else log_odds)
    return chances


def _may_fit_by_chance(story: Story, features: Features) -> bool:
    """Sound text has scraps, foreign names and charts of letters, and some code page fits each."""
    is_an_unpaid_swap = features["only letters replaced"] and features["margin"] <= 0
    is_in_a_chart = features["lone letters after"] == 1 and features["share of strangers"] > 0.5
    is_a_loose_fit = story.is_unchecked_damage and (is_an_unpaid_swap or is_in_a_chart)
    return bool(features["only scraps here"] or is_a_loose_fit)


def _may_be_meant(evidence: dict[Column, Evidence], search: Search) -> bool:
    """As it is in a test of encodings, a chart of letters or a tokenizer's vocabulary."""
    whole = Evidence.pooled(evidence.values())
    if all("\ufffd" in guess and guess.replace("\ufffd", "").isascii() for guess in whole.guesses):
        return True  # no text would come back
    is_mostly_examples = whole.examples >= _MOSTLY_EXAMPLES * max(len(whole.texts), len(whole.words) / 2)
    are_tokens = any(has_tokens(column.vocabulary.text) for column in search.columns)
    return is_mostly_examples or is_a_chart(whole.texts) or are_tokens


def _mixture(
    column: Column, stories: list[JudgedStory], spares: dict[Story, Component], first: Story
) -> Mixture:
    kept = {
        judged.story: judged
        for judged in stories
        if judged.is_kept_in(column) and (judged.probability >= priors.SURE or judged.story not in spares)
    }
    mixture = _components(column, kept, first) if kept else [Component(first)]
    mixture += [spare for story, spare in spares.items() if story not in kept]
    if all(component.story != AS_IS for component in mixture):
        mixture.append(replace(SPARE_AS_IS, language=mixture[0].language))
    return (*mixture, *_shifts(column.vocabulary))


def _has_little_damage(stories: list[JudgedStory]) -> bool:
    damage = [own for judged in stories if judged.story.is_damage for own in judged.evidence.values()]
    return sum(len(evidence.texts) - evidence.examples for evidence in damage) < _MUCH_DAMAGE


def _spares(stories: list[JudgedStory]) -> dict[Story, Component]:
    """UTF-8 proves itself word by word. So where it was surely misread, any column may have some of that;
    and where that happened twice, it happened once."""
    spares = {}
    for judged in stories:
        story, spare = judged.story, replace(SPARE_AS_IS, probability=judged.probability)
        is_misread_utf8 = story.is_damage and story.checks_itself and story.keeps_ascii
        if is_misread_utf8 and judged.probability >= priors.SURE:
            spares[story] = replace(spare, story=story)
            if once := story.once_less:
                spares.setdefault(once, replace(spare, story=once, price=priors.ANOTHER_ACCIDENT))
    return spares


def _components(column: Column, kept: dict[Story, JudgedStory], first: Story) -> list[Component]:
    """The commonest first. The first story stays for the values that no other explains."""
    stories = [story for story in column.stories if story in kept or story == first]
    languages, sizes = column.sample.languages(stories)
    components: list[Component] = []
    order = sorted(range(len(stories)), key=lambda at: -sizes[at])
    for at in order:
        story, is_seen = stories[at], sizes[at] > 0
        language = language_of(COLUMNS[languages[at if is_seen else order[0]]])
        component = Component(story, language=language, is_spare=not is_seen)
        if judged := kept.get(story):
            component = replace(
                component,
                probability=judged.probabilities[column],
                loses_bytes=judged.evidence[column].loses_bytes,
                is_spare=False,
                is_throughout=len(kept) == 1 and _is_throughout(story, column.vocabulary),
                rivals=judged.close_rivals if story.is_damage else (),
            )
        components.append(component)
    return with_shares(components, _words_for_shares(column, kept))


def _words_for_shares(column: Column, kept: dict[Story, JudgedStory]) -> list[str]:
    """A few come from the other columns that surely follow all its stories: a small one says too little."""
    followers = [{*judged.sure_in} for judged in kept.values()]
    others = sorted(
        word
        for other in set.intersection(*followers) - {column}
        for word in other.vocabulary.typical_words(_BORROWED_WORDS)
    )
    return list(dict.fromkeys([*column.vocabulary.typical_words(_OWN_WORDS), *others]))


def _is_throughout(story: Story, vocabulary: Vocabulary) -> bool:
    return story.is_unchecked_damage and None not in story.undo_each(vocabulary.words)


def _shifts(vocabulary: Vocabulary) -> list[Component]:
    """Stretches of ISO-2022-JP are ASCII, so the search cannot see them. Real words prove them."""
    text, components = f"{vocabulary.marked_text}\n{vocabulary.text}", []
    if "$" not in text or "(" not in text:
        return []
    for step in SHIFTS:
        undone = [step.undo(run) for run in dict.fromkeys(step.pattern.findall(text))][:_MOST_SHIFTS]
        if readable := "\n".join(filter(None, undone)):
            chance = chance_of_real_text(readable, step.origin) * probability(len(readable) * 2 - step.price)
            if chance >= priors.WORTH_OFFERING:
                components.append(Component(Story((step,)), priors.RAREST_COMPONENT, chance))
    return components
