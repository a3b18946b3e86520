"""Stands for a checker's `now` in a search, which has no time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

_OPERATORS = "add sub mul truediv floordiv mod divmod pow".split()
_OTHERS = ("eq ne lt le gt ge hash bool neg pos abs int float round trunc floor ceil "
           "str repr format").split()


class WatchedTime:
    """Acts as 0.0, and notes any use but being kept or passed on.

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


for _name in [*_OPERATORS, *("r" + name for name in _OPERATORS), *_OTHERS]:
    setattr(WatchedTime, f"__{_name}__", _noting(f"__{_name}__"))
