"""Runs the vertices of a user's protocol, a request at a time."""

from __future__ import annotations

import sys
from bisect import bisect_left, bisect_right
from marshal import dumps
from typing import TYPE_CHECKING, Any

from .creation import SharedIds, new_vertex
from .handlers import is_sequential, sets_must_halt, style_of
from .loading import VERSION, Record, UserFile
from .needs import Needs, joint_needs
from .outputs import for_program
from .shown_outputs import ShownOutputs
from .tracebacks import BadOption, Mistake
from .turn import (CORRUPT, END, LINK_UP, MESSAGE, NOISE, OUTPUT, OUTPUTS, RECEIVE, RECOVERY, START,
                   STEPS, TIMER, TURN, WITH_CLASSES)
from .values import unpack_within
from .vertex import Vertex
from .watched_time import WatchedRound

if TYPE_CHECKING:
    from .tasks import Tasks


class ProtocolHost:
    def __init__(self, file: UserFile, speaker: memoryview) -> None:
        """The first item of `speaker` tells Locus whose code runs, in case that never returns."""
        self._file = file
        self._speaker = speaker
        self._roles: list[str] = []
        #: By role, or else under None.
        self._protocols: dict[str | None, type[Vertex]] = {}
        self._is_fresh = False
        self._in_rounds = False
        self._halting_roles: set[str | None] = set()
        self._run: Record = {}
        self._is_watched = False
        self._watches_rounds = False
        self._falls: Any = None
        self._vertices: dict[int, Vertex] = {}
        self._shown = ShownOutputs()
        #: By vertex, the tasks of all its lives. A crash must not run their `finally` blocks.
        self._tasks: dict[int, list[Tasks]] = {}

    def answer(self, request: Record) -> Record:
        kind = request["type"]
        TURN.actor = TURN.bystander = None
        if "vertex" not in request:
            if kind == "watch_rounds":
                self._watches_rounds, WatchedRound.horizon, WatchedRound.period = True, 0, 1
                return {}
            return self._hello(request) if kind == "hello" else self._begin(request)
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
        if kind == "waiting":
            tasks = vertex._locus_tasks
            return {**answer, "line": "" if tasks is None else tasks.waiting_line()}
        # Only a search pays for what this imports.
        from .states import digest_of_vertex

        answer.update(digest_of_vertex(vertex, list(self._protocols.values())))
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
            if (tasks := vertex._locus_tasks) is None:
                if kind == MESSAGE:
                    vertex.on_message(source, content)
                else:
                    _tell(vertex, kind, source, content)
            elif kind == MESSAGE and tasks.listener is not None:
                tasks.hear(tasks.listener, (source, content))
            else:
                if not tasks.takes(kind, source, content):
                    _tell(vertex, kind, source, content)
                tasks.end_event()
            if kind == START:
                self._check_must_halt(vertex)
            if TURN.shows_output:
                self._show_output(vertex, number)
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
                    for phase in vertex._locus_tasks.phases if vertex._locus_tasks else ():
                        phase.notice(*notice[:2])
            (vertex._locus_tasks or vertex).step(inbox)
            if turn.shows_output:
                self._show_output(vertex, number)
            effects.append(END)

    def _show_output(self, vertex: Vertex, number: int) -> None:
        TURN.shows_output = self._is_watched
        if not self._is_watched or not self._shown.is_unchanged(number, vertex.output):
            TURN.effects += OUTPUT, for_program(vertex.output)

    def _check_must_halt(self, vertex: Vertex) -> None:
        role = vertex._locus_facts["role"] if self._roles else None
        if bool(vertex.must_halt) != (role in self._halting_roles):
            raise Mistake("must_halt holds for all vertices or for none, from their start; "
                          "set it in the body of the class")

    def close_tasks(self) -> None:
        for lives in self._tasks.values():
            for tasks in lives:
                tasks.close()
        self._tasks = {}

    def _load(self) -> None:
        roles: list[str | None] = [*self._roles] or [None]
        self._protocols = dict(zip(roles, self._file.protocols(self._roles)))

    def _hello(self, request: Record) -> Record:
        self._roles = request.get("roles", [])
        self._load()
        self._is_fresh = True
        protocols = list(self._protocols.values())
        for protocol in protocols:
            self._file.check_handlers(protocol)
        style, *others = {style_of(it) for it in protocols}
        if others:
            raise BadOption("--roles: all must be of one style, in rounds or by events")
        self._in_rounds = style == "rounds"
        handles = ["receive", "link_up", "link_down"]
        if any(it.on_corrupt is not Vertex.on_corrupt for it in protocols):
            handles.append("corrupt")
        if any(map(is_sequential, protocols)):
            from .awaits import require_awaits, watch_for_unawaited

            for protocol in protocols:
                require_awaits(protocol)
            watch_for_unawaited()
            handles.append("waiting")
        self._halting_roles = {role for role, it in self._protocols.items()
                               if it.must_halt or sets_must_halt(it)}
        needs = [it for kind in protocols if isinstance(it := getattr(kind, "needs", None), Needs)]
        return {"version": VERSION, "style": style, "reusable": True, "describes": True,
                "must_halt": bool(self._halting_roles), "handles": handles,
                "lasting_roles": [it for it in self._roles if it not in self._halting_roles],
                "runtime": "Python {}.{}.{}".format(*sys.version_info),
                **({"needs": joint_needs(needs)} if needs else {})}

    def _begin(self, request: Record) -> Record:
        self.close_tasks()
        if not self._is_fresh:
            self._load()
        self._is_fresh = False
        for protocol in self._protocols.values() if self._in_rounds else ():
            if not any("round" in vars(kind) for kind in protocol.__mro__ if kind is not Vertex):
                # Each step sets it, which is quicker with no descriptor behind it.
                setattr(protocol, "round", 0)
        if "roles" in request:
            request["roles"] = {name: SharedIds(ids) for name, ids in request["roles"].items()}
        self._run = request
        self._is_watched = TURN.shows_output = request["watched"]
        self._vertices, self._shown = {}, ShownOutputs()
        self._watches_rounds = False
        self._falls = None
        if "falls" in request:
            from .coins import Falls

            self._falls = Falls(request["falls"])
        return {}

    def _create(self, facts: Record) -> Vertex:
        run, number = self._run, facts["vertex"]
        facts.update(run=run, iterations=run["iterations"], reach_all=run["reach_all"],
                     id_bound=run["id_bound"], in_rounds=self._in_rounds)
        if "roles" in run and facts["id"] is not None:
            facts["roles"] = dict(run["roles"])
        if self._falls is not None:
            facts["coins"] = self._falls.coins_of(number)
        if "next" in facts:
            facts["previous"] = 1 - facts["next"]
        protocol = self._protocols[facts["role"] if self._roles else None]
        vertex = new_vertex(protocol, facts)
        self._shown.forget(number)
        if facts.get("amnesia"):
            vertex.stable = self._vertices[number].stable
            # So that it can still respond to an operation whose number it has kept.
            if invoked := self._vertices[number]._locus_facts.get("invoked"):
                facts["invoked"] = invoked
        elif number in self._tasks:
            for tasks in self._tasks.pop(number):
                tasks.close()
        if vertex._locus_tasks is not None:
            self._tasks.setdefault(number, []).append(vertex._locus_tasks)
        self._vertices[number] = TURN.bystander = vertex
        protocol.__init__(vertex)
        return vertex


def _tell(vertex: Vertex, kind: int, source: int, content: Any) -> None:
    if kind == TIMER:
        vertex.on_timer(content)
    elif kind == MESSAGE:
        vertex.on_message(source, content)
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
    up = facts["ports"]
    place = bisect_left(up, port)
    up[place:bisect_right(up, port)] = [] if link is None else [port]
    vertex.degree = len(facts["ports"])
