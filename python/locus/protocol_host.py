"""Runs the vertices of a user's protocol, a request at a time."""

from __future__ import annotations

import sys
from marshal import dumps
from typing import Any

from .handlers import sets_must_halt
from .loading import VERSION, Mistake, Record, UserFile, style_of
from .needs import Needs
from .outputs import for_program
from .turn import (CORRUPT, END, LINK_UP, MESSAGE, NOISE, OUTPUT, OUTPUTS, RECEIVE, RECOVERY, START,
                   STEPS, TIMER, TURN, WITH_CLASSES)
from .values import unpack_within
from .vertex import Vertex
from .watched_time import WatchedRound


class ProtocolHost:
    def __init__(self, file: UserFile, speaker: memoryview) -> None:
        """`speaker` is the mailbox's."""
        self._file = file
        self._speaker = speaker
        self._protocol = Vertex
        self._is_fresh = False
        self._must_halt = False
        self._run: Record = {}
        self._is_watched = False
        self._watches_rounds = False
        self._falls: Any = None
        self._vertices: dict[int, Vertex] = {}

    def answer(self, request: Record) -> Record:
        kind = request["type"]
        TURN.actor = TURN.bystander = None
        if "vertex" not in request:
            if kind == "watch_rounds":
                self._watches_rounds, WatchedRound.horizon, WatchedRound.period = True, 0, 1
                return {}
            return self._hello() if kind == "hello" else self._begin(request)
        answer = {"vertex": request["vertex"]}
        if kind == "falls":
            self._falls.give(request["vertex"], request["falls"])
            return answer
        if kind == "create":
            output = self._create(request).output
            if output is None or type(output) in (int, float, bool):
                return {**answer, "output": for_program(output)}
            return {**answer, "output_later": True}
        vertex = TURN.bystander = self._vertices[request["vertex"]]
        if kind == "describe":
            return {**answer, "state": str(vertex.describe())}
        # Only a search pays for what this imports.
        from .states import digest_of_vertex

        answer.update(digest_of_vertex(vertex))
        if self._falls is not None:
            answer["tosses"] = self._falls.tosses()
        if self._watches_rounds:
            answer["rounds"] = WatchedRound.horizon, WatchedRound.period
        return answer

    def take_turns(self, request: Any) -> bytes:
        """Answers an event, some vertices' steps, or a query for outputs."""
        kind = request[0]
        effects = TURN.effects = []
        if kind >= START:
            _, number, _, TURN.round, source, content = request
            vertex = TURN.actor = self._vertices[number]
            vertex._locus_event = request
            if kind == MESSAGE:
                vertex.on_message(source, content)
            else:
                _tell(vertex, kind, source, content)
                if kind == START and bool(vertex.must_halt) != self._must_halt:
                    raise Mistake("must_halt holds for all vertices or for none, from their start; "
                                  "set it in the body of the class")
            if TURN.shows_output:
                self._show_output(vertex)
            effects.append(END)
        elif kind == STEPS:
            self._take_steps(request[1])
        elif kind != OUTPUTS:
            return self.take_turns((kind - WITH_CLASSES, *unpack_within(request[1:])))
        else:
            TURN.actor = None
            for number in request[1]:
                self._speaker[0] = number
                vertex = TURN.bystander = self._vertices[number]
                effects.append(for_program(vertex.output))
        return dumps(effects, 2)

    def _take_steps(self, steps: list[tuple[int, int, list[Any], Any]]) -> None:
        turn, effects, speaker, vertices = TURN, TURN.effects, self._speaker, self._vertices
        for number, round_number, inbox, extras in steps:
            speaker[0] = number
            vertex = turn.actor = vertices[number]
            vertex.round = turn.round = round_number
            if self._watches_rounds:
                setattr(vertex, "round", WatchedRound(round_number))
            if extras is not None:
                received, notices = extras
                if self._run["reach_all"]:
                    vertex._locus_facts["received"] = received
                elif "noise" in self._run:
                    vertex._locus_facts["noise"] = False
                for notice in notices:
                    _tell(vertex, *notice)
            vertex.step(inbox)
            if turn.shows_output:
                self._show_output(vertex)
            effects.append(END)

    def _show_output(self, vertex: Vertex) -> None:
        TURN.effects += OUTPUT, for_program(vertex.output)
        TURN.shows_output = self._is_watched

    def _hello(self) -> Record:
        self._protocol = self._file.protocol()
        self._file.check_handlers(self._protocol)
        self._is_fresh = True
        handles = ["receive", "link_up", "link_down"]
        if self._protocol.on_corrupt is not Vertex.on_corrupt:
            handles.append("corrupt")
        needs = getattr(self._protocol, "needs", None)
        self._must_halt = bool(self._protocol.must_halt) or sets_must_halt(self._protocol)
        return {"version": VERSION, "style": style_of(self._protocol), "reusable": True,
                "describes": True, "must_halt": self._must_halt, "handles": handles,
                "runtime": "Python {}.{}.{}".format(*sys.version_info),
                **({"needs": needs.as_json} if isinstance(needs, Needs) else {})}

    def _begin(self, request: Record) -> Record:
        if not self._is_fresh:
            self._protocol = self._file.protocol()
        self._is_fresh = False
        if style_of(self._protocol) == "rounds" and not any(
                "round" in vars(kind) for kind in self._protocol.__mro__ if kind is not Vertex):
            # Each step sets it, which is quicker with no descriptor behind it.
            setattr(self._protocol, "round", 0)
        self._run = request
        self._is_watched = TURN.shows_output = request["watched"]
        self._vertices = {}
        self._watches_rounds = False
        self._falls = None
        if "falls" in request:
            from .coins import Falls

            self._falls = Falls(request["falls"])
        return {}

    def _create(self, facts: Record) -> Vertex:
        run = self._run
        vertex = self._protocol.__new__(self._protocol)
        facts.update(iterations=run["iterations"], reach_all=run["reach_all"],
                     id_bound=run["id_bound"])
        if self._falls is not None:
            facts["coins"] = self._falls.coins_of(facts["vertex"])
        if "next" in facts:
            facts["previous"] = 1 - facts["next"]
        vars(vertex).update(
            _locus_facts=facts, _locus_event=_BEFORE_THE_START,
            degree=len(facts["ports"]) if "ports" in facts else facts["degree"],
            is_root=facts["root"], input=facts["input"], weights=facts["weights"],
            params=dict(run["params"]), max_vertices=run["max_vertices"],
            max_degree=run["max_degree"], id_bound=run["id_bound"])
        if facts.get("amnesia"):
            vertex.stable = self._vertices[facts["vertex"]].stable
        self._vertices[facts["vertex"]] = TURN.bystander = vertex
        self._protocol.__init__(vertex)
        return vertex


_BEFORE_THE_START = (START, 0, None, 0, 0, None)


def _tell(vertex: Vertex, kind: int, source: int, content: Any) -> None:
    if kind == TIMER:
        vertex.on_timer(content)
    elif kind == RECEIVE:
        vertex.on_receive(source, content)
    elif kind == START:
        vertex.on_start()
    elif kind == RECOVERY:
        vertex.on_recovery()
    elif kind == CORRUPT:
        vertex.on_corrupt()
    elif kind == NOISE:
        vertex._locus_facts["noise"] = True
    else:
        _change_port(vertex, source, content)
        (vertex.on_link_up if kind == LINK_UP else vertex.on_link_down)(source)


def _change_port(vertex: Vertex, port: int, link: tuple[int | None, float] | None) -> None:
    """A `link` that has come up is the neighbour's id and its weight."""
    facts = vertex._locus_facts
    if link is not None and port == facts["degree"]:
        facts["degree"] += 1
        facts["weights"].append(link[1])
        if facts["neighbour_ids"] is not None:
            facts["neighbour_ids"].append(link[0])
    up = set(facts["ports"])
    facts["ports"] = sorted(up - {port} if link is None else up | {port})
    vertex.degree = len(facts["ports"])
