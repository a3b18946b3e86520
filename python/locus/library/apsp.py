"""All-pairs shortest paths in CONGEST, in 2n rounds. The output is, by id, a distance and a port.

A breadth-first wave starts at every vertex at once. A message has room for just one distance, so a
vertex passes on the least that it has not yet sent. No wave is then held up for more than n rounds
(Lenzen and Peleg).
"""

from heapq import heappop, heappush
from typing import Any

from locus import Needs, Vertex


class AllPairs(Vertex):
    needs = Needs("ids", params={}, example="--graph grid:3x4 --congest 64")

    def __init__(self) -> None:
        self.routes: dict[int, tuple[int, int | None]] = {self.id: (0, None)}
        self.unsent = [(0, self.id)]

    def step(self, inbox: list[Any]) -> None:
        for port, message in enumerate(inbox):
            if message is None:
                continue
            distance, id = message[0] + 1, message[1]
            if id not in self.routes or distance < self.routes[id][0]:
                self.routes[id] = (distance, port)
                heappush(self.unsent, (distance, id))
        last_round = 2 * self.max_vertices
        if self.round == last_round:
            self.output = self.routes
            return self.halt()
        while self.unsent:
            distance, id = heappop(self.unsent)
            if distance == self.routes[id][0]:
                return self.broadcast((distance, id))
        self.sleep(last_round)
