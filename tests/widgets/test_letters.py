"""Finishing a table that was worked out from the text."""

from threading import Event

from mojiscope.widgets.state import document

PAGE = """\
The harbour office opens early in the morning, and the first boats leave before the sun is up.
Most of the fishermen live in the old town, where the streets are narrow and the houses are small.
When the weather is bad, they stay at home and mend their nets, or meet at the inn to talk.
The children walk to school along the river, and often stop to watch the birds on the water.
The council has promised to build a new bridge, but the work has not started yet.
The last meeting went on for 47 minutes, and ended with a vote to ask the people what they want.
"""
NEXT_PAGE = """\
The people answered within a month, and 74 of them wanted the school to come first.
The teachers were very glad to hear it, and the children made a large picture for the town hall.
Work on the roof will begin in the spring, when the weather is warmer and the days are longer.
"""
GLYPHS = dict(
    zip(map(ord, dict.fromkeys("".join((PAGE + NEXT_PAGE).split()))), range(0x21, 0x7F), strict=False)
)


def symbols(user):
    return [letter.symbol for letter in user.tab.letters.model.records]


def test_a_table_is_taken_finished_and_kept_for_the_next_document(user):
    user.open(garbled := PAGE.translate(GLYPHS), "a.txt")
    letters = user.tab.letters
    assert "harbour office" in user.text(1) and "harbour" not in user.text()
    user.take("Use the Suggested Text")
    assert "for \ufffd\ufffd minutes" in user.text() and "your eye" in user.verdict
    assert letters.model.index(0, 2).data().startswith("⚠")

    user.click_byte(user.tab.comparison.lead, PAGE.index("47"))
    user.click(letters.field)
    for typed in ("470", "47"):
        letters.field.selectAll()
        user.type(typed)
        user.press("Return")
        assert ("does not fit" in letters.prompt.text()) == (typed == "470")
    for letter in "TMW":
        user.click_row(letters.table, symbols(user).index(letter.translate(GLYPHS)))
        user.type(letter)
        user.settle()
    assert user.saved("copy.txt") == PAGE != garbled

    user.picks("glyphs.toml")
    user.menu("Save Recipe…")
    user.settle()
    user.open(NEXT_PAGE.translate(GLYPHS), "b.txt")
    user.menu("Apply Recipe…")
    user.settle()
    assert user.saved("next.txt") == NEXT_PAGE


def test_solving_again_can_be_stopped(user, monkeypatch):
    def endless(reading, table, pins, progress):
        while not Event().wait(0.01):
            progress(1, 2)

    user.open(PAGE.translate(GLYPHS), "a.txt")
    monkeypatch.setattr(document, "with_pins", endless)
    user.click_row(user.tab.letters.table, 0)
    user.type("x")
    user.bot.waitUntil(user.tab.banner.cancel_button.isVisible)
    user.click(user.tab.banner.cancel_button)
    assert not user.tab.document.can_undo
