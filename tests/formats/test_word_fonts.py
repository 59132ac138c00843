"""In a docx, the runs of a legacy font are judged together, and get a Unicode font once repaired."""

import io

import docx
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


def test_what_a_font_drew_as_capitals_stays_so(fix):
    copy = fix("a.docx", document((in_tcvn3(VIETNAMESE), ".VnTimeH")))
    assert runs_of(copy) == [(VIETNAMESE.upper(), "Times New Roman")]
