"""Diagnoses one part of a container, by its kind and its label."""

from dataclasses import replace

from mojiscope.engine.charsets.catalogue import UTF_8
from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.container import Kind, Part
from mojiscope.engine.containers.label_verdicts import mislabelled, truly_labelled
from mojiscope.engine.containers.mail.labels import as_labelled, encoding_labelled
from mojiscope.engine.containers.tables import sheet as tables
from mojiscope.engine.containers.tables.judging import diagnose_sheet
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.pipeline import credited, diagnose_text
from mojiscope.engine.fields.short_names import doubted_if_short
from mojiscope.engine.propose.doubts import doubts
from mojiscope.engine.repair.leftovers import lost_places
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import Progress, Source, no_progress

_QUICKLY = Hints(thorough=False)


def diagnose_part(
    part: Part,
    source: Source,
    hints: Hints,
    encoding: Encoding | None = None,
    progress: Progress = no_progress,
    like: Diagnosis | None = None,
) -> Diagnosis:
    """`source` is what `part.open()` gave. `like` is the diagnosis of `part.like`, if that is at hand."""
    hints = replace(hints, format=None, font=part.font or hints.font)
    if isinstance(source, tables.Sheet):
        return diagnose_sheet(source, hints, encoding, progress)
    if part.kind is Kind.LABELLED:
        if part.like and not hints.columns:
            like = like or diagnose_part(part.like, part.like.open(), hints)
        return _labelled(part, source, _told_by_labels(part, hints, like), encoding, progress)
    path = part.name if part.kind is Kind.FILE else None
    found = diagnose_text(
        source, hints, UTF_8 if part.kind is Kind.UNICODE else encoding, path, False, progress
    )
    if part.doubt and found.verdict in (Verdict.SOUND, Verdict.NOT_TEXT):
        return replace(found, verdict=Verdict.DOUBTFUL, headline=part.doubt)
    return _as_names(found, part, source, hints, encoding) if part.kind is Kind.NAMES else found


def _as_names(
    found: Diagnosis, part: Part, source: Source, hints: Hints, encoding: Encoding | None
) -> Diagnosis:
    """The names of an archive's members are short, and nothing labels their encoding."""
    data = source.read(0, source.size)
    is_told = hints.settings.encodings or hints.settings.override
    if found.verdict is Verdict.AMBIGUOUS and part.origins and not is_told:
        again = diagnose_text(
            source, replace(hints, settings=replace(hints.settings, encodings=part.origins))
        )
        # A likelier origin may settle the doubt, but only for a text that was in the running.
        if any(reading.decode(data) == again.best.decode(data) for reading in found.readings[:2]):
            found = again
    if not encoding:
        found = doubted_if_short(found, data, hints)
    return mislabelled(found, None) if found.verdict is Verdict.SOUND else found


def _labelled(
    part: Part, source: Source, hints: Hints, encoding: Encoding | None, progress: Progress
) -> Diagnosis:
    data = source.read(0, source.size)
    found = diagnose_text(source, hints, encoding, progress=progress)
    found = credited(found, part.label) if hints.content_type == part.label else found
    if not found.has_text:
        return found
    if found.best.unrepaired.decode(data) != as_labelled(data, part.label):
        return mislabelled(found, part.label) if found.verdict in (Verdict.SOUND, Verdict.LEGACY) else found
    if found.verdict in (Verdict.LEGACY, Verdict.AMBIGUOUS) and not found.best.stories:
        return truly_labelled(found)
    return found


def _told_by_labels(part: Part, hints: Hints, like: Diagnosis | None) -> Hints:
    """A subject is short, and its message tells its language, and whether its label is false."""
    label = part.label if encoding_labelled(part.label) else None
    if part.like and like and like.has_text and not like.is_held:
        hints = replace(hints, languages=hints.languages or tuple(filter(None, [like.best.language])))
        if label in (None, part.like.label) and like.best.encoding != UTF_8.label:
            label = like.best.encoding
    return replace(hints, content_type=label or hints.content_type)


def is_sound_utf8(part: Part, source: Source) -> bool:
    """Most of a mailbox is, and needs no ranking."""
    data = source.read(0, source.size)
    text = UTF_8.decode_strictly(data)
    if text is None or text != as_labelled(data, part.label) or lost_places(text) or len(doubts(text)):
        return False
    return not diagnose_text(source, _QUICKLY, UTF_8).best.sections[0].repairer
