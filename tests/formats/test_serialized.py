"""PHP writes values, they are garbled and repaired, and PHP reads them again."""

import json
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from texts import FRENCH, GERMAN, RUSSIAN, misread

needs_php = pytest.mark.skipif(not shutil.which("php"), reason="needs PHP")
# {"inner": value} stands for a string that holds the value, serialized.
WRITE = """function w($v) {
    if (!is_array($v)) return $v;
    return isset($v['inner']) ? serialize(w($v['inner'])) : array_map('w', $v);
} echo serialize(w(json_decode(stream_get_contents(STDIN), true)));"""
AWKWARD = ['"', '";', '";}', "}", "\\", '\\"', "a|", "\n", "'", "i:1;", 'x = "y";', "&amp;", "", "Zoë", "😀"]


def php(program, data):
    return subprocess.run(["php", "-r", program], input=data, capture_output=True, check=True).stdout


def wrapped(text, depth=1):
    for _ in range(depth):
        text = f's:{len(text.encode())}:"{text}";'
    return text


def test_a_length_that_ends_at_an_inner_string_by_chance(fix):
    value = wrapped(f"a:2:{{i:0;{wrapped('Ольга Ли')}i:1;{wrapped('')}}}")
    assert fix("a.txt", misread(value)).decode() == value


@pytest.mark.parametrize("counted_when_garbled", [False, True])
def test_strings_nest_deeper_than_calls_can(fix, counted_when_garbled):
    garbled = wrapped(misread(GERMAN), 1100) if counted_when_garbled else misread(wrapped(GERMAN, 1100))
    assert fix("a.txt", garbled).decode() == wrapped(GERMAN, 1100)


def test_nesting_past_the_limit_holds_the_file(fix):
    assert fix("a.txt", wrapped(misread(GERMAN), 3000), status=3) is None
    assert "too deep" in fix.said


def values(texts):
    leaves = st.one_of(st.integers(-9, 9), st.booleans(), st.none(), texts)
    return st.recursive(
        leaves,
        lambda inner: (
            st.lists(inner, max_size=3) | st.fixed_dictionaries({"inner": st.lists(inner, max_size=3)})
        ),
        max_leaves=6,
    )


def with_texts(value, change):
    """A text is drawn as its words, of which only the sentences are ever garbled."""
    if isinstance(value, tuple):
        return " ".join(word if word in AWKWARD else change(word) for word in value)
    if isinstance(value, dict):
        return {key: with_texts(item, change) for key, item in value.items()}
    return [with_texts(item, change) for item in value] if isinstance(value, list) else value


@needs_php
@settings(max_examples=30)
@given(
    value=values(st.lists(st.sampled_from([FRENCH, GERMAN, RUSSIAN, *AWKWARD]), max_size=3).map(tuple)),
    counted_when_garbled=st.booleans(),
)
def test_the_copy_is_what_php_writes_for_the_right_values(fix, no_read_back, value, counted_when_garbled):
    def written(change):
        return php(WRITE, json.dumps(with_texts([(GERMAN,), value], change)).encode()).decode()

    right = written(str)
    assert fix("a.txt", written(misread) if counted_when_garbled else misread(right)).decode() == right


@needs_php
@pytest.mark.parametrize("name", ["a.php", "a.inc"])
@pytest.mark.parametrize("literal", ["""'s:{}:"{}";'""", r'"s:{}:\"{}\";"'])
@pytest.mark.parametrize(
    "data", ["Müller".encode("cp1252"), misread("Müller").encode()], ids=["old", "garbled"]
)
def test_strings_in_a_program_are_counted_again(fix, name, literal, data):
    comment = GERMAN.encode("cp1252") if b"\xfc" in data else misread(GERMAN).encode()
    code = literal.format(len(data), data.decode("latin-1")).encode("latin-1")
    copy = fix(name, b"<?php\n// %s\necho unserialize(%s);\n" % (comment, code))
    assert php("eval('?>' . stream_get_contents(STDIN));", copy).decode() == "Müller"
