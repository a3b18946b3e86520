"""What a checker sees."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

#: What a checker's file may define.
CHECKER_FUNCTIONS = ("check", "invariant", "eventually", "measure", "Specification")


class Graph(NamedTuple):
    """The whole problem, with the network as it is at the moment.

    Vertices are numbered from 0, and each list has an item for every one that ever exists.
    """

    names: list[str]
    #: Those that it has now, in the order of its ports.
    neighbours: list[list[int]]
    #: Each is None under --ids none.
    ids: list[int]
    is_root: list[bool]
    inputs: list[str]
    #: In the same order as the neighbours.
    weights: list[list[float]]
    params: dict[str, str]
    iterations: int | None
    #: By port, the neighbour, or None where the link is down.
    ports: Sequence[Sequence[int | None]] = ()
    stopped: frozenset[int] = frozenset()
    #: Those that have crashed and not come back, and the absent.
    down: frozenset[int] = frozenset()
    byzantine: frozenset[int] = frozenset()
    #: Those that have left, or not yet joined.
    absent: frozenset[int] = frozenset()
    #: By class name, the vertices that run it. Empty without --roles.
    roles: Mapping[str, list[int]] = {}

    @property
    def vertices(self) -> Sequence[int]:
        """Those that are not absent."""
        everyone = range(len(self.names))
        return [v for v in everyone if v not in self.absent] if self.absent else everyone

    @property
    def correct(self) -> list[int]:
        """Those that are neither stopped, down nor Byzantine."""
        faulty = self.stopped | self.down | self.byzantine
        return [v for v in self.vertices if v not in faulty]

    @property
    def edges(self) -> list[tuple[int, int]]:
        """Each edge once."""
        return [(v, u) for v in self.vertices for u in self.neighbours[v] if v < u]
