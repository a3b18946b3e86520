"""The first vertex writes to the last."""
from locus import Vertex


class Distant(Vertex):
    def on_start(self) -> None:
        if self.id == 0:
            self.send_to(2, "hello")

    def on_receive(self, sender: int, message: str) -> None:
        self.output = message
