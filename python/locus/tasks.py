"""Runs a vertex's coroutines within its turns, so that to Locus they are just handlers."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from io import StringIO
from types import CoroutineType
from typing import TYPE_CHECKING, Any, NoReturn

from .handlers import is_async
from .tracebacks import Mistake, missing_await, source_line
from .turn import ANY_MESSAGE, MESSAGE, NEXT_ROUND, RECEIVE, RECOVERY, START, TIMER, TURN, Pause
from .vertex import Vertex, as_delay

if TYPE_CHECKING:
    from .phases import Phase

_TIMER = "await"
_MANY_PASSED_OVER = 1000
#: For each kind of message, the call that waits for it and the handler that takes it otherwise.
_TAKERS = {MESSAGE: ("receive", "on_message"), RECEIVE: ("receive_from", "on_receive")}
_HANDLERS = [name for name in vars(Vertex) if name.startswith("on_")]


class Task:
    def __init__(self, coroutine: Any, is_main: bool = False) -> None:
        #: None once it has returned.
        self.coroutine = coroutine
        self.is_main = is_main
        self.result: Any = None
        self.pause: Pause | None = None
        self.timer: int | None = None

    def __await__(self) -> Generator[Pause, Any, Any]:
        yield Pause("until", self._has_ended)
        return self.result

    def _has_ended(self) -> bool:
        return self.coroutine is None


class Tasks:
    """All that it holds is part of the vertex's state."""

    def __init__(self, vertex: Vertex) -> None:
        self._vertex = vertex
        self.in_rounds: bool = vertex._locus_facts["in_rounds"]
        self._has_begun = False
        #: Those that have not returned, and of those the ones that have yet to start.
        self._live: dict[Task, None] = {}
        self._new: list[Task] = []
        #: By call, in the order in which they began to wait.
        self._waiting: dict[str, list[Task]] = {}
        self._due_next_round: list[Task] = []
        self._timed: dict[int, Task] = {}
        self._unread: dict[str, deque[tuple[int, Any]]] = {}
        #: Between turns: the task that takes any message, if no other waits for one or for `until`.
        self.listener: Task | None = None
        #: Between steps: the task that awaits the next round, if no other waits at all.
        self._stepper: Task | None = None
        #: Those that are under way.
        self.phases: list[Phase] = []

    # What the vertex calls.

    def phase(self, protocol: type[Vertex], rounds: int, given: object) -> Phase:
        from .phases import Phase

        phase = Phase(self._vertex, protocol, rounds, given)
        self.note_call("phase", True)
        return phase

    def receive(self, call: str, match: Callable[[Any], object] | None,
                timeout: float | None) -> Pause:
        if match is not None and not callable(match):
            raise TypeError(f"{call} takes a function that accepts a message, as in "
                            f"lambda m: m[0] == 'ack', not {match!r:.60}")
        pause = Pause(call, match, None if timeout is None else as_delay(timeout))
        self.note_call(call, False)
        return pause

    def wait(self, seconds: float) -> Pause:
        pause = Pause("wait", None, as_delay(seconds))
        self.note_call("wait", False)
        return pause

    def until(self, condition: Callable[[], object], timeout: float | None) -> Pause:
        if not callable(condition):
            raise TypeError("until takes a function, which it can try again and again; "
                            "write `lambda:` before the condition")
        pause = Pause("until", condition, None if timeout is None else as_delay(timeout))
        self.note_call("until", self.in_rounds and timeout is None)
        return pause

    def spawn(self, coroutine: object, is_main: bool = False) -> Task:
        if not isinstance(coroutine, CoroutineType):
            TURN.unawaited = None
            raise TypeError("spawn takes the call of an `async def`, as in "
                            f"self.spawn(self.serve()), not {coroutine!r:.60}")
        task = Task(coroutine, is_main)
        self._live[task] = None
        self._new.insert(0 if is_main else len(self._new), task)
        return task

    def note_call(self, call: str, needs_rounds: bool) -> None:
        if TURN.unawaited:
            raise Mistake(missing_await())
        if needs_rounds != self.in_rounds:
            raise RuntimeError(f"self.{call} is for run_rounds, not for events" if needs_rounds else
                               f"self.{call} needs events; in rounds, await self.next_round()")
        caller = sys._getframe(3)
        TURN.unawaited = caller, caller.f_lasti, f"self.{call}"

    # What the host calls.

    def step(self, inbox: list[Any]) -> None:
        if (sole := self._stepper) is not None:
            # The usual step, written out: the one task goes on to await the next.
            try:
                pause = sole.coroutine.send(inbox)
            except StopIteration as end:
                self._finish(self._due_next_round.pop(), end.value)
            else:
                if pause is not NEXT_ROUND or TURN.unawaited:
                    self._file(self._due_next_round.pop(), pause)
                elif not self._new:
                    return
        elif self._has_begun:
            due, self._due_next_round = self._due_next_round, []
            for task in due:
                self._resume(task, inbox)
        else:
            self._begin("run_rounds")
        if self._new or self._waiting:
            self._settle()
        due = self._due_next_round
        self._stepper = due[0] if len(due) == 1 and not self._waiting else None

    def hear(self, task: Task, letter: tuple[int, Any]) -> None:
        """The usual event, written out: the `listener` goes on to await the next message."""
        try:
            pause = task.coroutine.send(letter)
        except StopIteration as end:
            self._stop_waiting(task)
            self._finish(task, end.value)
        else:
            if pause is not ANY_MESSAGE or TURN.unawaited:
                self._stop_waiting(task)
                if unread := self._file(task, pause):
                    self._resume(task, unread)
            elif not self._new:
                return
        self.end_event()

    def takes(self, kind: int, source: int, content: Any) -> bool:
        """An event comes here first. If this returns false, it is the handler's."""
        if kind in _TAKERS:
            call, handler = _TAKERS[kind]
            for task in self._waiting.get(call, ()):
                if task.pause and (task.pause.test is None or task.pause.test(content)):
                    self._wake(task, (source, content))
                    return True
            if self._defines(handler):
                return False
            self._unread.setdefault(call, deque()).append((source, content))
            return True
        if kind == TIMER and type(content) is tuple and content[:1] == (_TIMER,):
            if timed := self._timed.pop(content[-1], None):
                timed.timer = None
                self._wake(timed, None)
                return True
        if kind == RECOVERY:
            # The crash has lost them, and no clock says how much was left.
            for number, task in self._timed.items():
                assert task.pause is not None and task.pause.seconds is not None
                self._vertex.set_timer(task.pause.seconds, (_TIMER, number))
        if kind == START and is_async(getattr(type(self._vertex), "run_events", None)):
            self._begin("run_events")
        return False

    def end_event(self) -> None:
        self._settle()
        takers = self._waiting.get("receive", [])
        listens = len(takers) == 1 and takers[0].pause is ANY_MESSAGE
        self.listener = takers[0] if listens and "until" not in self._waiting else None
        # Nothing could ever happen at it again.
        if self._has_begun and not self._live and not any(map(self._defines, _HANDLERS)):
            self._vertex.halt()

    def waiting_line(self) -> str:
        places: dict[str, None] = {}
        for task in self._live:
            *_, frame = None, *_frames_of(task.coroutine)
            if frame is not None and len(places) < 3:
                path, line = frame.f_code.co_filename, frame.f_lineno
                places[f"{os.path.basename(path)}:{line}: {source_line(path, line)}"] = None
        return " and at ".join(places)

    def close(self) -> None:
        """Runs their `finally` blocks now, where they can do no harm, and not later."""
        actor, output, TURN.actor, sys.stdout = TURN.actor, sys.stdout, None, StringIO()
        for task in self._live:
            with suppress(Exception):
                task.coroutine.close()
        TURN.actor, TURN.unawaited, sys.stdout = actor, None, output

    def _defines(self, handler: str) -> bool:
        return getattr(type(self._vertex), handler) is not vars(Vertex)[handler]

    def _begin(self, name: str) -> None:
        self._has_begun = True
        self.spawn(getattr(self._vertex, name)(), True)

    def _settle(self) -> None:
        """Goes on until every task waits for something that is yet to come."""
        while True:
            while self._new:
                new, self._new = self._new, []
                for task in new:
                    self._resume(task, None)
            for task in self._waiting.get("until", ()):
                if task.pause and (value := task.pause.test()):
                    self._wake(task, value)
                    break
            else:
                break
        if TURN.unawaited:
            raise Mistake(missing_await())

    def _wake(self, task: Task, value: object) -> None:
        self._stop_waiting(task)
        self._resume(task, value)

    def _stop_waiting(self, task: Task) -> None:
        assert task.pause is not None
        call, task.pause = task.pause.call, None
        if call != "wait":
            self._waiting[call].remove(task)
            if not self._waiting[call]:
                del self._waiting[call]
        if task.timer is not None:
            del self._timed[task.timer]
            self._vertex.cancel_timer((_TIMER, task.timer))
            task.timer = None

    def _resume(self, task: Task, value: object) -> None:
        while True:
            try:
                pause = task.coroutine.send(value)
            except StopIteration as end:
                return self._finish(task, end.value)
            if not (value := self._file(task, pause)):
                return None

    def _file(self, task: Task, pause: object) -> tuple[int, Any] | None:
        """Has the task wait for what it has yielded, unless that is a message which is there."""
        if TURN.unawaited:
            raise Mistake(missing_await())
        if not isinstance(pause, Pause):
            _refuse_foreign(task.coroutine)
        if pause is NEXT_ROUND:
            self._due_next_round.append(task)
        elif self._unread and (letter := self._take_unread(pause)):
            return letter
        else:
            self._suspend(task, pause)
        return None

    def _take_unread(self, pause: Pause) -> tuple[int, Any] | None:
        unread = self._unread.get(pause.call)
        if not unread:
            return None
        for place, letter in enumerate(unread):
            if pause.test is None or pause.test(letter[1]):
                del unread[place]
                if not unread:
                    del self._unread[pause.call]
                return letter
        if len(unread) == _MANY_PASSED_OVER:
            _warn_of_backlog(pause.call, unread[0][1])
        return None

    def _suspend(self, task: Task, pause: Pause) -> None:
        task.pause = pause
        if pause.call != "wait":
            self._waiting.setdefault(pause.call, []).append(task)
        if pause.seconds is not None:
            # Numbers are used again, so that states can repeat.
            number = len(self._timed)
            while number in self._timed:
                number += 1
            self._timed[number], task.timer = task, number
            self._vertex.set_timer(pause.seconds, (_TIMER, number))

    def _finish(self, task: Task, result: object) -> None:
        task.coroutine, task.result = None, result
        del self._live[task]
        if TURN.unawaited:
            raise Mistake(missing_await())
        if task.is_main and result is not None:
            self._vertex.output = result
        if task.is_main and self.in_rounds:
            self._vertex.halt()


def _frames_of(coroutine: Any) -> Iterator[Any]:
    """The user's, from the outermost on."""
    while frame := getattr(coroutine, "cr_frame", None):
        if not frame.f_code.co_filename.startswith("<locus"):
            yield frame
        coroutine = coroutine.cr_await


def _refuse_foreign(coroutine: Any) -> NoReturn:
    error = TypeError("a vertex can await only its own calls, such as self.wait and self.receive, "
                      "and nothing of asyncio")
    # So its traceback shows the line.
    with suppress(StopIteration):
        coroutine.throw(error)
    raise error


_has_warned = False


def _warn_of_backlog(call: str, message: object) -> None:
    global _has_warned
    if not _has_warned:
        print(f"each {call} passes over {_MANY_PASSED_OVER:,} messages, such as {message!r:.60}, "
              "which makes the run ever slower; let a handler drop those that come too late")
    _has_warned = True
