"""The interface for tables that a library holds, with a format made for the purpose."""

import ast

import pytest

from mojiscope.engine.containers.container import ContainerError
from mojiscope.engine.containers.export import ContainerExport
from mojiscope.engine.containers.tables.container import Tables
from mojiscope.engine.containers.tables.table import Table
from mojiscope.engine.messages.message import Message
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.review.changes import changes_of_parts
from mojiscope.engine.settings.hints import Hints
from mojiscope.engine.text.source import BytesSource, no_progress

TOWNS = ["München", "Köln", "Düsseldorf", "Nürnberg", "Saarbrücken", "Osnabrück"]
RUSSIAN = ["Добрый вечер", "Новая книга", "Большой город", "Письмо другу", "Зимняя дорога", "Тихая река"]


def garbled(text):
    return text.encode().decode("cp1252")


class Literal(Tables):
    """A dictionary of tables, as Python writes it."""

    title, reader = Message("literal"), "ast"

    def __init__(self, **tables):
        super().__init__(BytesSource(repr(tables).encode()))
        for table in self.tables_in(self.source):
            self.add(table, no_progress)

    def tables_in(self, source):
        for name, rows in ast.literal_eval(source.read(0, source.size).decode()).items():
            yield Table(name, ["id", "name"], rows.__iter__, key=(0,))

    def write(self, changes, told, progress):
        tables = self.tables.values()
        yield repr(
            {table.name: [(*row.values,) for row in changes.all_rows(table)] for table in tables}
        ).encode()


def repaired(container, **hints):
    return ast.literal_eval(b"".join(ContainerExport(container, Hints(**hints)).blocks()).decode())


def test_only_damaged_text_changes():
    others = [(7, None), (8, ""), (9, 'a,"b"\r\nc\r'), (10, "\0\1Ã©"), (11, 2.5)]
    container = Literal(towns=[*enumerate(map(garbled, TOWNS)), *others])
    assert repaired(container) == {"towns": [*enumerate(TOWNS), *others]}


def test_bytes_are_decoded_beside_sound_text():
    rows = [*enumerate(text.encode("cp1251") for text in RUSSIAN), (9, "Noël Müller")]
    assert repaired(Literal(books=rows)) == {"books": [*enumerate(RUSSIAN), (9, "Noël Müller")]}


def test_php_lengths_are_recounted():
    def rows(texts):
        return [(at, f'a:1:{{i:0;s:{len(text.encode())}:"{text}";}}') for at, text in enumerate(texts)]

    assert repaired(Literal(options=rows(map(garbled, TOWNS)))) == {"options": rows(TOWNS)}


def test_a_reference_follows_its_key():
    container = Literal(towns=[*enumerate(map(garbled, TOWNS))], people=[(1, garbled("Köln")), (2, None)])
    towns, people = container.tables.values()
    container.links.append([(towns, 1), (people, 1)])
    copies = {container.parts[0]: next(ContainerExport(container, Hints()).treated()).copy}
    changes = container.changes(copies, no_progress)
    assert [row.new for row in changes.rows(people)] == [{1: "Köln"}]
    assert "people.name" in next(changes.notes())
    changes.keep((towns, 1), garbled("Köln"))
    assert not list(changes.rows(people))
    assert [row.number for row in changes.rows(towns)] == [0, 2, 3, 4, 5]


def test_a_report_names_the_table_column_row_and_key():
    container = Literal(towns=[*enumerate(map(garbled, TOWNS), 40)])
    change = list(changes_of_parts(ContainerExport(container, Hints())))[1]
    assert (change.after, *change.location[1:5]) == ("Köln", "towns", "name", 2, "id=41")


def test_a_copy_that_loses_a_null_is_held():
    class Careless(Literal):
        def write(self, *arguments):
            yield b"".join(super().write(*arguments)).replace(b"None", b"''")

    with pytest.raises(ReadBackError, match="row 7 of towns"):
        repaired(Careless(towns=[*enumerate(map(garbled, TOWNS)), (9, None)]))


@pytest.mark.parametrize("copy", [b"id,name\r\n1,typed\r\n", b"id,name\r\n", b"id,name\r\n1,,\r\n"])
def test_only_text_can_be_edited(copy):
    container = Literal(towns=[(1, None)])
    with pytest.raises(ContainerError):
        container.written({container.parts[0]: BytesSource(copy)}, [], no_progress)
