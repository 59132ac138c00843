"""`convert --from` of one plain file, which starts as fast as it can: scripts call it in place of iconv."""

import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from mojiscope.cli import options, pipes
from mojiscope.cli.progress import progress_bar
from mojiscope.engine.batch.direct import direct_blocks
from mojiscope.engine.batch.stopping import on_stop
from mojiscope.engine.batch.suffixes import packing_for
from mojiscope.engine.charsets.catalogue import for_reading
from mojiscope.engine.output.options import ExportOptions
from mojiscope.engine.output.saving import save_copy
from mojiscope.engine.text.source import FileSource

_UNDERSTOOD = {"paths", "source", "output", "force", "quiet"}


def convert_directly(export: ExportOptions, arguments: Mapping[str, Any]) -> bool:
    """False, with nothing written, if there is any more to do or to say. The engine then starts afresh."""
    paths, label, output = arguments["paths"], arguments["source"], arguments["output"] or "-"
    asks_more = export.nfc or export.line_ends != "keep" or export.on_loss == "keep-bytes"
    if not label or len(paths) > 1 or asks_more or any(map(options.is_given, arguments.keys() - _UNDERSTOOD)):
        return False
    if not isinstance(paths[0], Path):  # a database's address
        return False
    if output != "-" and (output.endswith(("/", os.sep)) or pipes.is_input(Path(output))):
        return False
    has_bom = export.target.unit > 1 if export.bom is None else export.bom
    with ExitStack() as stack:
        stack.callback(on_stop(sys.exit))
        try:
            source = stack.enter_context(
                FileSource(pipes.spooled_input() if paths == [Path("-")] else paths[0])
            )
            encoding, progress = for_reading(label, source.read(0, 4)), stack.enter_context(progress_bar("B"))
            blocks = direct_blocks(source, encoding, export.target, has_bom, progress)
            blocks = packing_for(source, Path(output), export.target).packed(blocks, progress)
            if output == "-":
                pipes.write_out(blocks)
            else:
                save_copy(source, blocks, Path(output), arguments["force"])
        except (OSError, ValueError):
            return False
    return True
