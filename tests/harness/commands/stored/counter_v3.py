"""The protocol of the files of release 0.3.0. The sweep's ids hold a digest of this file."""

from typing import NamedTuple

from locus import Vertex


class Count(NamedTuple):
    value: int


class Server(Vertex):
    async def run_events(self):
        self.output = {"role": "server", "count": 0}
        while True:
            port, _ = await self.receive()
            self.busy(0.001)
            self.output["count"] += 1
            self.send(port, Count(self.output["count"]))


class Client(Vertex):
    async def run_events(self):
        self.output = []
        for _ in range(2):
            self.broadcast("next")
            _, count = await self.receive()
            self.output.append(count.value)
