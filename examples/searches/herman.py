"""Herman's ring: who has its predecessor's bit holds a token, and tosses. Tokens that meet go."""

from typing import Any

from locus import Graph, Vertex


class Herman(Vertex):
    def step(self, inbox: list[Any]) -> None:
        if self.round == 0:
            self.output = int(self.input)
        elif inbox[self.previous] == self.output:
            self.output = self.random.getrandbits(1)
        else:
            self.output = inbox[self.previous]
        self.send(self.next, self.output)


def eventually(graph: Graph, outputs: list[Any]) -> bool:
    return [outputs[u] == outputs[v] for u, v in graph.edges].count(True) == 1
