"""The chance that a reading is right, in a world of unknown languages, unknown code pages and non-words.

Ranking only says that a story beats the others. Two fitted models say whether it is any good: each
takes a few measurements, chiefly how many real words there are before and after.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import compress
from math import log, log1p

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding, Kind, foreign_count, with_replacements
from mojiscope.engine.detect.writers import Finding
from mojiscope.engine.model import priors
from mojiscope.engine.model.fitted import Features, network, probability
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import suspects
from mojiscope.engine.model.scorer import junk_levels, text_costs
from mojiscope.engine.model.tables import COLUMNS, POOLED, Costs, language_of
from mojiscope.engine.model.words import letter_costs
from mojiscope.engine.propose.excerpts import Excerpt
from mojiscope.engine.repair.chance import THE_USUAL_DAMAGE, may_be_sound, proves_itself
from mojiscope.engine.repair.misfits import is_a_list_of_letters, share_in_order
from mojiscope.engine.repair.steps import WINDOWS_1252, Recased, Step
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.repair.tokens import foreign_words

_MOST_TEXT, _A_SENTENCE, _MOST_WORDS, _LONGEST_WORD = 12_000, 240, 60, 30
_A_TELLING_WORD, _A_DEAR_WORD, _JUNK = 4, 40.0, 0.6
_TELLING_WORDS, _MANY_WORDS, _A_WIDE_MARGIN, _A_FEW_SIGNS = 3, 12, 50, 6
_ONLY_BEFORE = ("worst pair", "glaring pairs")
_BEFORE = ("share of real words", "junk", "controls", *_ONLY_BEFORE)


def chance_of_damage(finding: Finding, typical: Sequence[Excerpt], unexplained: int, exactly: bool) -> float:
    """That the text was garbled at all, and as the finding says.

    Among many odd excerpts that are `unexplained`, as in a dictionary, a few fit some story by chance.
    Unless it is wanted `exactly`, it is enough to know that a chance is beyond doubt.
    """
    if not finding.words:
        return 0.0
    before, after = "".join(finding.words), "".join(each.text for each in finding.words.values())
    is_plain = _is_plainly_utf8(finding, before, after)
    if is_plain and not exactly:
        return priors.BEYOND_DOUBT * finding.probability
    features = damage_features(finding, typical)
    log_odds = network("damage").log_odds(features)
    if not THE_USUAL_DAMAGE.search(before):
        log_odds -= log1p(unexplained / len(finding.excerpts))
    # Some code page makes a word of any few signs.
    is_thin = len(before) <= _A_FEW_SIGNS and not any(map(str.isalpha, before))
    is_thin &= any(unicodedata.category(each)[0] in "LC" for each in after)
    if not finding.story.checks_itself:
        is_thin |= all(map(is_a_list_of_letters, finding.words))
        # Even in a list of names, some of so many words would be real.
        is_thin |= len(finding.words) >= _MANY_WORDS and not features["real words after"]
    if is_plain:
        return max(probability(log_odds), priors.BEYOND_DOUBT) * finding.probability
    return min(probability(log_odds), priors.MAYBE_DELIBERATE if is_thin else 1) * finding.probability


def chance_of_real_text(text: str, encoding: Encoding, is_declared: bool = False) -> float:
    """That bytes which read like this are in this encoding, and not in one that the catalogue lacks."""
    if text.isascii():
        return 1.0
    log_odds = network("decoding").log_odds(decoding_features(text, encoding))
    return probability(log_odds + priors.AGAINST_DECLARATION * is_declared)


def gains_real_words(before: str, after: str) -> bool:
    """Some encoding makes a word of any few bytes, and one hash in a thousand is listed by chance."""
    old, new = terms_in(before), terms_in(after).distinct()
    new = new.only(new.listed & ~np.isin(new.keys, old.keys) & (new.lengths > 2 - (new.unspaced | new.latin)))
    is_chance = len(new.keys) < 2 and not suspects(before)[0].size
    return bool(new.weights.sum() >= _A_TELLING_WORD) and not is_chance


def sure_language(text: str, likeliest: str | None) -> str | None:
    """The scorer's favourite, if the lexicon agrees."""
    if not likeliest:
        return None
    terms = terms_in(text[:_MOST_TEXT]).distinct()
    counts = terms.counts_by_language()
    best, second = np.argsort(-counts)[:2]
    is_clear = counts[best] >= max(_TELLING_WORDS, 0.5 * len(terms.keys)) and counts[best] > counts[second]
    return likeliest if is_clear and language_of(COLUMNS[best]) == likeliest else None


def left_alike(story: Story, excerpts: Iterable[Excerpt], first: Story = AS_IS) -> list[Excerpt]:
    """Those that say nothing of a misreading, as its two code pages agree on their letters."""
    is_possible = story.is_damage and story.unchanged_letters
    return [each for each in excerpts if is_possible and story.undo(each.text) == first.undo(each.text)]


