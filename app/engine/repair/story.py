"""What happened to a text, as steps that can be undone and told in plain words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8, for_reading
from mojiscope.engine.charsets.encoding import Encoding, Kind
from mojiscope.engine.messages import stories as say
from mojiscope.engine.messages.message import Message
from mojiscope.engine.model import priors
from mojiscope.engine.repair.steps import CESU_8, USUAL_STEP, Recased, Step

SAVED_ON_A_MAC = (USUAL_STEP, "macintosh")
"""Excel for Mac reads a UTF-8 table as Windows-1252, and saves it as Mac Roman."""


@dataclass(frozen=True)
class Story:
    """Steps in the order in which they happened. With none, the text is as it stands."""

    steps: tuple[Step, ...] = ()
    told_as: Message | None = None
    """For an edit that undoes no step."""

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        """Without the hash, which differs in another process."""
        return Story, (self.steps, self.told_as)

    @classmethod
    def misreading(cls, written: str, misread: str, times: int = 1) -> "Story":
        """From any spelling of the two labels."""
        first = Step(for_reading(written).label, for_reading(misread).label)
        return cls((first, *[Step("utf-8", first.misread)] * (times - 1)))

    def undo(self, text: str) -> str | None:
        for step in reversed(self.steps):
            undone = step.undo(text)
            if undone is None:
                return None
            text = undone
        return text

    def undo_each(self, texts: Sequence[str]) -> list[str | None]:
        if len(self.steps) < 2:
            return self.steps[0].undo_each(texts) if self.steps else list(texts)
        last = self.steps[-1].undo_each(texts)
        rest = iter(Story(self.steps[:-1]).undo_each([text for text in last if text is not None]))
        return [None if text is None else next(rest) for text in last]

    def garbled_ascii(self, text: str) -> str:
        return self.steps[-1].garbled_ascii(text) if self.steps else text

    def undo_roughly(self, text: str) -> str:
        """Never fails: what does not fit comes out as junk."""
        for step in reversed(self.steps):
            data = step.misread_bytes(text) or ENCODINGS[step.misread].encode_what_fits(text)
            text = step.origin.decode(data)
        return text

    @cached_property
    def _hash(self) -> int:
        return hash((self.steps, self.told_as))

    @cached_property
    def price(self) -> float:
        """A program that garbled a text once is likely to do it again."""
        prices = {step: step.price for step in self.steps}
        if self.was_saved_on_a_mac:
            prices[self.steps[1]] = priors.SAVED_ON_A_MAC
        again = priors.SAME_ACCIDENT_AGAIN * (len(self.steps) - len(prices))
        return sum(prices.values()) + again + priors.ANOTHER_ACCIDENT * max(0, len(prices) - 1)

    @property
    def was_saved_on_a_mac(self) -> bool:
        return len(self.steps) > 1 and (self.steps[0], self.steps[1].written) == SAVED_ON_A_MAC

    @cached_property
    def origin(self) -> Encoding:
        """What the text was first written in."""
        return self.steps[0].origin if self.steps else UTF_8

    @cached_property
    def decoding(self) -> "Story":
        """The last step, if it only reads another encoding's bytes out of UTF-8."""
        return Story(self.steps[-1:] if self.steps and self.steps[-1].misread == "utf-8" else ())

    @cached_property
    def is_damage(self) -> bool:
        """Whether the text itself was harmed, and not only saved in another encoding."""
        return any(step.misread != "utf-8" or step.wording for step in self.steps)

    @cached_property
    def checks_itself(self) -> bool:
        """Few byte sequences are valid UTF-8, so such a story seldom fits text by chance."""
        return self.origin is UTF_8

    @cached_property
    def is_unchecked_damage(self) -> bool:
        """As when one code page is misread as another: nearly any text can be undone that way."""
        return self.is_damage and not self.checks_itself

    @cached_property
    def was_read_in_pairs(self) -> bool:
        """By an East Asian decoder."""
        return any(ENCODINGS[step.misread].kind is Kind.MULTI_BYTE for step in self.steps)

    @property
    def was_recased(self) -> bool:
        return any(isinstance(step, Recased) for step in self.steps)

    @cached_property
    def may_lose_bytes(self) -> bool:
        """In a way that leaves the rest of a word to be undone."""
        return any(step.origin.kind is not Kind.SINGLE_BYTE for step in self.steps)

    @cached_property
    def pattern(self) -> re.Pattern[str] | None:
        return self.steps[-1].pattern if self.steps else None

    @cached_property
    def keeps_ascii(self) -> bool:
        """Whether lines and fields stay where they are."""
        return not self.pattern and all(ENCODINGS[step.misread].ascii_compatible for step in self.steps)

    @cached_property
    def once_less(self) -> "Story | None":
        """Of UTF-8 that was misread several times, the same with one misreading fewer."""
        is_repeated = len(self.steps) > 1 and all(step == Step("utf-8", step.misread) for step in self.steps)
        return Story(self.steps[1:]) if is_repeated else None

    def sentence(self, saved_as: str = "utf-8") -> str:
        """Such as "Written as Windows-1251, misread as Windows-1252, saved as UTF-8"."""
        if not self.is_damage:
            return (self.told_as or say.SAVED)(saved=_name(self.steps[0].written if self.steps else saved_as))
        told, misread = "", set()
        saves = [*(step.written for step in self.steps[1:]), saved_as]
        for step, saved in zip(self.steps, saves, strict=True):
            if step.misread == "utf-8" and not step.wording:
                continue
            if told:
                wording = say.MISREAD_AGAIN if step.misread in misread else say.THEN_MISREAD
            else:
                wording = step.wording or say.MISREAD
            names = {"written": _name(step.written), "misread": _name(step.misread), "saved": _name(saved)}
            told = wording(0, story=told, **names)
            misread.add(step.misread)
        return told

    @property
    def title(self) -> str:
        """Such as "UTF-8 misread as Windows-1252, twice"."""
        misread = [_name(step.misread) for step in self.steps if step.misread != "utf-8"]
        if self.told_as or any(step.wording for step in self.steps):
            return self.sentence()
        written = self.origin.short_name
        if len(set(misread)) != 1:
            return say.TITLE_SEVERAL(written=written, misread=", ".join(misread)) if misread else written
        title = {1: say.TITLE, 2: say.TITLE_TWICE}.get(len(misread), say.TITLE_TIMES)
        return title(len(misread), written=written, misread=misread[0])


AS_IS = Story()
LOST_LETTERS = Story(told_as=say.LOST_LETTERS)
STRAY_BOM = Story(told_as=say.STRAY_BOM)


def _name(label: str) -> str:
    return label.upper() if label == CESU_8 else ENCODINGS[label].short_name
