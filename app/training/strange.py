"""Sound text that the model cannot know: invented spellings and signs that make no words."""

import random
import re
import unicodedata
from math import exp
from string import ascii_letters

from mojiscope.engine.charsets.catalogue import usual_encodings
from mojiscope.engine.charsets.languages import END_OF_LATIN

_LATIN_LETTERS = "āēīōūâêîôûäëïöüãẽõñŋɛɔɨʉḍḥṣṭġħƙɓɗǝǃʻ"
_BORROWED_LETTERS = "βγδεθλχφωьъїєөүӏ"
"""Many Latin alphabets, and phonetic spellings, take a letter or two from Greek or Cyrillic."""
_PHONETIC = "ɑɒæɐəɛɜɪɔøœʊʌʃʒθðŋɲɣχʔʕɾʁːˈʰʷʲç"
_MARKS = "".join(map(chr, range(0x300, 0x342)))
_NOT_LATIN = re.compile("[\u0370-\u1dff\u3000-\ud7ff]")


def strange(text: str, rng: random.Random) -> str:
    pages = usual_encodings()[0]
    page = rng.choices(pages, [exp(-0.6 * page.rarity) for page in pages])[0]
    stock = [character for character in page.table[0x80:] if character.isprintable()]
    if rng.random() < 0.08:
        return _east_asian_list(rng)
    if rng.random() < 0.02:
        return _marked_letters(rng)
    if rng.random() < 0.04:
        return _in_capitals(text, rng)
    if rng.random() < 0.35:
        return _with_signs(text, stock, rng)
    text = _with_letters_swapped(text, rng) if _NOT_LATIN.search(text) else _respelt(text, stock, rng)
    if rng.random() < 0.3:  # as a word list
        text = "\n".join(dict.fromkeys(re.findall(r"[^\s!-@]{2,}", text)))
    return text


def _east_asian_list(rng: random.Random) -> str:
    """Characters by themselves, as in a dictionary or a chart: rare ones too, and jamo, kana and signs."""
    page, lines = rng.choice(usual_encodings()[1]), []
    rows = rng.choice([range(0xA1, 0xAB), range(0xB0, 0xF8), range(0xB0, 0xF8), [rng.randrange(0xA1, 0xF8)]])
    for _ in range(rng.choice([1, 3, 10, 30, 100])):
        pairs = [
            bytes([rng.choice(rows), rng.randrange(0xA1, 0xFF)]) for _ in range(rng.choice([1, 1, 2, 3]))
        ]
        lines.append(rng.choice(["", " "]).join(page.decode_strictly(pair) or "" for pair in pairs))
    return "\n".join(lines)


def _marked_letters(rng: random.Random) -> str:
    """As a keyboard's layout or a speller's rules list them: letters that have no composed form."""
    marks, form = (
        rng.sample("\u0300\u0301\u0302\u0303\u0304\u0308\u0323", 2),
        rng.choice(["{}", "{{{}}}", "'{}',"]),
    )
    letters = [letter + rng.choice(marks) for letter in rng.sample(ascii_letters, rng.randint(1, 30))]
    return rng.choice(" \n").join(map(form.format, letters))


def _in_ascii(text: str) -> str:
    return unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()


def _in_capitals(text: str, rng: random.Random) -> str:
    """In a spelling like Karelian or Sami, whose `ÄŠ` is also UTF-8 that was misread."""
    plain = _in_ascii(text).upper()
    letters = rng.choice("AE") + "".join(rng.sample("SNRT", 2))
    spelt = plain.translate(str.maketrans(letters, rng.choice("ÄÄÄÅÃÂÖÕ") + "Š" + rng.choice("ŽČŊŒ")))
    words = [word for word in re.findall(r"[^\W\d_]{3,}", spelt) if not word.isascii()]
    return rng.choice(" \n").join(words[: rng.choice([1, 1, 3, 12])]) or plain


def _respelt(text: str, stock: list[str], rng: random.Random) -> str:
    plain = _in_ascii(text)
    is_a_neighbour = rng.random() < 0.4
    if is_a_neighbour:  # a dialect, or a small language beside a large one, keeps most of that one's words
        plain = rng.choice([plain, text])
    else:
        plain = plain.translate(
            str.maketrans("aeiouptkmn", "".join(rng.sample("aeiou", 5) + rng.sample("ptkmn", 5)))
        )
    own = [letter for letter in stock if letter.islower() and letter < END_OF_LATIN] or _LATIN_LETTERS
    stocks = [own, own, own, _LATIN_LETTERS, "āēīōū", "´’‘`·", _BORROWED_LETTERS, _PHONETIC, _MARKS]
    spelling = {}
    for letter in rng.sample("aeiouncszgldt", rng.randint(1, 2 if is_a_neighbour else 4)):
        other = rng.choice(rng.choice(stocks))
        spelling[letter] = letter + other if other in _MARKS else other
    share = rng.choice([0.1, 0.35, 0.35, 1])
    return "".join(
        spelling[letter] if letter in spelling and rng.random() < share else letter for letter in plain
    )


def _with_letters_swapped(text: str, rng: random.Random) -> str:
    """Another language of the same script."""
    letters = sorted(set(_NOT_LATIN.findall(text.lower())))
    some = rng.sample(letters, min(len(letters), rng.randint(2, 8)))
    return text.translate(str.maketrans("".join(some), "".join(rng.sample(some, len(some)))))


def _with_signs(text: str, stock: list[str], rng: random.Random) -> str:
    letters = [character for character in stock if character.islower()] or stock
    signs = [character for character in stock if not character.isalpha()] or stock
    words = text.split(" ")
    for _ in range(rng.choice([1, 1, 2, 5])):
        few, at = rng.choices(signs, k=rng.randint(1, 3)), rng.randrange(len(words))
        start, stretched = rng.randrange(len(stock)), rng.choice(letters)
        face = "".join(rng.choices([*few, *"()_^o."], [4] * len(few) + [1] * 6, k=rng.randint(1, 9)))
        words[at] = rng.choice([
            face,
            words[at] + "".join(few),
            words[at].upper() + rng.choice(letters).upper() + few[0],
            f"{rng.randrange(99)}{rng.choice(stock)}{few[0]}",
            words[at][:1] + stretched.upper() + stretched * rng.randint(1, 4),
            rng.choice(["", " "]).join(stock[start : start + rng.randint(2, 12)]),
            "".join(rng.choices([*letters, *map(str.upper, letters)], k=rng.randint(2, 3))),
            "".join(sorted(rng.sample(letters, min(len(letters), rng.randint(4, 8))))),
        ])  # fmt: skip
    return " ".join(words[max(0, at - 5) : at + 5] if rng.random() < 0.5 else words)
