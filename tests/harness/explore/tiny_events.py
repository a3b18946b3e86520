"""An event-style protocol whose output depends on the order of all that happens to it."""

from typing import Any

from locus import Vertex
from tiny_rounds import check

__all__ = ["TinyEvents", "check"]


class TinyEvents(Vertex):
    def __init__(self) -> None:
        self.output = int(self.input or 0)
        self.has_answered = False
        if "opaque" in self.params:
            self.unsaveable = (n for n in range(3))

    def mix(self, number: int) -> None:
        self.output = (3 * self.output + number) % 23

    def on_start(self) -> None:
        if self.stable:
            self.mix(7)
        elif self.is_root and self.degree:
            self.send(0, 1)
            self.send(0, 2)
            self.set_timer(2, 3)
            self.set_timer(1, 4)
            self.set_timer(3, 5)
        self.stable["has_started"] = True

    def on_message(self, port: int, message: Any) -> None:
        self.mix(message)
        if self.is_root:
            self.cancel_timer(5)
        elif not self.has_answered:
            self.has_answered = True
            self.broadcast(self.output)
        if self.output == 5:
            self.halt()

    def on_timer(self, timer: Any) -> None:
        self.mix(timer)

    def on_recovery(self) -> None:
        self.mix(8)

    def on_link_down(self, port: int) -> None:
        self.mix(10 + len(self.ports))

    def on_link_up(self, port: int) -> None:
        self.mix(12 + len(self.ports))

    def on_corrupt(self) -> None:
        self.mix(9)
