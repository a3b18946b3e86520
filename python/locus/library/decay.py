"""Decay (Bar-Yehuda, Goldreich and Itai): broadcast by radio, where messages collide.

In each phase, all who know the message send it, and after each round about half of them stop. At
some point a listener is likely to have just one neighbour left that sends. A vertex takes part in
`phases` phases, which by default leaves a chance of under 1/1000 that anybody is missed.
"""

from typing import Any

from locus import Needs, Vertex


class Decay(Vertex):
    needs = Needs("connected", "root", "radio", params={"phases": 1},
                  example="--graph grid:6x6 --medium radio")

    def __init__(self) -> None:
        self.length = 2 * self.max_degree.bit_length()
        self.phases_left = int(self.params.get("phases", (1000 * self.max_vertices).bit_length()))
        self.sending = False
        if self.is_root:
            self.output = self.input or "1"

    def step(self, inbox: list[Any]) -> None:
        if self.output is None:
            self.output = next((message for message in inbox if message is not None), None)
        if self.output is None:
            return self.sleep()
        if self.round % max(self.length, 1) == 0:
            if self.phases_left == 0:
                return self.halt()
            self.phases_left -= 1
            self.sending = True
        if self.sending:
            self.broadcast(self.output)
            self.sending = self.random.random() < 0.5
