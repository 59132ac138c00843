"""Damage inside escapes and lengths: JSON, markup, properties and PHP's serialized strings."""

import html
import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, JAPANESE, POLISH, RUSSIAN, misread

from mojiscope import diagnose, recover
from mojiscope.engine.formats import syntax

WITH_BACKSLASH_BYTES = f"{JAPANESE}ソフトの表示と機能を確認します。"


def serialized(text):
    return f'a:1:{{s:1:"k";s:{len(text.encode())}:"{text}";}}'


@pytest.mark.parametrize("ensure_ascii", [True, False])
@pytest.mark.parametrize(("text", "codec"), [(f'{POLISH} "😀"\n', "utf-8"), (WITH_BACKSLASH_BYTES, "cp932")])
def test_json_keeps_its_style(fix, text, codec, ensure_ascii):
    def document(value):
        return json.dumps({"n": 1.50, "items": [{"text": value}, None]}, indent=1, ensure_ascii=ensure_ascii)

    assert fix("a.json", document(misread(text, codec))).decode() == document(text)


@settings(max_examples=25)
@given(st.text('"\\/\n\t &;<{}[]:,u0', max_size=8), st.booleans())
def test_any_ascii_beside_the_damage_survives(noise, ensure_ascii):
    def lines(damage):
        values = ({"a": damage(f"{FRENCH} {noise}"), "b": noise}, {"a": damage(RUSSIAN)})
        return "".join(json.dumps(value, ensure_ascii=ensure_ascii) + "\n" for value in values)

    assert recover(lines(misread).encode()) == lines(str)


def test_a_file_that_was_cut_short_is_repaired_to_its_end(fix):
    assert fix("a.json", json.dumps([misread(FRENCH)])[:-2]).decode() == json.dumps([FRENCH])[:-2]


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_past_the_longest_value_a_file_is_held(fix, monkeypatch, ensure_ascii):
    monkeypatch.setattr(syntax, "LONGEST_PAGE", 100)
    assert fix("a.json", json.dumps([misread(FRENCH) * 5], ensure_ascii=ensure_ascii), status=3) is None
    assert "cannot be read as JSON" in fix.said


@pytest.mark.parametrize(
    "text",
    [
        'if (text.startsWith("\\uFEFF")) text = text.replace(/^\\ufeff|x\\ufffd/, "");\n',
        json.dumps({"bom": "\ufeff", "replacement": "\ufffd", "name": "Zoë"}),
        "<p>A bad byte is shown as &#xFFFD; in a caf&eacute;.</p>",
    ],
)
def test_a_bom_or_a_replacement_that_is_spelt_out_is_meant(text):
    assert diagnose(text.encode()).verdict == "sound"


def test_no_two_keys_are_merged(fix):
    document = [{"Café": 1, misread("Café"): 2, misread("Größe"): misread(GERMAN)}]
    assert json.loads(fix("a.json", json.dumps(document))) == [
        {"Café": 1, misread("Café"): 2, "Größe": GERMAN}
    ]
    assert "1 key is left garbled" in fix.said


def test_a_key_can_be_chosen_as_a_column_is(fix):
    record = json.dumps({"a": misread(FRENCH), "b": misread(GERMAN)})
    assert json.loads(fix("a.jsonl", record, "--column", "b")) == {"a": misread(FRENCH), "b": GERMAN}


def test_format_text_turns_it_all_off(fix):
    document = json.dumps([misread(FRENCH)]).encode()
    assert fix("a.json", document, "--format", "text") == document


def test_entities_and_references(fix):
    page = "<html><meta charset=utf-8><p title='{}'>{} &lt;b&gt; &amp; co</p>"
    copy = fix(
        "a.html", page.format("Cr&Atilde;&uml;me br&Atilde;&raquo;l&Atilde;&copy;e", "Caf&Atilde;&copy;")
    )
    assert copy.decode() == page.format("Cr&egrave;me br&ucirc;l&eacute;e", "Caf&eacute;")
    feed = f"<feed><item>{misread(GERMAN, as_if='latin-1')}</item><![CDATA[<b> & ]]></feed>"
    root = ElementTree.fromstring(fix("a.xml", feed.encode("ascii", "xmlcharrefreplace")))
    assert list(root.itertext()) == [GERMAN, "<b> & "]


