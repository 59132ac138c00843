"""The measurements from which the fitted models give a story, or an encoding, its probability.

The search only says that a story beats the others. These say whether it is any good, in a world of unknown
languages, unknown code pages and signs that make no words: chiefly, how many real words there are before
and after.
"""

import re
import unicodedata
from itertools import compress
from math import asinh, log1p

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import (
    Encoding,
    Kind,
    foreign_count,
    has_undecodable,
    with_replacements,
)
from mojiscope.engine.charsets.separators import foreign_words
from mojiscope.engine.detect.evidence import Evidence
from mojiscope.engine.model import priors
from mojiscope.engine.model.fitted import Features
from mojiscope.engine.model.lexicon import terms_in
from mojiscope.engine.model.pairs import suspects
from mojiscope.engine.model.scorer import junk_levels, text_costs
from mojiscope.engine.model.tables import COLUMNS, code_points, language_of
from mojiscope.engine.model.words import letter_costs
from mojiscope.engine.repair.chance import LOOK_ALIKE, MADE_BY_CHANCE, THE_USUAL_DAMAGE
from mojiscope.engine.repair.misfits import is_a_list_of_letters, share_in_order
from mojiscope.engine.repair.steps import CASES, LATIN_1, USUAL_STEP, WINDOWS_1252
from mojiscope.engine.repair.story import Story

_MOST_TEXT, _A_SENTENCE, _MOST_WORDS, _LONGEST_WORD, _TELLING_PHRASES = 12_000, 240, 40, 30, 3
_A_DEAR_WORD, _A_WIDE_MARGIN, _JUNK = 40.0, 50, 0.6
_RAREST_FITTED = 7.0
USUAL_LEGACY_STORY = 10.5
"""The price of a common code page that was misread as the Western one."""
_A_SCRAP, _FIRST_GREEK = 2, "\u0370"
_BESIDE_A_SCRAP = re.compile(r"^[0-9]+|[0-9]+$|(?<=\xa0)[!-~]+$")
"""A number, or the next word, which a no-break space ties to it."""
_REPEATED = re.compile(r"^(..)\1+$")
"""A scrap says no more for coming twice, as in the face `¬´¬´`."""
_ONLY_BEFORE = ("worst pair", "glaring pairs")
_BEFORE = ("share of real words", "junk", "controls", *_ONLY_BEFORE)


def story_features(story: Story, price: float, margin: float, evidence: Evidence, language: int) -> Features:
    """Of the whole file's evidence. `column_features` adds those of the column that is judged."""
    before = " ".join(evidence.words)
    after = " ".join(evidence.guesses)
    was, now, new = _looks(before), _looks(after), set(after) - set(before)
    of_the_language = _of_the_language(evidence, language)
    return {
        "margin": min(margin, _A_WIDE_MARGIN) / 10,
        "margin beyond": log1p(max(0, margin) / _A_WIDE_MARGIN),
        "gain by new character": min((margin + price) / (1 + len(new)), _A_WIDE_MARGIN) / 10,
        "price": price / 10,
        "undecodable before": has_undecodable(before),
        # Pairs of bytes that were put in one letter case still decode, as other characters.
        "in one case before": bool(now["unspaced"]) and story.is_damage and _is_in_one_case(before, story),
        **_of_the_kind(story, language),
        **_of_the_reach(evidence),
        **_of_the_bytes(story, evidence, before, after),
        **_of_the_letters(evidence, before, after, language),
        **_of_the_spelling(story, price, before, after, of_the_language["context against"]),
        **of_the_language,
        **{f"{name} before": was[name] for name in _BEFORE},
        **{f"{name} after": value for name, value in now.items() if name not in _ONLY_BEFORE},
    }


def column_features(story: Story, own: Evidence, whole: Evidence) -> Features:
    """A misread code page hits every word that has one of its letters, and makes real words of them again."""
    before, after = (terms_in(" ".join(words)) for words in (own.words, own.guesses))
    real_letters = after.weights @ after.listed - before.weights @ before.listed
    return {
        "gain elsewhere": log1p(max(0, whole.gain - own.gain) / 10),
        "words elsewhere": log1p(len(whole.words.keys() - own.words.keys())),
        "gain of a word here": asinh(own.gain / max(1, len(own.words)) / 4),
        "strangers here": own.strangers / (own.strangers + own.typical_followers + own.alike + 1),
        "dissent here": own.dissenters / (own.dissenters + own.typical_followers + 1),
        "real letters gained here": asinh(real_letters / 6),
        "only scraps here": story.is_damage and _are_scraps(story, own, own.words != whole.words),
    }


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
        "rarity": min(ENCODINGS[encoding.narrow_of or encoding.label].rarity, _RAREST_FITTED) / 5 * is_a_page,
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


