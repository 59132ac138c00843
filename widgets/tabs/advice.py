"""What the banner says about one file, and which step it offers next."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from mojiscope.engine.doors.deciding import AS_IS
from mojiscope.engine.doors.viewing import Diagnosis, Survey, Verdict, is_whole, notes_on
from mojiscope.engine.doors.writing import ExportOptions
from mojiscope.engine.messages.binary import advice_for
from mojiscope.engine.messages.message import Message
from mojiscope.engine.messages.window import notices as say
from mojiscope.widgets.common.banner import Notice, Tone
from mojiscope.widgets.state.document import Document
from mojiscope.widgets.state.package import Package

_TONES: dict[Verdict, Tone] = {
    Verdict.SOUND: "good",
    Verdict.LEGACY: "accent",
    Verdict.EMPTY: "accent",
    Verdict.NOT_TEXT: "bad",
    Verdict.UNRECOVERABLE: "bad",
}


class Advice:
    def __init__(
        self, document: Document, package: Package | None, steps: Mapping[Message, Callable[[], object]]
    ) -> None:
        """`steps` has what each button does."""
        self._document, self._package, self._steps = document, package, steps

    def notice(self) -> Notice:
        document, diagnosis = self._document, self._document.diagnosis
        if document.error:
            return self._notice("bad", say.FAILURE(cause=document.error.rstrip(".。")), [], say.RELOAD)
        if not diagnosis and not document.work.busy:
            return self._notice("accent", say.READING_STOPPED(name=document.name), [], say.RELOAD)
        if not diagnosis:
            return Notice("accent", say.READING(name=document.name))
        is_repaired = (document.has_repairs or document.recipe.choices) and not document.is_unclear
        notice = self._after_repair(diagnosis) if is_repaired else self._before_repair(diagnosis)
        if self._package:
            notice = self._as_a_part(notice, self._package)
        notes, others = [*notice.notes, *document.findings.corrections], list(notice.other_steps)
        if document.saved_to:
            notes.insert(0, say.SAVED_AS(name=document.saved_to.name))
            others = list(filter(None, [*others[-2:], notice.next_step]))
            tone = "good" if notice.tone == "accent" else notice.tone
            notice = replace(notice, tone=tone, next_step=(say.OPEN_FOLDER, self._steps[say.OPEN_FOLDER]))
        if diagnosis.provisional:
            if diagnosis.verdict is Verdict.SOUND and not is_repaired and not document.recipe.reading:
                notice, notes = Notice("accent", say.FINE_SO_FAR()), []
            else:
                notes.insert(0, say.PROVISIONAL())
            notice = replace(notice, tone="accent") if notice.tone == "good" else notice
            is_paused = not document.work.is_running("diagnose")
            others = [(say.CHECK_WHOLE_FILE, self._steps[say.CHECK_WHOLE_FILE])] * is_paused
        return replace(notice, notes=notes, other_steps=others)

    def _before_repair(self, diagnosis: Diagnosis) -> Notice:
        document, verdict = self._document, diagnosis.verdict
        tone, sentence, notes = _TONES.get(verdict, "warning"), diagnosis.summary, diagnosis.notes
        if not diagnosis.has_text:
            advice = [advice_for(diagnosis.file_kind)] if diagnosis.file_kind else []
            return Notice(tone, sentence, [*notes, *advice])
        steps: list[Message | None] = list(self._ways_out)
        if self._is_overruled(diagnosis):
            tone, sentence = "accent", say.YOU_CHOSE(story=document.chosen.story)
            notes = self._notes_on(diagnosis, document.findings.survey) if document.findings.survey else []
        elif verdict is Verdict.AMBIGUOUS:
            return self._notice(tone, sentence, [say.HOW_TO_CHOOSE(), *notes], say.USE_READING, say.WHY)
        elif verdict is Verdict.DOUBTFUL:
            steps = [say.REVIEW if document.findings.changes else say.SHOW_WHERE]
        elif verdict is Verdict.UNRECOVERABLE:
            tone, steps = (
                ("warning", [say.GUESS, say.SHOW_WHERE]) if document.can_guess else (tone, [say.SHOW_WHERE])
            )
        elif verdict is Verdict.SOUND:
            steps = [say.SAVE_FOR_EXCEL if document.needs_mark_for_excel else None]
            if document.path and diagnosis.survey and diagnosis.survey.first_foreign is not None:
                notes.append(
                    say.EXCEL_NEEDS_A_MARK() if document.needs_mark_for_excel else say.TELL_IT_UTF8()
                )
        return self._notice(tone, sentence, notes, *steps[:1], say.WHY, *steps[1:])

    def _after_repair(self, diagnosis: Diagnosis) -> Notice:
        document, outcome = self._document, self._document.findings.outcome
        reading = document.reading
        sentence = say.REPAIRED(outcome.repairs) if outcome else say.REPAIRED_UNCOUNTED()
        if outcome and not outcome.repairs:
            sentence = say.NOTHING_REPAIRED()
        elif reading.stories or reading.encodings[1:]:
            sentence = say.REPAIRED_WITH_STORY(repaired=sentence, story=reading.story)
        notes = []
        if outcome:
            notes = self._notes_on(diagnosis, outcome)
            notes += [say.GUESSES_MARKED()] * bool(outcome.restored)
            notes += [say.LEFT_OUT(outcome.offers - outcome.blanks)] * (outcome.offers > outcome.blanks)
        main, *others = self._ways_out
        steps = [main, say.WHY, *[say.GUESS] * document.can_guess, *others]
        is_left = outcome and not is_whole(outcome)
        tone: Tone = "warning" if is_left else "accent" if document.recipe.guess else "good"
        return self._notice(tone, sentence, notes, *steps)

    def _notes_on(self, diagnosis: Diagnosis, survey: Survey) -> list[str]:
        """The usual note says that no repair fits, which is untrue of a column that the user has left."""
        if survey.junk and AS_IS in self._document.recipe.columns.values():
            return [say.GARBLED_WITH_COLUMNS_LEFT(survey.junk), *notes_on(diagnosis, replace(survey, junk=0))]
        return notes_on(diagnosis, survey)

    def _as_a_part(self, notice: Notice, package: Package) -> Notice:
        """Repair and Save are for the whole file, whichever part is shown."""
        title, tone, notes = package.container.title(), notice.tone, list(notice.notes)
        steps: list[Message | None] = [
            each[0] if each else None for each in (notice.next_step, *notice.other_steps)
        ]
        whole = None
        if any(each.needs_work for each in package.found.values()):
            whole = say.SAVE_PACKAGE
            if package.repairs and package.container.parts[1:]:
                notes.insert(0, say.REPAIRED_IN_ALL_PARTS(package.repairs, format=title))
        if package.unclear and not self._document.is_unclear:
            tone, notes = "warning", [*notes, say.PARTS_UNCLEAR(package.unclear)]
        if left := package.left_damaged(self._document):
            tone, notes = "warning", [*notes, say.PARTS_DAMAGED(left)]
        if not package.found and tone == "good":
            tone = "accent"
        if whole and steps[0] in (None, say.SAVE_PACKAGE):
            steps[0] = whole
        elif whole and whole not in steps:
            steps.append(whole)
        return self._notice(tone, notice.sentence, [*notes, *package.container.remarks], *steps)

    def _is_overruled(self, diagnosis: Diagnosis) -> bool:
        chosen = self._document.recipe.reading
        return bool(
            chosen and (diagnosis.verdict is Verdict.AMBIGUOUS or chosen.sections != diagnosis.best.sections)
        )

    @property
    def _ways_out(self) -> list[Message]:
        if self._document.is_pasted:
            return [say.COPY_TEXT]
        if self._package:
            return [say.SAVE_PACKAGE]
        save = say.SAVE_COPY if self._document.recipe_options == ExportOptions() else say.SAVE_AS_SET
        return [save, *[say.SAVE_FOR_EXCEL] * self._document.is_for_excel]

    def _notice(self, tone: Tone, sentence: str, notes: list[str], *titles: Message | None) -> Notice:
        main, *others = [(title, self._steps[title]) if title else None for title in titles]
        return Notice(tone, sentence, notes, main, list(filter(None, others)))
