"""Reads gettext's catalogues back with polib."""

import re

import polib

from mojiscope.engine.formats.syntax import KEYS, LOOSE, Page, Syntax
from mojiscope.engine.messages import formats as say
from mojiscope.engine.output.readers import Contents, MalformedError, Reader

# polib would end a line at these, and garbled text is full of U+0085.
_HIDDEN = {ord(sign): 0x10FF00 + at for at, sign in enumerate("\v\f\x1c\x1d\x1e\x85\u2028\u2029")}
_SHOWN = {stand_in: code for code, stand_in in _HIDDEN.items()}


class CatalogueReader(Reader):
    name = "polib"
    is_stateful = True

    def __init__(self, syntax: Syntax) -> None:
        super().__init__(syntax)
        self._seen = set[int]()
        """A hash of each context and id, since gettext refuses a catalogue with two of one."""

    def pass_over(self, page: Page) -> None:
        self.read(page)

    def read(self, page: Page) -> Contents:
        try:
            # It would take a text of one line for the name of a file.
            entries = polib.pofile(page.text.translate(_HIDDEN) + "\n\n", encoding="utf-8")
        except OSError as error:
            line = re.search(r"line (\d+)", str(error))
            raise MalformedError(str(error), int(line[1]) if line else 1) from error
        for entry in entries:
            if (key := hash((entry.msgctxt, entry.msgid))) in self._seen:
                raise MalformedError(say.MESSAGE_TWICE(), entry.linenum or 1)
            self._seen.add(key)
        rows = [
            (entry, kind, text.translate(_SHOWN))
            for entry in entries
            for kind, text in [
                *((kind, getattr(entry, kind)) for kind in ("msgctxt", "msgid", "msgid_plural", "msgstr")),
                *entry.msgstr_plural.items(),
            ]
            if text is not None
        ]
        return Contents(
            [text for _, _, text in rows],
            [(kind, entry.obsolete) for entry, kind, _ in rows],
            [KEYS if kind in ("msgctxt", "msgid") else LOOSE for _, kind, _ in rows],
            lambda index: rows[index][0].linenum or 1,
        )
