"""A diagnosis in the window's words, which ask for no knowledge of encodings."""

import unicodedata
from functools import lru_cache

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.messages.message import translated
from mojiscope.engine.messages.verdicts import percent
from mojiscope.engine.messages.window import headlines as say
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.survey import Survey

_LOOKED_AT = 2000


def what_is_wrong(diagnosis: Diagnosis, garbled_columns: int = 0) -> tuple[str, list[str]]:
    """The headline's sentence, and any notes that go under it."""
    if diagnosis.headline:
        return diagnosis.headline, []
    best = diagnosis.best
    language = translated(LANGUAGES[best.language].name) if best.language else None
    match diagnosis.verdict:
        case Verdict.SOUND:
            return (say.FINE_IN_LANGUAGE if language else say.FINE)(language=language), []
        case Verdict.LEGACY:
            name, sure = ENCODINGS[best.encoding].short_name, percent(best.confidence)
            intact = say.INTACT_IN_LANGUAGE if language else say.INTACT
            return intact(language=language), [say.SAVED_IN(encoding=name, sure=sure)]
        case Verdict.DAMAGED if best.stories:
            is_latin = _has_latin_letters(best.sample)
            if garbled_columns:
                return (say.COLUMNS_WITH_ACCENTS if is_latin else say.COLUMNS_GARBLED)(garbled_columns), []
            garbled = say.ACCENTS if is_latin else say.GARBLED_IN_LANGUAGE if language else say.GARBLED
            return garbled(language=language), []
        case Verdict.MIXED:
            return say.MIXED(), []
        case Verdict.DOUBTFUL:
            return say.DOUBTFUL(), []
    found = diagnosis.survey or Survey()
    if found.lost or found.guessable or found.restored:
        return say.LOST(), []
    return say.UNREADABLE() if found.undecodable else diagnosis.summary, []


def plain_summary(diagnosis: Diagnosis) -> str:
    """The headline and its cause. Where no cause is known, `Diagnosis.summary` tells more."""
    best, verdict = diagnosis.best, diagnosis.verdict
    has_story = verdict is Verdict.MIXED or (verdict is Verdict.DAMAGED and best.stories)
    if diagnosis.headline or diagnosis.table or not (has_story or verdict in (Verdict.SOUND, Verdict.LEGACY)):
        return diagnosis.summary
    sentence, notes = what_is_wrong(diagnosis)
    if has_story:
        notes.append(say.CAUSE(story=short_story(best), sure=percent(best.confidence)))
    return " ".join([sentence, *notes])


def short_story(reading: Reading) -> str:
    """Such as "UTF-8 misread as Windows-1252". To hear that it was then saved as UTF-8 only puzzles."""
    return reading.title if reading.stories else reading.story


@lru_cache(maxsize=4)
def _has_latin_letters(text: str) -> bool:
    """Whether nearly all its letters outside ASCII are Latin ones with accents."""
    letters = [letter for letter in text[:_LOOKED_AT] if letter.isalpha() and not letter.isascii()]
    latin = sum(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    return latin > 0.9 * len(letters)
