"""Why a file is read as it is, for someone who has never heard of an encoding."""

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.detect.trace import Trace, some_of
from mojiscope.engine.messages import reasons as say
from mojiscope.engine.review.rows import leftovers

_MOST_NAMES = 4


def explanation_of(diagnosis: Diagnosis) -> list[str]:
    """A line that starts with spaces belongs to the one above."""
    if not diagnosis.has_text:
        return [say.WHAT_AN_ENCODING_IS(), diagnosis.summary]
    best, trace, survey = diagnosis.best, diagnosis.trace, diagnosis.survey
    names = ", ".join(ENCODINGS[label].short_name for label in best.encodings)
    finding = [say.SEVERAL_KEYS(encodings=names) if best.is_mixed else say.BEST_KEY(encoding=names)]
    if any(story.is_damage for story in best.stories):
        finding.append(say.GARBLED_BEFORE_SAVING())
    if survey and (survey.lost or survey.guessable):
        finding.append(say.LETTERS_LOST())
    lines = [say.WHAT_AN_ENCODING_IS(), " ".join(finding), *map(str, trace.overruled)]
    for heading, items in ((say.DISLIKED, _wrong_words(diagnosis)), (say.CLUES, _clues(trace))):
        lines += [heading(), *(f"    {item}" for item in items)] if items else []
    return [*lines, *diagnosis.variants]


def _wrong_words(diagnosis: Diagnosis) -> list[str]:
    """A rare name looks odd too, so a reading that has won is blamed only for what is surely garbled."""
    best, disliked = diagnosis.best, dict(diagnosis.trace.disliked)
    if diagnosis.verdict is not Verdict.AMBIGUOUS and best.title in disliked:
        disliked[best.title] = tuple(
            word for word in disliked[best.title] if leftovers(word, bool(best.stories))
        )
    return [f"{title}: {'  '.join(words) or say.NOTHING_DISLIKED()}" for title, words in disliked.items()]


def _clues(trace: Trace) -> list[str]:
    pointed_to: dict[str, list[str]] = {}
    for proposal in trace.proposals:
        if proposal.encoding:
            pointed_to.setdefault(proposal.reason, []).append(ENCODINGS[proposal.encoding].short_name)
    return [f"{some_of(names, _MOST_NAMES)}: {reason}" for reason, names in pointed_to.items()]
