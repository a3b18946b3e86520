"""Compares what a vertex remembers, and watches what lies outside the vertices."""

from __future__ import annotations

import pickle
import random
import sys
import time
from collections.abc import Iterable
from random import Random
from typing import Any

from .memory import Memory
from .portrait import Portrait
from .tracebacks import Mistake
from .vertex import FACTS_READ, Vertex

_CLOCKS = ("now", "round")


class _Clock:
    """Stands before `now` or `round` in a protocol's class, and notes that it was read."""

    def __init__(self, original: Any) -> None:
        self._original = original
        self.was_read = False

    def __get__(self, vertex: Vertex | None, owner: type) -> Any:
        self.was_read |= vertex is not None
        return self._original.__get__(vertex, owner)

    def __reduce__(self) -> str:
        """All that a portrait sees of it, since being read is no change of the class."""
        return "clock"


def _has_read_clock(protocol: type) -> bool:
    """The first call starts to watch."""
    for name in _CLOCKS:
        if next(kind for kind in protocol.__mro__ if name in vars(kind)) is Vertex:
            setattr(protocol, name, _Clock(vars(Vertex)[name]))
    return any(isinstance(clock := vars(protocol).get(name), _Clock) and clock.was_read
               for name in _CLOCKS)


class _Globals:
    """A search can neither compare them nor take them back, so they must not change."""

    def __init__(self) -> None:
        self._protocol: type | None = None
        #: As each module, and each generator of random numbers, was first seen.
        self._first: dict[str, object] = {}
        self._memory: Memory | None = None
        self._seconds = 0.0
        self._constants: list[object] = []
        #: By id, the objects among them. Two that look alike still differ for `is`.
        self.places: dict[int, int] = {}

    def look(self, protocol: type) -> None:
        if protocol is not self._protocol:
            self._protocol, self._first, self._constants, self.places = protocol, {}, [], {}
            self._memory = None
        # A change is likely to last, so a long search need not look after every turn.
        start = time.process_time()
        if self._memory is not None and self._seconds > 0.1 + start / 20:
            return
        found: dict[str, object] = {"random": random.getstate()}
        if "numpy.random" in sys.modules:
            found["numpy.random"] = pickle.dumps(sys.modules["numpy.random"].get_state())
        if self._memory is None or self._memory.has_changed():
            file = getattr(sys.modules.get(protocol.__module__), "__file__", "")
            for name, module in Portrait(file).own_modules().items():
                portrait = Portrait(file)
                found[name] = portrait.digest_of(module)
                if name not in self._first:
                    self._keep(constant for _, constant in portrait.seen.values())
            self._memory = Memory((), file)
        self._seconds += time.process_time() - start
        if any(self._first.setdefault(name, now) != now for name, now in found.items()):
            raise Mistake("it changes a global variable or an attribute of its class, or takes "
                          "random numbers from another source than self.random")

    def _keep(self, constants: Iterable[object]) -> None:
        for constant in constants:
            self.places.setdefault(id(constant), len(self._constants))
            self._constants.append(constant)


_GLOBALS = _Globals()


def digest_of_vertex(vertex: Vertex, protocols: list[type[Vertex]]) -> dict[str, object]:
    """Without `digest` if the state hides something. `protocols` are the classes of all roles."""
    answer: dict[str, object] = {"coins": isinstance(vars(vertex).get("random"), Random),
                                 "clock": True in list(map(_has_read_clock, protocols)),
                                 "ids": bool(FACTS_READ & {"id", "neighbour_ids", "roles"})}
    _GLOBALS.look(protocols[0])
    portrait = Portrait(places=_GLOBALS.places)
    digest = portrait.digest_of(vertex)
    return answer if portrait.has_gaps else {**answer, "digest": digest}
