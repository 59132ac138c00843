"""YAML, TOML and INI keep their keys apart, and damage inside their escapes is repaired."""

import configparser
import tomllib

import pytest
import tomli_w
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, JAPANESE, POLISH, RUSSIAN, misread

from mojiscope import fix_file
from mojiscope.engine.output import read_back

AWKWARD = [
    '"',
    "'",
    "\\",
    "\n",
    "\n  ",
    ": ",
    " #",
    "- ",
    "{",
    "]",
    ",",
    "\t",
    "”",
    " voilà ",
    "😀",
    '"""',
    " = ",
]
TEXTS = st.tuples(
    st.sampled_from([FRENCH, GERMAN, POLISH, RUSSIAN, JAPANESE]),
    st.lists(st.sampled_from(AWKWARD), max_size=3),
).flatmap(lambda drawn: st.permutations([drawn[0], *drawn[1]]).map(" ".join))
WRITERS = {
    "escaped.yaml": yaml.safe_dump,
    "literal.yaml": lambda data: yaml.safe_dump(data, allow_unicode=True, width=40),
    "flow.yaml": lambda data: yaml.safe_dump(data, allow_unicode=True, default_flow_style=True),
    "blocks.yaml": lambda data: yaml.safe_dump(data, allow_unicode=True, default_style="|"),
    "short.toml": tomli_w.dumps,
    "long.toml": lambda data: tomli_w.dumps(data, multiline_strings=True),
}


def read(name, text):
    if name.endswith(".ini"):
        (parser := configparser.ConfigParser()).read_string(text)
        return {section: dict(parser[section]) for section in parser.sections()}
    return tomllib.loads(text) if name.endswith(".toml") else yaml.safe_load(text)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=6, derandomize=True, deadline=None)
@given(st.lists(TEXTS, min_size=2, max_size=4), st.sampled_from([1, 30]))
def test_the_reader_gets_the_writers_values(tmp_path_factory, name, texts, rows):
    def data(damage):
        row = {damage("légende"): [damage(text) for text in texts]}
        return {"rows": [{"n": n, damage("année"): {**row, "t": damage(texts[0])}} for n in range(rows)]}

    source = tmp_path_factory.mktemp("settings") / name
    source.write_bytes(WRITERS[name](data(misread)).encode())
    for is_on in (False, True):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(read_back, "IS_ON", is_on)
            fix_file(source, copy := source.with_stem(f"copy-{is_on}"))
        assert read(name, copy.read_bytes().decode()) == data(str)


@pytest.mark.parametrize(
    ("name", "together", "apart"),
    [
        ("a.yaml", "a:\n  {0}: {2}\n  b:\n  - c: 1\n  '{1}': x\n", "- {0}: {2}\n- {1}: x\n"),
        ("a.yml", "a: {{{0}: '{2}', b: {{}},\n  {1}: x}}\n", "a:\n  {0}: {2}\nb:\n  {1}: x\n"),
        ("a.toml", '[a]\n"{0}" = "{2}"\n\'{1}\' = 1\n', '[[a]]\n"{0}" = "{2}"\n[[a]]\n"{1}" = 1\n'),
        ("a.toml", '["{0}"]\na = "{2}"\n["{1}"]\n', 'a = [{{"{0}" = "{2}"}},\n{{"{1}" = 1}}]\n'),
        ("a.ini", "[a]\n{0} = {2}\n{1}: x\n", "[a]\n{0} = {2}\n[b]\n{1} = x\n"),
        ("a.ini", "[{0}]\na = {2}\n[{1}]\n", "[{0}]\n{1} = {2}\n"),
    ],
)
def test_a_key_is_repaired_unless_that_makes_it_another(fix, name, together, apart):
    key, garbled = "Orléans", misread("Orléans")
    copy = fix(name, together.format(garbled, key, misread(GERMAN))).decode()
    assert read(name, copy) == read(name, together.format(garbled, key, GERMAN))
    assert "key is left garbled" in fix.said
    assert fix(name, apart.format(garbled, key, misread(GERMAN))).decode() == apart.format(key, key, GERMAN)


def test_quotes_in_a_block_of_yaml_are_only_text(fix):
    text = 'a: {}\nsteps:\n- run: |\n    x: "caf\\xc3\\xa9 cr\\xc3\\xa8me"\n\n    "\n  b: "{}"\n'.format
    assert fix("a.yaml", text(misread(GERMAN), "voilÃ\\_")).decode() == text(GERMAN, "voilà")


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.ini", "[a]\n"), ("a.ini", "; a = b\n"), ("a.toml", "[a]\n"), ("a.yaml", "# a: b\n")],
)
def test_a_garbled_bom_starts_no_key(fix, name, start):
    text = f'{start}b = "{GERMAN}"\n'
    assert fix(name, misread(f"\ufeff{text}")).decode("utf-8-sig") == text


def test_a_whole_file_in_shift_jis_that_was_misread(fix):
    text = f'a: "{JAPANESE}ソフトの予定表"\nb: "表示と機能"\n'
    assert fix("a.yaml", misread(text, "cp932")).decode() == text


def test_yaml_that_took_half_of_a_letter_for_a_line_end(fix):
    def written(damage):
        texts = [damage(text) for text in ("Åse bor på Ålesund", "Hyvää päivää, Åland's", "Blåbær på Å")]
        return yaml.dump({"a": texts[0], "b": {"c": texts}}, allow_unicode=True)

    garbled = written(lambda text: text.encode().decode("latin-1"))
    assert "\x85  " in garbled
    assert yaml.safe_load(fix("a.yaml", garbled)) == yaml.safe_load(written(str))
