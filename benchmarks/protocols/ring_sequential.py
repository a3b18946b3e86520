"""ring.py as a coroutine."""

from locus import Vertex


class Ring(Vertex):
    async def run_events(self) -> None:
        if self.is_root and self.iterations > 0:
            self.send(0, 1)
        while True:
            port, hops = await self.receive()
            if hops < self.iterations:
                self.send(1 - port, hops + 1)
