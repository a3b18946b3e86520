"""A vertex cover of at most three times the least size, with no identifiers, in 2Δ rounds.

Each vertex plays a white and a black copy of itself, and a copy's neighbours are the neighbours'
copies of the other colour. That graph is 2-coloured, so it has a quick maximal matching. The output
is 1 if either copy is matched (Polishchuk and Suomela).
"""

from typing import Any

from locus import Needs, Vertex
from locus.library.bipartite_matching import Side


class VertexCover(Vertex):
    needs = Needs(params={}, example="--graph grid:3x4 --ids none")

    def __init__(self) -> None:
        self.white = Side(self.degree)
        self.black = Side(self.degree)

    def step(self, inbox: list[Any]) -> None:
        # White copies speak in even rounds and black ones in odd, so a port can serve both.
        turn = self.black.black_turn if self.round % 2 else self.white.white_turn
        for port, message in turn(self.round, inbox).items():
            self.send(port, message)
        self.output = int(max(self.white.partner, self.black.partner) >= 0)
        if not self.white.open and not self.black.open:
            self.halt()

    def describe(self) -> str:
        return f"white = {self.white.partner}, black = {self.black.partner}"
