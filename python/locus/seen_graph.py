"""Keeps the graph that a checker sees up to date, at a cost that follows what has changed."""

from __future__ import annotations

from bisect import bisect_left, insort
from sys import getrefcount
from typing import Any

from .checking import Graph
from .loading import Record

_STANDINGS = ("stopped", "down", "byzantine", "absent")


class SeenGraph:
    def __init__(self, problem: Record) -> None:
        blank: list[Any] = [None] * len(problem["names"])
        self.graph = Graph(**problem, ports=blank[:], neighbours=blank[:], weights=blank[:])
        #: In order, so that a set's own order does not depend on how it came about.
        self._members: dict[str, list[int]] = {name: [] for name in _STANDINGS}
        self._own_holders = self._holders()

    def update(self, vertices: list[int], network: Record) -> None:
        """`network` has the links and standings of these vertices."""
        fields: dict[str, Any] = {}
        if self._holders() != self._own_holders:
            # What the checker has kept must stay as it was.
            self.graph = self.graph._replace(ports=list(self.graph.ports),
                                             neighbours=list(self.graph.neighbours),
                                             weights=list(self.graph.weights))
        graph: Any = self.graph
        for v, ends, weights in zip(vertices, network["ports"], network["weights"]):
            graph.ports[v] = ends
            graph.neighbours[v] = [u for u in ends if u is not None]
            graph.weights[v] = [weight for u, weight in zip(ends, weights) if u is not None]
        for name, members in self._members.items():
            before = getattr(graph, name).intersection(vertices)
            now = {vertices[place] for place in network[name]}
            if before == now:
                continue
            for v in before - now:
                del members[bisect_left(members, v)]
            for v in sorted(now - before):
                insort(members, v)
            is_down = name == "absent" and members == self._members["down"]
            fields[name] = fields.get("down", graph.down) if is_down else frozenset(members)
        if fields:
            self.graph = graph._replace(**fields)

    def _holders(self) -> tuple[int, ...]:
        return (getrefcount(self.graph), getrefcount(self.graph.ports),
                getrefcount(self.graph.neighbours), getrefcount(self.graph.weights))
