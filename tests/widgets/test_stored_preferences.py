from pathlib import Path

from PySide6.QtWidgets import QSplitter

from mojiscope.engine.messages.locales import spoken
from mojiscope.widgets.frame.language import apply_language


def test_preferences_that_the_second_release_wrote_open_whole(user, request):
    request.addfinalizer(lambda: apply_language("en"))
    stored = user.window.preferences.path
    user.leave()
    stored.parent.mkdir(parents=True, exist_ok=True)
    stored.write_bytes((Path(__file__).parents[1] / "data/stored-by-0.2.0/mojiscope.ini").read_bytes())
    assert user.start() == (780, 570)
    found = user.window.preferences
    assert (found.appearance, found.zoom, found.show_hex, spoken().code) == ("Dark", -2, False, "de")
    assert found.recent == [Path("exports/orders 2024.csv"), Path("exports/顧客, 100%.txt")]
    assert QSplitter().restoreState(found.splitter)
