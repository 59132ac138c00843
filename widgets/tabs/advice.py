"""What the banner says about one file, and which step it offers next."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from mojiscope.engine.doors.connecting import LiveDatabase
from mojiscope.engine.doors.viewing import Diagnosis, Part, Verdict
from mojiscope.engine.doors.writing import ExportOptions
from mojiscope.engine.messages.binary import advice_for
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.window import headlines
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.banner import Notice, Step, Tone
from mojiscope.widgets.common.parts import failure
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.package import Package
from mojiscope.widgets.tabs.headline import headline_of


class Scene(NamedTuple):
    """What the tab knows besides its document."""

    garbled_columns: int
    is_reviewing: bool
    shows_letters: bool
    codes: list[tuple[str, str]]
    """Those of a pasted text, with what they stand for."""


class Advice:
    def __init__(
        self, document: Document, package: Package | None, steps: Mapping[Message, Callable[[], object]]
    ) -> None:
        """`steps` has what each button does."""
        self._document, self._package, self._steps = document, package, steps

    def notice(self, scene: Scene) -> Notice:
        document, diagnosis = self._document, self._document.diagnosis
        if document.error:
            return self._offering(Notice("bad", failure(document.error)), [say.RELOAD])
        if not diagnosis and not document.work.busy:
            return self._offering(Notice("accent", say.READING_STOPPED(name=document.name)), [say.RELOAD])
        if not diagnosis:
            return Notice("accent", say.READING(name=document.name))
        notice, steps = (
            self._about_text(diagnosis, scene) if diagnosis.has_text else (_no_text(diagnosis), [])
        )
        if self._package:
            notice, steps = self._as_a_part(notice, steps, self._package)
        notice = replace(notice, notes=[*notice.notes, *document.findings.corrections])
        if document.saved_to:
            notice, steps = self._once_saved(notice, steps, document.saved_to.name)
        if diagnosis.provisional:
            notice, steps = self._from_a_sample(notice, steps, diagnosis)
        links = [say.WHY, say.STILL_WRONG] if document.source.size else []
        return replace(self._offering(notice, steps), links=list(map(self._step, links)))

    def _about_text(self, diagnosis: Diagnosis, scene: Scene) -> tuple[Notice, list[Message]]:
        document = self._document
        part = document.origin
        if isinstance(part, Part) and part.kept and diagnosis.verdict is not Verdict.SOUND:
            return Notice("warning", diagnosis.summary, [part.kept]), []
        is_server = bool(self._package and isinstance(self._package.container, LiveDatabase))
        notice, steps = headline_of(document, diagnosis, scene.garbled_columns, is_server), self._ways_to_save
        if scene.codes:
            told = headlines.CODES(code=scene.codes[0][0][:24], meaning=scene.codes[0][1][:8])
            is_all = not document.has_repairs
            notice = Notice("warning", told if is_all else notice.sentence, [] if is_all else [told])
            return notice, [say.DECODE, *steps]
        if document.offers_a_table:
            return notice, [say.TAKE_TABLE]
        if document.letter_table and document.letter_table.unsure and not scene.shows_letters:
            return notice, [say.REVIEW_LETTERS, *steps]
        if document.is_unclear and not document.letter_table:
            return notice, [say.USE_READING]
        if diagnosis.obstacle and not document.is_decided:
            return notice, [say.SHOW_WHERE]
        if document.findings.answers.open and not scene.is_reviewing:
            has_suggestions = any(question.options for question in document.findings.answers.open)
            quick = [say.ACCEPT_ALL] if has_suggestions and not document.has_repairs else []
            return notice, [say.REVIEW, *quick, *steps][:3]
        if diagnosis.verdict is Verdict.SOUND and not document.is_decided and not document.is_pasted:
            if document.path and diagnosis.survey and diagnosis.survey.first_foreign is not None:
                hint = say.EXCEL_NEEDS_A_MARK if document.needs_mark_for_excel else say.TELL_IT_UTF8
                notice = replace(notice, notes=[*notice.notes, hint()])
            return notice, [say.SAVE_FOR_EXCEL] if document.needs_mark_for_excel else []
        return notice, steps

    def _as_a_part(
        self, notice: Notice, steps: list[Message], package: Package
    ) -> tuple[Notice, list[Message]]:
        """Saving is for the whole file, whichever part is shown."""
        tone, notes = notice.tone, list(notice.notes)
        if any(found.needs_work and not part.kept for part, found in package.found.items()):
            if not self._document.offers_a_table:  # until that is taken, a copy would be gibberish
                steps = list(dict.fromkeys([*steps, _saving(package)]))
            tone = "accent" if tone == "good" and not self._document.is_decided else tone
            if package.repairs not in (0, None, self._document.repairs) and len(package.container.parts) > 1:
                notes.insert(0, say.REPAIRED_IN_ALL_PARTS(package.repairs, format=package.container.title()))
        if package.unclear and not self._document.is_unclear:
            tone, notes = "warning", [say.PARTS_UNCLEAR(package.unclear), *notes]
        if left := package.left_damaged(self._document):
            tone, notes = "warning", [say.PARTS_DAMAGED(left), *notes]
        if not package.found and tone == "good":
            tone = "accent"
        is_only_part_done = notice.tone == "good" and tone == "warning"
        sentence = headlines.PART_DONE() if is_only_part_done else notice.sentence
        remarks = [] if package.container.copy_suffix else package.container.remarks  # those have a strip
        return Notice(tone, sentence, [*notes, *remarks]), steps

    def _once_saved(self, notice: Notice, steps: list[Message], name: str) -> tuple[Notice, list[Message]]:
        tone: Tone = "good" if notice.tone == "accent" else notice.tone
        notes = [
            say.SAVED_AS(name=name),
            *(note for note in notice.notes if note != headlines.COPY_IS_SHOWN()),
        ]
        return replace(notice, tone=tone, notes=notes), steps

    def _from_a_sample(
        self, notice: Notice, steps: list[Message], diagnosis: Diagnosis
    ) -> tuple[Notice, list[Message]]:
        if diagnosis.verdict is Verdict.SOUND and not self._document.is_decided:
            notice, steps = Notice("accent", say.FINE_SO_FAR()), []
        else:
            tone: Tone = "accent" if notice.tone == "good" else notice.tone
            notice = replace(notice, tone=tone, notes=[say.PROVISIONAL(), *notice.notes])
        is_paused = not self._document.work.is_running("diagnose")
        return notice, [*steps[:1], say.CHECK_WHOLE_FILE] if is_paused else steps[:1]

    @property
    def _ways_to_save(self) -> list[Message]:
        document = self._document
        if document.is_pasted:
            return [say.COPY_TEXT]
        if self._package:
            return [_saving(self._package)]
        save = say.SAVE_REPAIRED if document.has_repairs else say.SAVE_COPY
        save = save if document.recipe_options == ExportOptions() else say.SAVE_AS_SET
        return [save, say.SAVE_FOR_EXCEL] if document.is_for_excel else [save]

    def _offering(self, notice: Notice, titles: list[Message]) -> Notice:
        steps = list(map(self._step, titles))
        return replace(notice, next_step=next(iter(steps), None), other_steps=steps[1:])

    def _step(self, title: Message) -> Step:
        return title, self._steps[title]


def _saving(package: Package) -> Message:
    return say.SAVE_SCRIPT if isinstance(package.container, LiveDatabase) else say.SAVE_REPAIRED


def _no_text(diagnosis: Diagnosis) -> Notice:
    advice = [advice_for(diagnosis.file_kind)] if diagnosis.file_kind else []
    tone: Tone = "accent" if diagnosis.verdict is Verdict.EMPTY else "bad"
    return Notice(tone, diagnosis.summary, [*diagnosis.notes, *advice])
