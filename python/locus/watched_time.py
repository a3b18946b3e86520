"""Stand for the time and the round in a search, which must know what is made of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

OPERATORS = [side + name for name in "add sub mul truediv floordiv mod divmod pow".split()
             for side in ("", "r")]
_COMPARISONS = "eq ne lt le gt ge".split()
_OTHERS = "hash bool neg pos abs int float round trunc floor ceil str repr format".split()
_OF_INTEGERS = "index invert and rand or ror xor rxor lshift rlshift rshift rrshift".split()


class WatchedTime:
    """A checker's `now`. It acts as 0.0, and notes any use but being kept or passed on.

    It is no subclass of float, whose value `math` and the like would take unnoticed.
    """

    __slots__ = ()
    was_used = False

    def __getattribute__(self, name: str) -> Any:
        WatchedTime.was_used = True
        return getattr(0.0, name)


def _noting(name: str) -> Callable[..., object]:
    def method(_: WatchedTime, *others: object) -> object:
        WatchedTime.was_used = True
        return getattr(0.0, name)(*(0.0 if type(it) is WatchedTime else it for it in others))

    return method


class WatchedRound:
    """A vertex's `round`. It notes from which round on, and how often, all its answers repeat."""

    __slots__ = ("number",)
    #: The greatest number that it has been compared with.
    horizon = 0
    #: What all its divisors divide, or 0 after any other use.
    period = 1

    def __init__(self, number: int) -> None:
        object.__setattr__(self, "number", number)

    def __getattribute__(self, name: str) -> Any:
        WatchedRound.period = 0
        number = object.__getattribute__(self, "number")
        return (lambda: number) if name == "tolist" else getattr(number, name)


def _noting_round(name: str) -> Callable[..., object]:
    def method(self: WatchedRound, *others: Any) -> object:
        is_small = len(others) == 1 and type(others[0]) is int and abs(others[0]) < 2**20
        if is_small and name[2:-2] in _COMPARISONS:
            WatchedRound.horizon = max(WatchedRound.horizon, others[0])
        elif is_small and name == "__mod__":
            period = math.lcm(WatchedRound.period, others[0])
            WatchedRound.period = period if period < 2**20 else 0
        elif name != "__bool__":
            WatchedRound.period = 0
        return getattr(object.__getattribute__(self, "number"), name)(*others)

    return method


for _name in [*OPERATORS, *_COMPARISONS, *_OTHERS]:
    setattr(WatchedTime, f"__{_name}__", _noting(f"__{_name}__"))
for _name in [*OPERATORS, *_COMPARISONS, *_OTHERS, *_OF_INTEGERS]:
    setattr(WatchedRound, f"__{_name}__", _noting_round(f"__{_name}__"))
