"""Two vertices play k volleys. It breaks only if one more message is slower than all of those."""

from typing import Any

from locus import Vertex


class Late(Vertex):
    def on_start(self) -> None:
        self.volleys = 0
        if self.is_root:
            self.send(0, "late")
            self.send(0, "ball")

    def on_message(self, port: int, message: Any) -> None:
        if message == "late":
            assert self.volleys < int(self.params["k"]), "too late"
            return
        self.volleys += 1
        if self.volleys < int(self.params["k"]):
            self.send(0, "ball")
