"""A text is a mixture: each of its words follows one component."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from mojiscope.engine.model import priors
from mojiscope.engine.model.tables import Costs
from mojiscope.engine.repair.story import AS_IS, Story


@dataclass(frozen=True)
class Component:
    """The part of a column that follows one story."""

    story: Story = AS_IS
    price: float = 0.0
    """Minus the log of its share of the values that another component would read differently."""
    probability: float = 1.0
    """That the story happened to this column."""
    language: str | None = None
    loses_bytes: bool = False
    is_spare: bool = False
    """No value has been seen to follow it. It is there for those that the sample lacks."""
    is_throughout: bool = False
    """It is a misread code page that can have given every word of the column."""
    rivals: tuple[Story, ...] = ()
    """Nearly as likely. A word that one of them reads differently is only offered."""

    @property
    def is_at_work(self) -> bool:
        """Whether some values are read by it, and not only offered to be."""
        return not self.is_spare and (self.probability >= priors.SURE or not self.story.is_damage)

    @cached_property
    def language_prices(self) -> Costs:
        named = (self.language,) if self.language else ()
        prices = priors.language_prices(named, priors.OTHER_LANGUAGE)
        return prices + priors.mismatch_prices(self.story.origin)


Mixture = tuple[Component, ...]
"""The commonest first."""

SPARE_AS_IS = Component(price=priors.RAREST_COMPONENT, is_spare=True)


def overall(mixtures: Iterable[Mixture]) -> Mixture:
    """Every column's stories, each as in the column that is surest of it."""
    best: dict[Story, Component] = {}
    for component in chain.from_iterable(mixtures):
        known = best.get(component.story, component)
        best[component.story] = max(known, component, key=lambda part: (not part.is_spare, part.probability))
    return tuple(best.values())
