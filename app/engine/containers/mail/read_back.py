"""Reads a copy of mail back with Python's `email`, and compares it with the original."""

import email.utils
import re
from collections.abc import Collection, Iterator, Sequence
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import collapse_rfc2231_value, getaddresses
from itertools import zip_longest

from mojiscope.engine.containers.mail.framing import Frame, frames
from mojiscope.engine.containers.spool import is_same
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Progress, Source, Span

_ADDRESSES = re.compile(r"(?:resent-)?(?:from|sender|to|cc|bcc)|reply-to|disposition-notification-to")
# A name with an @ in it is taken for an address too, but has no domain.
_ADDRESS = re.compile(r'[^~]+@[^~"]+|.+@[^"]+\.[^"]+')
_FREE_TEXT = ("subject", "comments", "keywords", "thread-topic", "organization", "content-description")
_OF_THE_BODY = ("mime-version", "content-transfer-encoding", "content-length", "content-md5")
_WITH_PARAMETERS = {"content-type": "name", "content-disposition": "filename"}
# What only looks like syntax: an encoded word, and the second byte of a letter.
_NOT_SYNTAX = re.compile(r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?=|[\udc80-\udcff][@\[\\\]]?")
_LENIENTLY = {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}
_as_free_text = HeaderRegistry(use_default_map=False)


def paired(
    source: Source, olds: Sequence[Frame], copy: Source, changed: Collection[Frame], progress: Progress
) -> Iterator[tuple[str, Frame, bytes, bytes]]:
    """The place, frame and bytes of each changed message. All else must be the same, byte for byte."""
    old_end = new_end = 0
    place = say.MAIL()
    for number, (old, new) in enumerate(zip_longest(olds, frames(copy, progress)), 1):
        place = say.MAIL_NUMBER(number=number)
        if not old or not new:
            raise ReadBackError(place, say.OTHER_MESSAGES())
        # What comes before it is the same, and so is the message itself unless it was changed.
        old_stop, new_stop = (old.span[0], new.span[0]) if old in changed else (old.span[1], new.span[1])
        if not old.size and not is_same(source, copy, (old_end, old_stop), (new_end, new_stop)):
            raise ReadBackError(place, say.CHANGED_UNASKED())
        if old in changed:
            yield place, old, source.read(*old.span), copy.read(*new.span)
        old_end, new_end = old.span[1], new.span[1]
    if not is_same(source, copy, (old_end, source.size), (new_end, copy.size)):
        raise ReadBackError(place, say.CHANGED_UNASKED())


def without_attachments(place: str, old: bytes, new: bytes, spans: Sequence[Span]) -> tuple[bytes, bytes]:
    """Those are compared as they stand, since parsing them would take most of the time."""
    olds, news, old_end, new_end = [], [], 0, 0
    for start, end in spans:
        if (at := new.find(old[start:end], new_end)) < 0:
            raise ReadBackError(place, say.CHANGED_UNASKED())
        olds.append(old[old_end:start])
        news.append(new[new_end:at])
        old_end, new_end = end, at + end - start
    return b"".join([*olds, old[old_end:]]), b"".join([*news, new[new_end:]])


def check_message(place: str, old: bytes, new: bytes, bodies: Sequence[bytes], texts: Sequence[str]) -> None:
    """`bodies` are the decided contents of the parts that change, in order, and `texts` those of headers."""
    if new.count(b"\nFrom ") > old.count(b"\nFrom "):  # where `mailbox` starts a message
        raise ReadBackError(place, say.OTHER_MESSAGES())
    left, shown = list(bodies), list[str]()
    for before, after in zip_longest(_parts(place, old), _parts(place, new)):
        if before is None or after is None or before.get_content_type() != after.get_content_type():
            raise ReadBackError(place, say.OTHER_PARTS())
        if (before.preamble, before.epilogue) != (after.preamble, after.epilogue):
            raise ReadBackError(place, say.CHANGED_UNASKED())
        shown += _changed_headers(place, before, after)
        if not before.is_multipart() and _stored(before) != _stored(after):
            if after.get_filename() or after.get_content_disposition() == "attachment":
                raise ReadBackError(place, say.CHANGED_UNASKED())
            if not left or not _has_content(after, left.pop(0)):
                raise ReadBackError(place, say.NOT_AS_DECIDED())
    headers = "\n".join(shown)
    if left or not all(text in headers for text in texts):
        raise ReadBackError(place, say.NOT_AS_DECIDED())


def _parts(place: str, data: bytes) -> list[Message]:
    try:
        return list(email.message_from_bytes(data).walk())
    except RecursionError as error:
        raise ReadBackError(place, say.NOT_READABLE(cause=error)) from error


def _stored(part: Message) -> tuple[object, ...]:
    return part.get_payload(decode=True), part.get_content_charset(), str(part["Content-Transfer-Encoding"])


def _has_content(part: Message, content: bytes) -> bool:
    """`email` takes the last line end from a part that no boundary closes."""
    found = part.get_payload(decode=True)
    is_whole = isinstance(found, bytes) and content in (found, found + b"\n", found + b"\r\n")
    return is_whole and part.get_content_charset() == "utf-8"


def _changed_headers(place: str, before: Message, after: Message) -> Iterator[str]:
    """As a reader shows them."""
    olds, news = _headers(before), _headers(after)
    if "content-type" not in before:
        news = [(name, value) for name, value in news if name != "content-type"]
    if [name for name, _ in olds] != [name for name, _ in news]:
        raise ReadBackError(place, say.OTHER_HEADERS())
    for (name, old), (_, new) in zip(olds, news, strict=True):
        if old == new:
            continue
        if name in _WITH_PARAMETERS:
            own = _parameters(after, name)
            is_as_before = _without_text(_parameters(before, name)) == _without_text(own)
            is_as_before &= sum(key == "charset" for key, _ in own) <= 1 or name != "content-type"
            yield from (value for key, value in own if key == _WITH_PARAMETERS[name])
            new = " ".join(value for _, value in own)
        elif _ADDRESSES.fullmatch(name):
            is_as_before = _addresses(old) == _addresses(new)
        else:
            is_as_before = name in _FREE_TEXT
        if not is_as_before:
            raise ReadBackError(say.INSIDE(outer=place, inner=name.title()), say.OTHER_HEADERS())
        yield str(_as_free_text(name, re.sub(r"\r?\n", "", new)))


def _headers(part: Message) -> list[tuple[str, str]]:
    return [(name.lower(), value) for name, value in part.raw_items() if name.lower() not in _OF_THE_BODY]


def _parameters(part: Message, header: str) -> list[tuple[str, str]]:
    return [
        (key.lower(), collapse_rfc2231_value(value) if isinstance(value, tuple) else value)
        for key, value in part.get_params([], header)
    ]


def _without_text(parameters: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(key, value) for key, value in parameters if key not in ("", "charset", "name", "filename")]


def _addresses(header: str) -> list[str]:
    """Semicolons separate them too, as Outlook has it."""
    plain = _NOT_SYNTAX.sub("~", header).replace(";", ",")
    return [address for _, address in getaddresses([plain], **_LENIENTLY) if _ADDRESS.fullmatch(address)]
