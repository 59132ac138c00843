"""To open a file, diagnose it, and show any part of it."""

from mojiscope.engine.charsets.catalogue import ENCODINGS, UTF_8, for_reading
from mojiscope.engine.charsets.encoding import Encoding, has_undecodable, with_replacements
from mojiscope.engine.charsets.languages import LANGUAGES
from mojiscope.engine.containers.container import Container, ContainerError, Part
from mojiscope.engine.containers.known import container_of
from mojiscope.engine.containers.tables.audio.album import Album
from mojiscope.engine.containers.tables.dbase.container import DBase
from mojiscope.engine.containers.tables.dbase.sisters import with_its_text
from mojiscope.engine.detect.diagnosis import Diagnosis, Verdict
from mojiscope.engine.fields.places import is_a_sheet, syntax_in
from mojiscope.engine.fields.table import Cell, Columns, Table
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.syntax import Syntax
from mojiscope.engine.output.losses import character_name
from mojiscope.engine.repair.edits import Edit
from mojiscope.engine.repair.leftovers import junk_left, junk_places
from mojiscope.engine.review.counts import count_bytes, count_matches, is_whole, notes_on
from mojiscope.engine.review.explanation import explanation_of
from mojiscope.engine.review.opening import diagnose_opened, prepare_pages, prepare_to_show
from mojiscope.engine.review.plain_verdict import plain_summary, short_story, what_is_wrong
from mojiscope.engine.review.previews import Line, as_garbled, preview_file
from mojiscope.engine.review.rows import Rows, damaged_lines, leftovers
from mojiscope.engine.review.stages import Stage, stages_of
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.settings.settings import Settings
from mojiscope.engine.text.lines import Lines
from mojiscope.engine.text.navigation import (
    Landmark,
    differing,
    find_bytes,
    find_text,
    first_place_of_interest,
    next_landmark,
)
from mojiscope.engine.text.passage import Passage
from mojiscope.engine.text.pieces import restored_letters
from mojiscope.engine.text.reading import Reading
from mojiscope.engine.text.source import BytesSource, FileSource, Source, SourceError, Span
from mojiscope.engine.text.survey import MAP_CELLS, Survey

__all__ = [
    "ENCODINGS",
    "LANGUAGES",
    "MAP_CELLS",
    "UTF_8",
    "Album",
    "BytesSource",
    "Cell",
    "Columns",
    "Container",
    "ContainerError",
    "DBase",
    "Delimited",
    "Diagnosis",
    "Edit",
    "Encoding",
    "FileSource",
    "Hints",
    "Landmark",
    "Line",
    "Lines",
    "Part",
    "Passage",
    "Reading",
    "Rows",
    "Settings",
    "Source",
    "SourceError",
    "Span",
    "Stage",
    "Survey",
    "Syntax",
    "Table",
    "Verdict",
    "as_garbled",
    "character_name",
    "container_of",
    "count_bytes",
    "count_matches",
    "damaged_lines",
    "diagnose_opened",
    "differing",
    "explanation_of",
    "find_bytes",
    "find_text",
    "first_place_of_interest",
    "for_reading",
    "has_undecodable",
    "is_a_sheet",
    "is_whole",
    "junk_left",
    "junk_places",
    "leftovers",
    "next_landmark",
    "notes_on",
    "plain_summary",
    "prepare_pages",
    "prepare_to_show",
    "preview_file",
    "restored_letters",
    "short_story",
    "stages_of",
    "syntax_in",
    "what_is_wrong",
    "with_its_text",
    "with_replacements",
]  # fmt: skip
