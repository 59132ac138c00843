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
