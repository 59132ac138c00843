"""Hebrew and Arabic that were stored as they are drawn, from left to right."""

import re
import unicodedata

from mojiscope.engine.fonts.table import KnownTable
from mojiscope.engine.messages import fonts as say

_RTL = "\u0591-\u05f4\u0600-\u065f\u066e-\u06ef\u06fa-\u06ff\u0750-\u077f\ufb1d-\ufdff\ufe70-\ufefc"
_LTR = "A-Za-zÀ-ÖØ-öø-\u052f"
RIGHT_TO_LEFT = re.compile(f"[{_RTL}]")
_LEFT_TO_RIGHT = re.compile(f"[{_LTR}]")
_STRETCH = re.compile(f"[{_RTL}](?:[^{_LTR}]*[{_RTL}])?")
# What is read from left to right even inside such a line: Latin words with all between them, and numbers.
_UNIT = re.compile(
    rf"\d*[{_LTR}](?:[^{_RTL}]*[{_LTR}\d])?|[$€£₪#]?\d+(?:[.,:/\u066b\u066c-]\d+)*%?|.", re.DOTALL
)
_MIRRORED = dict(zip("()[]{}<>«»", ")(][}{><»«", strict=True))
_SHAPED = re.compile("[\ufb1d-\ufdf1\ufe70-\ufefc]+")

_FINAL_FORMS = "".join(
    form for form in map(chr, range(0xFE70, 0xFEFD)) if unicodedata.name(form, "").endswith("FINAL FORM")
)
# A word that starts with what can only end one.
_BACKWARDS = re.compile(f"[ךםןףץةى{_FINAL_FORMS}](?<![{_RTL}\u200d'\"].)[{_RTL}]{{2}}")


def reading_order(line: str) -> list[tuple[int, str]]:
    """Each character as it is read, with its place as it is drawn."""
    found = list(enumerate(line))
    if len(RIGHT_TO_LEFT.findall(line)) < len(_LEFT_TO_RIGHT.findall(line)):
        stretches = [stretch.span() for stretch in _STRETCH.finditer(line)]
    elif RIGHT_TO_LEFT.search(line):
        stretches = [(len(line) - len(line.lstrip()), len(line.rstrip()))]
    else:
        return found
    for start, end in stretches:
        units = list(_UNIT.finditer(line, start, end))[::-1]
        # Some programs store a bracket by its shape, and some by its meaning.
        is_by_shape = next((unit[0] for unit in units if unit[0] in _MIRRORED), "(") in ")]}>»"
        mirrored = _MIRRORED if is_by_shape else {}
        found[start:end] = [
            (at, mirrored.get(unit[0], line[at])) for unit in units for at in range(*unit.span())
        ]
    return found


def unshaped(text: str) -> str:
    """With letters in the place of their presentation forms."""
    return _SHAPED.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)


VISUAL_ORDER = KnownTable(
    "visual-order",
    say.VISUAL_ORDER,
    lambda line: unshaped("".join(character for _, character in reading_order(line))),
    lambda sample: not sample.isascii() and bool(_BACKWARDS.search(sample)),
)
