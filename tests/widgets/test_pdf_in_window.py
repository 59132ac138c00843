import runpy
from pathlib import Path

SAMPLES = runpy.run_path(str(Path(__file__).parents[2] / "packaging/samples.py"))


def test_a_pdf_is_saved_as_text_and_never_as_a_pdf(user):
    original = user.open(data := SAMPLES["pdf"](SAMPLES["GARBLED"]), "a.pdf")
    for name in ("a.pdf", "b.pdf"):
        user.picks(name)
        user.answers = ["OK"]
        user.press("Ctrl+S")
    assert (original.read_bytes(), (user.folder / "b.pdf").exists()) == (data, False)
    assert user.saved("a.txt") == SAMPLES["TEXT"] + "\n"


def test_saving_is_not_the_offered_step_while_the_text_is_gibberish(user):
    text = "The office opens early in the morning, and the first boats leave before the sun is up. " * 2
    shifted = "".join(letter if letter == " " else chr(ord(letter) + 3) for letter in text)
    user.open(SAMPLES["pdf"](shifted), "a.pdf")
    assert "Save Repaired Copy…" not in user.steps
    user.take("Use the Suggested Text")
    assert "Save Repaired Copy…" in user.steps


def test_glyph_numbers_that_are_too_few_to_work_out_are_not_shown_as_ready(user):
    data = SAMPLES["pdf"]("\x01\x02\x03\x02")
    font = b"/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"
    user.open(data.replace(font, b"/TrueType/BaseFont/ABCDEF+Serif/FirstChar 1/Widths[500 500 500]"), "a.pdf")
    assert (user.tab.banner.tone, "only the numbers" in user.verdict) == ("warning", True)
