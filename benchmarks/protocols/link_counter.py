"""Outputs how often its links have changed."""

from locus import Vertex


class LinkCounter(Vertex):
    def on_start(self) -> None:
        self.output = 0

    def on_link_up(self, port: int) -> None:
        self.output += 1

    def on_link_down(self, port: int) -> None:
        self.output += 1
