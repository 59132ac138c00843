"""The catalogues are whole, and what programs read is the same in every language."""

import os
import subprocess
import sys
from pathlib import Path

import polib
import pytest
from texts import RUSSIAN

from mojiscope import diagnose
from mojiscope.engine.batch import treatment
from mojiscope.engine.batch.folders import Entry
from mojiscope.engine.batch.outcomes import Job, Plan
from mojiscope.engine.messages import verdicts
from mojiscope.engine.messages.locales import number, speak
from mojiscope.engine.messages.window import headlines, notices, panels
from mojiscope.translating import TRANSLATED, brought_into_step, problems_in

CATALOGUES = Path(__file__).parents[1] / "resources/translations"


def catalogue(code):
    return polib.pofile((CATALOGUES / f"{code}.po").read_text("utf-8"))


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_message_is_translated(code):
    assert list(problems_in(catalogue(code))) == [], "run: uv run python -m mojiscope.translating"


def test_each_kind_of_fault_is_found_and_an_update_keeps_the_translations():
    faulty = catalogue("ru")
    faulty.remove(faulty.find("Cancel"))
    faulty.append(polib.POEntry(msgid="Gone", msgstr="Нет"))
    faulty.find("Saved as {name}.").msgstr = "Сохранено как {имя}."
    faulty.find("Applied {name}.").msgstr = "Применён {name."
    faulty.find("{count:,} byte").msgstr_plural[0] = "один байт"
    del faulty.find("{count:,} row").msgstr_plural[2]
    faulty.find("&File").msgstr = "Файл"
    faulty.find("Undo").fuzzy = True
    both = {
        "other placeholders: 'Saved as {name}.'",
        "other placeholders: 'Applied {name}.'",
        "other placeholders: '{count:,} byte'",
        "wrong number of plural forms: '{count:,} row'",
        "the & of a menu's letter differs: '&File'",
        "untranslated or fuzzy: 'Undo'",
    }
    assert {*problems_in(faulty)} == both | {"missing: 'Cancel'", "stale: 'Gone'"}
    assert {*problems_in(brought_into_step(faulty))} == both | {"untranslated or fuzzy: 'Cancel'"}


@pytest.mark.parametrize(
    ("code", "count", "expected"),
    [
        ("en", 1234, "1,234 bytes"),
        ("de", 1, "1 Byte"),
        ("de", 1234, "1.234 Bytes"),
        ("fr", 0, "0 octet"),
        ("fr", 1234, "1\u2009234 octets"),
        ("ja", 1234, "1,234 バイト"),
    ],
)
def test_numbers_and_plurals(code, count, expected):
    speak(code)
    assert panels.SIZE(count) == expected


def test_russian_has_three_plural_forms():
    speak("ru")
    words = [headlines.WAITING(count).split()[-1] for count in (1, 2, 5, 11, 21, 22, 112)]
    assert words == ["место.", "места.", "мест.", "мест.", "место.", "места.", "мест."]


def test_only_numbers_take_the_languages_separators():
    speak("de")
    assert (number(0.25, ".2f"), verdicts.percent(0.5)) == ("0,25", "50\u2009%")
    assert notices.SAVED_AS(name="1,2.{x}.csv") == "Als 1,2.{x}.csv gespeichert."


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("de", ("Zeichensalat", "Russisch")),
        ("es", ("caracteres raros", "ruso")),
        ("fr", ("caractères bizarres", "russe")),
        ("pt_BR", ("caracteres estranhos", "russo")),
        ("ru", ("кракозябры", "русский")),
        ("ja", ("文字化け", "ロシア語")),
        ("ko", ("글자가 깨", "러시아어")),
        ("zh_CN", ("乱码", "俄语")),
    ],
)
def test_sentences_change_and_values_do_not(code, words):
    speak(code)
    found, picture = diagnose(RUSSIAN.encode("cp1251")), diagnose(b"\x89PNG\r\n\x1a\n" + bytes(40))
    assert [word for word in words if word not in found.summary] == []
    assert (found.verdict, found.best.encoding, found.best.language) == ("not UTF-8", "windows-1251", "ru")
    assert picture.file_kind == "a PNG image" and "a PNG image" not in picture.summary


def test_the_command_line_stays_in_english(tmp_path):
    (tmp_path / "a.txt").write_bytes(RUSSIAN.encode("cp1251"))
    told = subprocess.check_output(
        [sys.executable, "-m", "mojiscope", "detect", "--json", tmp_path / "a.txt"],
        env=os.environ | {"LANGUAGE": "de", "LANG": "de_DE.UTF-8"},
    )
    assert b"This is Russian text saved as Windows-1251" in told


def test_a_pools_workers_speak_the_same_language(tmp_path, monkeypatch):
    monkeypatch.setattr(treatment, "WORTH_A_POOL", 1)
    speak("de")
    (outcome,) = treatment.treat_all([Job(Entry(tmp_path, Path("a")))], Plan())
    assert "ist ein Ordner" in str(outcome.error)
