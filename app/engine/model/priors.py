"""The prices that are set by hand, and the probabilities at which the product acts.

Prices are in nats: one more makes a thing e times rarer. An encoding's rarity stands beside it in
the catalogue, and a language's in the list of languages. What is fitted is in `fitted.py`.
"""

from functools import cache, lru_cache

import numpy as np

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.model.tables import COLUMN_PRICES, COLUMNS, POOLED, UNKNOWN, Costs, language_of

# Policy. A wrong repair loses data, and a missed one is a nuisance.
SURE = 0.9
"""A repair this likely is applied."""
SURE_OF_A_LETTER = 0.97
"""A letter that lost some of its bytes is filled in."""
WORTH_OFFERING = 0.25
LIKELIER_THAN_NOT = 0.5
"""Enough for a guess; and the most that a repair gets where the damage may be there on purpose."""
UNEXPLAINED_LINES = 0.6
"""What is left of the confidence in an encoding when some lines read badly in it, and in every other."""
MOST_CONFIDENCE = 0.9999
STRAY_BOM_INSIDE_A_LINE = 0.6
JUNK_SCORE = 0.5
"""Above this, a text is junk."""
OVERCONFIDENCE = 0.88
"""Costs are scaled by this before they become probabilities: n-grams are a little too sure."""

# Text.
ENGLISH_WORD, ASCII_NAME, FOREIGN_WORD = 2.8, 3.3, 3.0
"""Any text may hold a word of another language."""
UNKNOWN_LANGUAGE_LETTER = 0.2
"""Beyond the letter's rarity in its script."""
LISTED_WORD = 0.5
"""Beyond its frequency in the lexicon."""
CUT_INSIDE_WORD = 0.3
CUT_FIELD_INSIDE_WORD = 1.0
STRAY_MARK = 9.0
MISPLACED = 4.0
"""A C1 control anywhere, or the corner of a box against a letter."""
ODD_CAPITAL = 3.0
"""camelCase is common in ASCII, and `cafÉ` is not."""
SYMBOL_AGAIN, SYMBOL_IN_A_RUN = 2.5, 0.3
"""The most that a symbol costs in a place where the text has had it before."""

# Pairs of characters: the log of how much commoner a pair is in garbled text than in sound text.
FAINT, SUSPECT, BLATANT, GLARING = 1.0, 3.0, 6.0, 9.0
RARE_CHARACTER = 18.0
CLEAR_GAIN, DECISIVE = 8.0, 4.0
"""By the rough cost of pairs."""
JUNK_ANYWHERE, JUNK_BESIDE_DAMAGE = 30.5, 15.0
"""Summed over a word's three worst pairs, what makes it count as garbled."""

# Languages.
UNNAMED_LANGUAGE, OTHER_LANGUAGE = 14.0, 2.0
UNSERVED_LANGUAGE = 6.5
"""Plus the encoding's rarity once more: a rare encoding hardly ever left its own community."""
ENGLISH_ABROAD = 4.0
"""English with a few signs or names in it is written in every country's code page."""
NAMES_IN_THE_WEST, NAMES_ELSEWHERE = 1.0, 3.0

# Going against evidence about the encoding.
AGAINST_DECLARATION, AGAINST_BOM, AGAINST_ASCII, AGAINST_VALID_UTF8 = 5.0, 14.0, 4.5, 11.0
AGAINST_A_VALID_FILE = 8.0
"""More, for an input that is longer than a snippet."""
AGAINST_KNOWN_WORD, AGAINST_SECOND_OPINION = 60.0, 1.5
CUT_CHARACTER = 13.0
SECOND_ASCII = 12.0
"""Mac Arabic has ASCII's signs a second time, for use among Arabic letters only."""

# Accidents, beyond the rarity of the encodings in them.
UTF8_MISREAD, LEGACY_MISREAD, SPLIT_SURROGATES, WIDE_ACCIDENT, LOST_ESCAPES = 3.0, 7.5, 6.0, 12.0, 10.0
LATIN_1_MISREADING, RARE_MISREADING = 3.0, 14.0
"""Latin-1 is rare for writing, but the default of many libraries."""
USUAL_MISREADING, COMMON_MISREADING, LIKELY_MISREADING = 5.6, 6.4, 9.5
"""The dearest misreadings to try: where bytes were lost; at once; and where nothing is blatant."""
NO_SUCH_MACHINE = 7.0
"""A misreading that neither a default code page nor one of the writer's own locale would make."""
SAVED_ON_A_MAC = 1.0
SAME_ACCIDENT_AGAIN, ANOTHER_ACCIDENT = 2.0, 3.0
ANOTHER_ENCODING = 5.0
"""One more encoding in a file."""

