"""Mail reads rightly in Python's own reader afterwards, and what was right is byte for byte the same."""

import base64
import email
import email.policy
import json
import mailbox
import quopri
import re
from pathlib import Path
from urllib.parse import quote

import pytest
from texts import FRENCH, GERMAN, JAPANESE, RUSSIAN, misread

ATTACHMENT = (
    b"--b\nContent-Type: text/plain; charset=utf-8\nContent-Disposition: attachment; filename=a.txt\n\n"
    + misread(FRENCH).encode()
    + b"\n--b--\n"
)
ENCODERS = {"8bit": bytes, "quoted-printable": quopri.encodestring, "base64": base64.encodebytes}


def word(data, label):
    return f"=?{label}?B?{base64.b64encode(data).decode()}?=".encode()


def message(subject, body, label, transfer="8bit", kind="multipart/mixed"):
    return b"".join([
        b"From: " + word(subject, label) + b" <a@example.com>\nSubject: Re: " + word(subject, label),
        f'\nMIME-Version: 1.0\nContent-Type: {kind};\n boundary="b"\n\n--b\n'.encode(),
        f'Content-Type: text/plain;\n\tcharset="{label}"\nContent-Transfer-Encoding: {transfer}\n\n'.encode(),
        ENCODERS[transfer](body) + b"\n" + ATTACHMENT,
    ])  # fmt: skip


def read(data):
    parsed = email.message_from_bytes(data, policy=email.policy.default)
    (sender,) = parsed["From"].addresses
    assert sender.addr_spec == "a@example.com"
    return sender.display_name, str(parsed["Subject"]), parsed.get_body().get_content().replace("\r\n", "\n")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("transfer", ENCODERS)
@pytest.mark.parametrize(
    ("name", "text", "stored", "label"),
    [
        ("Müller", GERMAN, lambda text: misread(text).encode(), "utf-8"),
        ("Иван", RUSSIAN, lambda text: text.encode("cp1251"), "iso-8859-1"),
        ("Müller", GERMAN, str.encode, "iso-8859-1"),
        ("Müller", GERMAN, lambda text: text.encode("cp1252"), "utf-8"),
    ],
    ids=["garbled", "a false label", "UTF-8 as Latin-1", "Latin-1 as UTF-8"],
)
def test_a_message_gets_its_writers_text(fix, name, text, stored, label, transfer, line_end):
    body = f"{text}\n\n-- \n{text} {text}\n"
    copy = fix("a.eml", message(stored(name), stored(body), label, transfer).replace(b"\n", line_end))
    assert read(copy) == (name, f"Re: {name}", body)
    assert copy.endswith(ATTACHMENT.replace(b"\n", line_end))
    assert b"\n" not in copy.replace(line_end, b"")


@pytest.mark.parametrize(
    ("text", "label"), [(RUSSIAN, "koi8-r"), (JAPANESE, "iso-2022-jp"), (GERMAN, "iso-8859-1")]
)
def test_a_true_label_needs_no_repair(fix, run, text, label):
    data = message(text[:10].encode(label), text.encode(label), label)
    assert fix("a.eml", data) == data
    assert run("check", "a.eml").exit_code == 0


def test_unlabelled_bytes_get_a_label(fix):
    data = f'From: "Петров, Иван" <a@example.com>\nSubject: Re: Привет, как дела\n\n{RUSSIAN}\n'.encode(
        "koi8_r"
    )
    assert read(fix("a.eml", data)) == ("Петров, Иван", "Re: Привет, как дела", f"{RUSSIAN}\n")


def test_html_keeps_a_true_meta(fix):
    page = f"<html><meta charset=iso-8859-1><p>{RUSSIAN}</p>"
    head = b"From: a@example.com\nSubject: x\nContent-Type: text/html; charset=iso-8859-1\n\n"
    assert read(fix("a.eml", head + page.encode("cp1251")))[2] == page.replace("iso-8859-1", "utf-8")


@pytest.mark.parametrize(
    ("kind", "start"), [("multipart/signed", ""), ("multipart/mixed", "-----BEGIN PGP SIGNED MESSAGE-----\n")]
)
def test_signed_mail_is_left_alone(fix, kind, start):
    data = message(misread("Müller").encode(), (start + misread(GERMAN)).encode(), "utf-8", kind=kind)
    assert fix("a.eml", data) == data
    assert "signed" in fix.said