def _of_the_kind(story: Story, language: int) -> Features:
    served, code = story.origin.languages, language_of(COLUMNS[language])
    return {
        "only decodes": not story.is_damage,
        "checks itself": story.checks_itself and story.keeps_ascii,
        "the usual story": story.steps[:1] == (USUAL_STEP,),
        "changes ASCII": not story.keeps_ascii,
        "in pairs": story.was_read_in_pairs,
        "recased": story.was_recased,
        "language not served": bool(code and served and code not in served),
    }


def _of_the_reach(evidence: Evidence) -> Features:
    """How much of its columns the story explains."""
    typical = evidence.typical_followers + evidence.dissenters + evidence.strangers + evidence.alike + 1
    return {
        "words": log1p(len(evidence.words)),
        "share left": evidence.words_left / (evidence.words_left + len(evidence.words) + 1),
        "share of dissenters": evidence.dissenters / typical,
        "share of strangers": evidence.strangers / typical,
        "share alike": evidence.alike / typical,
        "share taken from other stories": evidence.displaced / max(1, len(evidence.words)),
        "odd words left": log1p(evidence.odd_words_left / max(1, len(evidence.words))),
        "words to pick from": log1p(evidence.vocabulary / 20 / (1 + evidence.typical_followers) ** 2),
    }


def _of_the_bytes(story: Story, evidence: Evidence, before: str, after: str) -> Features:
    """Few byte sequences are valid UTF-8, and fewer still by chance."""
    outcomes, checks = evidence.words.values(), story.checks_itself and story.keeps_ascii
    whole = {letter for each in outcomes if each.restored < 2 for letter in each.text} - {*before, "\ufffd"}
    letters, count = max(1, foreign_count(after)), max(1, len(outcomes))
    pairs = [(word, outcome.guess) for word, outcome in evidence.words.items() if checks]
    by_chance = sum(bool(LOOK_ALIKE.search(word) or MADE_BY_CHANCE.search(text)) for word, text in pairs)
    is_whole = checks and story.is_damage and not story.was_read_in_pairs
    is_whole &= not (evidence.loses_bytes or evidence.words_left)
    return {
        "bytes that check": checks * min(2.0, (len(before) - len(after)) / letters),
        "new characters that check": checks * log1p(len(whole)),
        "whole characters that check": is_whole * log1p(max(0, len(before) - len(after) - 1)),
        "usual damage": sum(bool(THE_USUAL_DAMAGE.search(f" {word}")) for word, _ in pairs) / count,
        "look-alikes": by_chance / count,
        "lost bytes": min(1.0, sum(each.price for each in outcomes if each.is_lossy) / (7 + 7 * len(whole))),
        "letters guessed": sum(outcome.lost + outcome.restored for outcome in outcomes) / letters,
    }


def _of_the_letters(evidence: Evidence, before: str, after: str, language: int) -> Features:
    """The lexicon lacks most names, but `Kovaèiæ` has letters that its language lacks, and `Kovačić` none."""
    old, new = set(before) - set(after), set(after) - set(before)
    new_marks = set(unicodedata.normalize("NFC", after)) & new
    return {
        "new letters": log1p(sum(map(str.isalpha, new))),
        "new marks": any("\u0300" <= letter < "\u0370" for letter in new_marks),
        "old letters abroad": _rarity(old, language),
        "new letters abroad": _rarity(new, language),
        "only letters replaced": bool(old) and all(letter.isalpha() for letter in old),
        "no letters before": not any(map(str.isalpha, before)) and not has_undecodable(before),
        "in order": share_in_order(before),
        "lists of letters": sum(map(is_a_list_of_letters, evidence.words)) / max(1, len(evidence.words)),
    }


def _of_the_spelling(story: Story, price: float, before: str, after: str, context_against: float) -> Features:
    """Where only letters are swapped for others, the text may be sound, in a language that the model lacks.

    That is far commoner than a rare misreading. And a spelling often differs from its neighbour's in one
    accent, or in one letter that it borrows from another script. Sound words around it, in the
    repair's own language, rule another language out.
    """
    old, new = (
        {*"".join({*ours} - {*theirs}).lower()} for ours, theirs in ((before, after), (after, before))
    )
    is_a_swap = not story.checks_itself and "".join(old).isalpha()
    is_an_accent = len({unicodedata.normalize("NFD", letter)[0] for letter in old | new}) == 1
    is_one_letter = is_a_swap and len(old) == 1
    unsupported = min(1.0, 1 + context_against)
    return {
        "rare swap": unsupported * is_a_swap * max(0.0, price - USUAL_LEGACY_STORY) / 5,
        "one letter swapped": is_one_letter,
        "one variant": unsupported * (is_one_letter and (is_an_accent or min(old) >= _FIRST_GREEK)),
    }