# Characters that were swapped by a table.
A_TABLE, A_SYMBOL, ITS_FONT = 8.0, 2.0, 10.0
"""That they were; each symbol of a table that is worked out; and less, in a font that has the table."""
USUAL_CHARACTER = 3.4
"""The most that a character of real words costs, on average."""
A_CLEAR_TABLE = 20.0
"""With such odds for one table, no slower way is tried."""

# Mixed files.
SHARES = {1.0: 0.5, 0.5: 2.0, 0.03: 1.5}
"""The share of a file that may follow one story, with the price of that."""
SPLIT_LINE, SPLIT_FIELD = 3.5, 4.0
"""A line, or a field, whose parts follow different stories."""
RAREST_COMPONENT = 6.0
UNKNOWN_NAME = 1.0
"""The most that a name which the lexicon lacks counts against a code page that was misread throughout."""
UNDECODABLE = 6.0
"""A word that is left with bytes that are no text."""
STRAY_WORD = 0.5
"""Each word of a split field that follows another story."""
LOOK_ALIKE, MADE_BY_CHANCE = 4.0, 15.0
"""Undoing UTF-8 in a word such as `AMANHÃ”`; and in one such as `POSPÍŠIL`, which it would spoil."""
CHECKED_STEP = 7.5
"""What it is worth that undoing UTF-8 turns a word with a sign in it into one of letters alone."""

# Lost bytes. The first few are what it costs that a byte was lost in that way.
MARKED_BYTE, MARKED_PAIR, DROPPED_BYTE, TIDIED_SPACE, TRIMMED_BYTE, CUT_BYTE = 1.5, 0.5, 2.0, 1.0, 4.0, 4.7
FIRST_LOSS = 4.0
"""That a story loses bytes at all."""
MARKED_BEFORE_ASCII = 3.0
DROPPED_SOFT_HYPHEN = 2.5
SAVED_AS_LATIN_1 = 2.0
"""Which puts a question mark for each sign that only Windows-1252 has."""
PART_LEFT = 5.0
"""Sound text inside a garbled word."""
BROKEN_RULE = 12.0
"""A pair of bytes that the decoder lost, though it could have read them."""
RECASED, WRITTEN_BACK, LOST_HOLES = 4.0, 4.0, 2.0
CONTRACTION = 4.0
"""What the scorer overcharges for `wasn’t`, which it takes for two words and a sign."""
A_NAME = 2.5
SIGN_IN_A_WIDE_GAP = 1.5
"""The scorer has seen rules and faces, so it expects one sign after another more than prose does."""
FOREIGN_LETTER = 5.0
"""A lost letter that the usual code page of its language lacks."""
QUESTION_IN_A_SENTENCE, QUESTION_AT_AN_END = 5.0, -3.0
"""That a question mark is real. Where a sentence may end, a letter must be far likelier to take its place."""
GAP_OVERCONFIDENCE = 0.85
WORD_BY_ITSELF = 2.0
"""One word says little about its language, so the language's price counts this many times."""


@lru_cache(maxsize=256)
def language_prices(named: tuple[str, ...], others: float = UNNAMED_LANGUAGE) -> Costs:
    if not named:
        return COLUMN_PRICES
    is_named = np.array([language_of(column) in named for column in COLUMNS])
    return np.where(is_named, np.log(len(named)), COLUMN_PRICES + others).astype(np.float32)


@cache
def mismatch_prices(encoding: Encoding) -> Costs:
    """For each language, the price of finding it in an encoding that did not serve it."""
    prices = np.zeros(len(COLUMNS), dtype=np.float32)
    if encoding.languages:
        western = "en" in encoding.languages
        unserved = [language_of(column) not in encoding.languages for column in COLUMNS]
        prices[unserved] = UNSERVED_LANGUAGE + max(0.0, encoding.rarity - 1)
        prices[COLUMNS.index("en")] = 0 if western else ENGLISH_ABROAD
        prices[[COLUMNS.index(POOLED), COLUMNS.index(UNKNOWN)]] = (
            NAMES_IN_THE_WEST if western else NAMES_ELSEWHERE
        )
    return prices
