"""Makes the edits that undo a reading's stories.

The main writer's story holds for every line that reads well after it. Only the other lines are
weighed, word by word, among all the writers, so a rare writer never changes how the rest is read.
Each line is repaired by itself, so the result never depends on how many lines are given at once.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from mojiscope.engine.charsets.encoding import has_undecodable
from mojiscope.engine.charsets.separators import LINE_ENDS
from mojiscope.engine.formats.dumps import binary_values
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import has_rare_characters, rough_costs, suspects
from mojiscope.engine.model.tables import Indices, places_of
from mojiscope.engine.repair.blanks import Blanks
from mojiscope.engine.repair.chance import LOOK_ALIKE, made_by_chance
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.misfits import misfits
from mojiscope.engine.repair.outcomes import Outcomes, Writer, word_table
from mojiscope.engine.repair.plain_lines import sorted_lines
from mojiscope.engine.repair.repaired import Repaired, Span, within
from mojiscope.engine.repair.story import AS_IS, STRAY_BOM, Story
from mojiscope.engine.repair.tokens import Tokens, tokens_within, weigh

_MARK = re.compile("[?\ufffd・]")
_BETWEEN_LINES = re.compile(f"([{LINE_ENDS}]+)")
_BOMS = re.compile("\ufeff+")


@dataclass(frozen=True)
class Repairer:
    writers: tuple[Writer, ...] = (Writer(),)
    """The main one first."""
    bom_trust: float = priors.STRAY_BOM_INSIDE_A_LINE
    """The chance that a BOM inside a line is left over from joining files. 0 leaves all BOMs."""
    blanks: Blanks | None = None
    is_joined: bool = True
    """Whether a BOM at the start of a line is surely left over from joining files."""
    guess: bool = False
    """Whether to take the likeliest letter wherever one was lost."""

    @classmethod
    def throughout(cls, story: Story, trust: float = 1.0) -> "Repairer":
        return cls((Writer(story, trust=trust), Writer(price=priors.RAREST_WRITER)))

    def decoding_only(self) -> "Repairer | None":
        """Each word has the same writer as before, but only its decoding is undone."""
        if not any(each.story.decoding.steps for each in self.writers):
            return None
        return _Decoder(self.writers, 0.0)

    def guessing(self) -> "Repairer":
        """Where bytes were lost, whatever is likelier than not is done."""
        writers = (replace(each, least_chance=0.5) if each.lost_bytes else each for each in self.writers)
        return replace(self, writers=tuple(writers), guess=True)

    @cached_property
    def stories(self) -> list[Story]:
        return [each.story for each in self.writers]

    @property
    def has_stories(self) -> bool:
        return any(each.steps for each in self.stories)

    @property
    def applied_stories(self) -> list[Story]:
        return [each.story for each in self.writers if each.is_applied and each.story.is_damage]

    def repair(self, text: str) -> Repaired:
        edits = [*self._pattern_edits(text), *self._bom_edits(text)]
        main, undone, weighed = self._by_words[0], None, [(0, len(text))]
        blanks, lines, suspect = self.blanks.edits(text, self.guess) if self.blanks else [], None, None
        if not text.isascii() and not self.writers[0].story.pattern:
            edited = [each.start for each in [*edits, *blanks]]
            if main.story.steps and main.story.keeps_ascii:
                undone, weighed = self._by_main_story(text, edited)
            elif main.story == AS_IS and self._rarer_misreading:
                main = self._rarer_misreading
                lines, odd = sorted_lines(text, main.story, edited)
                weighed = _between([line[:2] for line in lines], len(text))
                suspect = odd if self._is_only_utf8 else None
            if weighed and self._by_words[1:]:
                tokens = tokens_within(text, np.array(weighed) if suspect is None else suspect, self.stories)
                edits += self._weighed_edits(text, self._worth_weighing(text, tokens, suspect is not None))
        edits = _clear_of([each for each in blanks if "ï¿½" in each.before], _apart(edits))
        edits = _apart([*edits, *_clear_of(edits, blanks)])
        bulk = _between(weighed, len(text))
        return Repaired(main, text, edits, bulk, undone if main.is_applied and not weighed else None, lines)

    def repair_apart(self, parts: list[str]) -> Repaired:
        """As if one by one, but in one go. Each but the last ends in a field separator."""
        if len(parts) == 1:
            return self.repair(parts[0])
        as_lines = self.repair("".join([*(part[:-1] + "\n" for part in parts[:-1]), parts[-1]]))
        return replace(as_lines, plain="".join(parts), undone=None, undone_lines=None)

    def seam(self, text: str) -> int:
        """Where, near its start, an endless word can be cut without splitting a garbled character."""
        starts = range(min(24, len(text) // 3))
        trials = [(start, story.undo_roughly(text[start:])[:6]) for story in self.stories for start in starts]
        costs = rough_costs([f"{trial:\ufffd<6}" for _, trial in trials]) if trials else None
        return 0 if costs is None else trials[int(costs.argmin())][0]

    @cached_property
    def _by_words(self) -> tuple[Writer, ...]:
        return tuple(each for each in self.writers if not each.story.pattern)

    @cached_property
    def _is_only_utf8(self) -> bool:
        return all(each.checks_itself for each in self.stories)

    @cached_property
    def _rarer_misreading(self) -> Writer | None:
        """The commonest misreading of UTF-8, among sound lines."""
        sure = (each for each in self._by_words if each.is_applied and each.story.is_damage)
        return next((each for each in sure if each.story.checks_itself and each.story.keeps_ascii), None)

    def _by_main_story(self, text: str, edited: list[int]) -> tuple[str, list[Span]]:
        """The text with the main story undone, and the lines where that fails or reads badly."""
        story = self._by_words[0].story
        undone = story.undo(text)
        if undone is not None and not edited and not self.writers[1:]:
            return undone, []
        if undone is None or edited:
            # A line that fails is marked with a character that is always suspect.
            parts = _BETWEEN_LINES.split(text)
            parts[::2] = ["\ufffd" if each is None else each for each in story.undo_each(parts[::2])]
            undone = "".join(parts)
        edited = [*edited, *(each.start() for each in LOOK_ALIKE.finditer(text) if story.checks_itself)]
        odd = misfits(undone, only_thin_lines=self._is_only_utf8)
        odd = np.concatenate((odd, made_by_chance(undone))) if story.checks_itself else odd
        if not len(odd) and not edited:
            return undone, []
        ends = _line_ends(text)
        lines = np.union1d(_line_ends(undone).searchsorted(odd, "right"), ends.searchsorted(edited, "right"))
        bounds = np.r_[0, ends, len(text)]
        return undone, list(zip(bounds[lines].tolist(), bounds[lines + 1].tolist(), strict=True))

    def _worth_weighing(self, text: str, tokens: Tokens, are_suspect: bool) -> Tokens:
        tokens = tokens.only(~within(binary_values(text), tokens.ends - 1))
        if has_undecodable(text) and not any(story.decoding.steps for story in self.stories):
            # What stands among bytes that are not text is probably not text either.
            undecodable = np.array([has_undecodable(word) for word in tokens.words(text)], dtype=np.bool_)
            tokens = tokens.only(~np.isin(tokens.fields, tokens.fields[undecodable]))
        if self._by_words[0].story == AS_IS and len(tokens.starts) and not are_suspect:
            odd = suspects(text)[0] if self._is_only_utf8 else misfits(text)
            nearest = tokens.starts.searchsorted(odd, "right") - 1
            tokens = tokens.only(
                np.isin(tokens.lines, tokens.lines[nearest[odd <= tokens.ends[nearest] + 1]])
            )
        return tokens

    def _weighed_edits(self, text: str, tokens: Tokens) -> list[Edit]:
        """One for each run of words, within a field, that follow one story."""
        if not len(tokens.starts):
            return []
        writers = self._by_words
        costs, outcomes = word_table(writers).look_up(tokens.words(text))
        chances = weigh(costs, tokens, np.array([each.price for each in writers], dtype=np.float32))
        chosen = (chances * [each.story != AS_IS for each in writers]).argmax(axis=1)
        changed = np.flatnonzero(chances[np.arange(len(chosen)), chosen] >= priors.WORTH_OFFERING / 2)

        # A lone Ã may be a remnant, but only beside other damage.
        telling_lines = set(tokens.lines[changed][(tokens.ends - tokens.starts)[changed] > 1].tolist())
        edits: list[Edit] = []
        last = (-2, -1, -1, False)
        columns = (
            changed,
            *(each[changed] for each in (chosen, chances, tokens.starts, tokens.ends, tokens.fields)),
        )
        for index, column, shares, start, end, field in zip(
            *(each.tolist() for each in columns), strict=True
        ):
            edit = self._word_edit(text, start, end, column, shares, outcomes[index])
            if not edit:
                continue
            if edit.after == "\ufffd" and end - start == 1 and tokens.lines[index] not in telling_lines:
                edit = edit._replace(applied=False, confidence=min(edit.confidence, priors.MAYBE_DELIBERATE))
            if edit.after == edit.before:
                last = (index, *last[1:]) if last[0] == index - 1 else last
                continue
            if (
                last == (index - 1, column, field, edit.applied)
                and not edit.alternatives + edits[-1].alternatives
            ):
                edit = _joined(text, edits.pop(), edit)
            edits.append(edit)
            last = (index, column, field, edit.applied)
        return edits

    def _word_edit(
        self, text: str, start: int, end: int, column: int, shares: list[float], outcomes: Outcomes
    ) -> Edit | None:
        writer, outcome, before = self._by_words[column], outcomes[column], text[start:end]
        if outcome is None:
            return None
        chance, others = shares[column], []
        if chance < 0.99:
            by_text: dict[str, float] = defaultdict(float)  # writers that agree on a word share its chance
            for each, share in zip(outcomes, shares, strict=True):
                by_text[each.guess if each else before] += share
            chance = by_text.pop(outcome.guess)
            others = [each for each in by_text.items() if each[0] != before and each[1] > 0.01]
        needs_decoding = has_undecodable(before) and chance + sum(share for _, share in others) > 0.5
        chance *= writer.trust
        if writer.may_have_dropped_bytes and not _MARK.search(before) and has_rare_characters(outcome.text):
            chance = min(chance, priors.MAYBE_DELIBERATE)
        applied = writer.is_applied and (
            chance >= writer.least_chance or needs_decoding or (not writer.story.is_damage and chance > 0.5)
        )
        if chance < priors.WORTH_OFFERING and not applied:
            return None
        edit = Edit(
            start, end, before, outcome.text, writer.story, chance, applied, restored=outcome.restored
        )
        if self.guess and outcome.alternatives:
            (after, share), *rest = outcome.alternatives
            return edit._replace(
                after=after,
                confidence=chance * share,
                alternatives=tuple(rest),
                restored=outcome.restored + outcome.lost,
            )
        alternatives = outcome.alternatives or tuple(sorted(others, key=lambda each: -each[1]))
        return edit._replace(alternatives=alternatives, lost=outcome.lost)

    def _pattern_edits(self, text: str) -> list[Edit]:
        return _apart([
            Edit(*found.span(), found[0], after, writer.story, writer.trust, writer.is_applied)
            for writer in self.writers
            if writer.story.pattern
            for found in writer.story.pattern.finditer(text)
            if (after := writer.story.undo(found[0])) is not None
        ])  # fmt: skip

    def _bom_edits(self, text: str) -> list[Edit]:
        edits = []
        for bom in _BOMS.finditer(text) if self.bom_trust and "\ufeff" in text else ():
            starts_a_line = text[bom.start() - 1 : bom.start()] in LINE_ENDS
            chance = 1.0 if starts_a_line and self.is_joined else self.bom_trust
            edits.append(Edit(*bom.span(), bom[0], "", STRAY_BOM, chance, chance >= priors.SURE))
        return edits


class _Decoder(Repairer):
    @property
    def applied_stories(self) -> list[Story]:
        return []

    def repair(self, text: str) -> Repaired:
        decoded = ((each, each.story.decoding.undo(each.before)) for each in super().repair(text).edits)
        edits = [
            each._replace(after=after, story=each.story.decoding)
            for each, after in decoded
            if after not in (None, each.before)
        ]
        return Repaired(Writer(), text, edits, [])


def _clear_of(edits: list[Edit], others: list[Edit]) -> list[Edit]:
    """Those of `others` that overlap none of `edits`."""
    ends = [each.end for each in edits]
    following = (bisect_right(ends, each.start) for each in others)
    return [
        each
        for each, at in zip(others, following, strict=True)
        if at == len(edits) or edits[at].start >= each.end
    ]


def _apart(edits: list[Edit]) -> list[Edit]:
    """In order, less any that overlaps the one before it."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda each: each.start):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def _joined(text: str, first: Edit, second: Edit) -> Edit:
    return second._replace(
        start=first.start,
        before=text[first.start : second.end],
        after=first.after + text[first.end : second.start] + second.after,
        confidence=min(first.confidence, second.confidence),
        restored=first.restored + second.restored,
        lost=first.lost + second.lost,
    )


def _between(spans: list[Span], size: int) -> list[Span]:
    edges = [0, *chain.from_iterable(spans), size]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _line_ends(text: str) -> Indices:
    """The place after each line end."""
    return places_of(LINE_ENDS, text) + 1
