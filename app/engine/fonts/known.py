"""Every known table. One line here adds a table to the whole product."""

from mojiscope.engine.fonts.table import KnownTable

KNOWN_TABLES: list[KnownTable] = []
