"""The class that a protocol extends."""

from __future__ import annotations

import operator
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import cached_property
from random import Random
from sys import _getframe
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

from .model import Share
from .outputs import exact_for_program
from .turn import (ANY_MESSAGE, BROADCAST, BUSY, CANCEL_TIMER, HALT, INVOKE, NEXT_ROUND, RESPOND,
                   SEND, SEND_TO, SET_TIMER, SLEEP, TURN, Event)
from .values import ATOMS, pack, pack_timer

if TYPE_CHECKING:
    from .tasks import Tasks

T = TypeVar("T")

_OUT_OF_TURN = "a vertex can send and halt only in step or an on_... method"
_NEEDS_COROUTINES = "is for a vertex with `async def run_rounds` or `async def run_events`"
#: The facts that any vertex has read, for a search to tell what it has held fixed.
FACTS_READ: set[str] = set()


def _refuse(name: str) -> NoReturn:
    raise RuntimeError(f"self.{name} {_NEEDS_COROUTINES}")


def _shortened(text: str) -> str:
    """It keeps the end too, where a log grows."""
    return text if len(text) <= 60 else f"{text[:30]}…{text[-29:]}"


def as_delay(seconds: float, rule: str = "a timer's delay must be") -> float:
    if isinstance(seconds, str) or not 0 <= seconds <= 365 * 86400:
        raise ValueError(f"{rule} between 0 and a year, "
                         f"in seconds such as 0.005, not {seconds!r:.60}")
    return float(seconds)


class _Told(Generic[T]):
    """An attribute that comes from Locus, unless the vertex uses its name for one of its own."""

    def __init__(self, otherwise: str, *, place: int | None = None) -> None:
        """It is at this `place` in the vertex's last event, or else among its facts."""
        self._otherwise = otherwise
        self._place = place

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, vertex: Vertex | None, owner: type) -> T:
        value: T | None = None
        if self._place is None:
            if vertex is not None:
                FACTS_READ.add(self._name)
            value = getattr(vertex, "_locus_facts", {}).get(self._name)
        elif event := getattr(vertex, "_locus_event", None):
            value = event[self._place]
        if value is None:
            raise AttributeError(f"self.{self._name} {self._otherwise}")
        return value

    if TYPE_CHECKING:
        def __set__(self, vertex: Vertex, value: T) -> None: ...


