"""FloodSet: agreement on a complete graph in f + 1 rounds, though f vertices stop.

Everybody passes on all the values it knows. One of f + 1 rounds has no stop, and after that
round all know the same values.
"""

from typing import Any

from locus import Needs, Vertex


class FloodSet(Vertex):
    needs = Needs("ids", "complete", params={"f": 0, "rounds": 0}, inputs="whole numbers",
                  example="--graph complete:4")

    def __init__(self) -> None:
        f = int(self.params.get("f", 1))
        self.last_round = int(self.params.get("rounds", f + 1))
        self.known = {int(self.input or self.id)}

    def step(self, inbox: list[Any]) -> None:
        for values in inbox:
            self.known.update(values or [])
        if self.round < self.last_round:
            self.broadcast(sorted(self.known))
        else:
            self.output = min(self.known)
            self.halt()
