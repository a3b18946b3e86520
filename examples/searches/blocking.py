"""Two-phase commit on a star. If the root stops, the others wait for ever, with a timer."""

from typing import Any

from locus import Graph, Vertex


class Commit(Vertex):
    def on_start(self) -> None:
        self.heard = 0
        if not self.is_root:
            self.send(0, "yes")
            self.set_timer(0.1)

    def on_timer(self, timer: Any) -> None:
        self.set_timer(0.1)

    def on_message(self, port: int, message: Any) -> None:
        self.heard += 1
        if self.heard == self.degree:
            if self.is_root:
                self.broadcast("commit")
            self.output = 1
            self.halt()


def check(graph: Graph, outputs: list[Any]) -> bool:
    return all(outputs[v] for v in graph.correct)
