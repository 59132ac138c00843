"""What a replacement would change, word by word, so that a person can take only a part of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mojiscope.engine.charsets.encoding import with_replacements
from mojiscope.engine.review.sentences import widened
from mojiscope.engine.text.choices import Choices, HandEdit, Replacement
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import Progress, Source, Span, no_progress

_MOST_LISTED = 20_000


@dataclass(eq=False)
class Match:
    """All the places of one word that is also the same in the file."""

    original: str
    now: str
    after: str
    is_guess: bool
    count: int = 0
    spans: list[Span] = field(default_factory=list)

    @property
    def edits(self) -> list[HandEdit]:
        return [HandEdit(*span, self.after) for span in self.spans]


@dataclass(frozen=True)
class Matches:
    replacement: Replacement
    words: list[Match]
    """The commonest first."""
    count: int
    """In the whole file, listed or not."""

    def meant_from(self, span: Span) -> list[Match]:
        """To correct a guess says nothing of the words that really are spelt so."""
        pointed = (
            word for word in self.words if any(start < span[1] and span[0] < end for start, end in word.spans)
        )
        is_on_a_guess = any(word.is_guess for word in pointed)
        return [word for word in self.words if word.is_guess or not is_on_a_guess]


def matches_of(
    source: Source,
    reading: Reading,
    choices: Choices,
    replacement: Replacement,
    progress: Progress = no_progress,
) -> Matches:
    pattern, words, count, listed = replacement.pattern, dict[tuple[str, str], Match](), 0, 0
    for chunk in reading.chunks(source, choices, progress):
        count += (found := len(pattern.findall(chunk.text)))
        for page in reading.pages(source, chunk.start, chunk.end, choices) if found else ():
            if listed >= _MOST_LISTED:
                break
            for word in _words_in(page, replacement):
                start, end = span = word.offsets[0], word.offsets[-1]
                original = with_replacements(chunk.section.encoding.decode(source.read(start, end)))
                now = with_replacements(word.text)
                after, times = pattern.subn(lambda _: replacement.new, now)
                is_guess = any(change.applied and change.restored for change in word.changes)
                match = words.setdefault((original, now), Match(original, now, after, is_guess))
                match.spans.append(span)
                match.count, listed = match.count + times, listed + 1
    return Matches(replacement, sorted(words.values(), key=lambda word: -word.count), count)


def _words_in(page: Passage, replacement: Replacement) -> Iterator[Passage]:
    """Where words run into each other, as in Chinese, they are one."""
    spans: list[Span] = []
    for found in replacement.pattern.finditer(page.text):
        word = widened(page, *found.span())
        start = spans.pop()[0] if spans and word.offsets[0] < spans[-1][1] else word.offsets[0]
        spans.append((start, word.offsets[-1]))
    return (page.between(start, end) for start, end in spans if start < end)