def test_no_entity_is_expanded_or_fetched(fix):
    Path("secret").write_text("SECRET")
    laughs = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(12))
    document = f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e0 SYSTEM "secret">{laughs}]><a>&e12; {{}}</a>'
    assert fix("a.xml", document.format(misread(FRENCH))).decode() == document.format(FRENCH)


def test_properties_stay_readable_to_old_and_new_readers(fix):
    assert fix("a.properties", f"k={GERMAN}\n".encode("latin-1")).decode("unicode-escape") == f"k={GERMAN}\n"
    assert fix("b.properties", "k=Caf\\u00C3\\u00A9 cr\\u00C3\\u00A8me\n") == b"k=Caf\\u00E9 cr\\u00E8me\n"


NESTINGS = {
    "a.txt": str,
    "a.json": lambda value: json.dumps([value]),
    "a.xml": lambda value: f"<a>{html.escape(value)}</a>",
    "a.csv": lambda value: '"' + value.replace('"', '""') + '"',
    "twice.txt": serialized,
}


@pytest.mark.parametrize("name", NESTINGS)
def test_serialized_lengths_are_recounted(fix, name):
    wrap = NESTINGS[name]
    text = f'{GERMAN} "x";'
    assert fix(name, wrap(serialized(misread(text)))).decode() == wrap(serialized(text))


@pytest.mark.parametrize(("name", "inside"), [("a.txt", "\r\n"), ("a.csv", "\r\n"), ("a.json", "\n")])
def test_new_line_ends_are_counted_too(fix, name, inside):
    copy = fix(name, NESTINGS[name](serialized("one\ntwo")) + "\n", "--line-ends", "crlf")
    assert copy.decode() == NESTINGS[name](serialized(f"one{inside}two")) + "\r\n"


@pytest.mark.skipif(not shutil.which("php"), reason="needs PHP")
@pytest.mark.parametrize("options", [[], ["--from", "latin1"]])
def test_php_reads_what_was_counted_in_another_encoding(fix, options):
    copy = fix(
        "a.txt", f'a:1:{{i:0;s:{len(GERMAN)}:"{GERMAN}";}}'.encode("cp1252"), *options, command="convert"
    )
    program = "echo unserialize(stream_get_contents(STDIN))[0];"
    assert subprocess.run(["php", "-r", program], input=copy, capture_output=True).stdout.decode() == GERMAN


@pytest.mark.parametrize(
    ("pasted", "offered"),
    [
        ("=?UTF-8?B?R3LDvMOfZQ==?=", "Grüße"),
        ("Gr=C3=BC=C3=9Fe", "Grüße"),
        ("Gr%C3%BC%C3%9Fe", "Grüße"),
        ("Gr\\303\\274\\303\\237e", "Grüße"),
        ("See https://example.com/caf%C3%83%C2%A9-cr%C3%83%C2%A8me\n\n\n\nfor more.", "%C3%A9"),
    ],
)
def test_encoded_pastes_and_addresses_are_only_offered(pasted, offered):
    data = pasted.encode()
    best = diagnose(data).best
    assert best.decode(data) == pasted
    assert any(offered in edit.after for edit in best.changes(data))


def test_no_two_messages_of_a_catalogue_get_one_id(fix):
    def catalogue(damage):
        twin = f'"{misread("Café")} "\n"{misread("crème")}"'
        return (
            f'msgid "Café crème"\nmsgstr "a"\n\nmsgid ""\n{twin}\nmsgstr "{damage("crème")}"\n\n'
            f'msgid "{damage(GERMAN)}"\nmsgstr "{damage(FRENCH)}"\n'
        )

    assert fix("a.po", catalogue(misread)).decode() == catalogue(str)


