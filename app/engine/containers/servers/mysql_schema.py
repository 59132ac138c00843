"""Reads the tables of a MySQL or MariaDB database from its information schema."""

import re
from itertools import groupby
from operator import itemgetter

from mojiscope.engine.containers.servers.schema import Column, ForeignKey, Query, Relation, Unique
from mojiscope.engine.formats.data.mysql import MySql
from mojiscope.engine.messages import databases as say

_TABLES = """SELECT t.table_name, t.table_rows, t.table_type, e.transactions FROM information_schema.tables t
    LEFT JOIN information_schema.engines e ON e.engine = t.engine
    WHERE t.table_schema = DATABASE() AND t.table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') ORDER BY 1"""
_COLUMNS = """SELECT table_name, column_name, data_type, character_set_name, collation_name,
    character_maximum_length, extra FROM information_schema.columns
    WHERE table_schema = DATABASE() ORDER BY ordinal_position"""
_INDEXES = """SELECT table_name, index_name, non_unique, index_type, column_name, sub_part, nullable
    FROM information_schema.statistics WHERE table_schema = DATABASE()
    ORDER BY CAST(table_name AS BINARY), index_name <> 'PRIMARY', index_name, seq_in_index"""
_REFERENCES = """SELECT table_schema = DATABASE(), table_name, constraint_name, column_name,
    referenced_table_schema = DATABASE(), referenced_table_name, referenced_column_name
    FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL
    AND DATABASE() IN (table_schema, referenced_table_schema) ORDER BY 1, 2, 3, ordinal_position"""
_TRIGGERS = """SELECT event_object_table, trigger_name FROM information_schema.triggers
    WHERE event_object_schema = DATABASE() AND event_manipulation = 'UPDATE'"""
_COMPUTED = re.compile(r"(?:VIRTUAL|STORED|PERSISTENT) GENERATED|ROW (?:START|END)", re.IGNORECASE)
_DEPENDS = re.compile(r"GENERATED ALWAYS AS (.*)|PARTITION BY (.*)|KEY `.*` (\(\(.*)")
_PARTITION_KEY = re.compile(r"PARTITION BY (?:LIST|RANGE) +COLUMNS\((.*)")
_TAKES_THE_REST = re.compile(r"` DEFAULT ENGINE|LESS THAN \(MAXVALUE")
_CHECK = re.compile(r"(?:CONSTRAINT )?`(.*?)` .*\bCHECK \((?!json_valid)")


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


