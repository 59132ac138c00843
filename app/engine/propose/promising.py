"""Which odd phrases are worth the scorer's time. Most are merely odd."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from mojiscope.engine.charsets.catalogue import ENCODINGS
from mojiscope.engine.charsets.encoding import Encoding, Kind, has_undecodable
from mojiscope.engine.model.pairs import oddness_of
from mojiscope.engine.model.priors import BLATANT, GLARING
from mojiscope.engine.propose.accidents import damage_to, in_utf8, stories_for
from mojiscope.engine.propose.code_pages import legacy_misreadings, reads_better
from mojiscope.engine.propose.obvious import sorted_out
from mojiscope.engine.repair.misfits import surely_words
from mojiscope.engine.repair.steps import SHIFTS, WINDOWS_1252
from mojiscope.engine.repair.story import AS_IS, Story

_MOSTLY_WORDS = 0.6


def promising(
    so_far: Mapping[str, str],
    first: Story = AS_IS,
    encodings: Sequence[Encoding] = (),
    known: Sequence[Story] = (),
    strictly: bool = False,
) -> set[str]:
    """Of some texts, each with how it is read so far: by `first` and the `known` stories.

    `strictly` asks for plain signs.
    """
    if strictly and not first.steps and not any(map(has_undecodable, so_far)):
        return _plainly_damaged(so_far, known)
    texts = _plainly_foreign([*so_far], first) if strictly else [*so_far]
    read = [so_far[text] for text in texts]
    if not texts or (not strictly and any(map(has_undecodable, read))):
        return set(texts)
    if first.origin.kind is Kind.MULTI_BYTE:
        # No other decoding would leave so many words, and a rare sign among them is no reason to look.
        valid = in_utf8(texts, first)
        is_open = ~surely_words(read, _MOSTLY_WORDS) | [each in valid for each in texts]
        texts, read = [*compress(texts, is_open)], [*compress(read, is_open)]
    stories = [each for each in stories_for(texts, first, encodings) if each not in known] if texts else []
    if not stories:
        return {text for text, own in zip(texts, read, strict=True) if has_undecodable(own)}
    if any(story.pattern for story in stories):
        return set(texts)
    hope = reads_better(stories, read, texts, strictly)
    # A misreading of UTF-8 may fit only some of the words, or have lost bytes.
    if not strictly and any(story.checks_itself for story in stories):
        hope |= np.array(oddness_of(read, GLARING)) > 0
    return {*compress(texts, hope), *(in_utf8(texts, first) if AS_IS in stories else ())}


def _plainly_foreign(texts: Sequence[str], first: Story) -> list[str]:
    """Those that are valid UTF-8, or read very badly in the file's legacy encoding."""
    decoded = [*map(first.undo_roughly, texts)]
    return [
        text
        for text, own, odd in zip(texts, decoded, oddness_of(decoded, BLATANT), strict=True)
        if odd >= 3 * GLARING or has_undecodable(own) or not has_undecodable(text)
    ]


def _plainly_damaged(so_far: Mapping[str, str], known: Sequence[Story]) -> set[str]:
    """By a common misreading of UTF-8, or by a Western one that hides real words."""
    explained, page = sorted_out([*so_far])[0], ENCODINGS[WINDOWS_1252]
    found = {
        text for text, story in explained.items() if story not in known and story.undo(text) != so_far[text]
    }
    found |= {text for text in so_far if any(step.pattern.search(text) for step in SHIFTS)}
    western = [
        text for text in so_far if text not in explained and page.decode(page.encode_what_fits(text)) == text
    ]
    read = [so_far[text] for text in western]
    blatant = [*compress(western, oddness_of(read, GLARING))]
    stories = damage_to(blatant) if blatant else []
    stories += [Story((step,)) for step in legacy_misreadings(western, 1)] if western else []
    if stories := [each for each in dict.fromkeys(stories) if each not in known]:
        found.update(compress(western, reads_better(stories, read, western, True)))
    return found
