"""Two vertices pass a count back and forth, up to --iterations."""

from typing import Any

from locus import Vertex


class Rally(Vertex):
    def on_start(self) -> None:
        if self.is_root:
            self.send(0, 1)

    def on_message(self, port: int, message: Any) -> None:
        self.output = message
        if message < self.iterations:
            self.send(port, message + 1)
