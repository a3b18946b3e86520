"""Dijkstra's self-stabilising ring: from any state it gets back to a single token, if k >= n.

The root has a token when its counter equals its predecessor's, and then counts on. Any other
vertex has one when they differ, and then copies. The output says if it had one in this round.
"""

from typing import Any

from locus import Needs, Vertex


class DijkstraRing(Vertex):
    needs = Needs("ring", "connected", "root", "until", params={"k": 2}, inputs="whole numbers",
                  example="--graph cycle:8 --orient ring --until 20")

    def __init__(self) -> None:
        self.k = int(self.params.get("k", self.max_vertices))
        self.counter = int(self.input or self.random.randrange(self.k)) % self.k
        self.compared: tuple[int, int | None] = (self.counter, None)

    def on_corrupt(self) -> None:
        self.counter = self.random.randrange(self.k)

    def step(self, inbox: list[Any]) -> None:
        before = inbox[self.previous]
        self.compared = (self.counter, before)
        has_token = before is not None and (before == self.counter) == self.is_root
        if has_token:
            self.counter = (self.counter + 1) % self.k if self.is_root else before
        # In round 0 it has not heard its predecessor, and cannot tell.
        self.output = int(has_token) if self.round > 0 else None
        self.send(self.next, self.counter)

    def describe(self) -> str:
        """The two numbers from which this round's output follows."""
        return "counter = {}, heard = {}".format(*self.compared)
