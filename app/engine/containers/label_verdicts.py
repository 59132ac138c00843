"""The verdict on a part that reads well, and whose readers go by its label."""

from dataclasses import replace

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.messages import containers as say


def truly_labelled(found: Diagnosis) -> Diagnosis:
    headline = say.TRUE_LABEL(encoding=ENCODINGS[found.best.encoding].short_name)
    return replace(found, verdict=Verdict.SOUND, headline=headline)


def mislabelled(found: Diagnosis, label: str | None) -> Diagnosis:
    """Its label is false, or it has none."""
    message = say.FALSE_LABEL if label else say.NO_LABEL
    headline = message(encoding=ENCODINGS[found.best.encoding].short_name, label=label)
    trace = replace(found.trace, overruled=())
    return replace(found, verdict=Verdict.DAMAGED, headline=headline, trace=trace)
