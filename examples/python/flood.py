"""Flooding. Try: locus run --graph torus:4x4 --protocol flood.py --check flood --loss 10%"""

from locus import Vertex


class Flood(Vertex):
    def step(self, inbox: list[str | None]) -> None:
        # inbox[port] is what that neighbour sent in the last round, or None.
        heard = [message for message in inbox if message is not None]
        if self.is_root or heard:
            self.output = "hello" if self.is_root else heard[0]
            self.broadcast(self.output)
            self.halt()
