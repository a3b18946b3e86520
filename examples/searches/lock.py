"""A lock server whose clients ask for ever. It prefers the lowest port, so the last can starve.

With --param in_order=1 it serves them as they come.
"""

from typing import Any

from locus import Graph, Vertex


class Lock(Vertex):
    def on_start(self) -> None:
        self.queue: list[int] = []
        self.taken = False
        if not self.is_root:
            self.output = "waiting"
            self.send(0, "request")

    def on_timer(self, timer: Any) -> None:
        self.output = "waiting"
        self.send(0, "release and request")

    def on_message(self, port: int, message: Any) -> None:
        if message == "grant":
            self.output = "in"
            return self.set_timer(0.001)
        self.taken &= message == "request"
        self.queue.append(port)
        if self.params.get("in_order") != "1":
            self.queue.sort()
        if not self.taken:
            self.taken = True
            self.send(self.queue.pop(0), "grant")


def eventually(graph: Graph, outputs: list[Any]) -> dict[str, bool]:
    return {f"{v} gets its turn": outputs[v] != "waiting" for v in graph.correct}
