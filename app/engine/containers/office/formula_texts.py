"""The strings of a workbook's formulas that no cell holds. They are judged together, as a part."""

import re
from collections.abc import Callable, Iterable, Iterator

from mojiscope.engine.containers.office.grids import NameList
from mojiscope.engine.containers.office.quoted import pieces_of
from mojiscope.engine.messages import containers as say

Use = tuple[str, bool]
"""A text, and whether it must keep its spelling there."""
# These look inside a text, or take it for the name of something, perhaps in another workbook.
_MINDS_SPELLING = re.compile(
    r"\b(?:SUBSTITUTE|(?:REPLACE|FIND|SEARCH|LEN|LEFT|MID|RIGHT)B?|(?:UNI)?CODE|TEXT(?:BEFORE|AFTER|SPLIT)"
    r"|REGEX\w*|INDIRECT|HYPERLINK|GETPIVOTDATA|CUBE\w+|WEBSERVICE|FILTERXML|IMAGE|RTD|DDE|STYLE)\("
    r"|\[[1-9]\d*\]|'#\$?['\w]",
    re.IGNORECASE,
)
_ONE_GARBLED_LETTER = re.compile(r"[^\x00-\x7f]{1,4}")


class FormulaTexts(NameList):
    def __init__(self, uses: Iterable[Use], cells: Callable[[], Iterable[str]]) -> None:
        """Those that are plainly the texts of `cells` are left out, since they follow them."""
        distinct = dict.fromkeys(uses)
        pieces = {text: {*pieces_of(text)} for text, _ in distinct}
        in_cells = {*pieces}.union(*pieces.values()).intersection(cells() if pieces else ())
        texts = [
            text
            for text, own in pieces.items()
            if text not in in_cells and not "".join(own - in_cells).isascii()
        ]
        super().__init__(say.FORMULA_TEXT(), texts)
        self.fixed = {text for text, is_fixed in distinct if is_fixed}


def uses_in(formula: str, strings_in: Callable[[str], Iterable[str]]) -> Iterator[Use]:
    """Of its strings outside ASCII.

    A formula that mends garbled letters, as `SUBSTITUTE(A1,"Ã©","é")` does, is not damaged by them.
    """
    if not formula.isascii():
        is_fixed = bool(_MINDS_SPELLING.search(formula))
        for text in strings_in(formula):
            if not (text.isascii() or (is_fixed and _ONE_GARBLED_LETTER.fullmatch(text))):
                yield text, is_fixed
