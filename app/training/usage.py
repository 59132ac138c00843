"""Lines that show symbols in use. Programs' translations have few prices, units, tables or emoji.

The templates are model-written. `{w}` is a word, `{p}` a phrase, `{n}` a number, and square
brackets hold characters to choose from.
"""

import random
import re
from collections.abc import Iterator, Sequence

UNSPACED = ("ja", "zh", "zh-Hant")
"""The languages that take the wide signs, and no spaces."""
_QUOTES = ["“”", "“”", "“”", "‘’", "„“", "„”", "«»", "«»", "»«", "””", "‚‘", "‹›", '""', "''", "()"]
_EMOJI = "".join(map(chr, [*range(0x1F300, 0x1F650), *range(0x1F680, 0x1F6C6), *range(0x1F90C, 0x1F9E0)]))
_EMOJI += "".join(map(chr, range(0x1F1E6, 0x1F200))) + "❤✅✔✓✗★☆♪♥♫⚠☎✨❌⭐😀😂👍🎉🙏" * 12

_TEMPLATES = {
    "{p} [––—―] {p}": 60,
    "{p}[—–]{p}": 14,
    "[–—] {p}[.?!]": 12,
    "{n}[–]{n} {w}": 10,
    "{p}[…] {p}[…]": 8,
    "{p}\xa0[:;?!] {w}\xa0{w}": 5,
    "«\xa0{p}\xa0» {w}": 5,
    "{n}\xa0{n}\xa0[€%]": 4,
    "{w} {n} [€€€€€€£₽¥₪] {w}": 14,
    "{w};{n}[€€€€£¢];{n} €\n": 8,
    "{w} [£££££€€€¥₹]{n}[ ,.m]{w}": 20,
    "{w},[££€€¥]{n},{n}\n[£€]{n}": 6,
    "{w} {n}°[CCCF ,N] {n} °[CCF][;, \n]": 10,
    "{w} [Nn][°ºº][ .]{n} {n}[ºª] {w}": 5,
    "{n} [mm][²²³] {n} km² {w}[¹²³]": 5,
    "{n} µ[gmslFA] {n}[½½¼¾] [½¼¾] {w} {n} ‰": 4,
    "{w}[ ,;]{n}µ[FFHAVWLgmsl][;, \n]{w}[,;/(]µ[gmL]": 3,
    "{n} [±××÷] {n} {n}[×±]{n} ±{n}": 5,
    "[©] {n} {p}[®®™] {w}": 8,
    "{w} [§§§№№¶] {n} [§№]{n} {w}[†‡]": 4,
    "[••••·●■▪→✓] {p}\n": 12,
    "{w} [·•»›→|] {w} [·•»›→|] {w}": 6,
    "[xyn] [≤≥≠≈∈→⇒∞∑√∫∂−≡⊂∧∀] [xyab][²³₁₂ⁿ′] [=+−] [√∑∂∆∇][xπαβλ]": 3,
    "{p} [" + _EMOJI + "]": 14,
    "{p}[" + _EMOJI + "][" + _EMOJI + "] [" + _EMOJI + "]{w}": 5,
    "┌{─}┬{─}┐\n│ {w} │ {n}│{w}│\n├{─}┼{─}┤\n└{─}┴{─}┘\n": 2,
    "╔{═}[╦╤]{═}╗\n║ {p} ║{w}[║│]\n[╠╟]{═}[╬╪╩]{═}[╣╢]\n╚{═}╝\n": 2,
    "[├└]── {w}\n│   {█}{░}{▒}{▓} {▄}{▀}": 1,
    "{n};{w};{p};{n}\r\n{w};{w}\r\n": 40,
    '{n},"{p}",{w},{n}\n{w}\t{w}\t{n}\n{w}|{w}': 30,
    '<p>{p}</p><a href="{w}/{w}.{w}">{w}</a>': 15,
    "('{w}','{p}'), {w}_{w}={w}; // {p} #{w} @{w} *{w}* {w}&{w}": 12,
}
_WIDE_TEMPLATES = {
    "{w}[，、，、。]{w}{n}{w}。": 30,
    "{w}「{w}」{w}[。、]「{w}[。！？]」": 12,
    "{w}“{w}”{w}：“{w}[。！？，]”{w}": 12,
    "{w}（{w}）{w}《{w}》[【『]{w}[】』]": 6,
    "{w}[・·・\u3000～]{w}[…—][…—]{w}": 8,
    "{w}[０１２３４５６７８９][０１２３４５６７８９]"
    "{w}[ＡＢＣＤＥＦＧＨＩＫＬＭＮＯＰＲＳＴＵＶ][ＡＢＣＰＳＴａｅｉｏ]{w}": 4,
    "[①②③④⑤※★☆○◎□△▲▼◇→〒㈱Ⅱ]{w}{n}[℃％㎝㎏㎡]{w}": 3,
    "{n};{w};{w},{n}\r\n{w}\t{w}\n": 10,
}


def decorated(strings: Sequence[str], unspaced: bool, rng: random.Random) -> Iterator[str]:
    """The strings as prose, tables and shouting would have them, with made-up lines among them."""
    templates = _WIDE_TEMPLATES if unspaced else _TEMPLATES
    letters = re.compile(r"[^\x00-\x40\x5b-\x60\x7b-\xbf\u2000-\u303f\uff00-\uff65]+")

    def fill(slot: re.Match[str]) -> str:
        if slot[2]:
            return rng.choice(slot[2])
        if slot[1] == "n":
            return str(rng.randrange(10 ** rng.randint(1, 4))) + rng.choice(["", "", "", ".5", ",90"])
        if slot[1] not in "wp":
            return slot[1] * rng.randint(1, 12)
        words = letters.findall(rng.choice(strings)) or ["x"]
        return rng.choice(words) if slot[1] == "w" else " ".join(words[: rng.randint(1, 6)])

    for string in strings:
        line = string.replace("'", "’") if rng.random() < 0.5 else string
        chance = rng.random()
        if chance < 0.10 and not unspaced:
            opening, closing = tuple(rng.choice(_QUOTES))
            inside, outside = rng.choice([("", ""), ("", ""), (".", ""), (",", ""), ("", ","), ("", ".")])
            lead = rng.choice(["", f"{rng.choice(strings)} ", f"{rng.choice(strings)}: "])
            line = f"{lead}{opening}{line.rstrip('.…')}{inside}{closing}{outside} {rng.choice(strings)}"
        elif chance < 0.35:
            template = rng.choices(list(templates), list(templates.values()))[0]
            line = re.sub(r"\{(.)\}|\[([^\]]+)\]", fill, template)
        elif chance < 0.6:
            line = line.rstrip(".…:。") + ("。" if unspaced else ". ") + rng.choice(strings)
        chance = rng.random()
        yield line.upper() if chance < 0.07 else line.title() if chance < 0.14 else line
