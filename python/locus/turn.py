"""Whose turn it is, and what is done in it. harness/hosting/python_turns.cpp reads the effects."""

from __future__ import annotations

from collections.abc import Generator
from types import FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .vertex import Vertex

#: What a request begins with.
OUTPUTS, STEPS, START, MESSAGE, TIMER, RECOVERY, RECEIVE, LINK_UP, LINK_DOWN, CORRUPT = range(-2, 8)
NOISE = CORRUPT + 1
#: Is added to that if some of its messages are still packed.
WITH_CLASSES = -100
#: An event is (its kind, the vertex, the time, the round, the port or sender, the content).
Event = tuple[int, int, "float | None", int, int, Any]

#: Each effect is one of these, and then its arguments.
END, SEND, BROADCAST, SEND_TO, HALT, OUTPUT, SET_TIMER, CANCEL_TIMER, SLEEP = range(9)
BUSY, INVOKE, RESPOND = range(9, 12)


class Turn:
    def __init__(self) -> None:
        #: The vertex that may send and halt.
        self.actor: Vertex | None = None
        self.round = 0
        #: The one whose code runs while none may, as in __init__.
        self.bystander: Vertex | None = None
        #: Those of all the turns that the present request has asked for.
        self.effects: list[object] = []
        #: Whether the program needs the actor's output at the end of this turn.
        self.shows_output = False
        #: A call that is yet to be awaited: its frame and the place in that, or else its file
        #: and its line; and its name.
        self.unawaited: tuple[FrameType | str, int, str] | None = None


TURN = Turn()


class Pause:
    """What a task waits for: the `call` that made it, with its `test` and its timeout."""

    def __init__(self, call: str, test: Any = None, seconds: float | None = None) -> None:
        self.call = call
        self.test = test
        self.seconds = seconds

    def __await__(self) -> Generator[Pause, Any, Any]:
        TURN.unawaited = None
        return (yield self)


NEXT_ROUND = Pause("next_round")
ANY_MESSAGE = Pause("receive")
