"""In a docx, the runs of a legacy font are judged together, and get a Unicode font once repaired."""

import io

import docx
import pytest
from packages import saved

from mojiscope.engine.charsets.catalogue import ENCODINGS

VIETNAMESE = "Hôm nay trời đẹp, chúng tôi đi dạo quanh hồ với những người bạn cũ."


def in_tcvn3(text):
    return ENCODINGS["tcvn3"].encode(text).decode("latin-1")


def document(*runs, usual=None):
    made = docx.Document()
    made.styles["Normal"].font.name = usual
    paragraph = made.add_paragraph()
    for text, font in runs:
        paragraph.add_run(text).font.name = font
    return saved(made)


def runs_of(data):
    return [(run.text, run.font.name) for run in docx.Document(io.BytesIO(data)).paragraphs[0].runs]


def test_only_the_runs_of_the_legacy_font_change(fix):
    data = document(("Café © ½: ", "Georgia"), (in_tcvn3(VIETNAMESE), ".VnArial"))
    assert runs_of(fix("a.docx", data)) == [("Café © ½: ", "Georgia"), (VIETNAMESE, "Arial")]


def test_a_font_that_a_style_gives_changes_in_the_style(fix):
    copy = fix("a.docx", document((in_tcvn3(VIETNAMESE), None), usual=".VnTime"))
    assert runs_of(copy) == [(VIETNAMESE, None)]
    assert docx.Document(io.BytesIO(copy)).styles["Normal"].font.name == "Times New Roman"


def test_text_that_is_not_repaired_keeps_the_font_that_shows_it(fix):
    data = document(("cafÃ© crÃ¨me brÃ»lÃ©e ", "Georgia"), ("1234", "Kruti Dev 010"))
    assert runs_of(fix("a.docx", data)) == [("café crème brûlée ", "Georgia"), ("1234", "Kruti Dev 010")]


@pytest.mark.parametrize(
    ("typed", "font", "meant", "new_font"),
    [
        ("cPps jkst Ldwy tkrs gSaA", "Kruti Dev 010", "बच्चे रोज स्कूल जाते हैं।", "Nirmala UI"),
        ("Hoâm nay trôøi raát ñeïp.", "VNI-Times", "Hôm nay trời rất đẹp.", "Times New Roman"),
    ],
)
def test_a_run_in_a_known_table_is_told_by_default_and_repaired_by_a_guess(fix, typed, font, meant, new_font):
    data = document(english := ("Today's notice: ", "Georgia"), (typed, font))
    assert runs_of(fix("a.docx", data)) == [english, (typed, font)]
    assert meant in fix.said
    assert runs_of(fix("a.docx", data, "--guess")) == [english, (meant, new_font)]


def test_what_a_font_drew_as_capitals_stays_so(fix):
    copy = fix("a.docx", document((in_tcvn3(VIETNAMESE), ".VnTimeH")))
    assert runs_of(copy) == [(VIETNAMESE.upper(), "Times New Roman")]
