"""A self-stabilising colouring, which is proper O(log n) rounds after the last fault or change.

A vertex whose colour clashes tosses a coin, and on heads takes a colour that no neighbour has.
Without the coin, two neighbours could change in step for ever. It needs no identifiers.
"""

from typing import Any

from locus import Needs, Vertex


class StableColoring(Vertex):
    needs = Needs("until", params={}, inputs="whole numbers",
                  example="--graph torus:4x4 --until 40")

    def __init__(self) -> None:
        self.output = int(self.input or 0)

    def on_corrupt(self) -> None:
        self.output = self.random.randrange(2 * self.max_degree + 1)

    def step(self, inbox: list[Any]) -> None:
        free = [colour for colour in range(self.degree + 1) if colour not in inbox]
        if self.output not in free and self.random.random() < 0.5:
            self.output = self.random.choice(free)
        self.broadcast(self.output)
