"""Brings the catalogues into step with the messages, and lists what is left for a translator.

Run it in a checkout: uv run python -m mojiscope.translating
"""

import pkgutil
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from string import Formatter

import polib

from mojiscope.engine import messages
from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.formats.signatures import FILE_KINDS
from mojiscope.engine.messages.locales import ENGLISH, LOCALES
from mojiscope.engine.messages.message import Message

TRANSLATED = [code for code in LOCALES if code != ENGLISH.code]
_ONLY_FOR_THE_COMMAND_LINE = ("commands", "settings")
_MENU_LETTER = re.compile(r"&(?![&#\s])")


def all_messages() -> dict[Message, str]:
    """Each with where it is first used, as a hint for the translator."""
    found: dict[Message, str] = {}
    for message, place in _defined():
        found.setdefault(Message(message.text, message.plural), place)
    return found


def brought_into_step(old: polib.POFile) -> polib.POFile:
    """Stale entries go. A new one is empty; one whose plural changed is marked for another look."""
    new, known = polib.POFile(wrapwidth=0), {entry.msgid: entry for entry in old}
    new.header, new.metadata = old.header, old.metadata
    for message, place in all_messages().items():
        entry = known.get(message.text)
        if entry is None or bool(entry.msgid_plural) != bool(message.plural):
            forms = dict.fromkeys(range(_plural_forms(old)), "") if message.plural else {}
            entry = polib.POEntry(msgid=message.text, msgid_plural=message.plural or "", msgstr_plural=forms)
        elif message.plural and entry.msgid_plural != message.plural:
            entry.msgid_plural, entry.fuzzy = message.plural, True
        entry.comment = place
        new.append(entry)
    return new


def problems_in(catalogue: polib.POFile) -> Iterator[str]:
    wanted = all_messages()
    entries = {Message(entry.msgid, entry.msgid_plural or None): entry for entry in catalogue}
    yield from (f"missing: {message.text!r}" for message in wanted if message not in entries)
    for message, entry in entries.items():
        forms = list(entry.msgstr_plural.values()) if message.plural else [entry.msgstr]
        if message not in wanted:
            yield f"stale: {message.text!r}"
        elif not entry.translated():
            yield f"untranslated or fuzzy: {message.text!r}"
        elif message.plural and len(forms) != _plural_forms(catalogue):
            yield f"wrong number of plural forms: {message.text!r}"
        elif any(_blanks(form) != _blanks(message.plural or message.text) for form in forms):
            yield f"other placeholders: {message.text!r}"
        elif len(_MENU_LETTER.findall(forms[0])) != len(_MENU_LETTER.findall(message.text)):
            yield f"the & of a menu's letter differs: {message.text!r}"


def _defined() -> Iterator[tuple[Message, str]]:
    prefix = f"{messages.__name__}."
    names = (module.name.removeprefix(prefix) for module in pkgutil.walk_packages(messages.__path__, prefix))
    for module in (name for name in names if name not in _ONLY_FOR_THE_COMMAND_LINE):
        for name, value in vars(import_module(prefix + module)).items():
            group = (
                value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else [value]
            )
            yield from ((member, f"{module}.{name}") for member in group if isinstance(member, Message))
    for kind in FILE_KINDS:
        yield Message(kind), "The {kind} of verdicts.NOT_TEXT"
    for language in LANGUAGES.values():
        yield Message(language.name), "A language, as it is written inside a sentence"
    for encoding in ENCODINGS.values():
        yield Message(encoding.region), "A group of encodings"


def _plural_forms(catalogue: polib.POFile) -> int:
    return int(re.findall(r"nplurals=(\d)", catalogue.metadata["Plural-Forms"])[0])


def _blanks(text: str) -> set[object] | None:
    """With their formats, and with the `%p` of Qt's progress bar. None if the braces do not match."""
    try:
        blanks = {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    except ValueError:
        return None
    return {*blanks, *re.findall("%p", text)}


def main() -> int:
    problems = []
    for code in TRANSLATED:
        path = Path("resources", "translations", f"{code}.po")
        catalogue = brought_into_step(polib.pofile(path.read_text("utf-8")))
        path.write_text(str(catalogue), "utf-8", newline="\n")
        problems += [f"{path}: {problem}" for problem in problems_in(catalogue)]
    print("\n".join(problems) or "Every message is translated.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
