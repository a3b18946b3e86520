"""Bracha's reliable broadcast: all honest vertices deliver the same or none does, if n > 3f.

The vertex with the lowest id sends its input. Two quorums of echoes share an honest vertex, so
honest vertices get ready for one value only. Readiness spreads, so if one delivers, all do.
"""

from typing import Any

from locus import Needs, Vertex


class Bracha(Vertex):
    needs = Needs("neighbour_ids", "complete", params={}, example="--graph complete:4")

    def __init__(self) -> None:
        self.n = len(self.neighbour_ids) + 1
        self.f = (self.n - 1) // 3
        self.sender = min([self.id, *self.neighbour_ids])
        # By kind, and then by id. Only a vertex's first word counts.
        self.said: dict[str, dict[int, Any]] = {"send": {}, "echo": {}, "ready": {}}

    def on_start(self) -> None:
        if self.id == self.sender:
            self.say("send", self.input or "hello")

    def say(self, kind: str, value: Any) -> None:
        if self.id not in self.said[kind]:
            self.broadcast((kind, value))
            self.hear(self.id, kind, value)

    def on_message(self, port: int, message: Any) -> None:
        # A traitor may send anything.
        if isinstance(message, (tuple, list)) and len(message) == 2:
            kind, value = message
            if kind in ("send", "echo", "ready") and value is not None:
                self.hear(self.neighbour_ids[port], kind, value)

    def hear(self, speaker: int, kind: str, value: Any) -> None:
        self.said[kind].setdefault(speaker, value)
        support = list(self.said[kind].values()).count(value)
        if kind == "send" and speaker == self.sender:
            self.say("echo", value)
        if kind == "echo" and support > (self.n + self.f) / 2:
            self.say("ready", value)
        if kind == "ready" and support > self.f:
            self.say("ready", value)
        if kind == "ready" and support > 2 * self.f and self.output is None:
            self.output = value