RTF = r"{\rtf1\ansi\ansicpg1252 "


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "a.csv",
            "id,t,n\n1,plain,5\n2,效汬Ɐ瀠敬獡⁥慣汬琠敨挠獵潴敭⁲,6\n",
            '2,"Hello, please call the customer ",6',
        ),
        ("a.xml", "<a>M&#195;&#188;ller&#226;&#128;&#153;s: 5 &#226;&#130;&#172;</a>", "&#8217;s: 5 &#8364;"),
        ("a.xml", misread(f"<a>{GERMAN}\uffff</a>"), f"{GERMAN}ï¿¿"),
        (
            "a.xml",
            f'<!DOCTYPE a [<!ENTITY para "x">]><a>{misread(GERMAN)} Ã&para;</a>',
            f"{GERMAN} Ã&para;",
        ),
        (
            "a.html",
            f"<p>{misread(GERMAN)} Caf&Atilde;&copy und sch&#195&#182n</p>",
            "Caf&eacute; und sch&#246;n",
        ),
        ("a.html", f"<p>{misread(JAPANESE[:-1])}&times;2</p>", f"{JAPANESE[:-1]}&times;2"),
        ("a.properties", f"a={GERMAN}\npath=C:\\Übung\n".encode("latin-1"), "path=C:\\u00DCbung"),
        ("a.properties", f"a={misread(GERMAN)} KÃ\\\n   ¶ln\n", f"{GERMAN} Köln"),
        ("a.rtf", RTF + r"seg\'c3\'ban \'c3\u129?lvaro, en C\'c3\'b3rdoba}", r"n {\uc1\u193?}lvaro"),
        ("a.rtf", RTF + r"Gr\'c3\'bc\'c3\'9fe \uc0\u8594 \'c3\'b6l}", r"\uc0\u8594 {\uc1\u246?}l}"),
        (
            "a.vcf",
            b"BEGIN:VCARD\nVERSION:2.1\nNOTE;CHARSET=cp1252;QUOTED-PRINTABLE:K\xf6ln=0D=0AHof 1\nEND:VCARD\n",
            ";CHARSET=UTF-8:K=C3=B6ln=0D=0AHof 1",
        ),
        (
            "a.sql",
            f"-- MariaDB dump\nSET NAMES latin1;\nINSERT INTO p VALUES ('{GERMAN}&nbsp;Ja');\n".encode(
                "latin-1"
            ),
            f"{GERMAN}&nbsp;Ja",
        ),
        (
            "a.xml",
            f"<?xml version='1.0' encoding='iso-8859-1'?><a>{misread(GERMAN)}</a>".encode(
                "latin-1", "xmlcharrefreplace"
            ),
            GERMAN,
        ),
    ],
    ids=lambda value: value if value[:2] == "a." else "",
)
def test_each_format_has_escapes_of_its_own(fix, name, before, after):
    assert after in fix(name, before).decode()


@pytest.mark.parametrize(
    "escape", [r"\uc0\u{} ", r"\uc1\u{}?", r"\uc2 \u{}??", r"{{\u{}?}}", r"{{\uc0\u{}}}", r"{{\uc2\u{}??}}"]
)
def test_rtf_may_repeat_the_count_of_stand_ins_or_brace_each_letter(fix, escape):
    def spelt(text):
        return "".join(sign if sign.isascii() else escape.format(ord(sign)) for sign in text)

    copy = fix("a.rtf", RTF + spelt(misread("Schöne Grüße aus Köln →")) + spelt(" é") + "}").decode()
    assert r"ne Gr{\uc1\u252?}{\uc1\u223?}e aus K{\uc1\u246?}ln {\uc1\u8594?}" in copy
    assert copy.endswith(spelt(" é") + "}")
    assert escape.startswith("{") or escape[:4] in copy.split("ne Gr")[0]  # later escapes depend on it


def test_an_attribute_without_quotes_does_not_end_at_a_no_break_space(fix):
    page = "<html><p title={}>{} &eacute;t&eacute;</p></html>".format
    assert fix("a.html", page(misread("voilà"), misread(FRENCH))).decode() == page("voilà", FRENCH)


@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("a.json", lambda value: json.dumps({"in": value}, ensure_ascii=False)),
        ("a.csv", lambda value: 'id,in\n1,"{}"\n'.format(value.replace('"', '""'))),
        ("a.sql", "INSERT INTO t VALUES (1,'{}');\n".format),
    ],
)
class TestInsideAValue:
    def test_no_keys_of_json_are_merged(self, fix, name, document):
        def value(damage):
            keys = {misread("café"): 1, "a": {damage("café"): damage(GERMAN)}}
            return json.dumps(keys | {"b": damage(POLISH), "café": 2}, ensure_ascii=False, indent=0)

        assert fix(name, document(value(misread))).decode() == document(value(str))

    def test_a_letter_of_which_python_escaped_a_half_is_put_together(self, fix, name, document):
        def value(damage):
            return repr(damage(f"{GERMAN} “voilà” {JAPANESE}"))[1:-1]

        assert fix(name, document(value(misread))).decode() == document(value(str))
