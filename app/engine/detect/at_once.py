"""A short cut, for short UTF-8, to where the analysis would end."""

from functools import cache

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.detect.deliberate import may_be_deliberate
from mojiscope.engine.model import priors
from mojiscope.engine.propose.obvious import obvious_story, plain_utf8
from mojiscope.engine.repair.outcomes import Writer
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.repair.story import AS_IS, Story
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.pages import Section
from mojiscope.engine.text.reading import Reading

_SOUND = Reading.plain(UTF_8)


def obvious_reading(data: bytes, hints: Hints, encoding: Encoding | None) -> Reading | None:
    text = (
        plain_utf8(data, is_given=encoding is UTF_8) if encoding in (None, UTF_8) and hints.are_none else None
    )
    story = None if text is None or (hints.guess and "?" in text) else obvious_story(text)
    if story == AS_IS:
        return _SOUND
    if story and text and not may_be_deliberate(text):
        return _misread_throughout(story)
    return None


@cache
def _misread_throughout(story: Story) -> Reading:
    repairer = Repairer((Writer(story, trust=priors.BEYOND_DOUBT),))
    return Reading((Section(UTF_8, repairer),), priors.BEYOND_DOUBT)
