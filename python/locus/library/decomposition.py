"""A network decomposition (Elkin and Neiman). The output is a colour, and the id of a centre.

Those with the same output form a connected cluster, of radius at most log₂ n + 3. Clusters of one
colour never touch. In each phase, every vertex that is left draws a head start, which loses 1 with
each hop. A vertex joins the best one if that leads by 2 or more, as it does with a constant chance.
So with high probability there are O(log n) phases, each with its own colour.
"""

from typing import Any

from locus import Needs, Vertex


class Decomposition(Vertex):
    needs = Needs("ids", params={}, example="--graph grid:6x6")

    def __init__(self) -> None:
        self.radius = self.max_vertices.bit_length() + 2
        #: The two best head starts as they arrive here, each with the id that drew it.
        self.best: list[tuple[int, int]] = []

    def step(self, inbox: list[Any]) -> None:
        before = self.best
        heard = [(lead - 1, id) for message in inbox for lead, id in message or ()]
        by_id = {id: lead for lead, id in sorted(before + heard)}
        self.best = sorted(((lead, id) for id, lead in by_id.items()), reverse=True)[:2]
        phase, place = divmod(self.round, self.radius + 1)
        if place == 0 and phase > 0:
            (lead, centre), *others = self.best
            if all(lead - other >= 2 for other, _ in others):
                self.output = (phase - 1, centre)
                return self.halt()
        if place == 0:
            lead = 0
            while lead < self.radius and self.random.getrandbits(1):
                lead += 1
            self.best = [(lead, self.id)]
        if place == 0 or self.best != before:
            self.broadcast(self.best)
        self.sleep((phase + 1) * (self.radius + 1))
