"""Files from real writers, with awkward but legal values: the real reader gets the right ones from the copy.

Reading back is off, so that it hides no fault; some examples put it on, to see that it holds no right copy.
"""

import csv
import html
import io
import json
import re
from collections.abc import Callable
from typing import NamedTuple

import icalendar
import javaproperties
import pytest
import srt
import vobject
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from lxml import html as lxml_html
from striprtf.striprtf import rtf_to_text
from texts import FRENCH, GERMAN, JAPANESE, POLISH, RUSSIAN, misread

from mojiscope.engine.fields.pipeline import diagnose_text
from mojiscope.engine.output import read_back
from mojiscope.engine.output.export import Export
from mojiscope.engine.review.recipe import Recipe
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.choices import Replacement
from mojiscope.engine.text.source import BytesSource

pytestmark = pytest.mark.usefixtures("no_read_back")
EXAMPLES = 5


class Kind(NamedTuple):
    suffix: str
    write: Callable[[list[str]], str]
    read: Callable[[str], list]
    """All that it finds, with the structure."""


def a_table(suffix, **dialect):
    def write(values):
        rows = [["id", "text", "n"], *([at, value, 5] for at, value in enumerate(values))]
        csv.writer(out := io.StringIO(), **dialect).writerows(rows)
        return out.getvalue()

    return Kind(suffix, write, lambda text: list(csv.reader(io.StringIO(text, newline=""), **dialect)))


def a_json(**options):
    return Kind(
        ".json",
        lambda values: json.dumps({"items": [{"t": value} for value in values]}, **options),
        json.loads,
    )


def an_xml(encoding, place):
    def write(values):
        root = etree.Element("r")
        for value in values:
            item = etree.SubElement(root, "i")
            if place == "attribute":
                item.set("t", value)
            else:
                item.text = etree.CDATA(value) if place == "cdata" and "]]>" not in value else value
        return etree.tostring(root, encoding=encoding, xml_declaration=True).decode()

    return Kind(".xml", write, lambda text: tree_of(etree.fromstring(text.encode())))


def an_html(encoding):
    def write(values):
        page = lxml_html.fromstring('<html><head><meta charset="utf-8"></head><body></body></html>')
        etree.SubElement(page[0], "script").text = 'if (a < b && c) x = "</p>&amp;";'
        for value in values:
            etree.SubElement(page[1], "p", title=value).text = value
        return lxml_html.tostring(page, encoding=encoding).decode()

    return Kind(".html", write, lambda text: tree_of(lxml_html.fromstring(text)))


def tree_of(root):
    return [(node.tag, dict(node.attrib), node.text or "", node.tail, len(node)) for node in root.iter()]


def properties(ensure_ascii):
    def write(values):
        pairs = [(f"key {at}", value) for at, value in enumerate(values)]
        return javaproperties.dumps(pairs, timestamp=False, ensure_ascii=ensure_ascii)

    return Kind(".properties", write, javaproperties.loads)


def write_cards(values):
    cards = [vobject.vCard() for _ in values]
    for card, value in zip(cards, values, strict=True):
        card.add("fn").value, card.add("note").value = "x", value
        card.add("n").value = vobject.vcard.Name(family=value, given="y")
    return "".join(card.serialize() for card in cards)


def read_cards(text):
    return [
        (card.note.value, card.n.value.family, card.n.value.given) for card in vobject.readComponents(text)
    ]


def write_calendar(values):
    calendar = icalendar.Calendar()
    for value in values:
        calendar.add_component(event := icalendar.Event())
        event.add("summary", value)
    return calendar.to_ical().decode()


def read_calendar(text):
    return [str(event["summary"]) for event in icalendar.Calendar.from_ical(text).walk("VEVENT")]


def write_rtf(values):
    def spelt(character):
        if character in "\\{}":
            return f"\\{character}"
        if character.isascii():
            return {"\n": "\\line ", "\t": "\\tab "}.get(character, character)
        return f"\\u{ord(character) - 0x10000 * (ord(character) > 0x7FFF)}?"

    return (
        "{\\rtf1\\ansi\\ansicpg1252\n"
        + "".join(f"{{\\b {''.join(map(spelt, value))}}}\\par\n" for value in values)
        + "}"
    )


def write_subtitles(values):
    return srt.compose(
        srt.Subtitle(at, srt.timedelta(seconds=at), srt.timedelta(seconds=at + 1), value)
        for at, value in enumerate(values)
    )


def in_a_cell(kind):
    table = a_table(".csv")
    return Kind(
        ".csv",
        lambda values: table.write([kind.write([value]) for value in values]),
        lambda text: [kind.read(row[1]) for row in table.read(text)[1:]],
    )


