"""Doubts the encoding of names that have too few letters to tell it: three fit a word in many."""

import re
from dataclasses import replace

from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.settings.hints import Hints

_FOREIGN_WORD = re.compile(rb"[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*+")
_ENOUGH_BYTES, _DOUBT = 8, 0.8


def doubted_if_short(found: Diagnosis, names: bytes, hints: Hints) -> Diagnosis:
    settings = hints.settings
    is_told = hints.languages or settings.languages or settings.encodings or settings.override
    is_enough = sum(map(len, _FOREIGN_WORD.findall(names))) >= _ENOUGH_BYTES
    if is_told or is_enough or not found.has_text or found.best.encodings == ("utf-8",):
        return found
    confidence = found.encoding_confidence * _DOUBT
    readings = [replace(reading, confidence=reading.confidence * _DOUBT) for reading in found.readings]
    found = found.with_readings(readings, found.survey, confidence >= settings.threshold)
    return replace(found, encoding_confidence=confidence)
