"""What an export's options do to characters: NFC, the nearest ones, and stand-ins for the rest."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.charsets.separators import LINE_END
from mojiscope.engine.messages import exports
from mojiscope.engine.output.losses import lacking_in, with_stand_ins
from mojiscope.engine.output.nearest import substitute
from mojiscope.engine.output.options import ExportOptions

_MARKING = ("references", "question-marks", "omit")
_MOST_TOLD = 200
_LENGTH = re.compile(r'(?<=:)\d+(?=:\\*["{])')


class Respelling:
    def __init__(self, options: ExportOptions, target: Encoding) -> None:
        """`target` is that of the options, unless the file's format needs another."""
        self._options, self.target = options, target
        self._substituted: dict[str, str] = {}

    @property
    def told(self) -> list[str]:
        """A sentence about the substitutions made so far, if there are any."""
        pairs = [f"{old} → {new}" for old, new in sorted(self._substituted.items())]
        return [exports.SUBSTITUTED(len(pairs), pairs=", ".join(pairs[:_MOST_TOLD]))] if pairs else []

    def normalised(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self._options.nfc else text

    def with_nearest(self, text: str, is_told: bool = True) -> str:
        last_resort = self._options.last_resort
        if self._options.on_loss != "nearest" and last_resort is None:
            return text
        own, made = dict(self._options.substitutes), {}
        for character in lacking_in(self.target, text):
            if (nearest := substitute(self.target, character, own)) is not None:
                made[character] = nearest
            elif last_resort is not None:
                made[character] = last_resort
        if is_told:
            self._substituted.update(made)
        return text.translate({ord(old): new for old, new in made.items()}) if made else text

    def with_stand_ins(self, text: str) -> str:
        on_loss = self._options.on_loss
        return with_stand_ins(text, self.target, on_loss) if on_loss in _MARKING else text

    def as_near_as_can_be(self, text: str) -> str:
        return self.with_nearest(self.normalised(text))

    def as_written(self, text: str) -> str:
        return self.with_stand_ins(self.as_near_as_can_be(text))

    def as_compared(self, value: str) -> str:
        """Less what the options change in it, and the padding and lengths that follow from any change."""
        value = self.with_stand_ins(self.with_nearest(self.normalised(value), is_told=False))
        return _LENGTH.sub("", LINE_END.sub("\n", value)).strip(" ")


def cut_between_letters(texts: Iterable[str]) -> Iterator[str]:
    """No piece ends between CR and LF, nor between a letter and its accents."""
    held = ""
    for text in texts:
        text = held + text
        cut = len(text)
        if text and not text.endswith("\n"):
            starts = range(len(text) - 1, max(-1, len(text) - 32), -1)
            cut = next((at for at in starts if not _joins_previous(text[at])), cut)
        text, held = text[:cut], text[cut:]
        yield text
    yield held


def _joins_previous(character: str) -> bool:
    return unicodedata.category(character).startswith("M") or "\u1160" <= character <= "\u11ff"
