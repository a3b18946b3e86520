"""Python's debugger, for a process that has no terminal of its own.

harness/hosting/debugger.cpp shows what it says, and passes on what the user types.
"""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any, BinaryIO

from .tracebacks import OURS, Mistake, explain, in_library
from .turn import OUTPUTS, START, TURN, WITH_CLASSES


class _Terminal(io.StringIO):
    """Holds what is written until something is to be read."""

    def __init__(self, typed: BinaryIO, shown: int) -> None:
        super().__init__()
        self._typed = typed
        self._shown = shown
        self.ends_run = True

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        with open(self._shown, "w", closefd=False) as pipe:
            pipe.write(f"pdb {json.dumps(self.getvalue())}\n")
        self.truncate(self.seek(0))
        line: str = json.loads(self._typed.readline())
        if line.strip() in ("q", "quit", "exit") or not line:
            if self.ends_run:
                raise Mistake("the debugger was quit")
            return "continue\n"
        return line


class Debugger:
    def __init__(self, orders: dict[str, Any], typed: BinaryIO, shown: int) -> None:
        """`typed` and `shown` are the pipes from and to Locus."""
        self._orders = orders
        self._terminal = _Terminal(typed, shown)
        self._pdb: Any = None

    def stop_at_breakpoint(self, *_: object, **__: object) -> None:
        if self._orders["quiet"]:
            return
        if not self._orders["terminal"]:
            raise RuntimeError("breakpoint() needs a terminal, for Locus's input and its errors")
        self._open("").set_trace(sys._getframe(1))

    def stop_after(self, error: BaseException) -> None:
        if not self._orders["exceptions"] or self._orders["quiet"] or isinstance(
                error, (Mistake, KeyboardInterrupt)):
            return
        links, link = [], error.__traceback__
        while link is not None:
            if not link.tb_frame.f_code.co_filename.startswith(OURS):
                links.append(link)
            link = link.tb_next
        users = None
        for it in reversed(links):
            users = TracebackType(users, it.tb_frame, it.tb_lasti, it.tb_lineno)
        if users is not None:
            self._terminal.ends_run = False
            pdb = self._open(": " + explain(error).partition("\n")[0])
            pdb.reset()
            pdb.interaction(None, users)

    def watching(self, take_turns: Callable[[Any], bytes]) -> Callable[[Any], bytes]:
        """The same, but it stops as the turn begins that a failure blames, if there is one."""
        if "turn" not in self._orders or self._orders["quiet"]:
            return take_turns
        vertex, blamed = self._orders["turn"]
        events = 0

        def on_call(frame: FrameType, *_: object) -> Any:
            actor, code = TURN.actor, frame.f_code
            if (actor is None or actor._locus_facts["vertex"] != vertex
                    or code.co_filename.startswith(OURS) or code.co_name == "<lambda>"
                    or (TURN.round if actor._locus_facts["in_rounds"] else events - 1) != blamed):
                return None
            self._open(": the step that the failure's story ends with").set_trace(frame)
            return self._pdb.trace_dispatch

        def take_watched_turns(request: Any) -> bytes:
            nonlocal events
            kind = request[0] if request[0] >= OUTPUTS else request[0] - WITH_CLASSES
            events += kind >= START and request[1] == vertex
            if self._pdb is None:
                sys.settrace(on_call)
            return take_turns(request)

        return take_watched_turns

    def _open(self, why: str) -> Any:
        if self._pdb is None:
            self._pdb = in_library("pdb", "Pdb", "tab", self._terminal, self._terminal,
                                   ["locus.*"], True, False)
        if speaker := TURN.actor or TURN.bystander:
            when = f", round {TURN.round}" if TURN.actor else ""
            self._terminal.write(f"vertex {repr(speaker._locus_facts['name'])[1:-1]}{when}{why}\n")
        return self._pdb
