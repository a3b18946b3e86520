"""What a checker sees."""

from __future__ import annotations

from typing import NamedTuple


class Graph(NamedTuple):
    """The whole problem. Vertices are numbered from 0, and each list has an item for each."""

    names: list[str]
    #: By port.
    neighbours: list[list[int]]
    #: Each is None under --ids none.
    ids: list[int]
    is_root: list[bool]
    inputs: list[str]
    #: By port.
    weights: list[list[float]]
    params: dict[str, str]
    iterations: int | None

    @property
    def vertices(self) -> range:
        return range(len(self.names))

    @property
    def edges(self) -> list[tuple[int, int]]:
        """Each edge once."""
        return [(v, u) for v in self.vertices for u in self.neighbours[v] if v < u]
