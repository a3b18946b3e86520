"""Ricart and Agrawala's mutual exclusion, with 2(n - 1) messages for each entry.

A vertex stamps its request with a logical clock, and enters once all others have agreed.
It agrees to a request at once, unless its own is older; then it does so when it leaves.
"""

from typing import Any

from locus import Needs, Vertex

PAUSE = 0.002  # seconds inside, and between two entries


class RicartAgrawala(Vertex):
    needs = Needs("ids", "complete", params={"entries": 1, "ignore": "ties"},
                  example="--graph complete:4")

    def __init__(self) -> None:
        self.clock = 0
        self.request: tuple[int, int] | None = None
        self.missing: set[int] = set()
        self.deferred: set[int] = set()

    async def run_events(self) -> None:
        for _ in range(int(self.params.get("entries", 3))):
            self.output = "waiting"
            self.clock += 1
            self.request = (self.clock, 0 if "ignore" in self.params else self.id)  # 0 is the bug
            self.missing = set(self.ports)
            self.broadcast(self.request)
            await self.until(lambda: not self.missing)
            self.output = "inside"
            await self.wait(PAUSE)
            self.output = "outside"
            for port in sorted(self.deferred):
                self.send(port, "ok")
            self.request, self.deferred = None, set()
            await self.wait(PAUSE)

    def on_message(self, port: int, message: Any) -> None:
        if message == "ok":
            self.missing.discard(port)
            return
        self.clock = max(self.clock, message[0])
        if self.request is not None and self.request < message:
            self.deferred.add(port)
        else:
            self.send(port, "ok")