class Catalogue:
    def __init__(self, query: Query, errors: type[Exception]) -> None:
        self.relations: dict[str, Relation] = {}
        self.definitions: dict[Relation, list[str]] = {}
        """Of its columns and keys, and last its options."""
        self.stamps: dict[Relation, list[str]] = {}
        """The columns that an UPDATE sets to the time."""
        self.foreign_keys: list[ForeignKey] = []
        self.alike: list[list[Column]] = []
        self.remarks: list[str] = []
        self._query, self._errors = query, errors
        self._columns: dict[tuple[str, str], Column] = {}
        self._read_tables()
        self._read_columns()
        self._read_indexes()
        self._read_references()
        self._read_triggers()

    def definition_of(self, relation: Relation, start: str) -> str:
        return next(line for line in self.definitions[relation] if line.startswith(f"{start} "))

    def _read_tables(self) -> None:
        for name, count, _, has_transactions in self._query(_TABLES):
            relation = Relation(name, quoted(name), int(count or 0))
            try:
                ((_, create),) = self._query(f"SHOW CREATE TABLE {relation.quoted}")
                self._query(f"SELECT * FROM {relation.quoted} LIMIT 0")
            except self._errors as error:
                if error.args[0] not in (1142, 1143):  # no right to read it
                    raise
                self.remarks.append(say.TABLE_UNREAD(name=name, cause=error.args[-1]))
                continue
            body, _, options = create.partition("(\n  ")[2].partition("\n)")
            self.relations[name], self.stamps[relation] = relation, []
            self.definitions[relation] = [*body.split(",\n  "), options]
            checks = filter(None, map(_CHECK.match, self.definitions[relation]))
            relation.warnings += [say.CHECKS_APPLY(name=check[1]) for check in checks]
            if has_transactions != "YES":
                relation.warnings.append(say.NO_TRANSACTIONS(table=name))

    def _read_columns(self) -> None:
        for table, name, kind, charset, collation, length, extra in self._query(_COLUMNS):
            if not (relation := self.relations.get(table)) or _COMPUTED.search(extra):
                continue
            if "on update" in extra.lower():
                self.stamps[relation].append(quoted(name))
            is_text = kind == "json" or charset not in (None, "binary")
            column = Column(
                relation, name, quoted(name), kind, is_text, MySql.charset_of(charset or "utf8mb4")
            )
            column.collation, column.length = collation or "", int(length) if length else None
            if kind == "json" or "json_valid(" in self.definition_of(relation, column.quoted):
                column.structure = "json"
            column.obstacle = say.FIXED_VALUES() if kind in ("enum", "set") else None
            whole = "\n".join(self.definitions[relation])
            if column.quoted in "".join(_PARTITION_KEY.findall(whole)) and not _TAKES_THE_REST.search(whole):
                column.obstacle = say.CHOOSES_PARTITION()
            column.is_rigid = "WITH SYSTEM VERSIONING" in whole or any(
                column.quoted in "".join(uses) for uses in _DEPENDS.findall(whole)
            )
            relation.columns.append(column)
            self._columns[table, name.lower()] = column

    def _read_indexes(self) -> None:
        for (table, name, is_plain, kind), rows in groupby(self._query(_INDEXES), itemgetter(0, 1, 2, 3)):
            parts = [(self._columns.get((table, str(row[4]).lower())), row[5], row[6]) for row in rows]
            columns = [column for column, _, _ in parts if column]
            if kind == "FULLTEXT":
                self.alike.append(columns)
            if is_plain != "0" or not (relation := self.relations.get(table)):
                continue
            if len(columns) < len(parts):
                relation.warnings.append(say.CHECKS_APPLY(name=name))
                continue
            prefixes = [int(prefix) if prefix else None for _, prefix, _ in parts]
            relation.uniques.append(Unique(name, columns, prefixes))
            if not relation.key and not any(may_be_null for _, _, may_be_null in parts):
                relation.key = columns

    def _read_triggers(self) -> None:
        """The server lists none to a user who may not make them."""
        for table, name in self._query(_TRIGGERS):
            if table in self.relations:
                self.relations[table].warnings.append(say.TRIGGER_FIRES(name=name, table=table))
        ((database,),) = self._query("SELECT DATABASE()")
        places = (f"ON {place} TO" for place in ("*.*", f"{quoted(database)}.*"))
        may_see = re.compile(rf"(?:ALL PRIVILEGES|TRIGGER)[^`]*(?:{'|'.join(map(re.escape, places))})")
        if not any(may_see.search(grant.replace("\\_", "_")) for (grant,) in self._query("SHOW GRANTS")):
            for relation in self.relations.values():
                relation.warnings.append(say.TRIGGERS_UNSEEN())

    def _read_references(self) -> None:
        for (is_ours, table, name), rows in groupby(self._query(_REFERENCES), itemgetter(0, 1, 2)):
            pairs = [
                (
                    self._columns.get((parent, referred.lower())) if is_parent_ours == "1" else None,
                    self._columns.get((table, referring.lower())) if is_ours == "1" else None,
                )
                for *_, referring, is_parent_ours, parent, referred in rows
            ]
            relation = self.relations.get(table) if is_ours == "1" else None
            definition = self.definition_of(relation, f"CONSTRAINT {quoted(name)}") if relation else ""
            alter = f"ALTER TABLE {quoted(table)}"
            self.foreign_keys.append(
                ForeignKey(
                    name, pairs, f"{alter} DROP FOREIGN KEY {quoted(name)};", f"{alter} ADD {definition};"
                )
            )
            self.alike += [[parent, child] for parent, child in pairs if parent and child]
