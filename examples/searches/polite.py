"""Two vertices ask each other for a turn, and back off if both ask at once: a livelock.

With --param yields=1 the root always gives way, and all is well.
"""

from typing import Any

from locus import Graph, Vertex


class Polite(Vertex):
    def on_start(self) -> None:
        self.asking = False
        self.set_timer(0.01)

    def on_timer(self, timer: Any) -> None:
        self.asking = True
        self.send(0, "may I?")

    def on_message(self, port: int, message: Any) -> None:
        if message == "may I?":
            gives_way = self.is_root and self.params.get("yields") == "1"
            self.send(0, "no" if self.asking and not gives_way else "yes")
        elif message == "yes":
            self.asking = False
            self.output = 1
        else:
            self.on_start()


def check(graph: Graph, outputs: list[Any]) -> bool:
    return all(outputs)
