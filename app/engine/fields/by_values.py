"""Diagnoses a file inside its format: its columns are decided on, and the format writes the edits."""

from dataclasses import dataclass, replace
from functools import cached_property

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable, with_replacements
from mojiscope.engine.detect.analysis import Analysis, analyse_columns
from mojiscope.engine.detect.decision import NO_DECISION
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.detect.ranking import Ranking, rank_encodings
from mojiscope.engine.fields.clashes import clashing_keys
from mojiscope.engine.fields.columns import in_format_of, is_named, laid_out, named_groups
from mojiscope.engine.fields.gathering import Gathered
from mojiscope.engine.fields.references import with_references
from mojiscope.engine.fields.relabelling import false_labels_in, obstacle_to_labels
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.syntax import SHOWN, Group, Label
from mojiscope.engine.messages import formats as say
from mojiscope.engine.propose.evidence import Sample
from mojiscope.engine.repair.leftovers import lost_places
from mojiscope.engine.repair.repairer import Repairer
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.layout import Layout, RepairedValues
from mojiscope.engine.text.source import BytesSource, Progress, Source
from mojiscope.engine.text.survey import Survey

_MOST_EXAMPLES = 3


class NoRightCopyError(ValueError):
    """The message tells why the file is held."""


@dataclass
class ByValues:
    source: Source
    layout: Layout
    """As yet with no repairers."""
    hints: Hints
    given: Encoding | None
    plain: Analysis | None
    """Of the file as plain text, if it is that."""
    progress: Progress

    def diagnosis(self, is_needed: bool) -> Diagnosis | Analysis:
        """An analysis, if nothing is to be done value by value. Raises `NotParsedError` too."""
        gathered, syntax = self._gathered, self.layout.syntax
        declared = for_reading(syntax.declared) if syntax.declared else self.layout.encoding
        if self.plain and gathered.has_binary and {declared, self.layout.encoding} != {UTF_8}:
            name = (self.layout.encoding if declared is UTF_8 else declared).short_name
            raise NoRightCopyError(say.BINARY_NOT_KEPT(encoding=name))
        own, rest = gathered.columns()
        analysis, repairers = analyse_columns([*own.values(), rest], self._ranking(), self.progress)
        if self.plain and self.layout.encoding is not UTF_8:
            analysis = analysis.no_surer_than(self.plain)
        is_needed = is_needed or gathered.has_binary or syntax.needs_fields
        has_work = self.layout.offers_decoding or any(repairer.has_work for repairer in repairers)
        if self.plain and not (is_needed or has_work or self._hides_junk(analysis)):
            is_settled = self.plain.decision is not NO_DECISION and not self.plain.best.sections[0].repairer
            return self.plain if is_settled else analysis
        for_rest = replace(repairers[-1], table=None) if SHOWN in own else repairers[-1]
        layout = self._with_repairers(dict(zip(own, repairers, strict=False)), for_rest, is_needed)
        return self._concluded(layout, analysis)

    @cached_property
    def _gathered(self) -> Gathered:
        def is_wanted(group: Group) -> bool:
            return bool(self.hints.columns) and is_named(group, self.hints.columns, self.layout)

        has_table = bool(self.hints.font or (self.plain and self.plain.decision.table))
        with_ascii = has_table or (self.hints.wants_guesses and isinstance(self.layout.syntax, Delimited))
        return Gathered.of(self.source, self.layout, is_wanted, with_ascii, self.progress)

    @cached_property
    def _text(self) -> str:
        return "\n".join(sorted(column.text for column in self._gathered.groups.values() if column))

    def _ranking(self) -> Ranking:
        """With the layout's encoding as its base. In UTF-8, undecodable bytes may yet be any other's."""
        encoding, plain = self.layout.encoding, self.plain
        if plain and (encoding is not UTF_8 or not (self.layout.has_escapes or self._gathered.has_binary)):
            if encoding in (plain.ranking.encoding, plain.ranking.base):
                return replace(plain.ranking, forced_base=encoding)
            return rank_encodings(plain.ranking.sample, self.hints, encoding)
        if has_undecodable(self._text):
            sample = Sample.of(BytesSource(f"\n{self._text}\n".encode(errors="surrogateescape")), 0)
            ranking = rank_encodings(sample, self.hints, self.given)
            if ranking.encoding.ascii_compatible and not ranking.candidates[0].section.repairer:
                return replace(ranking, forced_base=UTF_8)
        sample = Sample.of(BytesSource(f"\n{with_replacements(self._text)}\n".encode()), 0)
        return rank_encodings(sample, replace(self.hints, content_type=None), UTF_8)

    def _hides_junk(self, analysis: Analysis) -> bool:
        """Whether escapes may hide damage that no story undoes, which must then be counted."""
        return self.layout.has_escapes and (analysis.decision.has_odd_words or bool(lost_places(self._text)))

    def _with_repairers(self, own: dict[Group, Repairer], rest: Repairer, is_needed: bool) -> Layout:
        source, hints, gathered, progress = self.source, self.hints, self._gathered, self.progress
        groups = [group for group, column in gathered.groups.items() if column or group in own]
        groups.sort(key=lambda group: -gathered.groups[group].size)
        # Equal repairers are made one, so that their values go to it together.
        shared = {repairer: repairer if repairer.has_work else None for repairer in [*own.values(), rest]}
        layout = replace(
            self.layout,
            default=shared[rest],
            own=tuple((group, shared[own.get(group, rest)]) for group in groups),
            guess=hints.guess,
            keeps_bytes=self.layout.keeps_bytes or gathered.has_binary,
            is_in_plain_sight=not (is_needed or gathered.labels),
        )
        if hints.columns:
            layout = replace(layout, only=named_groups(hints.columns, groups, layout))
        layout = with_references(source, layout, groups, progress)
        if any(repairer.has_stories for repairer in layout.repairers):
            layout = replace(layout, kept=layout.kept | clashing_keys(source, layout, groups, progress))
        return layout

    def _concluded(self, layout: Layout, analysis: Analysis) -> Diagnosis:
        labels, survey, remarks = self._gathered.labels, None, []
        if self.hints.thorough or labels:
            survey, false_labels = self._surveyed(layout, analysis)
            layout = replace(layout, false_labels=frozenset(false_labels & labels.keys()))
            survey.repairs += sum(labels[label] for label in layout.false_labels)
            survey.first_damage = 0 if layout.false_labels else survey.first_damage
            remarks = layout.syntax.remarks(labels, layout.false_labels)
            remarks += _remarks(layout, self._gathered.has_serialized and bool(survey.repairs))
        found = Diagnosis.of(self.source, analysis, survey)
        best = laid_out(found.best, layout)
        unit = layout.encoding.unit
        rivals = (rival for rival in found.readings[1:] if rival.sections[0].encoding.unit == unit)
        readings = [best, *(in_format_of(rival, best) for rival in rivals)]
        found = found.with_readings(readings, survey, found.verdict is not Verdict.AMBIGUOUS)
        groups = [group for group, _ in layout.own]
        if obstacle := obstacle_to_labels(self.source, layout, groups, layout.repaired, self.progress):
            return found.held(obstacle)
        return _worded(replace(found, remarks=tuple(remarks)), "\ufeff" in self._text)

    def _surveyed(self, layout: Layout, analysis: Analysis) -> tuple[Survey, set[Label]]:
        survey, false = Survey(self.source.size), set[Label]()
        for chunk in laid_out(analysis.best, layout).chunks(self.source, progress=self.progress):
            survey.add(chunk)
            if self._gathered.labels and isinstance(chunk.repaired, RepairedValues):
                false.update(false_labels_in(chunk.repaired, layout.syntax))
        return survey, false


def _worded(diagnosis: Diagnosis, has_boms: bool) -> Diagnosis:
    """Its edits may only decode it, or keep its format true."""
    if diagnosis.verdict is not Verdict.DAMAGED or diagnosis.best.stories:
        return diagnosis
    if diagnosis.best.encoding != UTF_8.label:
        return replace(diagnosis, verdict=Verdict.LEGACY)
    return diagnosis if has_boms else replace(diagnosis, headline=say.MISLABELLED())


def _remarks(layout: Layout, recounts: bool) -> list[str]:
    remarks = [say.NAMES_KEPT(len(layout.shared), example=min(layout.shared)[:40])] if layout.shared else []
    if layout.kept:
        examples = ", ".join(with_replacements(key[:40]) for key in sorted(layout.kept)[:_MOST_EXAMPLES])
        remarks.append(say.KEYS_KEPT(len(layout.kept), examples=examples))
    return [*remarks, say.LENGTHS_RECOUNTED()] if recounts else remarks
