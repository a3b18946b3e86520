"""Hirschberg and Sinclair: the highest id on a ring leads, and outputs 1.

A candidate probes 1, 2, 4, ... hops both ways, and goes on only if both probes come back without
meeting a higher id. Few get far, so it takes at most 8n(1 + ceil(log2 n)) messages, and n more
tell everybody.
"""

from typing import Any

from locus import Needs, Vertex


class HirschbergSinclair(Vertex):
    needs = Needs("ids", "ring", params={}, example="--graph cycle:16 --orient ring")

    def __init__(self) -> None:
        self.reach = 1
        self.replied: set[int] = set()

    def on_start(self) -> None:
        self.broadcast(("probe", self.id, self.reach))

    def on_message(self, port: int, message: Any) -> None:
        kind, candidate, hops_left = message
        onward = self.next if port == self.previous else self.previous
        if kind == "elected":
            if self.output is None:
                self.output = 0
                self.send(onward, message)
        elif kind == "probe" and candidate > self.id:
            if hops_left > 1:
                self.send(onward, ("probe", candidate, hops_left - 1))
            else:
                self.send(port, ("reply", candidate, 0))
        elif kind == "probe" and candidate == self.id and self.output is None:
            self.output = 1
            self.send(self.next, ("elected", self.id, 0))
        elif kind == "reply" and candidate != self.id:
            self.send(onward, message)
        elif kind == "reply":
            self.replied.add(port)
            if len(self.replied) == 2:
                self.reach, self.replied = 2 * self.reach, set()
                self.broadcast(("probe", self.id, self.reach))
