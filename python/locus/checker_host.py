"""Shows a run to the functions of a user's checker."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator
from typing import Any

from .guests import is_self_contained
from .handlers import parameters_of
from .loading import VERSION, Record, UserFile
from .long_lists import OutputDecoder
from .outputs import for_checker, plain
from .seen_graph import SeenGraph
from .tracebacks import Mistake, explain
from .watched_time import WatchedTime


class CheckerHost:
    def __init__(self, file: UserFile) -> None:
        self._file = file
        self._functions: dict[str, Callable[..., object]] = {}
        self._seen: SeenGraph
        self._decoder = OutputDecoder()
        self._outputs: list[Any] = []
        #: If the invariant asks for them: who has changed since it last held.
        self._changed: set[int] | None = None
        self._watches_clock = False
        #: As the program last had it.
        self._memory: Any = None
        self._objects: Any = None

    def answer(self, request: Record) -> Record:
        kind = request["type"]
        if kind == "hello":
            handles = list(self._file.checker(spelling=True))
            may_watch = not {"invariant", "measure", "eventually"}.isdisjoint(handles)
            is_guest = may_watch and is_self_contained(self._file.code)
            return {"version": VERSION, "handles": handles + ["guest"] * is_guest}
        if kind == "memory":
            return {"digest": self._remembered().digest}
        if kind == "history":
            from .specification import Objects

            self._objects = Objects(self._file.checker()["Specification"], self._file.path)
            return {}
        if kind == "apply":
            return dict(self._objects.apply(request))
        self._catch_up(request)
        if kind == "eventually":
            before = self._remembered() if self._watches_clock else None
            unmet = self._unmet()
            has_changed = before is not None and before.digest != self._remembered().digest
            return {"unmet": unmet, "clock": WatchedTime.was_used, "changed": has_changed}
        arguments = () if kind == "check" else (request["now"],)
        if kind == "measure":
            given = self._functions[kind](self._seen.graph, list(self._outputs), *arguments)
            return {"measures": _as_measures(given)}
        return self._verdict(self._judge(kind, *arguments))

    def hold_invariant(self, request: Any) -> bytes:
        """The request is the time, and the outputs that have changed: integers, JSON text, or alone
        in a tuple the text for `for_checker`.
        """
        now, changes = request
        for vertex, output in changes:
            if type(output) is str:
                output = self._decoder.decode(vertex, output)
            elif type(output) is not int:
                output = for_checker(output[0])
            self._outputs[vertex] = output
            if self._changed is not None:
                self._changed.add(vertex)
        verdict = self._verdict(self._judge("invariant", now))
        return json.dumps(verdict).encode() if verdict else b"{}"

    def _verdict(self, complaint: str | None) -> Record:
        has_changed = self._memory is not None and self._memory.has_changed()
        if complaint is None and not WatchedTime.was_used and not has_changed:
            return {}
        return {"complaint": complaint, "clock": WatchedTime.was_used, "changed": has_changed}

    def _remembered(self) -> Any:
        if self._memory is None or self._memory.has_changed():
            from .memory import Memory

            self._memory = Memory(self._functions.values(), self._file.path)
        return self._memory

    def _unmet(self) -> list[str]:
        try:
            given = self._functions["eventually"](self._seen.graph, list(self._outputs))
        except AssertionError:
            given = False
        named = given if isinstance(given, dict) else {"": given}
        # A complaint, as `check` may return, would count as true, and a forgotten return as false.
        if given is None or any(isinstance(it, (str, list, tuple, set, Iterator))
                                for it in named.values()):
            raise Mistake("eventually must return True or False, or a dict of names and those, "
                          f"not {given!r:.60}")
        return [str(name) for name, holds in named.items() if not holds]

    def _judge(self, kind: str, *now: object) -> str | None:
        if now and self._watches_clock:
            now = (WatchedTime(),)
        if kind != "invariant" or self._changed is None:
            return self._complaint(kind, now, {})
        complaint = self._complaint(kind, now, {"changed": sorted(self._changed)})
        self._changed = set() if complaint is None else set(range(len(self._outputs)))
        return complaint

    def _complaint(self, kind: str, now: tuple[object, ...], more: Record) -> str | None:
        try:
            verdict = self._functions[kind](self._seen.graph, list(self._outputs), *now, **more)
        except AssertionError as error:
            return str(error) or " ".join(explain(error).split())
        if verdict is None or verdict is True:
            return None
        if isinstance(verdict, str):
            return verdict or None
        if isinstance(plain(verdict, []), bool):
            return None if verdict else f"{kind} returned False"
        raise Mistake(f"{kind} must return True, False, None or a complaint, not {verdict!r:.60}")

    def _catch_up(self, request: Record) -> None:
        if "problem" in request:
            # A new run, which finds the file's globals fresh.
            self._functions = self._file.checker()
            self._watches_clock, WatchedTime.was_used = "watch_clock" in request, False
            self._seen = SeenGraph({"roles": {}, **request["problem"]})
            self._decoder = OutputDecoder()
            self._memory = None
            self._outputs = request["outputs"]
            _, named = parameters_of(self._functions.get("invariant"))
            self._changed = set() if "changed" in named else None
            changed = list(range(len(self._outputs)))
        else:
            changed = [vertex for vertex, _ in request["changed"]]
            for vertex, output in request["changed"]:
                self._outputs[vertex] = output
        if self._changed is not None:
            self._changed.update(changed)
        for vertex, text in request.get("typed", ()):
            self._outputs[vertex] = for_checker(text)
        if "network" in request:
            self._seen.update(changed, request["network"])


def _as_measures(given: object) -> list[tuple[str, float | None]]:
    if given is None:
        return []
    if not isinstance(given, dict):
        raise Mistake(f"measure must return a dict of names and numbers, not {given!r:.60}")
    measures = []
    for name, value in given.items():
        if value is not None and not hasattr(value, "__float__"):
            raise Mistake(f"the measure {name!r} must be a number or None, not {value!r:.60}")
        number = math.nan if value is None else float(value)
        measures.append((str(name), number if math.isfinite(number) else None))
    return measures