def damage_features(finding: Finding, typical: Sequence[Excerpt]) -> Features:
    story, outcomes = finding.story, list(finding.words.values())
    others = {*typical} - {*finding.excerpts}
    alike, count = len(left_alike(story, others)), len(others) + len(finding.texts) + 1
    is_served = finding.language in story.origin.languages
    before, after = " ".join(finding.words), " ".join(each.guess for each in outcomes)
    new = set(after) - set(before)
    whole = {letter for each in outcomes if each.restored < 2 or not each.price for letter in each.text}
    whole -= {*before, "\ufffd"}
    costs = _word_costs([each.guess for each in outcomes], finding.language)
    checks, was = story.checks_itself and story.keeps_ascii, _looks(before)
    misread = ENCODINGS[story.steps[-1].misread]
    features = {
        "margin": min(finding.margin, _A_WIDE_MARGIN) / 10,
        "margin beyond": log1p(max(0, finding.margin) / _A_WIDE_MARGIN),
        "gain by new character": min((finding.margin + story.price) / (1 + len(new)), _A_WIDE_MARGIN) / 10,
        "price": _price_of_damage(story) / 10,
        "checks itself": checks,
        "bytes that check": checks * min(2.0, (len(before) - len(after)) / max(1, foreign_count(after))),
        "changes ASCII": not story.keeps_ascii,
        "in pairs": misread.kind is Kind.MULTI_BYTE,
        "recased": isinstance(story.steps[0], Recased),
        "words": log1p(len(outcomes)),
        "share left": finding.words_left / (finding.words_left + len(outcomes) + 1),
        "share of other excerpts": (len(others) - alike) / count,
        "share of excerpts alike": alike / count,
        "language not served": bool(finding.language and story.origin.languages and not is_served),
        "new letters": log1p(sum(map(str.isalpha, new))),
        "new characters that check": checks * log1p(len(whole)),
        "lost bytes": min(1.0, sum(each.price for each in outcomes) / (3 + 3 * len(whole))),
        "cheapest word": min(costs.min(), _A_DEAR_WORD) / 10,
        "usual word": min(float(np.median(costs)), _A_DEAR_WORD) / 10,
        "cost of a letter": _cost_of_a_letter(finding.texts, finding.language),
        "new marks": any(
            "\u0300" <= each < "\u0370" for each in set(unicodedata.normalize("NFC", after)) & new
        ),
        "in order": share_in_order(misread.encode_what_fits(before).decode("latin-1")),
        "old letters abroad": _rarity(set(before) - set(after), finding.language),
        "new letters abroad": _rarity(new, finding.language),
        "context against": _context_against(finding),
        "letters guessed": sum(each.lost + each.restored for each in outcomes) / max(1, foreign_count(after)),
        **{f"{name} before": was[name] for name in _BEFORE},
        **{f"{name} after": value for name, value in _looks(after).items() if name not in _ONLY_BEFORE},
    }
    are_latin = all(re.search("[a-z]{2}", word, re.I) for word in finding.words)
    is_native = is_served and are_latin and not finding.words_left and _makes_letters_native(features)
    return features | {"words made native": is_native * log(len(outcomes))}


def decoding_features(text: str, encoding: Encoding) -> Features:
    text = unicodedata.normalize("NFC", with_replacements(text[:_MOST_TEXT]))
    terms = terms_in(text).distinct()
    real, column = terms.in_one_language()
    # One wrong letter in a code page spoils every word that has it.
    uses: dict[str, list[bool]] = {}
    for start, length, is_real in zip(
        terms.starts.tolist(), terms.lengths.tolist(), real.tolist(), strict=True
    ):
        for letter in set(text[start : start + length].lower()) if length > 1 else ():
            uses.setdefault(letter, []).append(is_real)
    unattested = [len(words) for letter, words in uses.items() if not letter.isascii() and not any(words)]
    is_a_page = encoding.ascii_compatible and encoding.kind is Kind.SINGLE_BYTE
    return {
        "rarity": ENCODINGS[encoding.narrow_of or encoding.label].rarity / 5 * is_a_page,
        "in pairs": encoding.kind is not Kind.SINGLE_BYTE,
        "language abroad": bool(real.any())
        and priors.mismatch_prices(encoding)[column] > priors.NAMES_ELSEWHERE,
        "letters in real words": log1p(
            sum(not letter.isascii() and any(words) for letter, words in uses.items())
        ),
        "letters in no real word": log1p(len(unattested)),
        "words of the worst letter": log1p(max(unattested, default=0)),
        "other words": log1p(np.count_nonzero(~real)),
        **_looks(text),
    }


def _word_costs(words: list[str], language: str | None) -> Costs:
    """In the language of their context, less what words of their length usually cost."""
    words = [word[:_LONGEST_WORD] for word in words[:_MOST_WORDS]]
    costs: Costs = text_costs([f" {word} " for word in words])[:, COLUMNS.index(language or POOLED)]
    return costs - [sum(1.0 if letter < "\u3000" else 5.0 for letter in word) for word in words]


