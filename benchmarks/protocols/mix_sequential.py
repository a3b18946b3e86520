"""mix.py as a coroutine."""

from locus import Vertex


class Mix(Vertex):
    async def run_rounds(self) -> int:
        value = self.id
        for _ in range(self.iterations):
            self.broadcast(value)
            value = (3 * value + sum(await self.next_round()) + 1) & 0xFFFFFFFF
        return value
