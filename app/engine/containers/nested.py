"""An archive or a compressed file with others of parts in it. Their parts are listed among its own."""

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
        # A compressed tar is spoken of as a tar.
        main = inners[outer.parts[0]] if outer.is_transparent else outer
        self.title, self.obstacle, self.reader = main.title, main.obstacle, main.reader
        self.holds_files, self.remarks = main.holds_files, list(outer.remarks)
        self._outer, self._inners = outer, inners
        self._listed_as: dict[Part, Part] = {}
        for member in outer.parts:
            if member not in inners:
                self.parts.append(member)
                continue
            inner = inners[member]
            obstacle = None if inner is main else inner.obstacle
            self.remarks += filter(None, [*inner.remarks, obstacle])
            for part in () if obstacle else inner.parts:
                name = say.INSIDE(outer=member.name, inner=part.name) if len(outer.parts) > 1 else part.name
                self._listed_as[part] = replace(part, name=name, member=member.member or part.member)
                self.parts.append(self._listed_as[part])

    def blocks(self, copies: Copies, told: list[str], progress: Progress) -> Iterator[bytes]:
        return self._outer.blocks(self._outer_copies(copies, told, progress), told, progress)

    def written(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        """Each is read back by itself, the inner ones first."""
        return self._outer.written(self._outer_copies(copies, told, progress), told, progress)

    def unpacked(self, copies: Copies, told: list[str], progress: Progress) -> Source:
        return self._outer.unpacked(self._outer_copies(copies, told, progress), told, progress)

    def _outer_copies(self, copies: Copies, told: list[str], progress: Progress) -> Copies:
        found, spool = {part: copies[part] for part in self._outer.parts if part in copies}, Spool()
        for member, inner in self._inners.items():
            listed = ((part, self._listed_as.get(part)) for part in inner.parts)
            if own := {part: copies[other] for part, other in listed if other and other in copies}:
                try:
                    found[member] = spool.add(blocks_of(inner.written(own, told, progress)))
                except ReadBackError as error:
                    if self._outer.is_transparent:
                        raise
                    raise ReadBackError(
                        say.INSIDE(outer=member.name, inner=error.place), error.reason
                    ) from error
        return found
