"""Runs one round-style class within another's coroutine."""

from __future__ import annotations

import operator
from collections.abc import Generator
from functools import lru_cache
from typing import Any

from .creation import new_vertex
from .handlers import guard_handlers, style_of
from .turn import CORRUPT, HALT, LINK_UP, NOISE, SEND_TO, SLEEP, TURN
from .vertex import Vertex

_NOTHING_HEARD = {"received": list, "noise": bool}
_objection_to: Any = lru_cache(32)(guard_handlers)


class Phase:
    def __init__(self, outer: Vertex, protocol: type[Vertex], rounds: int, given: object) -> None:
        if not isinstance(protocol, type) or not issubclass(protocol, Vertex):
            raise TypeError(f"a phase is a subclass of Vertex (the class), not {protocol!r:.60}")
        if style_of(protocol) != "rounds":
            raise TypeError(f"a phase must be of the round style, and {protocol.__name__} is not")
        if objection := _objection_to(protocol):
            raise TypeError(objection)
        if operator.index(rounds) < 0:
            raise ValueError("a phase cannot have fewer than 0 rounds")
        self._outer = outer
        self._rounds = operator.index(rounds)
        self._has_halted = False
        self._wake_round = 0
        #: What the guest has done in this step, but for sending on ports.
        self._effects: list[tuple[Any, ...]] = []
        self._guest = new_vertex(protocol, outer._locus_facts)
        vars(self._guest).update(_locus_outer=outer, _locus_do=self._note)
        self._guest.input = outer.input if given is ... else given  # type: ignore[assignment]
        protocol.__init__(self._guest)

    def __await__(self) -> Generator[Any, Any, Any]:
        TURN.unawaited = None
        tasks, facts = self._outer._locus_tasks, self._outer._locus_facts
        assert tasks is not None
        tasks.phases.append(self)
        if self._rounds > 0:
            # It must count every round, even if it has just asked to sleep.
            self._outer._locus_do(SLEEP, 0)
        try:
            # What has come in this step was sent before the phase.
            heard = {name: facts[name] for name in _NOTHING_HEARD if name in facts}
            facts.update({name: _NOTHING_HEARD[name]() for name in heard})
            self._step(0, [None] * facts["degree"])
            facts.update(heard)
            del heard
            for number in range(1, self._rounds + 1):
                self._step(number, (yield from Vertex.next_round(self._outer).__await__()))
            return self._guest.output
        finally:
            tasks.phases.remove(self)
            if self._guest._locus_tasks is not None:
                self._guest._locus_tasks.close()

    def notice(self, kind: int, port: int) -> None:
        """Of a link, a corruption or noise, just before a step."""
        guest = self._guest
        if self._has_halted:
            return
        self._wake_round, TURN.actor = 0, guest
        if kind == CORRUPT:
            guest.on_corrupt()
        elif kind != NOISE:
            guest.degree = len(guest.ports)
            (guest.on_link_up if kind == LINK_UP else guest.on_link_down)(port)
        for inner in guest._locus_tasks.phases if guest._locus_tasks is not None else ():
            inner.notice(kind, port)
        TURN.actor = self._outer

    def _step(self, number: int, inbox: list[Any]) -> None:
        guest, earlier = self._guest, len(TURN.effects)
        has_mail = any(it is not None for it in inbox) or guest._locus_facts.get("received")
        if not self._has_halted and (number >= self._wake_round or has_mail):
            self._wake_round, guest.round, TURN.actor = 0, number, guest
            (guest._locus_tasks or guest).step(inbox)
            TURN.actor = self._outer
        # Nobody would read what it sends in its last step, and the next phase needs the ports.
        is_last = number == self._rounds
        if is_last:
            del TURN.effects[earlier:]
        for effect in self._effects:
            if not is_last or effect[0] != SEND_TO:
                self._outer._locus_do(*effect)
        self._effects = []

    def _note(self, *effect: Any) -> None:
        """The guest halts and sleeps by itself, and not for the outer vertex."""
        if effect[0] == HALT:
            self._has_halted = True
        elif effect[0] == SLEEP:
            self._wake_round = effect[1]
        else:
            self._effects.append(effect)
