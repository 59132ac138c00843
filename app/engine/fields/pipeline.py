"""From a file to its diagnosis, with its format taken into account.

The file is first diagnosed as plain text, which finds its encoding and settles most. Where there is anything
to repair, or an escaped letter that may hide it, a file with a syntax is parsed and repaired value by value.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading
from mojiscope.engine.charsets.declarations import find_html_as_browsers_do, find_xml
from mojiscope.engine.charsets.encoding import Encoding, Kind, with_replacements
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.detect.pipeline import best_reading, diagnose_source
from mojiscope.engine.fields import hidden
from mojiscope.engine.fields.clashes import clashing_keys, scopes_with_twins
from mojiscope.engine.fields.columns import NoSuchColumnError, in_format_of, is_named, laid_out, named_groups
from mojiscope.engine.fields.groups import (
    diagnose_values,
    judge_groups,
    repairer_in_utf8,
    with_rare_writers,
    works_by_words,
)
from mojiscope.engine.fields.references import with_references
from mojiscope.engine.fields.samples import Samples
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.documents.plain import Plain, Serialized
from mojiscope.engine.formats.known import AS_TEXT, EVEN_WHEN_SOUND, HEAD, formats_of, syntax_of
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.formats.syntax import Group, Label, NotParsedError, Relabelling, Syntax
from mojiscope.engine.messages import formats as say
from mojiscope.engine.propose.evidence import WHOLE_FILE
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.checkpoints import head_of, pages_of
from mojiscope.engine.text.layout import Layout, RepairedValues
from mojiscope.engine.text.lifting import made, with_edits
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BytesSource, Progress, Source, blocks_of, no_progress, suffix_of
from mojiscope.engine.text.survey import Survey

_ENOUGH_OF_A_TABLE = 2 << 20
_MOST_EXAMPLES = 3
_MAY_HAVE_A_FORMAT = re.compile(rb"[\0\n\r\\&=%<{;](?<!\n(?=\Z))")
"""One line without these has no escapes, and no values."""


def diagnose_text(
    source: Source,
    hints: Hints,
    encoding: Encoding | None = None,
    path: str | os.PathLike[str] | None = None,
    quick: bool = False,
    progress: Progress = no_progress,
) -> Diagnosis:
    """Like `diagnose_source`. A provisional diagnosis, from `quick`, knows nothing of the format yet."""
    if quick and source.size > WHOLE_FILE:
        return diagnose_source(source, hints, encoding, path, quick, progress)
    return _Diagnoser(source, hints, encoding, path, progress).diagnosis()


def reading_of(data: bytes, hints: Hints, encoding: Encoding | None = None) -> Reading:
    """The reading that `diagnose_text` would lead with, without the report."""
    if not (hints.format or hints.columns or _MAY_HAVE_A_FORMAT.search(data)):
        reading = best_reading(data, hints, encoding)
        if reading.sections[0].encoding.ascii_compatible:
            return reading
    return diagnose_text(BytesSource(data), hints.without_report, encoding).best


def suffix_for(source: Source, format_name: str | None) -> str:
    return AS_TEXT if format_name == "text" else f".{format_name}" if format_name else suffix_of(source)


def has_own_rules(source: Source, hints: Hints, encoding: Encoding) -> bool:
    """Whether knowing its encoding is too little to convert it."""
    head, suffix = head_of(source, encoding), suffix_for(source, hints.format)
    obstacles = (each.obstacle(head, encoding is UTF_8) for each in formats_of(head, suffix))
    return bool(hints.columns or syntax_of(head, suffix, EVEN_WHEN_SOUND) or any(obstacles))


@dataclass
class _Diagnoser:
    source: Source
    hints: Hints
    given: Encoding | None
    path: str | os.PathLike[str] | None
    progress: Progress

    def diagnosis(self) -> Diagnosis:
        syntax = self._special
        if syntax and syntax.precedes_decoding(blocks_of(self.source, 64, self.progress)):
            try:
                return self._by_values(Layout(syntax, UTF_8, keeps_bytes=True), None, True)
            except NotParsedError as error:
                return _held(self._of_the_head(), say.UNSAFE_AS_TEXT(format=syntax.title(), cause=error))
        plain = self._as_text()
        is_broken_utf8 = plain.best.encoding == UTF_8.label and plain.survey and plain.survey.undecodable
        if is_broken_utf8 and not self.given and (declared := self._declared()):
            self.given = declared
            plain = self._as_text()
        section = plain.best.sections[0]
        has_shape = not plain.best.sections[1:] and section.encoding.kind is not Kind.STATEFUL
        if self._suffix == AS_TEXT or not plain.has_text or not has_shape:
            if self.hints.columns and plain.has_text:
                raise NoSuchColumnError(say.NO_COLUMNS())
            return plain
        if obstacle := self._obstacle(plain):
            return _held(plain, obstacle)
        return self._in_its_format(plain)

    def _in_its_format(self, plain: Diagnosis) -> Diagnosis:
        source, progress, section = self.source, self.progress, plain.best.sections[0]
        encoding, has_edits = section.encoding, _has_edits(plain, self.hints)
        syntax = syntax_of(head_of(source, encoding), self._suffix)
        if hidden.hides_format(source, plain.best, syntax):
            if self.hints.columns:
                raise NoSuchColumnError(say.NO_COLUMNS())
            return plain
        has_escapes = hidden.has_escapes(source, encoding, syntax, progress)
        changes = has_edits or encoding is not UTF_8
        may_change = changes or has_escapes
        has_lengths = (may_change or not syntax) and hidden.has_lengths(source, encoding, progress)
        syntax = syntax or (Serialized() if has_lengths else None)
        is_needed = bool(
            (has_lengths and may_change) or self.hints.columns or (changes and syntax and syntax.declared)
        )
        if not (is_needed or has_escapes or (has_edits and syntax)):
            return _knowing(plain, syntax)
        syntax = syntax or Plain()
        try:
            return self._by_values(Layout(syntax, encoding), plain, has_escapes, is_needed)
        except NotParsedError as error:
            if not is_needed and (error.is_text or isinstance(syntax, Plain)):
                return plain
            return _held(plain, say.UNSAFE_AS_TEXT(format=syntax.title(), cause=error))

    def _by_values(
        self, layout: Layout, plain: Diagnosis | None, has_escapes: bool, is_needed: bool = False
    ) -> Diagnosis:
        source, hints, progress, syntax = self.source, self._hints_with_label, self.progress, layout.syntax
        is_simple = isinstance(syntax, Delimited) and not has_escapes
        as_text = plain.best.sections[0].repairer if plain else None
        samples = (Samples.of_groups if is_simple and as_text and not is_needed else Samples.of)(
            source,
            layout,
            lambda group: bool(hints.columns) and is_named(group, hints.columns, layout),
            _ENOUGH_OF_A_TABLE if is_simple else source.size,
            progress,
        )
        encoding = for_reading(syntax.declared) if syntax.declared else layout.encoding
        if plain and samples.has_binary and {encoding, layout.encoding} != {UTF_8}:
            name = (layout.encoding if encoding is UTF_8 else encoding).short_name
            return _held(plain, say.BINARY_NOT_KEPT(encoding=name))
        is_in_plain_sight = not (
            is_needed or has_escapes or samples.labels or samples.has_binary or syntax.needs_fields
        )
        is_needed = is_needed or samples.has_binary or bool(plain and _has_edits(plain, hints))
        if plain and not (is_needed or syntax.needs_fields) and samples.read_well:
            return _knowing(plain, syntax)
        if plain and not samples.has_binary and not (has_escapes and works_by_words(plain.best.sections[0])):
            judged, default = plain, as_text
        else:
            judged = self._of_values(samples.pooled, layout.encoding)
            default = with_rare_writers(repairer_in_utf8(judged.best.sections[0]), as_text)
        groups = judge_groups(samples, default, layout.encoding, hints, progress)
        layout = replace(layout, default=groups.default, own=groups.own, guess=hints.guess)
        layout = replace(layout, is_in_plain_sight=is_in_plain_sight)
        if samples.has_binary:
            layout, plain = replace(layout, keeps_bytes=True), None  # which took those bytes for text
        if hints.columns:
            layout = replace(layout, only=named_groups(hints.columns, samples.groups, layout))
        layout = with_references(source, layout, samples.groups, progress)
        if any(each.has_stories for each in layout.repairers):
            layout = replace(
                layout, kept=layout.kept | clashing_keys(source, layout, samples.groups, progress)
            )
        is_sound = not layout.default and judged.verdict in (Verdict.SOUND, Verdict.EMPTY, Verdict.NOT_TEXT)
        if plain and is_sound and not (is_needed or syntax.needs_fields):
            return _knowing(plain, syntax)
        return self._concluded(layout, samples, judged, plain, groups.encoding_confidence)

    def _concluded(
        self, layout: Layout, samples: Samples, judged: Diagnosis, plain: Diagnosis | None, by_groups: float
    ) -> Diagnosis:
        survey, remarks = None, []
        if self.hints.thorough or samples.labels:
            survey, false_labels = self._surveyed(laid_out(judged.best, layout))
            layout = replace(layout, false_labels=frozenset(false_labels & samples.labels.keys()))
            survey.repairs += sum(samples.labels[each] for each in layout.false_labels)
            survey.first_damage = 0 if layout.false_labels else survey.first_damage
            remarks = layout.syntax.remarks(samples.labels, layout.false_labels)
            remarks += _remarks(layout, samples.has_serialized and bool(survey.repairs))
        best = laid_out(judged.best, layout)
        rivals = judged.readings[1:]
        if plain and judged is not plain:  # the values were judged in UTF-8, which the file need not be in
            best = replace(best, also=plain.best.also, evidence=plain.best.evidence)
            rivals = (
                *(_moved(each, layout.encoding) for each in rivals if each.stories),
                *plain.readings[1:],
            )
        base = plain or judged
        confidence = min(base.encoding_confidence, judged.encoding_confidence if judged.has_text else 1.0)
        if layout.encoding is UTF_8 and len(layout.own) > 1 and len(best.encodings) > 1:
            confidence = max(confidence, by_groups)
        found = base.with_readings(
            [
                best,
                *(
                    in_format_of(each, best)
                    for each in rivals
                    if each.sections[0].encoding.unit == layout.encoding.unit
                ),
            ],
            survey,
            confidence >= self.hints.settings.threshold,
        )
        if obstacle := self._obstacle_to_labels(layout, samples):
            return _held(found, obstacle)
        return _worded(replace(found, encoding_confidence=confidence, remarks=tuple(remarks)), samples)

    def _obstacle_to_labels(self, layout: Layout, samples: Samples) -> str | None:
        def repaired(group: Group, text: str) -> str:
            return with_edits(text, made(layout.edits_of([(group, text)])[0]))

        source, progress = self.source, self.progress
        charsets = {each.charset for each in layout.false_labels if not each.is_connection}
        if not charsets:
            return None
        pages = (page for _, page in pages_of(source, layout.syntax, layout.encoding, progress))
        twins = partial(scopes_with_twins, source, layout, samples.groups, progress)
        return next(iter(layout.syntax.obstacles(pages, Relabelling(charsets, repaired, twins))), None)

    def _surveyed(self, reading: Reading) -> tuple[Survey, set[Label]]:
        survey, false = Survey(self.source.size), set[Label]()
        for chunk in reading.chunks(self.source, progress=self.progress):
            survey.add(chunk)
            if reading.layout and isinstance(chunk.repaired, RepairedValues):
                for labels, (before, text) in chunk.repaired.by_labels().items():
                    if not text.isascii():
                        text = with_replacements(text, "?")
                        false.update(reading.layout.syntax.false_labels(labels, text, before))
        return survey, false

    def _declared(self) -> Encoding | None:
        """Where binary values, or references in place of some bytes, may have misled the detectors."""
        if self._special and self._special.declared:
            return for_reading(self._special.declared)
        declaration = next(filter(None, [find_xml(self._head), *find_html_as_browsers_do(self._head)]), None)
        if (
            declaration
            and self._suffix != AS_TEXT
            and hidden.has_escapes_among_bytes(self.source, self.progress)
        ):
            with suppress(LookupError):
                encoding = for_reading(declaration.label)
                return encoding if encoding.kind is Kind.SINGLE_BYTE else None
        return None

    def _as_text(self) -> Diagnosis:
        hints = self._hints_with_label
        if hints.thorough:
            found = diagnose_source(self.source, hints, self.given, self.path, progress=self.progress)
            return self._crediting_the_file(found)
        return Diagnosis(
            (best_reading(self.source.read(0, self.source.size), hints, self.given),), Verdict.SOUND, 1.0
        )

    def _of_values(self, text: str, encoding: Encoding) -> Diagnosis:
        settings = self.hints.settings
        fixed = settings.override or settings.known_encoding(self.path)
        given = self.given or (for_reading(fixed) if fixed else None)
        # A value may start like a file that is not text.
        return self._crediting_the_file(diagnose_values(f"\n{text}", encoding, self._hints_with_label, given))

    def _of_the_head(self) -> Diagnosis:
        return diagnose_source(BytesSource(self.source.read(0, HEAD // 16)), self.hints, UTF_8)

    def _obstacle(self, plain: Diagnosis) -> str | None:
        is_utf8 = plain.best.encodings == ("utf-8",) and not (plain.survey and plain.survey.undecodable)
        formats = [] if is_utf8 else formats_of(self._head, self._suffix)
        return next(filter(None, (each.obstacle(self._head, is_utf8) for each in formats)), None)

    def _crediting_the_file(self, diagnosis: Diagnosis) -> Diagnosis:
        """Its declaration went in as a hint."""
        label = self._hints_with_label.content_type
        return diagnosis if label == self.hints.content_type else credited(diagnosis, label)

    @cached_property
    def _suffix(self) -> str:
        return suffix_for(self.source, self.hints.format)

    @cached_property
    def _head(self) -> str:
        return head_of(self.source, UTF_8)

    @cached_property
    def _special(self) -> Syntax | None:
        syntax = syntax_of(self._head, self._suffix, EVEN_WHEN_SOUND)
        return syntax if syntax and not file_kind(self.source.read(0, 4096)) else None

    @cached_property
    def _hints_with_label(self) -> Hints:
        is_all_utf8 = self.source.size < HEAD and self._head == with_replacements(self._head)
        if self.hints.content_type or self.given or is_all_utf8:
            return self.hints
        labels = [each.declared(self._head) for each in formats_of(self._head, self._suffix)]
        label = next(filter(None, [self._special and self._special.declared, *labels]), None)
        return replace(self.hints, content_type=label) if label else self.hints


def credited(diagnosis: Diagnosis, label: str | None) -> Diagnosis:
    """With the hint that it was given told as the file's own declaration."""
    trace, reason = diagnosis.trace, say.DECLARED(label=label)
    told = {each: replace(each, reason=reason) for each in trace.proposals if each.detector == "hint"}
    overruled = tuple(
        replace(each, proposal=told.get(each.proposal, each.proposal)) for each in trace.overruled
    )
    proposals = tuple(told.get(each, each) for each in trace.proposals)
    return replace(diagnosis, trace=replace(trace, proposals=proposals, overruled=overruled))


