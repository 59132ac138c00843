"""Reads the tables of a PostgreSQL database from its catalogue."""

from mojiscope.engine.containers.servers.schema import Column, ForeignKey, Query, Relation, Unique
from mojiscope.engine.messages import databases as say

# A partitioned table is read and updated as a whole, and one that others inherit from by itself.
_TABLES = """SELECT c.oid, nspname, relname,
    format('%s%I.%I', CASE relkind WHEN 'r' THEN 'ONLY ' END, nspname, relname),
    greatest(reltuples, 0)::bigint,
    has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
        AND NOT row_security_active(c.oid),
    relhassubclass OR EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'
    AND NOT EXISTS (
        SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
    ORDER BY 2, 3"""
_COLUMNS = """WITH RECURSIVE base (own, oid, typmod) AS (
        SELECT oid, oid, -1 FROM pg_type WHERE typtype <> 'd' UNION ALL
        SELECT t.oid, base.oid, greatest(typtypmod, typmod) FROM pg_type t JOIN base ON own = typbasetype)
    SELECT attrelid, attnum, attname, quote_ident(attname),
    CASE t.typtype WHEN 'e' THEN 'enum' ELSE t.typname END, greatest(atttypmod, typmod) - 4,
    CASE WHEN attcollation <> t.typcollation THEN attcollation::regcollation::text END,
    own <> t.oid OR EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND deptype = 'n'
        AND (refobjid, refobjsubid) = (attrelid, attnum) AND classid <> 'pg_constraint'::regclass)
    FROM pg_attribute JOIN base ON own = atttypid JOIN pg_type t ON t.oid = base.oid
    WHERE attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attrelid, attnum"""
_INDEXES = """SELECT indrelid, relname, (indkey::int2[])[0:indnkeyatts - 1],
    ARRAY(SELECT refobjsubid FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = indexrelid
        AND refobjid = indrelid AND refobjsubid > 0 AND indexprs IS NOT NULL),
    indpred IS NULL AND indisvalid AND NOT EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (indkey) AND NOT attnotnull)
    FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indisunique
    ORDER BY NOT indisprimary, relname"""
_REFERENCES = """SELECT conname, confrelid, confkey, conrelid, conkey,
    format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname),
    format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(oid))
    || coalesce(format(' COMMENT ON CONSTRAINT %I ON %s IS ', conname, conrelid::regclass)
        || quote_literal(obj_description(oid, 'pg_constraint')) || ';', '')
    FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 ORDER BY conname"""
_TRIGGERS = """SELECT coalesce(pg_partition_root(tgrelid)::oid, tgrelid), tgname FROM pg_trigger
    WHERE NOT tgisinternal AND tgtype & 16 > 0 AND tgenabled IN ('O', 'A')
    UNION SELECT ev_class, rulename FROM pg_rewrite WHERE ev_type = '2' ORDER BY 2"""
_CHECKS = "SELECT conrelid, conname, conkey FROM pg_constraint WHERE contype IN ('c', 'x') ORDER BY conname"
# With no default partition, a repaired key may fit none. A key's columns depend on their own table.
_PARTITION_KEYS = """SELECT root.attrelid, root.attnum FROM pg_partitioned_table
    JOIN pg_depend ON classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'i'
        AND objid = partrelid AND refobjid = partrelid
    JOIN pg_attribute own ON (own.attrelid, own.attnum) = (objid, objsubid)
    JOIN pg_attribute root ON (root.attrelid, root.attname) = (pg_partition_root(partrelid), own.attname)
    WHERE partstrat <> 'h' AND partdefid = 0"""
_STORED_VIEWS = """WITH RECURSIVE uses AS (
        SELECT DISTINCT refobjid AS used, ev_class AS view FROM pg_depend JOIN pg_rewrite r ON r.oid = objid
        WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass),
    reaches AS (
        TABLE uses UNION SELECT reaches.used, uses.view FROM reaches JOIN uses ON uses.used = reaches.view)
    SELECT used, view::regclass::text FROM reaches JOIN pg_class c ON c.oid = view
    WHERE relkind = 'm' ORDER BY 2"""
_TEXTS = ("text", "varchar", "bpchar", "citext", "xml", "enum")
_JSON, _ARRAYS = ("json", "jsonb"), ("_text", "_varchar", "_bpchar", "_citext")


class Catalogue:
    def __init__(self, query: Query, encoding: str) -> None:
        self.relations: dict[int, Relation] = {}
        self.foreign_keys: list[ForeignKey] = []
        self.remarks: list[str] = []
        self._query, self._in_families = query, set[Relation]()
        self._columns: dict[tuple[int, int], Column] = {}
        self._read_tables()
        self._read_columns(encoding)
        self._read_indexes()
        self._read_rules()

    def _read_tables(self) -> None:
        for number, schema, table, quoted, count, is_readable, has_family in self._query(_TABLES):
            name = table if schema == "public" else f"{schema}.{table}"
            if not is_readable:
                self.remarks.append(say.TABLE_UNREAD(name=name, cause=say.NO_RIGHT()))
                continue
            self.relations[number] = Relation(name, quoted, count)
            if has_family:
                self._in_families.add(self.relations[number])

    def _read_columns(self, encoding: str) -> None:
        for table, number, name, quoted, kind, length, collation, is_rigid in self._query(_COLUMNS):
            if not (relation := self.relations.get(table)):
                continue
            column = Column(relation, name, quoted, kind, kind in (*_TEXTS, *_JSON, *_ARRAYS), encoding)
            column.collation = collation or ""
            column.length = length if kind in _TEXTS and length > 0 else None
            column.structure = "json" if kind in _JSON else "array" if kind in _ARRAYS else None
            column.obstacle = say.FIXED_VALUES() if kind == "enum" else None
            column.is_rigid = is_rigid or relation in self._in_families
            relation.columns.append(column)
            self._columns[table, number] = column
        for table, number in self._query(_PARTITION_KEYS):
            if key := self._columns.get((table, number)):
                key.obstacle = say.CHOOSES_PARTITION()

    def _read_indexes(self) -> None:
        for table, name, plain, computed, is_total in self._query(_INDEXES):
            if not (relation := self.relations.get(table)):
                continue
            found = [
                self._columns.get((table, number)) for number in dict.fromkeys([*plain, *computed]) if number
            ]
            columns = list(filter(None, found))
            if len(columns) < len(found) or not columns:
                relation.warnings.append(say.CHECKS_APPLY(name=name))
                continue
            relation.uniques.append(Unique(name, columns, [None] * len(columns), bool(computed)))
            if is_total and not computed and not relation.key:
                relation.key = columns

    def _read_rules(self) -> None:
        for name, parent, referred, child, referring, drop, add in self._query(_REFERENCES):
            pairs = [
                (self._columns.get((parent, first)), self._columns.get((child, second)))
                for first, second in zip(referred, referring, strict=True)
            ]
            self.foreign_keys.append(ForeignKey(name, pairs, drop, add))
        for table, name in self._query(_TRIGGERS):
            if relation := self.relations.get(table):
                relation.warnings.append(say.TRIGGER_FIRES(name=name, table=relation.name))
        for table, name in self._query(_STORED_VIEWS):
            if relation := self.relations.get(table):
                relation.warnings.append(say.REFRESH_VIEW(name=name))
        for table, name, numbers in self._query(_CHECKS):
            columns = filter(None, (self._columns.get((table, number)) for number in numbers or ()))
            if any(column.is_text for column in columns):
                self.relations[table].warnings.append(say.CHECKS_APPLY(name=name))