def test_a_mailbox_keeps_its_messages_apart(fix, run):
    start = b"From a@example.com Mon Jan  1 00:00:00 2024\n"
    sound = start + message("Иван".encode("koi8_r"), RUSSIAN.encode("koi8_r"), "koi8-r") + b"\n"
    bodies = [f"{'ü' * 12}{'x' * pad} From here {GERMAN}\n" for pad in range(4)]
    garbled = [message(b"x", misread(body).encode(), "utf-8", "quoted-printable") for body in bodies]
    copy = fix("inbox", sound + b"".join(start + text + b"\n" for text in garbled) + sound)
    assert copy.startswith(sound)
    assert copy.endswith(sound)
    box = mailbox.mbox("copy-inbox")
    assert [read(box.get_bytes(key))[2] for key in box.iterkeys()] == [RUSSIAN, *bodies, RUSSIAN]
    box.close()
    assert "message 2, part 1 (text/plain)" in run("detect", "inbox").stdout


def test_a_note_that_starts_like_mail_is_text(fix):
    note = f"From: Jürgen\nSubject: Grüße\n\n{GERMAN}\n"
    assert fix("a.txt", note.encode("cp1252")).decode() == note


GARBLED = misread("Jürgen Müller")
LABELLED = f"Message-ID: <1@example.com>\nContent-Type: text/plain; charset=iso-8859-1\n\n{GERMAN}\n"
ENVELOPE = "From a@example.com Mon Jan  1 00:00:00 2024\n"


def parsed(data):
    return email.message_from_bytes(data, policy=email.policy.default)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.mbox", f"\n{ENVELOPE}"),
        ("inbox", f"\r\n\n{ENVELOPE}"),
        ("a.mbox", f"Saved by hand\n\n{ENVELOPE}"),
        ("a.emlx", f"{len(LABELLED)}\n"),
    ],
)
def test_mail_is_never_converted_under_its_old_label(fix, name, start):
    assert fix(name, data := (start + LABELLED).encode("latin-1")) == data


def test_mail_that_cannot_be_read_is_refused(fix):
    assert fix("a.eml", LABELLED.replace("\n", "\r").encode("latin-1"), status=1) is None
    assert fix("a.emlx", f"999\n{LABELLED}", status=1) is None


def test_apples_count_of_bytes_stays_true(fix):
    plist = b"<plist><dict/></plist>\n"
    count, _, rest = fix("a.emlx", b"%-10d\n" % len(data := LABELLED.encode()) + data + plist).partition(
        b"\n"
    )
    assert (len(count), parsed(rest[: int(count)]).get_content(), rest[int(count) :]) == (
        10,
        f"{GERMAN}\n",
        plist,
    )


@pytest.mark.parametrize(
    "quoted", ["From the desk of the manager\nNote: below\n", f"{ENVELOPE}Message-ID: <2@x>\n"]
)
def test_a_line_of_a_body_starts_no_message(fix, quoted):
    def box(label, body):
        head = (
            f"MIME-Version: 1.0\nContent-Type: text/plain; charset={label}\nContent-Transfer-Encoding: 8bit\n"
        )
        return f"{ENVELOPE}{head}Content-Length: {len(body.encode())}\n\n{body}\n".encode() * 2

    body = f"Hallo,\n\n{quoted}\n{GERMAN}\n"
    assert fix("a.mbox", box("utf-8", misread(body))) == box("utf-8", body)


def test_spaces_after_a_soft_break_are_padding(fix):
    head = b"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    copy = fix("a.eml", head + quopri.encodestring(misread(GERMAN).encode()) + b" lan= \t\nge\n")
    assert parsed(copy).get_content() == f"{GERMAN} lange\n"


@pytest.mark.parametrize(
    "label",
    [
        "charset*=us-ascii''iso-8859-1",
        'charset*0="iso-";\n charset*1="8859-1"',
        "charset=latin1; charset=latin1",
        'x="; charset=y"; charset=latin1',
    ],
)
def test_one_true_label_is_left(fix, label):
    message = parsed(fix("a.eml", f"Content-Type: text/plain; {label}; format=fixed\n\n{GERMAN}\n"))
    wanted = {"charset": "utf-8", "format": "fixed"} | ({"x": "; charset=y"} if label.startswith("x") else {})
    assert (message.get_content(), sorted(message.get_params()[1:])) == (
        f"{GERMAN}\n",
        sorted(wanted.items()),
    )


