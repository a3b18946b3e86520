"""Gray and Lamport's TwoPhase on a star, whose root is the manager. A free choice is two timers."""

from typing import Any

from locus import Graph, Vertex


class TwoPhase(Vertex):
    def on_start(self) -> None:
        self.votes = 0
        self.set_timer(2, "abort")
        if not self.is_root:
            self.set_timer(1, "prepare")

    def on_timer(self, timer: Any) -> None:
        if timer == "prepare":
            self.cancel_timer("abort")
            self.votes = 1
            return self.send(0, "prepared")
        if self.is_root:
            self.broadcast(timer)
        self.decide(timer)

    def on_message(self, port: int, message: Any) -> None:
        if not self.is_root:
            return self.decide(message)
        self.votes |= 1 << port
        if self.votes == (1 << self.degree) - 1:
            self.set_timer(1, "commit")

    def decide(self, decision: str) -> None:
        self.output = decision, self.votes
        self.halt()


def invariant(graph: Graph, outputs: list[Any], now: float) -> None:
    assert len({it[0] for it in outputs[1:] if it}) < 2, "one commits and another aborts"
