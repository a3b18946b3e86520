"""Lamport's logical clocks: if one event can have caused another, it has the lower stamp.

A clock ticks at each event, and first catches up with the stamp of a message that arrives.
Here the vertices send to random neighbours at random times, and output their events.
"""

from typing import Any

from locus import Needs, Vertex

PAUSE = 0.004  # the longest time between two messages, in seconds


class LamportClocks(Vertex):
    needs = Needs("ids", params={"messages": 0, "skip": "catch-up"}, example="--graph cycle:4")

    def __init__(self) -> None:
        self.clock = 0
        self.output = []

    async def run_events(self) -> None:
        for count in range(int(self.params.get("messages", 3)) if self.ports else 0):
            await self.wait(PAUSE * self.random.random())
            name = f"{self.id}/{count}"
            self.tick("send", name)
            self.send(self.random.choice(self.ports), (name, self.clock))

    def on_message(self, port: int, message: Any) -> None:
        name, stamp = message
        if "skip" not in self.params:  # without it, a message may arrive before it was sent
            self.clock = max(self.clock, stamp)
        self.tick("receive", name)

    def tick(self, kind: str, name: str) -> None:
        self.clock += 1
        self.output.append((kind, name, self.clock))
