"""Says what reading a copy back has shown."""

from mojiscope.engine.messages import review as say
from mojiscope.engine.output.read_back import Checked


def checked_in_words(checked: Checked) -> list[str]:
    """Nothing for plain text, which has no structure for a reader to find."""
    if not checked.values:
        return [say.SAME_STRUCTURE()] if checked.reader else []
    is_table = checked.reader == "csv"
    changed = (say.CELLS_CHANGED if is_table else say.VALUES_CHANGED)(checked.values)
    if checked.columns:
        changed = (say.IN_COLUMNS if is_table else say.IN_FIELDS)(len(checked.columns), changed=changed)
    if checked.texts:
        changed = say.AND_OTHER_PARTS(checked.texts, changed=changed)
    return [say.ALL_ELSE_IDENTICAL(changed=changed)]
