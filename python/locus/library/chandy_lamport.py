"""Chandy and Lamport's snapshot, of a bank whose branches keep sending each other money.

A vertex records its balance at the first marker, and sends a marker on every link. Money that
comes on a link after that, but before the link's marker, was in transit. Links must keep order.
"""

from typing import Any

from locus import Needs, Vertex

PAUSE = 0.002  # the longest time between two transfers, in seconds


class ChandyLamport(Vertex):
    needs = Needs("fifo", "root", params={"transfers": 0}, example="--graph grid:3x3 --links fifo")

    def __init__(self) -> None:
        self.balance = 100
        self.transfers_left = int(self.params.get("transfers", 20))
        self.recorded: int | None = None
        self.in_transit = 0
        self.unmarked = set(self.ports)

    def on_start(self) -> None:
        self.set_timer(PAUSE * self.random.random(), "transfer")
        if self.is_root and self.recorded is None:
            self.set_timer(PAUSE * self.transfers_left / 4, "snapshot")

    def on_recovery(self) -> None:
        self.on_start()

    def on_timer(self, timer: Any) -> None:
        if timer == "snapshot":
            self.record()
        elif self.transfers_left > 0 and self.ports:
            amount = self.random.randint(0, self.balance)
            self.balance -= amount
            self.transfers_left -= 1
            self.send(self.random.choice(self.ports), amount)
            self.set_timer(PAUSE * self.random.random(), "transfer")

    def on_message(self, port: int, message: Any) -> None:
        if message == "marker":
            self.unmarked.discard(port)
            self.record()
        else:
            self.balance += message
            if self.recorded is not None and port in self.unmarked:
                self.in_transit += message

    def record(self) -> None:
        if self.recorded is None:
            self.recorded = self.balance
            self.broadcast("marker")
        if not self.unmarked:
            self.output = {"balance": self.recorded, "in_transit": self.in_transit}
