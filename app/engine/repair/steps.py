"""The kinds of damage. Each is a step that can be undone; `propose/accidents.py` proposes them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8
from mojiscope.engine.charsets.encoding import UNDECODABLE_PATTERN, Encoding, Kind, has_undecodable
from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.charsets.separators import WORD_ENDS
from mojiscope.engine.messages import stories as say
from mojiscope.engine.messages.message import Message
from mojiscope.engine.model import priors

LATIN_1, WINDOWS_1252 = "iso-8859-1-strict", "windows-1252"
CASES = {"lower": str.lower, "upper": str.upper, "title": str.title}
_WESTERN_DEFAULTS = (WINDOWS_1252, LATIN_1, "cp437", "cp850", "macintosh")
_COMBINING = re.compile("[A-Za-z][\u0300-\u0328]")
_COMBINING_MARK = re.compile("[\u0300-\u0328]")
_WORTH_JOINING = 4
_WINDOWS_DOT = "・"
"""Windows-932 puts it for a bad pair. Taken for its own bytes, 81 45, it would end in the letter E."""
_LEADING_BOM = re.compile(f"(?<![^{re.escape(WORD_ENDS)}])\ufeff+")
_FIRST_FOREIGN_PAIR = re.compile(r"([^\0-\x7f])(.)")
_SURROGATE_PAIR = re.compile(rb"\xed[\xa0-\xaf][\x80-\xbf]\xed[\xb0-\xbf][\x80-\xbf]")


@dataclass(frozen=True)
class Step:
    """Text `written` in one encoding was `misread` as another.

    Bytes of another encoding inside a UTF-8 file are a step too: they are being misread as UTF-8.
    """

    written: str
    misread: str

    @cached_property
    def origin(self) -> Encoding:
        return ENCODINGS[self.written]

    @property
    def price(self) -> float:
        if self.misread == "utf-8":
            return priors.ANOTHER_ENCODING + self.origin.rarity
        misreading = misreading_prices().get(self.misread, priors.RARE_MISREADING)
        if self.origin is UTF_8:
            return misreading + priors.UTF8_MISREAD
        price = misreading + priors.LEGACY_MISREAD + self.origin.rarity
        is_likely = _is_likely_anywhere(self.origin, ENCODINGS[self.misread])
        return price if is_likely else price + priors.NO_SUCH_MACHINE

    @property
    def wording(self) -> Message | None:
        """For damage that "written as X, misread as Y" does not tell."""
        return None

    @property
    def pattern(self) -> re.Pattern[str] | None:
        """For damage that changes ASCII too, and so cannot be undone word by word: the pieces to undo."""
        return None

    def garbled_ascii(self, text: str) -> str:
        return text

    def undo(self, text: str) -> str | None:
        """The text before this step, or None if the step cannot have given it."""
        if self.misread == "shift_jis" and self.origin is UTF_8 and _WINDOWS_DOT in text:
            return None
        data = self.misread_bytes(text)
        if data is None and self.origin is UTF_8 and _COMBINING_MARK.search(text):
            data = self.misread_bytes(recomposed(text))
        undone = None if data is None else self.origin.decode_strictly(data)
        # A BOM that was garbled along with its file is no more text than a sound one.
        return _LEADING_BOM.sub("", undone) if undone and "\ufeff" in undone else undone

    def undo_each(self, texts: Sequence[str]) -> list[str | None]:
        """`undo` of many, in one pass where the step goes a byte at a time."""
        joined = "\n".join(texts)
        if len(texts) < _WORTH_JOINING or not self.goes_by_bytes or _COMBINING_MARK.search(joined):
            return [*map(self.undo, texts)]
        misread = ENCODINGS[self.misread]
        whole = self.origin.decode(self.misread_bytes(joined) or misread.encode_what_fits(joined))
        if len(undone := whole.split("\n")) != len(texts) or "\ufeff" in whole:
            return [*map(self.undo, texts)]
        if whole.count("?") == joined.count("?") and not has_undecodable(whole):
            return [*undone]
        fails = UNDECODABLE_PATTERN.search
        return [
            None if fails(after) or ("?" in after and after.count("?") != before.count("?")) else after
            for before, after in zip(texts, undone, strict=True)
        ]

    @cached_property
    def goes_by_bytes(self) -> bool:
        """A line end is never half of a pair, so any origin but a shifting one will do."""
        if type(self) is not Step or not self.origin.ascii_compatible:
            return False
        misread = ENCODINGS[self.misread]
        return misread is UTF_8 or (
            misread.kind is Kind.SINGLE_BYTE and misread.ascii_compatible and not misread.has_tone_marks
        )

    def misread_bytes(self, text: str) -> bytes | None:
        """The bytes that were misread, or None if the misreading cannot have given this text."""
        try:
            if self.misread == "utf-8":
                return text.encode("utf-8", "surrogateescape")
            if self.misread == "gbk":
                # Windows reads unassigned pairs as private-use characters, which only GB18030 writes back.
                return b"\x80".join(part.encode("gb18030") for part in text.split("€"))
            return ENCODINGS[self.misread].encode(text)
        except UnicodeEncodeError:
            return None


@dataclass(frozen=True)
class Recased(Step):
    """The garbled text was then put in another letter case. Only `noise.py` can undo that."""

    case: str = "lower"
    """One of `CASES`."""

    @property
    def price(self) -> float:
        return super().price + priors.RECASED

    @property
    def wording(self) -> Message:
        return say.RECASED[self.case]

    def undo(self, text: str) -> str | None:
        return text if text.isascii() else None

    def may_have_given(self, text: str) -> bool:
        """Some programs put only ASCII in capitals."""
        return CASES[self.case](text) == text or (self.case == "upper" and not re.search("[a-z]", text))

    def recase(self, text: str) -> str:
        """As it would have been, had it not been garbled. ĸ has no capital, so it holds the place of ß."""
        cased = CASES[self.case](text.replace("ß", "ĸ")).replace("ĸ", "ß").replace("i\u0307", "i")
        return cased if len(cased) == len(text) else text


@dataclass(frozen=True)
class MarkedPairs(Step):
    """Misread in pairs, by a decoder that puts U+FFFD for the first byte of a bad pair, or for both."""

    bytes_in_a_mark: int = 1


@dataclass(frozen=True)
class LostHoles(Step):
    """The bytes that the misreading has no character for were lost, where what is left may still decode."""

    stand_in: str = ""
    """What took the place of each: a space, or else nothing or a mark."""
    wording = say.LOST_HOLES

    @property
    def price(self) -> float:
        return super().price + priors.LOST_HOLES

    def undo(self, text: str) -> str | None:
        return super().undo(text) if self.origin is UTF_8 or text.isascii() else None


class WrittenBack(Step):
    """Misread in pairs and saved in that same encoding, which leaves almost UTF-8. See `noise.py`."""

    wording = say.WRITTEN_BACK

    @property
    def price(self) -> float:
        return super().price + priors.WRITTEN_BACK

    def undo(self, text: str) -> str | None:
        return None if has_undecodable(text) or "\ufffd" in text or b"\x81E" in text.encode() else text


class SplitSurrogates(Step):
    """CESU-8: Java and some databases write an emoji as two halves of three bytes."""

    origin = UTF_8
    wording = say.SPLIT_SURROGATES

    @property
    def price(self) -> float:
        return priors.SPLIT_SURROGATES + misreading_prices().get(self.misread, 0)

    def misread_bytes(self, text: str) -> bytes | None:
        def joined(pair: re.Match[bytes]) -> bytes:
            halves = pair[0].decode("utf-8", "surrogatepass")
            return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le").encode()

        data = super().misread_bytes(text)
        return data and _SURROGATE_PAIR.sub(joined, data)


class ReadAsUtf16(Step):
    """Each two bytes of 8-bit text became one character, most often a Chinese one."""

    @property
    def price(self) -> float:
        return priors.WIDE_ACCIDENT + self.origin.rarity

    def misread_bytes(self, text: str) -> bytes | None:
        if has_undecodable(text):
            return None
        codec, runs = ENCODINGS[self.misread].codec, re.findall("[\x00-\x7f]+|[^\x00-\x7f]+", text)
        return b"".join(run.encode("ascii" if run.isascii() else codec) for run in runs)


class Utf16ReadAsBytes(Step):
    """Each byte of UTF-16 became a character, NULs and all."""

    @property
    def price(self) -> float:
        return priors.WIDE_ACCIDENT + misreading_prices().get(self.misread, 0)

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f"(?:..)*?{self.garbled_ascii(chr(10))}|.+", re.DOTALL)

    def garbled_ascii(self, text: str) -> str:
        return self.origin.encode(text).decode()


class WidenedLineEnds(Utf16ReadAsBytes):
    """A program that took UTF-16 for bytes put a byte 0D before every byte 0A."""

    wording = say.WIDENED_LINE_ENDS

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f".*?{self.garbled_ascii(chr(10))}|.+", re.DOTALL)

    def garbled_ascii(self, text: str) -> str:
        return super().garbled_ascii(text).replace("\n", "\r\n")

    def misread_bytes(self, text: str) -> bytes | None:
        return super().misread_bytes(text.replace("\r\n", "\n"))


class Shifted(Step):
    """Stretches of ISO-2022-JP in a file that is otherwise in another encoding."""

    pattern = re.compile(r"(?:\x1b(?:\$[@B]|\(I)[!-~]+)+\x1b\([BJ]")


class LostEscapes(Step):
    """ISO-2022-JP whose ESC bytes a mail gateway or a terminal removed."""

    price = priors.LOST_ESCAPES
    wording = say.LOST_ESCAPES
    pattern = re.compile(r"(?<!\x1b)\$[@B](?:[!-~]{2})+?\([BJ]")

    def misread_bytes(self, text: str) -> bytes | None:
        with_escapes = self.pattern.sub(lambda run: f"\x1b{run[0][:-2]}\x1b{run[0][-2:]}", text)
        return super().misread_bytes(with_escapes)


CESU_8 = "cesu-8"
USUAL_STEP = Step("utf-8", WINDOWS_1252)
SHIFTS = (Shifted("iso-2022-jp", "utf-8"), LostEscapes("iso-2022-jp", "us-ascii-strict"))


def recomposed(text: str) -> str:
    """macOS splits the accents off the letters in file names, garbled ones too."""
    return _COMBINING.sub(lambda pair: unicodedata.normalize("NFC", pair[0]), text)


@cache
def misreading_prices() -> dict[str, float]:
    """The encodings that programs assume wrongly, cheapest first: the commoner, the cheaper."""
    prices = {
        label: encoding.rarity + min(LANGUAGES[code].price for code in encoding.languages)
        for label, encoding in ENCODINGS.items()
        if encoding.kind is not Kind.UNICODE and encoding.ascii_compatible
        if encoding.rarity < priors.RARE_MISREADING
        if label not in ("gb18030", "shift_jis-strict")  # these misread as their relatives do
    }
    prices[LATIN_1] = priors.LATIN_1_MISREADING
    return dict(sorted(prices.items(), key=lambda item: item[1]))


@cache
def common_misreadings() -> list[Step]:
    """Of UTF-8, a byte at a time."""
    usual = (label for label, price in misreading_prices().items() if price < priors.COMMON_MISREADING)
    return [Step("utf-8", label) for label in usual if ENCODINGS[label].kind is Kind.SINGLE_BYTE]


def misreadings_that_may_give(text: str) -> list[Step]:
    """Of the common ones. The first two characters outside ASCII rule nearly all of them out."""
    if not (pair := _FIRST_FOREIGN_PAIR.search(text)):
        return []
    return [step for step, tails in _misreadings_by_lead().get(pair[1], ()) if pair[2] in tails]


@cache
def _misreadings_by_lead() -> dict[str, list[tuple[Step, str]]]:
    """By what a character's first byte may look like. Each comes with what the next one then may."""
    found: dict[str, list[tuple[Step, str]]] = {}
    for step in common_misreadings():
        table = ENCODINGS[step.misread].table
        for lead in table[0xC2:0xF5]:
            found.setdefault(lead, []).append((step, table[0x80:0xC0]))
    return found


@cache
def _is_likely_anywhere(written: Encoding, misread: Encoding) -> bool:
    """Whether some computer would make this misreading.

    A Western default may misread anything, one Windows another, and a locale its own other pages."""
    both_windows = misread.rarity <= 1 and written.rarity <= 1
    same_locale = bool({*written.languages} & {*misread.languages})
    return misread.label in _WESTERN_DEFAULTS or both_windows or same_locale
