"""PDFs are read font by font, and their copy is text."""

import struct
from pathlib import Path

import pytest

from mojiscope.engine.containers.known import container_of
from mojiscope.engine.text.source import BytesSource

PLAIN = "/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"
SENTENCE = "the harbour office opens at seven and closes when the last boat has come home"
PARAGRAPH = [
    "The town council met on Tuesday evening to discuss the future of the old library.",
    "The people said that the building should be kept open during the winter months.",
    "The mayor explained that the roof needs urgent repairs and that money is very short.",
    "The local company has offered to pay for half of the work if the council finds the rest.",
    "Teachers from the nearby school described how often their pupils use the reading room.",
    "The members agreed to ask the public for their views before the next meeting.",
]


def pdf(*pages, fonts=(PLAIN,), trailer="", streams=()):
    """Its fonts are /F0, /F1 and so on. It has no table of places, which readers can do without."""
    resources = "".join(f"/F{number}<</Type/Font{font}>>" for number, font in enumerate(fonts))
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        objects += [
            f"<</Type/Page/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<<{resources}>>>>>>",
            f"<</Length {len(page)}>> stream\n{page}\nendstream",
        ]
    objects += [
        f"<</Filter/ASCIIHexDecode/Length {2 * len(data) + 1}>> stream\n{data.hex()}>\nendstream"
        for data in streams
    ]
    body = "".join(f"{number} 0 obj {content} endobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def shown(data, font=0):
    return f"/F{font} 10 Tf <{(data.encode('cp1252') if isinstance(data, str) else data).hex()}> Tj "


def page(*lines):
    return "BT 12 TL 50 700 Td " + " T* ".join(lines) + " ET"


def parts_of(data):
    parts = container_of(BytesSource(data)).parts
    return {part.font: (source := part.open()).read(0, source.size).decode() for part in parts}


@pytest.fixture
def text_of(run):
    def text_of(data, *options):
        Path("in.pdf").write_bytes(data)
        result = run("fix", "in.pdf", "-o", "out.txt", *options)
        text_of.said = result.stderr
        assert Path("in.pdf").read_bytes() == data
        return Path("out.txt").read_text("utf-8") if Path("out.txt").exists() else None

    return text_of


def test_each_font_is_judged_alone_and_the_lines_are_put_together(text_of):
    garbled = "Die Straße führt über die Brücke".encode().decode("cp1252")
    fonts = PLAIN, PLAIN.replace("Helvetica", "Times-Roman")
    data = pdf(
        page(shown("Café: ") + shown(garbled, 1), shown("next line")), page(shown("last")), fonts=fonts
    )
    assert list(parts_of(data)) == ["Times-Roman", "Helvetica"]
    assert text_of(data) == "Café: Die Straße führt über die Brücke\nnext line\n\nlast\n"


def test_gaps_become_spaces_and_an_accent_joins_the_letter_under_it(text_of):
    assert (
        text_of(pdf(page("/F0 10 Tf [(one)-300(caf)-110<b4>443(e)-300(he)20(re)] TJ"))) == "one café here\n"
    )
    assert "is fine" in text_of.said


def test_right_to_left_text_is_read_from_the_right(text_of):
    names = "/afii57689/afii57676/afii57669/afii57677"
    font = (
        f"/Subtype/Type1/BaseFont/David/FirstChar 0/Widths[{'500 ' * 99}]/Encoding<</Differences[1{names}]>>"
    )
    assert text_of(pdf(page(shown(b"25 \4\3\2\1")), fonts=[font])) == "שלום 25\n"


def in_two_bytes(lines, number_of, entries="", streams=()):
    font = (
        "/Subtype/Type0/BaseFont/Sans/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2"
        f"/BaseFont/Sans/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>/DW 500/W[{number_of(' ')}[250]]"
        f"{entries}>>]"
    )
    drawn = (shown(struct.pack(f">{len(line)}H", *map(number_of, line))) for line in lines)
    return pdf(page(*drawn), fonts=[font], streams=streams)


@pytest.mark.parametrize(
    "number_of",
    [lambda letter: ord(letter) - 29, lambda letter: [*dict.fromkeys(" ".join(PARAGRAPH))].index(letter) + 1],
    ids=["as in the whole font", "in the order of first use"],
)
def test_a_font_of_two_bytes_with_no_map_is_told_by_default_and_solved_by_a_guess(text_of, number_of):
    data = in_two_bytes(PARAGRAPH, number_of)
    assert "council" not in text_of(data) and "probably garbled" in text_of.said
    assert text_of(data, "--guess", "--force").lower().splitlines() == [line.lower() for line in PARAGRAPH]


def test_with_no_map_the_font_file_tells_the_letters_whatever_their_numbers(text_of):
    order = list(dict.fromkeys(SENTENCE))
    letters = struct.pack(">8H", 0, 1, 0, 3, 0, 12, 0, 262) + b"\0\0" + bytes(range(256))
    file = struct.pack(">I4H4s3I", 0x10000, 1, 0, 0, 0, b"cmap", 0, 28, len(letters)) + letters
    places = struct.pack(f">{len(order) + 1}H", 0, *map(ord, order))
    entries = "/FontDescriptor<</FontFile2 5 0 R>>/CIDToGIDMap 6 0 R"
    data = in_two_bytes([SENTENCE], lambda letter: order.index(letter) + 1, entries, [file, places])
    assert text_of(data) == f"{SENTENCE}\n"


def test_a_subset_with_no_map_gives_one_character_to_a_glyph_and_real_spaces(text_of):
    order = list(dict.fromkeys(SENTENCE))
    widths = " ".join("250" if letter == " " else "500" for letter in order)
    font = f"/Subtype/TrueType/BaseFont/ABCDEF+Serif/FirstChar 1/Widths[{widths}]"
    data = pdf(page(shown(bytes(order.index(letter) + 1 for letter in SENTENCE))), fonts=[font])
    text = parts_of(data)["Serif"].rstrip("\n")
    assert [len(word) for word in text.split(" ")] == [len(word) for word in SENTENCE.split(" ")]
    assert len(set(zip(text, SENTENCE, strict=True))) == len(set(text)) == len(order)
    text_of(data)
    assert "is fine" not in text_of.said


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (pdf("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI "), "needs OCR"),
        (pdf(page(shown("words")))[:150], "damaged"),
        (pdf(page(shown("words")), trailer="/Encrypt<</Filter/Other>>/ID[(a)(a)]"), "encrypted"),
    ],
    ids=["scan", "cut", "encrypted"],
)
def test_one_with_no_text_to_read_says_why(text_of, data, words):
    assert text_of(data) is None
    assert words in text_of.said


def test_a_pdf_is_never_rewritten_and_no_text_is_named_pdf(run):
    Path("in").mkdir()
    Path("in/a.pdf").write_bytes(data := pdf(page(shown("cafÃ© crÃ¨me brÃ»lÃ©e"))))
    assert "never rewritten" in run("fix", "in/a.pdf", "--in-place").stderr
    assert run("fix", "in/a.pdf", "-o", "b.pdf").exit_code
    run("fix", "in", "--in-place")
    run("fix", "in", "-o", "all")
    run("fix", "in/a.pdf", "-o", "named/")
    assert Path("named/a.pdf.txt").read_text("utf-8") == "café crème brûlée\n"
    assert {path.read_bytes() for path in Path().rglob("*.pdf*") if path.suffix != ".txt"} == {data}