def _cost_of_a_letter(texts: list[str], language: str | None) -> float:
    """Whether the words around the repairs are in their language too."""
    text = with_replacements(" ".join(texts[:_TELLING_WORDS]))[:_A_SENTENCE]
    cost = text_costs([text])[0, COLUMNS.index(language or POOLED)]
    return min(5.0, float(cost) / (2 + _in_letters(text)))


def _in_letters(text: str) -> float:
    """Its length, where an East Asian character says as much as several letters do."""
    return sum(1.0 if letter < "\u3000" else 2.5 for letter in text)


def _makes_letters_native(features: Features) -> bool:
    """The lexicon lacks most names, but `Kovaèiæ` has letters that its language lacks, and `Kovačić` none."""
    return (
        features["old letters abroad"] - features["new letters abroad"] > 0.5
        and features["share of real words before"] < 0.12
        and features["real words after"] > 0
        and features["junk after"] < 0.2
    )


def _is_plainly_utf8(finding: Finding, before: str, after: str) -> bool:
    """Whether the usual misreading fits every word exactly, with many bytes or with familiar ones."""
    story = finding.story
    if story.steps[0] != Step("utf-8", WINDOWS_1252) or finding.lost_bytes or finding.words_left:
        return False
    text = " ".join(finding.texts)
    pairs = (text[max(0, at - 1) : at + 1] for at in suspects(text, priors.GLARING)[0].tolist())
    if any(max(pair) < "\u3000" for pair in pairs):  # in East Asian names, rare characters glare too
        return False
    has_many_bytes = finding.margin > _A_WIDE_MARGIN and proves_itself(before, after)
    words = ((word, each.text) for word, each in finding.words.items())
    is_familiar = all(THE_USUAL_DAMAGE.search(word) and not may_be_sound(word, text) for word, text in words)
    return has_many_bytes or (is_familiar and bool(re.search("[A-Za-z]{2}", before)))


def _price_of_damage(story: Story) -> float:
    """Without that of the encoding that the garbled text was saved in, which was ranked apart."""
    return Story(story.steps[:-1]).price if story.decoding.steps and story.steps[1:] else story.price


def _rarity(characters: set[str], language: str | None) -> float:
    """The mean cost of these letters in the language. Signs and East Asian characters do not count."""
    letters = "".join(each for each in sorted(characters) if each.isalpha() and each < "\u3000")
    return float(letter_costs(letters, COLUMNS.index(language or POOLED)).mean()) / 10 if letters else 0.6


def _context_against(finding: Finding) -> float:
    """From -1 to 1: how far the words that need no repair speak for another language than the story's."""
    text = " ".join(each.text for each in finding.excerpts[:_TELLING_WORDS])[:_A_SENTENCE]
    rest = " ".join(
        word for word in text.split(" ") if word.isascii() or not any(map(word.__contains__, finding.words))
    )
    costs, own = text_costs([f" {with_replacements(rest)} "])[0], COLUMNS.index(finding.language or POOLED)
    return float(np.tanh((costs[own] - np.delete(costs, own).min()) / 8))


def _looks(text: str) -> dict[str, float]:
    """Measures how much like language a text is. Each distinct word counts once."""
    text = unicodedata.normalize("NFC", with_replacements(text))
    words = list(dict.fromkeys(word[:_LONGEST_WORD] for word in foreign_words(text)))
    words = words[:: len(words) // _MOST_WORDS + 1]
    junk = junk_levels(words) if words else np.zeros(1)
    terms = terms_in(text).distinct()
    # Some language has a word for each scrap of Ã©tÃ©.
    scraps = terms_in(" ".join(compress(words, junk > _JUNK)))
    scraps = scraps.only((scraps.lengths < 3) & ~scraps.unspaced)
    real = terms.in_one_language()[0] & ~np.isin(terms.keys, scraps.keys)
    weights = np.where(terms.unspaced, 3, np.minimum(terms.lengths, 8) - 0.5) / 4
    places, strengths = suspects(text, 0.5)
    pairs = dict(
        zip((text[max(0, at - 1) : at + 1] for at in places.tolist()), strengths.tolist(), strict=True)
    )
    return {
        "real words": log1p(weights[real].sum()),
        "share of real words": (weights[real].sum() + 0.25) / (weights.sum() + 0.5),
        "unspaced": float(terms.unspaced.any()),
        "lone letters": float(np.count_nonzero(terms.lengths == 1)) / max(1, len(terms.keys)),
        "junk": float(junk.mean()),
        "worst pair": max(pairs.values(), default=0) / 10,
        "glaring pairs": log1p(sum(each >= priors.GLARING for each in pairs.values())),
        "suspect pairs": min(
            1.0, sum(each >= priors.SUSPECT for each in pairs.values()) / (3 + _in_letters(text) / 6)
        ),
        "controls": any("\x80" <= each <= "\x9f" for each in set(text)),
    }
