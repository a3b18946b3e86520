"""A maximal independent set by beeps alone, with no identifiers.

In each phase every undecided vertex draws a random number, and beeps its bits. One that hears a
beep while its own bit is 0 drops out of the phase. Those who are left join the set and beep once
more, which tells their neighbours to stay out. Two neighbours both join only if they drew the same
number, so by default it has `bits` enough to make that rarer than once in a million runs.
"""

from typing import Any

from locus import Needs, Vertex


class BeepingMis(Vertex):
    needs = Needs("noise", params={"bits": 1}, example="--graph torus:6x6 --medium beep")

    def __init__(self) -> None:
        self.bits = int(self.params.get("bits", 3 * self.max_vertices.bit_length() + 20))
        self.competing = True

    def step(self, inbox: list[Any]) -> None:
        slot = self.round % (self.bits + 1)
        if slot == 0 and self.noise:
            self.output = 0
            return self.halt()
        self.competing = slot == 0 or (self.competing and not self.noise)
        if self.competing and slot == self.bits:
            self.output = 1
            self.broadcast(1)
            self.halt()
        elif self.competing and self.random.random() < 0.5:
            self.broadcast(1)
