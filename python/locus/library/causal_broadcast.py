"""Causal broadcast by vector clocks (Birman, Schiper and Stephenson): no effect before its cause.

A vector counts the messages of each sender that a vertex has delivered. A message carries its
sender's vector, and is held back until the receiver has delivered all that the sender had.
"""

from typing import Any

from locus import Needs, Vertex

PAUSE = 0.004  # the longest time between two broadcasts, in seconds


class CausalBroadcast(Vertex):
    needs = Needs("neighbour_ids", "complete", params={"messages": 0, "order": "fifo"},
                  example="--graph complete:4 --jitter 1ms")

    async def run_events(self) -> None:
        self.vector = dict.fromkeys(sorted([self.id, *self.neighbour_ids]), 0)
        self.output = []
        self.spawn(self.talk())
        while True:
            _, (sender, _) = await self.receive(self.is_next)
            self.deliver(sender)

    async def talk(self) -> None:
        for _ in range(int(self.params.get("messages", 3))):
            await self.wait(PAUSE * self.random.random())
            self.broadcast((self.id, self.vector))
            self.deliver(self.id)

    def is_next(self, message: Any) -> bool:
        sender, vector = message
        knows_past = all(count <= self.vector[id] for id, count in vector.items())
        return vector[sender] == self.vector[sender] and (knows_past or "order" in self.params)

    def deliver(self, sender: int) -> None:
        self.vector[sender] += 1
        self.output.append((sender, self.vector[sender]))
