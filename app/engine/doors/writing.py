"""To write copies and reports, of one file or of many."""

from mojiscope.engine.batch.details import not_text
from mojiscope.engine.batch.extraction import Extracted, extract
from mojiscope.engine.batch.folders import Entry, free_name, is_backup, list_files
from mojiscope.engine.batch.names import Renaming, propose_names, rename_all, undoing, with_names
from mojiscope.engine.batch.outcomes import Job, Outcome, Plan, Status, tally
from mojiscope.engine.batch.report_file import KeptChanges, check_unused
from mojiscope.engine.batch.sisters import saved_beside, saved_in_place
from mojiscope.engine.batch.suffixes import Packing, packing_for
from mojiscope.engine.batch.treatment import treat_all
from mojiscope.engine.batch.undoing import Replaced
from mojiscope.engine.charsets.catalogue import for_writing
from mojiscope.engine.charsets.typed_names import meant_by
from mojiscope.engine.containers.archive import names_alone, steps_as_read
from mojiscope.engine.containers.compression import compression_named
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.output.export import Export
from mojiscope.engine.output.losses import Loss, LossError, with_stand_ins
from mojiscope.engine.output.nearest import substitute
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.output.saving import (
    TargetExistsError,
    TargetIsOriginalError,
    check_target,
    link_warning,
    save_copy,
    save_file,
    save_over_original,
)
from mojiscope.engine.review.changes import changes_of, changes_of_parts
from mojiscope.engine.review.checked import checked_in_words
from mojiscope.engine.review.report import Row, report_writer

__all__ = [
    "ContainerExport",
    "Entry",
    "Export",
    "ExportOptions",
    "Extracted",
    "Job",
    "KeptChanges",
    "Loss",
    "LossError",
    "Outcome",
    "Packing",
    "Plan",
    "ReadBackError",
    "Renaming",
    "Replaced",
    "Row",
    "Status",
    "TargetExistsError",
    "TargetIsOriginalError",
    "changes_of",
    "changes_of_parts",
    "check_target",
    "check_unused",
    "checked_in_words",
    "compression_named",
    "extract",
    "for_writing",
    "free_name",
    "is_backup",
    "link_warning",
    "list_files",
    "meant_by",
    "names_alone",
    "not_text",
    "packing_for",
    "propose_names",
    "rename_all",
    "report_writer",
    "save_copy",
    "save_file",
    "save_over_original",
    "saved_beside",
    "saved_in_place",
    "steps_as_read",
    "substitute",
    "tally",
    "treat_all",
    "undoing",
    "with_names",
    "with_stand_ins",
]  # fmt: skip
