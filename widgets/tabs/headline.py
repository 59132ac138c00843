"""What is wrong with one file, in a sentence with no name of an encoding, and how much is left to do."""

from dataclasses import replace

from mojiscope.engine.doors.deciding import AS_IS, ByTable, Doubt
from mojiscope.engine.doors.viewing import (
    Diagnosis,
    Survey,
    Verdict,
    is_whole,
    notes_on,
    short_story,
    what_is_wrong,
)
from mojiscope.engine.messages import verdicts
from mojiscope.engine.messages.window import headlines as say
from mojiscope.widgets.common.banner import Notice, Tone
from mojiscope.widgets.state.document import Document

_A_REAL_RIVAL = 0.1


def headline_of(
    document: Document, diagnosis: Diagnosis, garbled_columns: int, is_server: bool = False
) -> Notice:
    """With no steps. It is green only when nothing is left to do or to check."""
    findings = document.findings
    remarks = [*map(str, diagnosis.trace.overruled), *diagnosis.remarks]
    if table := document.letter_table:
        if notice := _about_letters(document, diagnosis, table):
            return replace(notice, notes=[*notice.notes, *remarks])
    elif document.is_unclear:
        has_rival = any(reading.confidence >= _A_REAL_RIVAL for reading in diagnosis.readings[1:])
        sentence = diagnosis.headline or (say.UNCLEAR if has_rival else say.UNSURE)()
        return Notice("warning", sentence, remarks if diagnosis.headline else [diagnosis.summary, *remarks])
    if diagnosis.obstacle and not document.recipe.reading:
        return Notice("warning", diagnosis.summary, remarks)
    wrong, notes = _what_is_wrong(document, diagnosis, garbled_columns)
    outcome, waiting = findings.last_outcome, findings.answers.open_places
    if document.has_repairs and not document.is_pasted and not notes:
        notes = [say.SCRIPT_IS_SHOWN() if is_server else say.COPY_IS_SHOWN()]
    if not outcome:
        return Notice("accent", wrong, [*notes, *remarks])
    fixable = say.FIXABLE(outcome.repairs)
    tone: Tone = "warning"
    if not findings.queue:
        tone, counts = "accent", say.SO_MANY_FIXABLE(fixable=fixable) if outcome.repairs else ""
    elif waiting:
        counts = say.AND_WAITING(waiting, fixable=fixable) if outcome.repairs else say.WAITING(waiting)
        if findings.queue.is_partial:
            notes.append(say.MORE_UNLISTED())
        if not outcome.repairs and (outcome.lost or outcome.guessable):
            notes.append(verdicts.EXPORT_AGAIN())
    elif left := _what_is_left(document, diagnosis, outcome):
        counts, notes = say.AND_DAMAGE_LEFT(fixable=fixable) if outcome.repairs else "", left
    elif document.recipe.choices or document.recipe.guess or document.recipe.confirmed:
        tone, counts = "good" if findings.outcome else "accent", ""
        wrong = say.DONE(outcome.repairs) if outcome.repairs else say.NOTHING_CHANGED()
        if outcome.restored:
            notes.append(say.GUESSES(outcome.restored))
    elif diagnosis.verdict is Verdict.DOUBTFUL and diagnosis.headline and not outcome.repairs:
        counts = ""  # its container knows that the text is wrong, and there is nothing to offer
    else:
        tone = "good" if diagnosis.verdict is Verdict.SOUND and not outcome.repairs else "accent"
        counts = say.ALL_FIXABLE(outcome.repairs) if outcome.repairs else ""
    return Notice(tone, say.WITH_COUNTS(wrong=wrong, counts=counts).strip(), [*notes, *remarks])


def _about_letters(document: Document, diagnosis: Diagnosis, table: ByTable) -> Notice | None:
    """None once the table leaves nothing to do."""
    if document.offers_a_table:
        sure = verdicts.percent(diagnosis.table.probability if diagnosis.table else diagnosis.best.confidence)
        story = [say.READ_AS(story=table.wording())] if table.wording else []
        return Notice("warning", say.SWAPPED(sure=sure), story)
    if table.unsure:
        sentence = say.WITH_COUNTS(wrong=say.PUT_BACK(), counts=say.UNSURE_LETTERS(len(table.unsure)))
        return Notice("warning", sentence, [say.HOW_TO_FINISH()])
    return None


def _what_is_wrong(document: Document, diagnosis: Diagnosis, garbled_columns: int) -> tuple[str, list[str]]:
    chosen = document.recipe.reading
    if document.letter_table:
        return say.PUT_BACK(), [say.KEEP_TABLE()] if document.recipe.pins else []
    if chosen and (diagnosis.is_held or chosen.sections != diagnosis.best.sections):
        return say.YOU_CHOSE(), [say.READ_AS(story=short_story(chosen))]
    return what_is_wrong(diagnosis, garbled_columns)


def _what_is_left(document: Document, diagnosis: Diagnosis, outcome: Survey) -> list[str]:
    """A doubtful repair that was turned down leaves no damage: the text was meant that way."""
    answers = document.findings.answers.given
    meant = sum(
        len(asked.spans)
        for asked, text in answers.items()
        if asked.doubt is Doubt.OFFERED and text == asked.before
    )
    notes = [say.LEFT_OUT(outcome.offers - meant)] if outcome.offers > meant else []
    queue, recipe = document.findings.queue, document.recipe
    if queue and queue.is_partial and not (recipe.guess or recipe.choices.all_doubtful):
        notes.append(say.MORE_UNLISTED())
    if outcome.junk and AS_IS in document.recipe.columns.values():  # a repair may fit those words
        notes, outcome = [*notes, say.GARBLED_WITH_COLUMNS_LEFT(outcome.junk)], replace(outcome, junk=0)
    return notes if is_whole(outcome) else [*notes, *notes_on(replace(diagnosis, remarks=()), outcome)]