def _has_edits(plain: Diagnosis, hints: Hints) -> bool:
    repairer, survey = plain.best.sections[0].repairer, plain.survey
    return bool(
        repairer and (repairer.has_stories or hints.guess or (survey and (survey.repairs or survey.offers)))
    )


def _knowing(plain: Diagnosis, syntax: Syntax | None) -> Diagnosis:
    """It has nothing to repair, so it is parsed only if the user changes it."""
    first, *others = (replace(reading, syntax=syntax) for reading in plain.readings)
    return replace(plain, readings=(first, *(in_format_of(reading, first) for reading in others)))


def _moved(reading: Reading, encoding: Encoding) -> Reading:
    section = reading.sections[0]
    return replace(
        reading, sections=(replace(section, encoding=encoding, repairer=repairer_in_utf8(section)),)
    )


def _held(diagnosis: Diagnosis, obstacle: str) -> Diagnosis:
    readings: Sequence[Reading] = [
        diagnosis.best.as_it_stands,
        *diagnosis.readings[not diagnosis.best.stories :],
    ]
    return replace(
        diagnosis,
        readings=tuple(readings),
        verdict=Verdict.DOUBTFUL,
        survey=Survey(),
        headline=obstacle,
        obstacle=obstacle,
    )


def _worded(diagnosis: Diagnosis, samples: Samples) -> Diagnosis:
    """Its edits may only decode it, or keep its format true."""
    if diagnosis.verdict is not Verdict.DAMAGED or diagnosis.best.stories:
        return diagnosis
    if diagnosis.best.encoding != UTF_8.label:
        return replace(diagnosis, verdict=Verdict.LEGACY)
    has_boms = any("\ufeff" in value for values in samples.groups.values() for value in values)
    return diagnosis if has_boms else replace(diagnosis, headline=say.MISLABELLED())


def _remarks(layout: Layout, recounts: bool) -> list[str]:
    remarks = [say.NAMES_KEPT(len(layout.shared), example=min(layout.shared)[:40])] if layout.shared else []
    if layout.kept:
        examples = ", ".join(
            with_replacements(each[:40]) for each in islice(sorted(layout.kept), _MOST_EXAMPLES)
        )
        remarks.append(say.KEYS_KEPT(len(layout.kept), examples=examples))
    return remarks + [say.LENGTHS_RECOUNTED()] * recounts
