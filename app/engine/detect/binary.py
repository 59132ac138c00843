"""Tells a file that is not text from text that only reads badly."""

import re

from mojiscope.engine.charsets.encoding import Encoding, has_undecodable
from mojiscope.engine.formats.signatures import file_kind, has_binary_structure, looks_binary
from mojiscope.engine.model.priors import JUNK_SCORE
from mojiscope.engine.model.scorer import junk_score
from mojiscope.engine.text.reading import Reading

_LATIN_1 = re.compile("[\t\n\r -\xff]")


def is_binary(head: bytes, reading: Reading) -> bool:
    if file_kind(head):
        return True
    section, raw = reading.sections[0], head.decode("latin-1")
    encoding = section.encoding
    text = (reading if section.is_garbled_by_pattern else reading.unrepaired).decode(head)
    if len(reading.sections) > 1 or section.is_garbled_by_pattern:
        return has_binary_structure(text)
    if encoding.ascii_compatible and has_binary_structure(raw):
        return True
    is_guess = _hides_controls(encoding, head, text) and junk_score(text) > JUNK_SCORE
    return looks_binary(raw if is_guess else text)


def _hides_controls(encoding: Encoding, head: bytes, text: str) -> bool:
    """Any bytes are UTF-16 without controls, and TCVN3 has letters in place of them.

    But bytes that were not written as UTF-16 have neither its mark nor its many small codes.
    """
    if encoding.unit == 1:
        return encoding.decode(b"\x02").isalpha()
    is_marked = head.startswith(encoding.bom) and not has_undecodable(encoding.decoder()(head, False))
    return not is_marked and 2 * len(_LATIN_1.findall(text)) <= len(text)