class _Sequential:
    """A method that only a vertex with coroutines has, since its name is a likely variable's."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method

    def __get__(self, vertex: Vertex | None, owner: type) -> Any:
        if vertex is not None and vertex._locus_tasks is None:
            raise AttributeError(f"self.{self._method.__name__} {_NEEDS_COROUTINES}")
        return self._method.__get__(vertex, owner)


# For a type checker too, the name stays free.
_sequential: Callable[[Callable[..., Any]], Any] = _Sequential


class Vertex:
    """One vertex's state machine. Define step for rounds, or on_start and on_message for events.
    For sequential code, define `async def run_rounds(self)` or `async def run_events(self)`.

    __init__ takes no arguments and need not call this class's: everything below is already there.
    """

    #: How many neighbours it has now. It knows them by their ports.
    degree: int
    #: Upper bounds on the number of vertices and on the degrees; every id is below id_bound.
    max_vertices: int
    max_degree: int
    id_bound: int
    #: True at one vertex of each component, which --root chooses; nowhere under --root none.
    is_root: bool
    #: Its text from --inputs, or "".
    input: str
    #: By port, from --weight; 1 without it.
    weights: list[float]
    #: From --param.
    params: dict[str, str]
    #: Round style: the number of the present step, from 0. Event style: the length of the longest
    #: chain of messages and timers that has led here.
    round = _Told[int]("is not known here", place=3)
    #: Event style: seconds since the start, by its own clock.
    now = _Told[float]("is for the event style; in rounds, use self.round", place=2)
    #: By port.
    neighbour_ids = _Told[list[int]]("is not known under --ids none or --neighbour-ids no")
    #: The ports that lead on and back round a ring.
    next = _Told[int]("needs --orient ring")
    previous = _Told[int]("needs --orient ring")
    #: Round style: what was sent to its id in the last round, as sorted (sender's id, message).
    received = _Told[list[tuple[int, Any]]]("needs --reach all, and the round style")
    #: By class name, the ids of those who run it. All vertices share the lists, so copy to change.
    roles = _Told[dict[str, list[int]]]("needs --roles, and identifiers")
    #: Whether it was silent in the last round, and some neighbour was not.
    noise = _Told[bool]("needs --medium beep or radio:cd")
    #: Its answer. What it holds when the run ends is the result.
    output: Any = None
    #: Event style: whether a vertex that has not halted when all is quiet counts as blocked.
    must_halt = False

    # The host's own: the request that created the vertex, and its last event.
    _locus_facts: dict[str, Any]
    _locus_event: Event
    _locus_tasks: Tasks | None = None
    # The vertex of which it is a phase.
    _locus_outer: Vertex | None = None

    @property
    def ports(self) -> Sequence[int]:
        """Those that are up: 0 to degree - 1, unless the network changes."""
        up: list[int] | None = self._locus_facts.get("ports")
        return range(self._locus_facts["degree"]) if up is None else list(up)

    @cached_property
    def stable(self) -> Any:
        """A dict that outlasts a crash with amnesia, as a disk would."""
        return {} if self._locus_outer is None else self._locus_outer.stable

    @cached_property
    def id(self) -> int:
        """A number that no other vertex has."""
        FACTS_READ.add("id")
        return int(self._locus_fact("id", "this protocol needs identifiers, and --ids is none"))

    @cached_property
    def iterations(self) -> int:
        return int(self._locus_fact("iterations", "this protocol needs --iterations"))

    @cached_property
    def model(self) -> Share:
        """A sampler's part of the model."""
        record = self._locus_fact("model", "a sampler needs `locus sample` or `locus verify`")
        share = Share(record)
        # Under --each-coin, a random start is one more toss.
        if share.start not in share.values:
            share.start, = self._locus_facts["coins"].choices(share.values, share.weights)
        return share

    @cached_property
    def random(self) -> Random:
        """The vertex's own randomness, which follows from --seed. Use no other."""
        if self._locus_outer is not None:
            return self._locus_outer.random
        return self._locus_facts.get("coins") or Random(self._locus_facts["seed"])

    def step(self, inbox: list[Any]) -> None:
        """Round style. inbox[port] is what that neighbour sent in the last round, or None."""

    def on_start(self) -> None:
        """Event style: called once, before anything else."""

    def on_message(self, port: int, message: Any) -> None:
        """Event style: a message has arrived on a port."""

    def on_receive(self, sender_id: int, message: Any) -> None:
        """Event style: a message that was sent to its id has arrived."""
        raise NotImplementedError("an addressed message came, and there is no on_receive")

    def on_timer(self, timer: Any) -> None:
        """Event style: a timer has run out."""

    def on_recovery(self) -> None:
        """Event style: the vertex is back after a crash, in which its timers were lost."""

    def on_link_up(self, port: int) -> None:
        """A link has appeared, or is back. In rounds this comes just before the next step."""

    def on_link_down(self, port: int) -> None:
        """A link has gone, and what was on it is lost."""

    def on_corrupt(self) -> None:
        """A `corrupt` fault has struck: scramble the vertex's own state."""

    def send(self, port: int, message: object) -> None:
        """Sends a copy of the message; None sends nothing. In rounds, once for each port."""
        port = operator.index(port)
        if not 0 <= port < self._locus_facts["degree"]:
            raise IndexError(f"sent on port {port}, which leads to no neighbour: "
                             f"the degree is {self._locus_facts['degree']}")
        # This and broadcast are written out, since a call would cost as much as all the rest.
        if TURN.actor is not self:
            raise RuntimeError(_OUT_OF_TURN)
        TURN.effects += SEND, port, message if type(message) in ATOMS else pack(message)

    def send_to(self, id: int, message: object) -> None:
        """Under --reach all: sends to the vertex with this id. In rounds, once for each."""
        if not self._locus_facts["reach_all"]:
            raise RuntimeError("send_to needs --reach all; without it a vertex sends on its ports")
        if not 0 <= operator.index(id) < self._locus_facts["id_bound"]:
            raise IndexError(f"sent to {id}, which is no vertex's id")
        self._locus_do(SEND_TO, operator.index(id), pack(message))

    def broadcast(self, message: object) -> None:
        """Sends to every neighbour."""
        if TURN.actor is not self:
            raise RuntimeError(_OUT_OF_TURN)
        TURN.effects += BROADCAST, message if type(message) in ATOMS else pack(message)

    def halt(self) -> None:
        """Makes this turn the vertex's last. What it sends in this turn is still delivered."""
        self._locus_do(HALT)
        TURN.shows_output = True

    def busy(self, seconds: float) -> None:
        """This turn takes so much longer. What it sends leaves when it is over, and others wait."""
        self._locus_do(BUSY, round(as_delay(seconds, "a vertex can be busy for") * 1e9))

    def sleep(self, until: int | None = None) -> None:
        """Round style: skips its steps until a message comes, or else until round `until`."""
        if not self._locus_facts["in_rounds"]:
            raise RuntimeError("sleep is for the round style; with events, just return")
        never = 2**32 - 1
        self._locus_do(SLEEP, never if until is None else min(max(operator.index(until), 0), never))

    def set_timer(self, seconds: float, timer: object = 0) -> None:
        """Event style: calls on_timer(timer) after so many seconds. `timer` is any message."""
        self._locus_do_timer(SET_TIMER, as_delay(seconds), pack_timer(timer))

    def cancel_timer(self, timer: object = 0) -> None:
        """Event style: removes every pending timer that equals this one, and has its type."""
        self._locus_do_timer(CANCEL_TIMER, pack_timer(timer))

    def invoke(self, name: str, *arguments: object) -> int:
        """Begins an operation, such as a client's read. Returns the number to respond to."""
        if not isinstance(name, str):
            raise TypeError(f"an operation's name is a text such as 'read', not {name!r:.60}")
        number: int = self._locus_facts.get("invoked", 0)
        self._locus_do(INVOKE, number, str.__str__(name), len(arguments),
                       *map(exact_for_program, arguments))
        self._locus_facts["invoked"] = number + 1
        return number

    def respond(self, op: int, result: object = None) -> None:
        """Ends an operation that this vertex has invoked."""
        if type(op) is not int or not 0 <= op < self._locus_facts.get("invoked", 0):
            raise ValueError(f"respond takes what this vertex's invoke returned, not {op!r:.60}")
        self._locus_do(RESPOND, op, exact_for_program(result))

    def next_round(self) -> Awaitable[list[Any]]:
        """In run_rounds: ends this step, and gives the next one's inbox."""
        # Written out, as send is.
        tasks = self._locus_tasks
        if TURN.unawaited or tasks is None or not tasks.in_rounds:
            (tasks or _refuse("next_round")).note_call("next_round", True)
        caller = _getframe(1)
        TURN.unawaited = caller, caller.f_lasti, "self.next_round"
        return NEXT_ROUND

    @_sequential
    def phase(self, protocol: type[Vertex], rounds: int, input: Any = ...) -> Awaitable[Any]:
        """In run_rounds: runs another class here for exactly so many rounds, and gives its output.

        Its step 0 is part of this step. What it sends in its last step is dropped.
        """
        return (self._locus_tasks or _refuse("phase")).phase(protocol, rounds, input)

    def receive(self, match: Callable[[Any], object] | None = None,
                timeout: float | None = None) -> Awaitable[Any]:
        """Gives (port, message) for the first message that match accepts; None after timeout."""
        tasks = self._locus_tasks or _refuse("receive")
        if match is not None or timeout is not None or TURN.unawaited or tasks.in_rounds:
            return tasks.receive("receive", match, timeout)
        caller = _getframe(1)
        TURN.unawaited = caller, caller.f_lasti, "self.receive"
        return ANY_MESSAGE

    def receive_from(self, match: Callable[[Any], object] | None = None,
                     timeout: float | None = None) -> Awaitable[Any]:
        """The same for what was sent to its id: gives (sender's id, message)."""
        tasks = self._locus_tasks or _refuse("receive_from")
        return tasks.receive("receive_from", match, timeout)

    @_sequential
    def wait(self, seconds: float) -> Awaitable[None]:
        """Event style: goes on after so many seconds."""
        return (self._locus_tasks or _refuse("wait")).wait(seconds)

    @_sequential
    def until(self, condition: Callable[[], object],
              timeout: float | None = None) -> Awaitable[Any]:
        """Gives the condition's value once it is true, now or after a turn; None after timeout."""
        return (self._locus_tasks or _refuse("until")).until(condition, timeout)

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> Awaitable[T]:
        """Starts another task once the present one waits. Await the task for what it returns."""
        return (self._locus_tasks or _refuse("spawn")).spawn(coroutine)

    def describe(self) -> str:
        """The state in words, for traces and the lab. By default, the attributes that it set."""
        given = Vertex.__annotations__.keys() | {"id", "iterations", "model", "random"}
        if self._locus_facts["in_rounds"]:
            given.add("round")
        shown = {name: value for name, value in vars(self).items()
                 if name not in given and not name.startswith("_")}
        if isinstance(shown.get("stable"), dict):
            shown.update({f"stable.{key}": value for key, value in shown.pop("stable").items()})
        return ", ".join(f"{name} = {_shortened(repr(value))}" for name, value in shown.items())

    def _locus_do_timer(self, *effect: object) -> None:
        if self._locus_facts["in_rounds"]:
            raise RuntimeError("timers are for the event style; in rounds, count self.round")
        self._locus_do(*effect)

    def _locus_do(self, *effect: object) -> None:
        if TURN.actor is not self:
            raise RuntimeError(_OUT_OF_TURN)
        TURN.effects += effect

    def _locus_fact(self, key: str, otherwise: str) -> Any:
        if self._locus_facts[key] is None:
            raise RuntimeError(otherwise)
        return self._locus_facts[key]
