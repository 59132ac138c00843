"""Turns the copy of a table into an Excel workbook, where the copy's name asks for one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from mojiscope.engine.charsets.encoding import Encoding
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.formats.data.tables import Delimited
from mojiscope.engine.formats.known import syntax_of
from mojiscope.engine.output.table_sheet import sheet_of
from mojiscope.engine.output.xlsx import workbook_blocks
from mojiscope.engine.text.checkpoints import decoded, head_of
from mojiscope.engine.text.source import Progress


@dataclass(frozen=True)
class AsWorkbook:
    target: PurePath
    encoding: Encoding
    """That of the copy."""
    suffix: str
    """What its format is recognised by."""
    refusal: Exception
    """For a copy that is no table."""

    def blocks(self, blocks: Iterable[bytes], progress: Progress) -> Iterator[bytes]:
        copy = Spool().add(blocks)
        table = syntax_of(head_of(copy, self.encoding), self.suffix)
        if not isinstance(table, Delimited):
            raise self.refusal
        sheet = sheet_of(self.target.stem, table, lambda: decoded(copy, self.encoding, progress))
        yield from workbook_blocks([sheet], progress)
