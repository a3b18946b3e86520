"""Sets --iterations timers. Each that fires cancels the next."""

from typing import Any

from locus import Vertex


class Cancelling(Vertex):
    def on_start(self) -> None:
        for number in range(self.iterations or 0):
            self.set_timer((number + 1) / 1000, number)

    def on_timer(self, timer: Any) -> None:
        self.output = timer
        self.cancel_timer(timer + 1)