@pytest.mark.parametrize(
    ("header", "shown"),
    [
        (f"From: {GARBLED} <j@x.example>", "Jürgen Müller <j@x.example>"),
        (f"To: a@x.example; {GARBLED} <j@x.example>", "a@x.example; Jürgen Müller <j@x.example>"),
        (f'To: Dr. "{GARBLED}" <j@x.example>', "Dr. Jürgen Müller <j@x.example>"),
        (f"To: j@x.example ({GARBLED})", "j@x.example (Jürgen Müller)"),
        (f"To: {GARBLED} : a@x.example;", "Jürgen Müller : a@x.example;"),
        (f"To: =?utf-8?Q?Dr.?= {GARBLED} <j@x.example>", "Dr. Jürgen Müller <j@x.example>"),
        (f"Subject: =?utf-8?Q?Re:?= {GARBLED}\n =?utf-8?Q?!?=", "Re: Jürgen Müller !"),
        (f"Subject: =?utf-8?Q?(?={GARBLED}=?utf-8?Q?)?=", "(Jürgen Müller)"),
    ],
)
def test_raw_text_in_a_header(fix, header, shown):
    copy = fix("a.eml", f"{header}\n\nhi\n")
    assert copy.isascii()
    assert parsed(b"X" + copy).values() == [shown]


def test_an_address_is_never_repaired(fix):
    address = f"{misread('jürgen.müller')}@x.example"
    assert f"{address}, ".encode() in fix("a.eml", f"To: {address}, {GARBLED} <{address}>\n\nhi\n")


@pytest.mark.parametrize(
    "spell",
    [
        lambda name: f"filename*=utf-8''{quote(name)}",
        lambda name: f"filename*0*=utf-8'de'{quote(name)[:10]};\n filename*1*={quote(name)[10:]}",
        lambda name: f'filename="{word(name.encode(), "utf-8").decode()}"',
        lambda name: f'filename="{name}"',
    ],
    ids=["standard", "sections", "encoded word", "raw"],
)
def test_the_name_of_an_attachment(fix, spell):
    name, content = f"{GERMAN} {FRENCH}.txt", misread(FRENCH).encode()
    head = f"Content-Disposition: attachment; {spell(misread(name))}; size=1\n\n"
    copy = fix("a.eml", head.encode() + content)
    assert (parsed(copy).get_filename(), copy.endswith(b"; size=1\n\n" + content)) == (name, True)


def test_what_readers_would_take_differently_is_left_and_holds_no_mailbox(fix):
    broken = f"{ENVELOPE}Subject: {GARBLED}\nno header\n\n{misread(GERMAN)}\n\n"
    open_quote = f'{ENVELOPE}To: "{GARBLED} <j@x.example>\nContent-Type: text/plain; charset=utf-8\n'
    copy = fix("a.mbox", f"{broken}{open_quote}\n{misread(GERMAN)}\n").decode()
    assert (copy.startswith(broken + open_quote), copy.endswith(f"{GERMAN}\n")) == (True, True)
    assert "1 message has a line" in fix.said


def test_an_invitation_is_repaired_as_a_calendar(fix):
    def invitation(text):
        event = f"BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:{text}\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
        return (
            b"From: a@example.com\nMIME-Version: 1.0\nContent-Transfer-Encoding: base64\n"
            b"Content-Type: text/calendar; method=REQUEST; charset=utf-8\n\n"
        ) + base64.encodebytes(event.encode())

    assert fix("a.eml", invitation(misread("Grüße aus Köln"))) == invitation("Grüße aus Köln")


@pytest.mark.parametrize("damage", [str, misread])
def test_an_attached_message_is_judged_but_stays(fix, run, damage):
    attached = (
        message(b"Plan", damage(GERMAN).encode(), "utf-8").replace(b"--b", b"--c").replace(b'"b"', b'"c"')
    )
    part = b"--b\nContent-Type: message/rfc822\nContent-Disposition: attachment\n\n" + attached + b"\n--b--\n"
    data = message(b"Plan", FRENCH.encode(), "utf-8").replace(ATTACHMENT, part)
    assert fix("a.eml", data, "--report", "changes.json") == data
    made = {change["made"] for change in json.loads(Path("changes.json").read_bytes())}
    assert made == ({False} if damage is misread else set())
    assert ("stays as it was sent" in fix.said) == (damage is misread)
    assert not re.search(r"\d repair", fix.said)
    assert run("check", "a.eml").exit_code == (damage is misread)
