"""A maximal matching of a 2-coloured graph, with no identifiers, in at most 2Δ + 1 rounds.

A vertex is black if its input is 1, and else white. Each white one proposes to its neighbours in
turn, and a black one accepts its first proposal. The output is the partner's port, or -1.
"""

from typing import Any

from locus import Needs, Vertex

PROPOSE, ACCEPT, TAKEN = range(3)


class Side:
    """A vertex's part in the matching. A turn takes an inbox, and gives messages by port."""

    def __init__(self, degree: int) -> None:
        self.partner = -1
        #: The ports that may still lead to a partner. It is done when there are none.
        self.open = list(range(degree))

    def white_turn(self, number: int, inbox: list[Any]) -> dict[int, int]:
        if number % 2 == 1 or not self.open:
            return {}
        if ACCEPT in inbox:
            self.partner = self.open[0]
            others, self.open = self.open[1:], []
            return dict.fromkeys(others, TAKEN)
        if number > 0:
            del self.open[0]
        return dict.fromkeys(self.open[:1], PROPOSE)

    def black_turn(self, number: int, inbox: list[Any]) -> dict[int, int]:
        if self.open and PROPOSE in inbox:
            self.partner, self.open = inbox.index(PROPOSE), []
            return {self.partner: ACCEPT}
        self.open = [port for port in self.open if inbox[port] != TAKEN]
        return {}


class BipartiteMatching(Vertex):
    needs = Needs(params={}, inputs="bits", example="--graph path:4 --input 1=1 --input 3=1")

    def __init__(self) -> None:
        self.side = Side(self.degree)

    def step(self, inbox: list[Any]) -> None:
        colour = "black" if self.input == "1" else "white"
        if self.round == 0:
            return self.broadcast(colour)
        if colour in inbox:
            raise ValueError(f"a neighbour is {colour} too; the inputs must be a 2-colouring")
        turn = self.side.black_turn if colour == "black" else self.side.white_turn
        for port, message in turn(self.round - 1, inbox).items():
            self.send(port, message)
        if not self.side.open:
            self.output = self.side.partner
            self.halt()

    def describe(self) -> str:
        return f"open = {self.side.open}"
