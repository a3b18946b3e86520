"""Dijkstra and Scholten's detection that a computation, here of distances from the root, is over.

Each message of the computation is acknowledged. The one that engages an idle vertex is
acknowledged last, when all that the vertex has sent is. So once the root has its own, all is quiet.
"""

from typing import Any

from locus import Needs, Vertex


class DijkstraScholten(Vertex):
    needs = Needs("connected", "root", params={"ack": "early"},
                  example="--graph grid:4x4 --jitter 1ms")

    def __init__(self) -> None:
        self.distance: int | None = None
        self.parent: int | None = None
        self.deficit = 0  # its messages that are not yet acknowledged
        self.sent = self.got = 0  # only for the checker

    def on_start(self) -> None:
        if self.is_root:
            self.compute(0, None)
        self.settle()

    def on_message(self, port: int, message: Any) -> None:
        if message == "ack":
            self.deficit -= 1
        else:
            self.got += 1
            if self.is_root or self.parent is not None or "ack" in self.params:  # the last is a bug
                self.send(port, "ack")
            else:
                self.parent = port
            self.compute(message, port)
        self.settle()

    def compute(self, distance: int, source: int | None) -> None:
        if self.distance is None or distance < self.distance:
            self.distance = distance
            for port in self.ports:
                if port != source:
                    self.send(port, distance + 1)
                    self.deficit += 1
                    self.sent += 1

    def settle(self) -> None:
        if self.deficit == 0 and self.parent is not None:
            self.send(self.parent, "ack")
            self.parent = None
        self.output = {"distance": self.distance, "sent": self.sent, "got": self.got,
                       "over": self.is_root and self.deficit == 0}
