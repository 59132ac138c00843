"""An archive with workbooks, documents or mail in it. Their parts are listed among its own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mojiscope.engine.containers.container import Container, Copies, Part
from mojiscope.engine.containers.spool import Spool
from mojiscope.engine.messages import containers as say
from mojiscope.engine.output.read_back import ReadBackError
from mojiscope.engine.text.source import Progress, Source, blocks_of


class Nested(Container):
    def __init__(self, outer: Container, inners: Mapping[Part, Container]) -> None:
        super().__init__(outer.source)
        self.title, self.obstacle, self.remarks = outer.title, outer.obstacle, list(outer.remarks)
        self.outer, self._inners, self.reader = outer, inners, outer.reader
        self._listed_as: dict[Part, Part] = {}
        for member in outer.parts:
            if member not in inners:
                self.parts.append(member)
                continue
            inner = inners[member]
            self.remarks += filter(None, [*inner.remarks, inner.obstacle])
            for part in () if inner.obstacle else inner.parts:
                name = say.INSIDE(outer=member.name, inner=part.name) if outer.parts[1:] else part.name
                self.parts.append(self._listed_as.setdefault(part, replace(part, name=name)))

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        return self.outer.blocks(self.outer_copies(copies, told, progress), told, progress)

    def written(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        """Each is read back by itself, the inner ones first."""
        return self.outer.written(self.outer_copies(copies, told, progress), told, progress)

    def outer_copies(self, copies: Copies, told: list[str], progress: Progress) -> Copies:
        found, spool = {part: copies[part] for part in self.outer.parts if part in copies}, Spool()
        for member, inner in self._inners.items():
            listed = ((part, self._listed_as.get(part)) for part in inner.parts)
            if own := {part: copies[other] for part, other in listed if other and other in copies}:
                try:
                    found[member] = spool.add(blocks_of(inner.written(own, told, progress)))
                except ReadBackError as error:
                    raise ReadBackError(
                        say.INSIDE(outer=member.name, inner=error.place), error.reason
                    ) from error
        return found
