"""Push-sum (Kempe, Dobra and Gehrke): every vertex learns the average of the inputs.

In each round a vertex gives half of its sum and half of its weight to a random neighbour. Neither
total ever changes, so each ratio tends to the average, unless a message is lost.
Without inputs the root has 1 and the others 0, so the average is 1/n.
"""

from typing import Any

from locus import Needs, Vertex

LEAST_WEIGHT = 1e-100  # halving for ever would reach 0


class PushSum(Vertex):
    needs = Needs("connected", "until", params={"digits": 0}, inputs="numbers",
                  example="--graph complete:16 --until 100")

    def __init__(self) -> None:
        self.sum = float(self.input or self.is_root)
        self.weight = 1.0

    def step(self, inbox: list[Any]) -> None:
        for part, weight in (message for message in inbox if message):
            self.sum += part
            self.weight += weight
        self.output = self.sum / self.weight
        if self.ports and self.weight > LEAST_WEIGHT:
            self.sum /= 2
            self.weight /= 2
            self.send(self.random.choice(self.ports), (self.sum, self.weight))
