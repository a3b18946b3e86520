"""The class that a protocol extends."""

from __future__ import annotations

import operator
from functools import cached_property
from random import Random
from typing import Any

from .model import Share
from .values import pack


class Vertex:
    """One vertex's state machine. Define step for rounds, or on_start and on_message for events.

    __init__ takes no arguments and need not call this class's: everything below is already there.
    """

    #: How many neighbours it has. They are known only by their ports, 0 to degree - 1.
    degree: int
    #: Upper bounds on the number of vertices and on the degrees; every id is below id_bound.
    max_vertices: int
    max_degree: int
    id_bound: int
    #: True at one vertex of each component, which --root chooses.
    is_root: bool
    #: Its text from --inputs, or "".
    input: str
    #: By port, from --weight; 1 without it.
    weights: list[float]
    #: From --param.
    params: dict[str, str]
    #: Round style: the number of the present step, from 0.
    round: int = 0
    #: Its answer. What it holds when the run ends is the result.
    output: Any = None
    #: Event style: whether a vertex that has not halted when all is quiet counts as blocked.
    must_halt = False

    # The host's own: the request that created the vertex, and the answer to the present one.
    _locus_facts: dict[str, Any]
    _locus_answer: dict[str, Any] | None = None

    @property
    def ports(self) -> range:
        return range(self._locus_facts["degree"])

    @cached_property
    def id(self) -> int:
        """A number that no other vertex has."""
        return int(self._locus_fact("id", "this protocol needs identifiers, and --ids is none"))

    @cached_property
    def iterations(self) -> int:
        return int(self._locus_fact("iterations", "this protocol needs --iterations"))

    @cached_property
    def model(self) -> Share:
        """A sampler's part of the model."""
        return Share(self._locus_fact("model", "a sampler needs `locus sample` or `locus verify`"))

    @cached_property
    def random(self) -> Random:
        """The vertex's own randomness, which follows from --seed. Use no other."""
        return Random(self._locus_facts["seed"])

    def step(self, inbox: list[Any]) -> None:
        """Round style. inbox[port] is what that neighbour sent in the last round, or None."""

    def on_start(self) -> None:
        """Event style: called once, before anything else."""

    def on_message(self, port: int, message: Any) -> None:
        """Event style: a message has arrived."""

    def on_timer(self, timer: int) -> None:
        """Event style: a timer has run out."""

    def on_recovery(self) -> None:
        """Event style: the vertex is back after a crash, in which its timers were lost."""

    def send(self, port: int, message: object) -> None:
        """Sends a copy of the message; None sends nothing. In rounds, once for each port."""
        if not 0 <= operator.index(port) < self._locus_facts["degree"]:
            raise IndexError(f"sent on port {port}, which leads to no neighbour: "
                             f"the degree is {self._locus_facts['degree']}")
        self._locus_turn().setdefault("send", []).append((int(port), pack(message)))

    def broadcast(self, message: object) -> None:
        """Sends to every neighbour."""
        answer = self._locus_turn()
        if "broadcast" in answer or "send" in answer:
            for port in range(self._locus_facts["degree"]):
                self.send(port, message)
        else:
            answer["broadcast"] = pack(message)

    def halt(self) -> None:
        """Makes this turn the vertex's last. What it sends in this turn is still delivered."""
        self._locus_turn()["halt"] = True

    def set_timer(self, seconds: float, timer: int = 0) -> None:
        """Event style: calls on_timer(timer) after so many seconds of the network's time."""
        if type(self).step is not Vertex.step:
            raise RuntimeError("timers are for the event style; in rounds, count self.round")
        if not 0 <= seconds <= 365 * 86400:
            raise ValueError("a timer's delay must be between 0 and a year")
        self._locus_turn().setdefault("timers", []).append((float(seconds), operator.index(timer)))

    def describe(self) -> str:
        """The state in words, for traces and the lab. By default, the attributes that it set."""
        given = Vertex.__annotations__.keys() | {"id", "iterations", "model", "random"}
        return ", ".join(f"{name} = {value!r:.60}" for name, value in vars(self).items()
                         if name not in given and not name.startswith("_"))

    def _locus_turn(self) -> dict[str, Any]:
        if self._locus_answer is None:
            raise RuntimeError("a vertex can send and halt only in step or an on_... method")
        return self._locus_answer

    def _locus_fact(self, key: str, otherwise: str) -> Any:
        if self._locus_facts[key] is None:
            raise RuntimeError(otherwise)
        return self._locus_facts[key]
