"""Gallager, Humblet and Spira's minimum spanning tree, in at most 2m + 5n log2(n) messages.

Each fragment of the tree finds its lightest outgoing edge, and connects over it. Two of one level
merge into the next level, named by that edge, the core. One of a lower level is absorbed.
Fewer than n more messages tell everybody that the tree is complete.
"""

from math import inf
from typing import Any

from locus import Needs, Vertex

Edge = tuple[float, int, int]  # its weight and its ends' ids, so that no two are equally light
NO_EDGE = (inf, -1, -1)


class GHS(Vertex):
    needs = Needs("neighbour_ids", "fifo", params={"answer": "early"},
                  example="--graph grid:4x4 --weight random --links fifo")
    must_halt = True

    def __init__(self) -> None:
        self.port_of = {(self.weights[port], min(self.id, id), max(self.id, id)): port
                        for port, id in enumerate(self.neighbour_ids)}
        self.basic = sorted(self.port_of)  # neither in the tree nor rejected
        self.branches: list[Edge] = []
        self.level = 0
        self.is_finding = False
        self.awaited = 0  # reports from its children
        self.name = self.parent = self.testing = self.best = self.towards_best = NO_EDGE

    async def run_events(self) -> list[int]:
        if self.basic:
            self.connect(self.basic[0])
        while self.branches:
            _, (kind, edge, *rest) = await self.receive(self.is_due)
            if kind == "done":
                for branch in self.branches:
                    if branch != edge:
                        self.tell(branch, "done")
                break
            getattr(self, "got_" + kind)(edge, *rest)
        return sorted(self.port_of[branch] for branch in self.branches)

    def is_due(self, message: Any) -> bool:
        """The paper puts the other messages back at the end of the queue."""
        kind, edge, *rest = message
        if kind == "connect":
            return rest[0] < self.level or edge in self.branches
        if kind == "test":  # at a lower level it may be in that fragment, and not know it yet
            return rest[0] <= self.level or "answer" in self.params
        return not (kind == "report" and edge == self.parent and self.is_finding)

    def tell(self, edge: Edge, kind: str, *rest: object) -> None:
        self.send(self.port_of[edge], (kind, edge, *rest))

    def settle(self, edge: Edge, in_tree: bool) -> None:
        if edge in self.basic:
            self.basic.remove(edge)
            if in_tree:
                self.branches.append(edge)

    def connect(self, edge: Edge) -> None:
        self.settle(edge, in_tree=True)
        self.tell(edge, "connect", self.level)

    def got_connect(self, edge: Edge, level: int) -> None:
        if level < self.level:
            self.settle(edge, in_tree=True)
            self.tell(edge, "initiate", self.level, self.name, self.is_finding)
            self.awaited += self.is_finding
        else:
            self.tell(edge, "initiate", self.level + 1, edge, True)

    def got_initiate(self, edge: Edge, level: int, name: Edge, is_finding: bool) -> None:
        self.level, self.name, self.is_finding = level, name, is_finding
        self.parent, self.best = edge, NO_EDGE
        for branch in self.branches:
            if branch != edge:
                self.tell(branch, "initiate", level, name, is_finding)
                self.awaited += is_finding
        if is_finding:
            self.test()

    def test(self) -> None:
        self.testing = self.basic[0] if self.basic else NO_EDGE
        if self.basic:
            self.tell(self.testing, "test", self.level, self.name)
        self.report()

    def got_test(self, edge: Edge, level: int, name: Edge) -> None:
        if name != self.name:
            self.tell(edge, "accept")
        elif edge == self.testing:
            self.got_reject(edge)
        else:
            self.settle(edge, in_tree=False)
            self.tell(edge, "reject")

    def got_accept(self, edge: Edge) -> None:
        self.testing = NO_EDGE
        self.consider(edge, edge)

    def got_reject(self, edge: Edge) -> None:
        self.settle(edge, in_tree=False)
        self.test()

    def consider(self, outgoing: Edge, towards: Edge) -> None:
        if outgoing < self.best:
            self.best, self.towards_best = outgoing, towards
        self.report()

    def report(self) -> None:
        if self.awaited == 0 and self.testing == NO_EDGE:
            self.is_finding = False
            self.tell(self.parent, "report", self.best)

    def got_report(self, edge: Edge, best: Edge) -> None:
        if edge != self.parent:
            self.awaited -= 1
            self.consider(best, edge)
        elif best > self.best:
            self.got_change_root(edge)
        elif best == self.best == NO_EDGE:
            self.tell(edge, "done")

    def got_change_root(self, edge: Edge) -> None:
        if self.towards_best in self.branches:
            self.tell(self.towards_best, "change_root")
        else:
            self.connect(self.towards_best)
