"""A document's text, with a part for each legacy font and one for all the rest."""

from collections import defaultdict
from functools import partial

from mojiscope.engine.containers.container import Copies, Part, as_lines, from_lines
from mojiscope.engine.containers.office.prose import Prose
from mojiscope.engine.containers.spool import as_file
from mojiscope.engine.fonts.known import table_of_font
from mojiscope.engine.fonts.vietnamese import TCVN3_CAPITALS
from mojiscope.engine.messages.fonts import FONT


class ByFont:
    def __init__(self, prose: Prose) -> None:
        self._whole, self._fonts = prose.part, list(prose.fonts_of_lines())
        self._lines = defaultdict[str, list[bytes]](list)
        for font, line in zip(self._fonts, as_file(prose.part.open()), strict=True):
            self._lines[font].append(line[:-1])
        self.parts = [
            Part(FONT(name=font) if font else prose.part.name, partial(as_lines, lines), font=font)
            for font, lines in sorted(self._lines.items(), key=lambda item: -sum(map(len, item[1])))
        ]

    def joined(self, copies: Copies) -> Copies:
        """As the copy of the prose's only part."""
        lines = {part.font: iter(self._decided(part, copies)) for part in self.parts}
        return {self._whole: as_lines([next(lines[font]).encode() for font in self._fonts])}

    def converted(self, copies: Copies) -> set[str]:
        """The fonts most of whose text has left their table. Any other still needs its font to be read."""
        found = set()
        for part in copies:
            if table := table_of_font(part.font):
                pairs = zip(self._decided(part, {}), self._decided(part, copies), strict=True)
                in_table = [(old, new) for old, new in pairs if table.undo(old) != old]
                changed = sum(len(old) for old, new in in_table if old != new)
                if 2 * changed > sum(len(old) for old, _ in in_table):
                    found.add(part.font)
        return found

    def _decided(self, part: Part, copies: Copies) -> list[str]:
        lines = self._lines[part.font]
        if part not in copies:
            return [line.decode() for line in lines]
        texts = from_lines(copies[part], lines, part)
        # Such a font draws small letters as capitals, and the one that replaces it does not.
        return [text.upper() for text in texts] if table_of_font(part.font) is TCVN3_CAPITALS else texts