def _are_scraps(story: Story, evidence: Evidence, has_other_columns: bool) -> bool:
    """Whether all that it changes in a column are a letter or two, such as sound text has too."""
    texts = [outcome.text for outcome in evidence.words.values()]
    if all(len(text) == _A_SCRAP and text[1] == "\ufffd" and MADE_BY_CHANCE.match(text[0]) for text in texts):
        return True
    last = story.steps[-1]
    # In other pages than the Western ones, scraps are sound letters too: Β΄ or 铆.
    if last.misread not in (WINDOWS_1252, LATIN_1) and not evidence.is_in_a_latin_sentence:
        longest = _A_SCRAP if story.checks_itself else _A_SCRAP + 1
        scraps = (_REPEATED.sub(r"\1", _BESIDE_A_SCRAP.sub("", word)) for word in evidence.words)
        if all(0 < len(last.misread_bytes(scrap) or b"") <= longest for scrap in scraps):
            return True
    is_short = evidence.has_only_lone_letters or (has_other_columns and evidence.has_one_short_word)
    return is_short and not story.checks_itself


def _is_in_one_case(text: str, story: Story) -> bool:
    """Though the story does not say so."""
    return not story.was_recased and any(recase(text) == text for recase in CASES.values())


def _of_the_language(evidence: Evidence, language: int) -> Features:
    """Whether the repaired words, and the words around them, are in one language."""
    words = [guess[:_LONGEST_WORD] for guess in evidence.guesses[:_MOST_WORDS]]
    text, context = (
        with_replacements(" ".join(phrases[:_TELLING_PHRASES]))[:_A_SENTENCE]
        for phrases in (evidence.texts, evidence.contexts)
    )
    costs = text_costs([f" {piece} " for piece in [text, context, *words]])
    excess = costs[2:, language] - [
        sum(1.0 if letter < "\u3000" else 5.0 for letter in word) for word in words
    ]
    return {
        "cheapest word": min(excess.min(), _A_DEAR_WORD) / 10,
        "usual word": min(float(np.median(excess)), _A_DEAR_WORD) / 10,
        "cost of a letter": min(5.0, costs[0, language] / (2 + _in_letters(text))),
        "context against": np.tanh((costs[1, language] - np.delete(costs[1], language).min()) / 8),
    }


def _in_letters(text: str) -> float:
    """Its length, where an East Asian character says as much as several letters do."""
    return len(text) + 1.5 * int(np.count_nonzero(code_points(text) >= 0x3000))


def _rarity(characters: set[str], language: int) -> float:
    """The mean cost of these letters in the language. Signs and East Asian characters do not count."""
    letters = "".join(letter for letter in sorted(characters) if letter.isalpha() and letter < "\u3000")
    return float(letter_costs(letters)[:, language].mean()) / 10 if letters else 0.6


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
    suspect_count = sum(strength >= priors.SUSPECT for strength in pairs.values())
    share_of_suspects = min(1.0, suspect_count / (3 + _in_letters(text) / 6))
    # The lexicon lacks most names, and few of a known language's other words.
    is_a_name = np.array([text[start].isupper() for start in terms.starts.tolist()], np.bool_)
    is_listed = terms.listed[~is_a_name & ~terms.unspaced]
    return {
        "share of names": is_a_name.sum() / max(1, len(is_a_name)),
        "unknown common words": log1p((~is_listed).sum()) - log1p(is_listed.sum()),
        "real words": log1p(weights[real].sum()),
        "share of real words": (weights[real].sum() + 0.25) / (weights.sum() + 0.5),
        "unspaced": float(terms.unspaced.any()),
        "lone letters": float(np.count_nonzero(terms.lengths == 1)) / max(1, len(terms.keys)),
        "junk": float(junk.mean()),
        "worst pair": max(pairs.values(), default=0) / 10,
        "glaring pairs": log1p(sum(strength >= priors.GLARING for strength in pairs.values())),
        # Chinese names are full of suspect pairs, and names in an alphabet have none.
        "suspect letters": 0.0 if terms.unspaced.any() else share_of_suspects,
        "suspect ideographs": share_of_suspects if terms.unspaced.any() else 0.0,
        "controls": any("\x80" <= letter <= "\x9f" for letter in set(text)),
    }
