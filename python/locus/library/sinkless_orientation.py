"""Moser and Tardos's algorithm, for a sinkless orientation. The output is the ports that lead out.

Each edge gets a random direction. A vertex of degree 3 or more is a sink if none of its edges leads
out, and then tosses for them all again. Two sinks are never neighbours, so all can do that at once.
With high probability none is left after O(log n) rounds, but no vertex can see that it is so.
"""

from typing import Any

from locus import Needs, Vertex


class SinklessOrientation(Vertex):
    needs = Needs("ids", params={"rounds": 1}, example="--graph regular:n=30,d=3")

    def __init__(self) -> None:
        self.last_round = int(self.params.get("rounds", 5 * self.max_vertices.bit_length() + 80))
        self.coins = [self.random.getrandbits(1) for _ in self.ports]

    def step(self, inbox: list[Any]) -> None:
        if self.round == 0:
            for port in self.ports:
                self.send(port, (self.id, self.coins[port]))
            return
        if self.round == 1:
            self.output = [port for port, (id, coin) in enumerate(inbox)
                           if (id > self.id) == (coin == self.coins[port])]
        else:
            self.output = [port for port in self.output if inbox[port] is None]
        if self.round == self.last_round:
            return self.halt()
        if self.degree >= 3 and not self.output:
            self.output = [port for port in self.ports if self.random.getrandbits(1)]
            for port in self.output:
                self.send(port, "turned")
        else:
            self.sleep(self.last_round)
