"""Ben-Or: agreement on a bit with no clocks, though fewer than half of the vertices stop.

In each phase all report their values, and then propose a value that a majority reported. Who sees
a majority propose it decides; who sees one proposal adopts it; the others toss a coin.
"""

from typing import Any

from locus import Needs, Vertex

NO_PROPOSAL = -1


class BenOr(Vertex):
    needs = Needs("neighbour_ids", "complete", params={}, inputs="bits",
                  example="--graph complete:5")

    def __init__(self) -> None:
        self.majority = (len(self.neighbour_ids) + 1) // 2 + 1
        self.stage = 0  # two to a phase: reports in the even ones, proposals in the odd
        self.heard: dict[int, dict[int, int]] = {}  # by stage, and then by sender

    def on_start(self) -> None:
        self.announce(int(self.input or self.id % 2))
        self.advance()

    def announce(self, value: int) -> None:
        self.heard.setdefault(self.stage, {})[self.id] = value
        self.broadcast((self.stage, value))

    def on_message(self, port: int, message: Any) -> None:
        stage, value = message
        if stage == "decided":
            self.decide(value)
        elif stage >= self.stage:
            self.heard.setdefault(stage, {})[self.neighbour_ids[port]] = value
            self.advance()

    def advance(self) -> None:
        # It cannot wait for more than a majority, since all the others may have stopped.
        while len(self.heard[self.stage]) >= self.majority:
            values = list(self.heard.pop(self.stage).values())
            seen = [bit for bit in (0, 1) if bit in values]
            winners = [bit for bit in seen if values.count(bit) >= self.majority]
            self.stage += 1
            if self.stage % 2 == 1:
                self.announce(winners[0] if winners else NO_PROPOSAL)
            elif winners:
                return self.decide(winners[0])
            else:
                self.announce(seen[0] if seen else self.random.randrange(2))

    def decide(self, value: int) -> None:
        self.output = value
        self.broadcast(("decided", value))
        self.halt()
