"""Names a place by the number that it has on screen: its row in a table, and its line in a text."""

from mojiscope.engine.doors.viewing import SourceError
from mojiscope.engine.messages.window import panels as say
from mojiscope.widgets.panes.sheet import Sheet


def place_name(sheet: Sheet, place: int) -> str:
    try:
        if sheet.table:
            return say.AT_ROW(number=sheet.table.cell_at(min(place, sheet.size - 1))[0] + 1)
        line = sheet.document.findings.lines.number_at(place)
    except SourceError:  # the document's watch reports it
        return ""
    return say.AT_LINE(number=line) if line else say.LINE_NOT_COUNTED()
