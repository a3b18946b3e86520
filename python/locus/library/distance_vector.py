"""Distance-vector routing (Bellman and Ford). The output is, by id, a distance and a port.

Good news travels a hop in each round. Bad news is slow: when a vertex is cut off, the others
believe each other's old routes to it, and count up until they reach `infinity`. With
--param poison=reverse no route is offered to the neighbour it came from, which cures loops of two.
"""

from typing import Any

from locus import Needs, Vertex


class DistanceVector(Vertex):
    needs = Needs("ids", "until", params={"infinity": 1, "poison": "reverse"},
                  example="--graph grid:3x3 --until 10")

    def __init__(self) -> None:
        self.infinity = int(self.params.get("infinity", max(16, self.max_vertices)))
        self.poisons = self.params.get("poison") == "reverse"

    def step(self, inbox: list[Any]) -> None:
        routes: dict[int, tuple[int, int | None]] = {self.id: (0, None)}
        for port in self.ports:
            for id, distance in (inbox[port] or {}).items():
                if distance + 1 < (routes[id][0] if id in routes else self.infinity):
                    routes[id] = (distance + 1, port)
        self.output = routes
        for port in self.ports:
            self.send(port, {id: distance for id, (distance, via) in routes.items()
                             if not (self.poisons and via == port)})
