"""Le Lann, Chang and Roberts: the highest id on a ring leads, and outputs 1.

Each id travels on until it meets a higher one, so only the highest comes home. That takes at most
n(n + 1)/2 messages, and n more tell everybody.
"""

from typing import Any

from locus import Needs, Vertex


class Lcr(Vertex):
    needs = Needs("ids", "ring", params={}, example="--graph cycle:16 --orient ring")

    def on_start(self) -> None:
        self.send(self.next, self.id)

    def on_message(self, port: int, message: Any) -> None:
        if message == "elected":
            if self.output is None:
                self.output = 0
                self.send(self.next, "elected")
        elif message == self.id:
            self.output = 1
            self.send(self.next, "elected")
        elif message > self.id:
            self.send(self.next, message)
