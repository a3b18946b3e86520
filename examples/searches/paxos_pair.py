"""Single-decree Paxos. Vertices 0 and 1 propose once each, and all others are acceptors."""

from typing import Any

from locus import Graph, Vertex


class Paxos(Vertex):
    def on_start(self) -> None:
        self.promises = self.accepts = self.promised = self.ballot = self.value = 0
        if self.id < 2:
            self.value = self.id + 1
            self.broadcast(("prepare", self.id + 1, 0))

    def on_message(self, port: int, message: Any) -> None:
        kind, ballot, value = message
        majority = self.degree // 2 + 1
        if kind == "prepare" and ballot > self.promised:
            self.promised = ballot
            self.send(port, ("promise", self.ballot, self.value))
        elif kind == "accept" and ballot >= self.promised:
            self.promised = self.ballot = ballot
            self.value = value
            self.send(port, ("accepted", 0, 0))
        elif kind == "promise" and self.promises < majority:
            self.promises += 1
            if ballot > self.ballot:
                self.ballot, self.value = ballot, value
            if self.promises == majority:
                self.broadcast(("accept", self.id + 1, self.value))
        elif kind == "accepted" and self.accepts < majority:
            self.accepts += 1
            if self.accepts == majority:
                self.output = self.value


def invariant(graph: Graph, outputs: list[Any], now: float) -> None:
    assert len({it for it in outputs if it}) < 2, "two decisions"
