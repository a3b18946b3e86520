"""Gossip with a fan-out: the root's rumour spreads to a few neighbours at a time.

A vertex that first hears it pushes it to `fanout` random neighbours. That leaves about e^-fanout of
the vertices out. So after `repair_ms` it offers the rumour to its other neighbours in a short
message, and those who lack it ask for it, as in GossipSub. With repair_ms=0 it does not.
"""

from typing import Any

from locus import Needs, Vertex


class Gossip(Vertex):
    needs = Needs("connected", "root", params={"fanout": 0, "bytes": 0, "repair_ms": 0},
                  example="--graph regular:n=100,d=8 --uplink 10mbit")

    def __init__(self) -> None:
        self.fanout = int(self.params.get("fanout", 3))
        self.size = int(self.params.get("bytes", 1000))
        self.patience = int(self.params.get("repair_ms", 200)) / 1000
        self.served: set[int] = set()  # the ports that have the rumour, or will
        self.offers: list[int] = []

    def on_start(self) -> None:
        if self.is_root:
            self.learn(self.input or "1")

    def learn(self, rumour: str) -> None:
        self.output = rumour
        others = [port for port in self.ports if port not in self.served]
        for port in self.random.sample(others, min(self.fanout, len(others))):
            self.push(port)
        if self.patience:
            self.set_timer(self.patience, "offer")

    def push(self, port: int) -> None:
        self.served.add(port)
        self.send(port, (self.output, "." * self.size))

    def on_message(self, port: int, message: Any) -> None:
        if message == "want":
            if self.output is not None:
                self.push(port)
            return
        self.served.add(port)
        if self.output is None and message == "have":
            self.offers.append(port)
            if len(self.offers) == 1:
                self.ask()
        elif self.output is None:
            self.learn(message[0])

    def ask(self) -> None:
        """One neighbour at a time, since each answer is long."""
        self.send(self.offers[0], "want")
        self.set_timer(self.patience, "ask")

    def on_timer(self, timer: Any) -> None:
        if timer == "offer":
            for port in self.ports:
                if port not in self.served:
                    self.send(port, "have")
        elif self.output is None:
            del self.offers[0]
            if self.offers:
                self.ask()

    def on_recovery(self) -> None:
        """Its timers are lost."""
        if self.output is not None and self.patience:
            self.on_timer("offer")
        elif self.offers:
            self.ask()
