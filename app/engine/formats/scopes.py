"""Numbers the objects, mappings or sections of a file, in each of which no two keys may be the same."""

from collections.abc import Iterator


class Scopes:
    """Those that are open at some place. It goes from page to page with whoever reads them."""

    def __init__(self) -> None:
        self._depths, self._numbers, self._count = [0], [0], 0

    def __iter__(self) -> Iterator[int]:
        return iter(self._numbers)

    @property
    def current(self) -> int:
        return self._numbers[-1]

    def open(self, depth: int | None = None) -> None:
        self._count += 1
        self._depths.append(self._depths[-1] + 1 if depth is None else depth)
        self._numbers.append(self._count)

    def close(self) -> None:
        """The outermost gives way to another, since a page may start inside any."""
        if len(self._numbers) > 1:
            del self._depths[-1], self._numbers[-1]
        else:
            self._numbers[0] = self._count = self._count + 1

    def close_beyond(self, depth: int) -> None:
        while self._depths[-1] > depth:
            self.close()

    def go_to(self, depth: int) -> None:
        """As an indentation does."""
        self.close_beyond(depth)
        if self._depths[-1] < depth:
            self.open(depth)
