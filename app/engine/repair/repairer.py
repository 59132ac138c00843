"""What was decided about a column or a text, frozen. It makes the edits of any part of it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from mojiscope.engine.charsets.separators import LINE_ENDS
from mojiscope.engine.model import priors
from mojiscope.engine.model.pairs import rough_costs
from mojiscope.engine.repair.blanks import Blanks
from mojiscope.engine.repair.components import SPARE_AS_IS, Component, Mixture
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.plan import Plan, plan_for, threshold_for
from mojiscope.engine.repair.repaired import Repaired, merged
from mojiscope.engine.repair.story import STRAY_BOM, Story
from mojiscope.engine.repair.substituted import ByTable, table_edits

_BOMS = re.compile("\ufeff+")


@dataclass(frozen=True)
class Repairer:
    mixture: Mixture = (Component(),)
    bom_trust: float = priors.STRAY_BOM_INSIDE_A_LINE
    """The chance that a BOM inside a line is left over from joining files. 0 leaves all BOMs."""
    blanks: Blanks | None = None
    is_joined: bool = True
    """Whether a BOM at the start of a line is surely left over from joining files."""
    guess: bool = False
    """Whether to take the likeliest letter wherever one was lost."""
    has_boms: bool = False
    spares_examples: bool = False
    """Whether garbled text that looks like an example is only offered. Among much damage, it is damage."""
    table: Component | None = None
    """One by which the characters were probably swapped. With `guess` it comes before any other story."""

    @classmethod
    def throughout(cls, story: Story) -> "Repairer":
        if story.steps and isinstance(story.steps[0], ByTable):
            return cls(table=Component(story), guess=True)
        return cls((Component(story, loses_bytes=bool(story.steps) and story.may_lose_bytes), SPARE_AS_IS))

    def decoding_only(self) -> "Repairer | None":
        """Each word follows the same component as before, but only its decoding is undone."""
        return _Decoder(self.mixture, 0.0) if any(story.decoding.steps for story in self.stories) else None

    def guessing(self) -> "Repairer":
        return replace(self, guess=True)

    @cached_property
    def stories(self) -> list[Story]:
        return [component.story for component in self.mixture]

    @property
    def has_stories(self) -> bool:
        return any(story.steps for story in self.stories)

    @property
    def has_work(self) -> bool:
        return self.has_stories or self.has_boms or bool(self.blanks or self.table)

    @property
    def applied_stories(self) -> list[Story]:
        """The damage that it undoes."""
        if self.table and self.guess:
            return [self.table.story]
        sure = (part for part in self.mixture if part.probability >= threshold_for(part, self.guess))
        return [part.story for part in sure if part.story.is_damage and not part.is_spare]

    def repair(self, text: str) -> Repaired:
        """Where two kinds of edit overlap, the first here is made."""
        blanks = self.blanks.edits(text, self.guess) if self.blanks else []
        edits = [blank for blank in blanks if "ï¿½" in blank.before]
        for component in self.mixture:
            edits = merged(edits, _pattern_edits(text, component))
        edits = merged(edits, self._bom_edits(text))
        if self._plan and not text.isascii():
            edits = merged(edits, self._plan.edits(text)) if edits else self._plan.edits(text)
        edits = merged(edits, blanks)
        if self.table and (by_table := table_edits(text, self.table, self.guess)):
            made = [] if self.guess else [edit for edit in edits if edit.applied]
            edits = merged(merged(made, by_table), edits)
        return Repaired(text, edits)

    def repair_apart(self, parts: list[str]) -> Repaired:
        """As if one by one, but in one go. Each but the last ends in a field separator."""
        as_lines = self.repair("".join([*(part[:-1] + "\n" for part in parts[:-1]), parts[-1]]))
        return replace(as_lines, plain="".join(parts)) if len(parts) > 1 else as_lines

    def seam(self, text: str) -> int:
        """Where, near its start, an endless word can be cut without splitting a garbled character."""
        starts = range(min(24, len(text) // 3))
        trials = [(start, story.undo_roughly(text[start:])[:6]) for story in self.stories for start in starts]
        costs = rough_costs([f"{trial:\ufffd<6}" for _, trial in trials]) if trials else None
        return 0 if costs is None else trials[int(costs.argmin())][0]

    @property
    def _plan(self) -> Plan | None:
        by_words = tuple(component for component in self.mixture if not component.story.pattern)
        has_work = not self.stories[0].pattern and any(component.story.steps for component in by_words)
        return plan_for(by_words, self.guess, self.spares_examples) if has_work else None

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
        decoded = ((edit, edit.story.decoding.undo(edit.before)) for edit in super().repair(text).edits)
        edits = [
            edit._replace(after=after, story=edit.story.decoding)
            for edit, after in decoded
            if after not in (None, edit.before)
        ]
        return Repaired(text, edits)


def _pattern_edits(text: str, component: Component) -> list[Edit]:
    """For damage that changes ASCII too, and so cannot be undone word by word."""
    story, probability = component.story, component.probability
    is_applied = probability >= priors.SURE or not story.is_damage
    return [
        Edit(*found.span(), found[0], after, story, probability, is_applied)
        for found in (story.pattern.finditer(text) if story.pattern else ())
        if (after := story.undo(found[0])) is not None
    ]
