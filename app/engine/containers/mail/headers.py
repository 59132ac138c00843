"""The text in a message's headers: encoded words, and bytes outside ASCII that should have been."""

import re
from collections.abc import Iterator
from email.charset import Charset
from itertools import chain, groupby, repeat
from typing import NamedTuple

from mojiscope.engine.containers.mail.labels import encoding_labelled
from mojiscope.engine.containers.mail.syntax import Splice
from mojiscope.engine.formats.encoded_words import RUN, bytes_of_run
from mojiscope.engine.text.source import Span

_HEADER = re.compile(
    r"^(?:Subject|Comments|Keywords|Thread-Topic|Organization|Content-Description"
    r"|(?P<addresses>(?:Resent-)?(?:From|Sender|To|Cc|Bcc)|Reply-To|Disposition-Notification-To))"
    r"[ \t]*:(?P<value>(?:[^\r\n]|\r?\n[ \t])*+)",
    re.IGNORECASE | re.MULTILINE | re.ASCII,
)
# In Shift JIS and its like, a letter may end in the byte of a backslash.
_QUOTED = r'"(?:[\x80-\xff]\\(?!")|[^"\\]|\\.)*+"'
_TOKEN = re.compile(
    rf"(?P<run>{RUN.pattern})|(?P<quoted>{_QUOTED})|(?P<comment>\((?:[^()]|\([^()]*+\))*+\))|<[^<>]*+>|[,;:]"
    r'|(?P<word>(?:[^\s"()<>,;:=]|=(?!\?))++|=)',
    re.ASCII | re.DOTALL,
)
_ADDRESS = re.compile(r"(?<![\x80-\xff])@|@[\w-]+\.\w", re.ASCII)
_WORDS = re.compile(r"\S(?:.*\S)?", re.ASCII | re.DOTALL)
_FOLD = re.compile(r"\r?\n(?=[ \t])")
_SPACES = " \t\r\n"
_LONGEST_LINE, _LEAST_ROOM, _LONGEST_NAME = 76, 30, 400


class Phrase(NamedTuple):
    span: Span
    label: str | None
    data: bytes
    column: int | None
    """Where it starts in its line. None for a name: some readers put a space between its encoded words."""
    gaps: tuple[str | None, str | None] = (None, None)
    """The spaces up to an encoded word on either side. Readers drop them once this is one too."""

    def allows(self, text: str) -> bool:
        return True

    def splices(self, text: str, line_end: str) -> Iterator[Splice]:
        before, after = self.gaps
        words = encoded_words((before or "") + text + (after or ""), self.column, line_end)
        if before == "":  # two encoded words must not touch
            words = f" {words}"
        if after == "":
            words += " "
        yield *self.span, words.encode()


def encoded_words(text: str, column: int | None, line_end: str) -> str:
    rooms = (
        repeat(_LONGEST_NAME)
        if column is None
        else chain([max(_LEAST_ROOM, _LONGEST_LINE - column)], repeat(_LONGEST_LINE - 1))
    )
    return f"{line_end} ".join(filter(None, Charset("utf-8").header_encode_lines(text, rooms)))


def phrases(head: bytes) -> Iterator[Phrase]:
    """Addresses themselves are never among them."""
    text = head.decode("latin-1")
    for header in _HEADER.finditer(text):
        if header["value"].isascii() and "=?" not in header["value"]:
            continue
        if not header["addresses"]:
            yield from _in_free_text(text, header.span("value"), is_name=False)
        elif not _TOKEN.sub("", header["value"]).strip(_SPACES):  # or a quote is open, and readers differ
            for mailbox in _mailboxes(text, header.span("value")):
                yield from _in_mailbox(text, mailbox)


def unquoted(text: str) -> str:
    return re.sub(r'(?<![\x80-\xff])\\(["\\])', r"\1", text[1:-1])


def _in_free_text(text: str, span: Span, is_name: bool) -> Iterator[Phrase]:
    done, end = span
    for run in [*RUN.finditer(text, *span), None]:
        stop = run.start() if run else end
        if (raw := _WORDS.search(text, done, stop)) and not raw[0].isascii():
            before = _FOLD.sub("", text[done : raw.start()]) if done > span[0] else None
            after = _FOLD.sub("", text[raw.end() : stop]) if run else None
            data = _FOLD.sub("", raw[0]).encode("latin-1")
            yield Phrase(raw.span(), None, data, _column(text, raw, is_name), (before, after))
        if run:
            data, encoding = bytes_of_run(run[0]) or b"", encoding_labelled(run["label"])
            if data and (not encoding or encoding.unit == 1):
                yield Phrase(run.span(), run["label"].lower(), data, _column(text, run, is_name))
            done = run.end()


def _column(text: str, found: re.Match[str], is_name: bool) -> int | None:
    line = text[max(0, found.start() - _LONGEST_LINE) : found.start()]
    return None if is_name else len(line) - line.rfind("\n")


def _mailboxes(text: str, span: Span) -> Iterator[list[re.Match[str]]]:
    """The tokens of each, and of a group's name."""
    for is_separator, tokens in groupby(_TOKEN.finditer(text, *span), lambda token: token[0] in ",;:"):
        if not is_separator:
            yield list(tokens)


def _in_mailbox(text: str, tokens: list[re.Match[str]]) -> Iterator[Phrase]:
    """Its name comes before the angle brackets. Where it has none, it may be an address or a name alone."""
    names = next((at for at, token in enumerate(tokens) if token[0].startswith("<")), None)
    if names is None:
        words = "".join(token["word"] or token["quoted"] or "" for token in tokens)
        names = 0 if _ADDRESS.search(words) else len(tokens)
    for is_plain, same in groupby(
        tokens[:names], lambda token: not token["comment"] and "=?" not in token[0]
    ):
        own = list(same)
        if is_plain:
            yield from _in_name(text, own)
        else:
            for token in own:
                yield from _in_token(text, token)
    for token in tokens[names:]:
        if token["comment"]:
            yield from _in_token(text, token)


def _in_token(text: str, token: re.Match[str]) -> Iterator[Phrase]:
    marks = 1 if token["comment"] or token["quoted"] else 0
    return _in_free_text(text, (token.start() + marks, token.end() - marks), is_name=True)


def _in_name(text: str, words: list[re.Match[str]]) -> Iterator[Phrase]:
    start, end = words[0].start(), words[-1].end()
    name = re.sub(_QUOTED, lambda quoted: unquoted(quoted[0]), _FOLD.sub("", text[start:end]))
    if name.isascii():
        return
    earlier, later = text[max(0, start - _LONGEST_LINE) : start], text[end : end + _LONGEST_LINE]
    before = after = None
    if earlier.rstrip(_SPACES).endswith("?="):
        before = " " if earlier[-1] in _SPACES else ""
    if later.lstrip(_SPACES).startswith("=?"):
        after = " " if later[0] in _SPACES else ""
    yield Phrase((start, end), None, name.encode("latin-1"), None, (before, after))
