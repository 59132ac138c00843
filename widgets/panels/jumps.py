"""Previous and Next: to the nearest difference, damage or unreadable bytes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mojiscope.engine.doors.viewing import Landmark, next_landmark
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.common.parts import button, choice, label, row
from mojiscope.widgets.panels.finder import Finder
from mojiscope.widgets.panes.sheet import Sheet

_LANDMARKS = {
    Landmark.DISAGREEMENT: (say.DIFFERENCE, say.NO_DIFFERENCE),
    Landmark.DAMAGE: (say.DAMAGE, say.NO_DAMAGE),
    Landmark.UNDECODABLE: (say.UNREADABLE, say.NO_UNREADABLE),
}


class Jumps(QWidget):
    def __init__(self, sheet: Sheet, finder: Finder) -> None:
        super().__init__()
        self._sheet, self._finder = sheet, finder
        self._landmark = choice(
            say.LANDMARK(), {landmark: title for landmark, (title, _) in _LANDMARKS.items()}
        )
        self.previous_button = button(say.PREVIOUS(), lambda: self._jump(self._landmark.currentData(), False))
        self.next_button = button(say.NEXT(), lambda: self._jump(self._landmark.currentData(), True))
        self.setLayout(
            row(label(say.GO_TO(), faint=True), self._landmark, self.previous_button, self.next_button)
        )
        self.to_difference = partial(self._jump, Landmark.DISAGREEMENT)
        self.to_damage = partial(self._jump, Landmark.DAMAGE)
        self.to_unreadable = partial(self._jump, Landmark.UNDECODABLE)

    def aim_at(self, landmark: Landmark) -> None:
        self._landmark.setCurrentIndex(list(_LANDMARKS).index(landmark))

    def _jump(self, landmark: Landmark, forward: bool) -> None:
        self.aim_at(landmark)
        document = self._sheet.document
        source, readings = document.source, [document.reading]
        if landmark is Landmark.DISAGREEMENT:
            readings = [view.reading for view in self._sheet.views]
        self._finder.seek(
            _LANDMARKS[landmark][1](),
            forward,
            lambda place, progress: next_landmark(source, readings, landmark, place, forward, progress),
        )
