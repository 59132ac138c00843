"""From a file to its diagnosis, with its format taken into account.

The file is first diagnosed as plain text, which finds its encoding and settles most. Where there is anything
to repair, or an escaped letter that may hide it, a file with a syntax is parsed and repaired value by value.
A table in UTF-8 is quick to parse, and skips the first step.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from mojiscope.engine.charsets.catalogue import UTF_8, for_reading
from mojiscope.engine.charsets.declarations import find_html_as_browsers_do, find_xml
from mojiscope.engine.charsets.encoding import Encoding, Kind, has_undecodable
from mojiscope.engine.detect.analysis import Analysis, framing_of
from mojiscope.engine.detect.diagnosis import Diagnosis
from mojiscope.engine.detect.pipeline import analyse_as_text, analyse_source, diagnose_source
from mojiscope.engine.fields import hidden
from mojiscope.engine.fields.by_values import ByValues, NoRightCopyError
from mojiscope.engine.fields.columns import NoSuchColumnError, in_format_of
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.documents.markup import HtmlMarkup
from mojiscope.engine.formats.documents.plain import Plain, Serialized
from mojiscope.engine.formats.known import AS_TEXT, EVEN_WHEN_SOUND, HEAD, formats_of, syntax_of
from mojiscope.engine.formats.signatures import file_kind
from mojiscope.engine.formats.syntax import LONGEST_PAGE, NotParsedError, Syntax
from mojiscope.engine.messages import formats as say
from mojiscope.engine.propose.evidence import WHOLE_FILE
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.checkpoints import checkpoints_of, head_of
from mojiscope.engine.text.layout import Layout
from mojiscope.engine.text.reading import Proposal, Reading
from mojiscope.engine.text.source import BytesSource, Progress, Source, blocks_of, no_progress, suffix_of
from mojiscope.engine.text.stray_escapes import has_stray_escapes
from mojiscope.engine.text.survey import Survey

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
        reading = analyse_as_text(BytesSource(data), hints, encoding).best
        if reading.sections[0].encoding.ascii_compatible:
            return reading
    return diagnose_text(BytesSource(data), hints.without_report, encoding).best


def suffix_for(source: Source, format_name: str | None) -> str:
    return AS_TEXT if format_name == "text" else f".{format_name}" if format_name else suffix_of(source)


def has_own_rules(source: Source, hints: Hints, encoding: Encoding) -> bool:
    """Whether knowing its encoding is too little to convert it."""
    head, suffix = head_of(source, encoding), suffix_for(source, hints.format)
    obstacles = (known.obstacle(head, encoding is UTF_8) for known in formats_of(head, suffix))
    return bool(hints.columns or syntax_of(head, suffix, EVEN_WHEN_SOUND) or any(obstacles))


@dataclass
class _Diagnoser:
    source: Source
    hints: Hints
    given: Encoding | None
    path: str | os.PathLike[str] | None
    progress: Progress
    _last_surveyed: tuple[Analysis, Diagnosis] | None = None

    def diagnosis(self) -> Diagnosis:
        syntax = self._special
        if syntax and syntax.precedes_decoding(blocks_of(self.source, 64, self.progress)):
            try:
                layout = Layout(syntax, UTF_8, keeps_bytes=True, has_escapes=True)
                return self._finished(self._by_values(layout, None, True))
            except NotParsedError as error:
                return self._of_the_head().held(say.UNSAFE_AS_TEXT(format=syntax.title(), cause=error))
        if found := self._past_the_limit() or self._as_a_table():
            return found
        plain = self._as_text()
        if not self.given and self._is_broken_utf8(plain) and (declared := self._declared()):
            self.given = declared
            plain = self._as_text()
        if isinstance(plain, Diagnosis):
            return plain
        if self._suffix == AS_TEXT or not plain.best.can_be_parsed:
            return self._without_format(plain)
        if obstacle := self._obstacle(plain):
            return self._finished(plain).held(obstacle)
        return self._in_its_format(plain)

    def _past_the_limit(self) -> Diagnosis | None:
        """A damaged file with too long a value is held before it is all judged, which would take long."""
        if self.source.size < LONGEST_PAGE or not (syntax := self._syntax_in_utf8):
            return None
        head = self._of_the_head()
        stories = head.best.stories
        try:
            if stories and all(story.checks_itself and story.keeps_ascii for story in stories):
                checkpoints_of(self.source, syntax, UTF_8, self.progress)
        except NotParsedError as error:
            return head.held(say.UNSAFE_AS_TEXT(format=syntax.title(), cause=error))
        return None

    def _as_a_table(self) -> Diagnosis | None:
        """The columns of one in UTF-8 tell all that its lines would, unless damage has reached its signs."""
        syntax = self._syntax_in_utf8
        if self._fixed or not isinstance(syntax, Delimited) or self._may_be_prose(syntax):
            return None
        if not hidden.is_utf8_text(self.source, self.progress):
            return None
        framing = framing_of(self.source, self._hints_with_label, self.given)
        if framing.ranking.encoding is not UTF_8 or not framing.ranking.case.is_firmly_utf8:
            return None
        layout, is_needed = self._layout(syntax, UTF_8, changes=True)
        with suppress(NotParsedError, NoRightCopyError):
            found = self._by_values(layout, framing, is_needed)
            return None if hidden.may_reach_signs(found.best) else self._finished(found, syntax)
        return None

    def _in_its_format(self, plain: Analysis) -> Diagnosis:
        source, section = self.source, plain.best.sections[0]
        encoding, has_edits = section.encoding, section.repairer is not None
        syntax = (
            self._syntax_in_utf8 if encoding is UTF_8 else syntax_of(head_of(source, encoding), self._suffix)
        )
        is_prose_in_a_font = plain.decision.table and self._may_be_prose(syntax)
        if is_prose_in_a_font or hidden.hides_format(source, plain.best, syntax):
            return self._without_format(plain)
        layout, is_needed = self._layout(syntax, encoding, changes=has_edits or encoding is not UTF_8)
        syntax = syntax or (layout.syntax if isinstance(layout.syntax, Serialized) else None)
        must_parse = is_needed or layout.has_escapes
        if not (must_parse or (syntax and (has_edits or self._has_doubts(plain, syntax)))):
            return self._finished(plain, syntax)
        try:
            return self._finished(self._by_values(layout, plain, is_needed), syntax)
        except NoRightCopyError as error:
            return self._finished(plain).held(str(error))
        except NotParsedError as error:
            if not is_needed and (error.is_text or not syntax or not (has_edits or layout.has_escapes)):
                return self._finished(plain)
            # Counting all its damage would only delay the refusal.
            found = self._of_the_head() if source.size >= LONGEST_PAGE else self._finished(plain)
            return found.held(say.UNSAFE_AS_TEXT(format=layout.syntax.title(), cause=error))

    def _layout(self, syntax: Syntax | None, encoding: Encoding, changes: bool) -> tuple[Layout, bool]:
        """As yet with no repairers; and whether the file must be parsed even if no value is repaired."""
        source, progress = self.source, self.progress
        blocks = hidden.blocks_with_ascii(source, encoding, progress)
        has_strays = self.hints.thorough and has_stray_escapes(blocks, self._head, self._suffix, syntax)
        has_escapes = has_strays or hidden.has_escapes(source, encoding, syntax, progress)
        may_change = changes or has_escapes
        has_lengths = (may_change or not syntax) and hidden.has_lengths(source, encoding, progress)
        changes_label = changes and syntax and syntax.declared
        is_needed = (has_lengths and may_change) or self.hints.columns or changes_label
        syntax = syntax or (Serialized() if has_lengths else Plain())
        return Layout(syntax, encoding, has_escapes=has_escapes, offers_decoding=has_strays), bool(is_needed)

    def _has_doubts(self, plain: Analysis, syntax: Syntax) -> bool:
        """One column may prove what the lines only suggest. Only a table is quick to parse on a hunch."""
        if not isinstance(syntax, Delimited):
            return bool(plain.decision.stories or self._font_named(syntax))
        # In a legacy encoding, every word that the lexicon lacks is odd.
        is_legacy = bool(plain.ranking.first_story.steps)
        return bool(plain.decision.stories if is_legacy else plain.decision.has_odd_words) or (
            self.hints.wants_guesses and hidden.has_unreadable_column(self._head, syntax)
        )

    def _may_be_prose(self, syntax: Syntax | None) -> bool:
        is_only_guessed = self._suffix in ("", ".txt") and not self.hints.columns
        return is_only_guessed and isinstance(syntax, Delimited) and hidden.may_be_prose(self._head, syntax)

    def _font_named(self, syntax: Syntax) -> str:
        is_wanted = self.hints.wants_guesses and isinstance(syntax, HtmlMarkup)
        return hidden.legacy_font_in(self._head) if is_wanted else ""

    def _without_format(self, plain: Analysis) -> Diagnosis:
        if self.hints.columns:
            raise NoSuchColumnError(say.NO_COLUMNS())
        return self._finished(plain)

    def _by_values(self, layout: Layout, plain: Analysis | None, is_needed: bool) -> Diagnosis | Analysis:
        given = self.given or (for_reading(self._fixed) if self._fixed else None)
        hints = replace(self._hints_with_label, font=self.hints.font or self._font_named(layout.syntax))
        return ByValues(self.source, layout, hints, given, plain, self.progress).diagnosis(is_needed)

    def _finished(self, found: Diagnosis | Analysis, syntax: Syntax | None = None) -> Diagnosis:
        """With only an analysis, the file is parsed in this `syntax` once the user changes it."""
        if isinstance(found, Analysis):
            found = self._surveyed(found)
            if syntax:
                first, *others = (replace(reading, syntax=syntax) for reading in found.readings)
                found = replace(found, readings=(first, *(in_format_of(other, first) for other in others)))
        label = self._hints_with_label.content_type
        return found if label == self.hints.content_type else credited(found, label)

    def _surveyed(self, plain: Analysis) -> Diagnosis:
        if self._last_surveyed is None or self._last_surveyed[0] is not plain:
            survey = Survey.of(self.source, plain.best, self.progress) if self.hints.thorough else None
            self._last_surveyed = plain, Diagnosis.of(self.source, plain, survey)
        return self._last_surveyed[1]

    def _is_broken_utf8(self, plain: Diagnosis | Analysis) -> bool:
        if isinstance(plain, Diagnosis) or plain.best.encoding != UTF_8.label or not plain.has_undecodable:
            return False
        survey = self._surveyed(plain).survey
        return bool(survey and survey.undecodable)

    def _declared(self) -> Encoding | None:
        """Where binary values, or references in place of some bytes, may have misled the detectors."""
        if self._special and self._special.declared:
            return for_reading(self._special.declared)
        declaration = next(filter(None, [find_xml(self._head), *find_html_as_browsers_do(self._head)]), None)
        has_format = self._suffix != AS_TEXT
        if declaration and has_format and hidden.has_escapes_among_bytes(self.source, self.progress):
            with suppress(LookupError):
                encoding = for_reading(declaration.label)
                return encoding if encoding.kind is Kind.SINGLE_BYTE else None
        return None

    def _as_text(self) -> Diagnosis | Analysis:
        hints = self._hints_with_label
        if hints.thorough:
            return analyse_source(self.source, hints, self.given, self.path, progress=self.progress)
        return analyse_as_text(self.source, hints, self.given)

    def _of_the_head(self) -> Diagnosis:
        return diagnose_source(BytesSource(self.source.read(0, HEAD // 16)), self.hints, UTF_8)

    def _obstacle(self, plain: Analysis) -> str | None:
        is_utf8 = plain.best.encodings == ("utf-8",) and not self._is_broken_utf8(plain)
        formats = [] if is_utf8 else formats_of(self._head, self._suffix)
        return next(filter(None, (known.obstacle(self._head, is_utf8) for known in formats)), None)

    @property
    def _fixed(self) -> str | None:
        """The encoding that the settings name for this file."""
        return self.hints.settings.override or self.hints.settings.known_encoding(self.path)

    @cached_property
    def _suffix(self) -> str:
        return suffix_for(self.source, self.hints.format)

    @cached_property
    def _head(self) -> str:
        return head_of(self.source, UTF_8)

    @cached_property
    def _syntax_in_utf8(self) -> Syntax | None:
        return syntax_of(self._head, self._suffix)

    @cached_property
    def _special(self) -> Syntax | None:
        """A syntax that matters even when the text is sound."""
        syntax = syntax_of(self._head, self._suffix, EVEN_WHEN_SOUND)
        return syntax if syntax and not file_kind(self.source.read(0, 4096)) else None

    @cached_property
    def _hints_with_label(self) -> Hints:
        is_all_utf8 = self.source.size < HEAD and not has_undecodable(self._head)
        if self.hints.content_type or self.given or is_all_utf8:
            return self.hints
        labels = [known.declared(self._head) for known in formats_of(self._head, self._suffix)]
        label = next(filter(None, [self._special and self._special.declared, *labels]), None)
        return replace(self.hints, content_type=label) if label else self.hints


def credited(diagnosis: Diagnosis, label: str | None) -> Diagnosis:
    """With the hint that it was given told as the file's own declaration."""
    trace, reason = diagnosis.trace, say.DECLARED(label=label)

    def retold(proposal: Proposal) -> Proposal:
        return replace(proposal, reason=reason) if proposal.detector == "hint" else proposal

    proposals = tuple(map(retold, trace.proposals))
    overruled = tuple(replace(false, proposal=retold(false.proposal)) for false in trace.overruled)
    return replace(diagnosis, trace=replace(trace, proposals=proposals, overruled=overruled))
