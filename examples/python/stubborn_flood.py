"""Flooding in event style that survives loss: it sends again until it is acknowledged.

locus run --graph cycle:6 --protocol stubborn_flood.py --check flood --links raw --loss 40%
"""

from locus import Vertex


class StubbornFlood(Vertex):
    def __init__(self) -> None:
        self.unsure = set(self.ports)
        self.patience = float(self.params.get("patience", 0.005))

    def on_start(self) -> None:
        if self.is_root:
            self.learn()

    def on_message(self, port: int, message: str) -> None:
        self.unsure.discard(port)
        if message == "news":
            self.send(port, "thanks")
            self.learn()

    def learn(self) -> None:
        if self.output is None:
            self.output = 1
            self.on_timer(0)

    def on_timer(self, timer: int) -> None:
        for port in self.unsure:
            self.send(port, "news")
        if self.unsure:
            self.set_timer(self.patience)

    def on_recovery(self) -> None:
        if self.output is not None:
            self.on_timer(0)
