"""The escapes of web addresses."""

import re

from mojiscope.engine.formats.escapes.escaping import Escaping

PERCENT_CHARACTER = r"%(?:[cd][0-9a-f]|e[0-9a-f]%[89ab][0-9a-f]|f[0-4](?:%[89ab][0-9a-f]){2})%[89ab][0-9a-f]"


class Percent(Escaping):
    """UTF-8 in an address. A changed link may be a broken one."""

    pattern = re.compile(f"({PERCENT_CHARACTER})", re.IGNORECASE)
    is_sure = False

    def read(self, escape: str) -> str:
        return bytes.fromhex(escape.replace("%", "")).decode(errors="ignore") or escape

    def style_of(self, escapes: list[str]) -> str:
        return "x" if "".join(escapes).islower() else "X"

    def spell(self, character: str, style: str) -> str:
        return "".join(f"%{byte:02{style}}" for byte in character.encode(errors="surrogateescape"))