KINDS = {
    "csv": a_table(".csv"),
    "quoted csv": a_table(".csv", delimiter=";", quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "tsv": a_table(".tsv", delimiter="\t"),
    "psv": a_table(".psv", delimiter="|"),
    "json": a_json(ensure_ascii=False, indent=1),
    "ascii json": a_json(),
    "json lines": Kind(
        ".jsonl",
        lambda values: "".join(json.dumps([value, 1], ensure_ascii=False) + "\n" for value in values),
        lambda text: [json.loads(line) for line in text.split("\n")[:-1]],
    ),
    "json in a cell": in_a_cell(a_json(ensure_ascii=False)),
    "xml": an_xml("utf-8", "text"),
    "ascii xml": an_xml("us-ascii", "text"),
    "xml attributes": an_xml("utf-8", "attribute"),
    "cdata": an_xml("utf-8", "cdata"),
    "html": an_html("utf-8"),
    "ascii html": an_html("us-ascii"),
    "properties": properties(False),
    "ascii properties": properties(True),
    "vcard": Kind(".vcf", write_cards, read_cards),
    "icalendar": Kind(".ics", write_calendar, read_calendar),
    "rtf": Kind(".rtf", write_rtf, rtf_to_text),
    "subtitles": Kind(".srt", write_subtitles, lambda text: list(srt.parse(text))),
}
SIGNS = [
    *"\"'\\,;|:=<>&#{}[]/%! \t\n",
    "&amp;",
    "&nbsp;",
    "&#233;",
    "\\u00e9",
    "\\\\",
    "]]>",
    "-->",
    '""',
    "a",
    "1",
]
noises = st.lists(st.sampled_from(SIGNS), max_size=5).map("".join)
sound_values = st.lists(
    st.tuples(noises, st.sampled_from(["plain", "Zoë", "5 €", "Łódź", "東京"]), noises).map(" ".join),
    max_size=3,
)
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def copy_of(kind, values, decide=lambda source, best: Recipe()):
    source = BytesSource(kind.write(values).encode(), kind.suffix)
    best = diagnose_text(source, Hints()).best
    recipe = decide(source, best)
    return b"".join(Export(source, recipe.reading_or(best), choices=recipe.choices).blocks()).decode()


def assert_reads_as(kind, copy, values):
    assert kind.read(copy) == kind.read(kind.write(values))


@every_kind
@settings(max_examples=EXAMPLES)
@given(before=noises, after=noises, sound=sound_values, is_read_back=st.booleans())
def test_garbled_values_come_back_and_sound_ones_stay(kind, is_read_back, before, after, sound):
    def values(damage):
        return [f"x{before} {damage(GERMAN)} {after}x", *sound, damage(FRENCH), damage(f"{POLISH} {RUSSIAN}")]

    read_back.IS_ON = is_read_back  # the fixture puts it back
    assert_reads_as(kind, copy_of(kind, values(misread)), values(str))


@every_kind
@settings(max_examples=EXAMPLES // 2)
@given(noise=noises)
def test_a_repair_may_take_signs_that_were_halves_of_letters(kind, noise):
    def values(damage):
        return [
            f"{damage('ソフトの表示とポイントの機能を確認します。')} {noise}x",
            damage(JAPANESE),
            damage(JAPANESE[3:]),
        ]

    assert_reads_as(kind, copy_of(kind, values(lambda text: misread(text, "cp932"))), values(str))


@every_kind
@settings(max_examples=EXAMPLES)
@given(new=noises, noise=noises, is_read_back=st.booleans())
def test_a_replacement_is_a_value_like_any_other(kind, new, noise, is_read_back):
    def values(name, damage):
        return [f"{damage(GERMAN)} {noise} {name} {noise}x", name, damage(FRENCH)]

    new = "O" + (re.sub("[\n\t]", "", new) if kind.suffix in (".rtf", ".srt") else new) + "Neil"
    read_back.IS_ON = is_read_back
    copy = copy_of(kind, values("ONeil", misread), lambda *_: Recipe().replacing(Replacement("ONeil", new)))
    assert_reads_as(kind, copy, values(new, str))


@every_kind
@pytest.mark.parametrize("typed", ['O\'Neil, "Ltd"; a<b & c|d {e}', "C:\\new\\bin"])
def test_a_typed_correction_is_a_value_like_any_other(kind, typed):
    def correct(source, best):
        start = source.read(0, source.size).rindex(b"ONeil")
        return Recipe().corrected(source, best, (start, start + 5), typed)

    found = kind.read(copy_of(kind, ["plain", "ONeil called"], correct))
    if kind.suffix in (".html", ".vcf"):  # these hold each value twice
        assert repr(f"{typed} called") in repr(found)
    else:
        assert found == kind.read(kind.write(["plain", f"{typed} called"]))


@pytest.mark.parametrize("kind", ["csv", "html", "xml"])
@settings(max_examples=EXAMPLES)
@given(
    spelling=st.sampled_from(
        ["&amp;", "&#38;", "&#x26;", "&#252;", "&#xFC;", "&#215;", "&#160;", "&gt;", ">"]
    )
)
def test_what_a_repair_does_not_touch_keeps_its_bytes(kind, spelling):
    def document(damage):
        text = KINDS[kind].write([damage(GERMAN), "@"]).replace('title="@"', "")
        return text.replace(
            "@", f"{damage('Müller')}{spelling}{damage('Söhne')} {html.escape('&')} {damage('Köln')}"
        )

    as_written = KINDS[kind]._replace(write=lambda values: values[0])
    assert copy_of(as_written, [document(misread)]) == document(str)


@pytest.mark.parametrize("kind", ["csv", "ascii xml", "icalendar"])
@pytest.mark.parametrize("sound", ['"&#233;"', "&#233;&nbsp;x"])
def test_a_letter_that_is_spelt_out_among_garbled_ones_stays(kind, sound):
    def values(damage):
        return [f"{damage(GERMAN)} {sound}", damage(FRENCH)]

    assert_reads_as(KINDS[kind], copy_of(KINDS[kind], values(misread)), values(str))


def test_a_letter_that_is_spelt_out_is_no_half_of_an_east_asian_one():
    kind = KINDS["xml attributes"]
    copy = copy_of(kind, [f"{misread(JAPANESE, 'cp932')} &#233;x"])
    assert_reads_as(kind, copy, [f"{JAPANESE} &#233;x"])
