"""Finds the class of a named tuple, a dataclass or an enum by its name, which is all that travels.

The receiver may be in another process than the sender, or have the class from another file.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

#: The module of a checker that runs beside the protocol. Neither sees the other's classes.
GUEST = "__locus_guest__"


def fields_of(kind: Any) -> Sequence[str] | None:
    """None unless it is a named tuple or a dataclass."""
    if issubclass(kind, tuple):
        return getattr(kind, "_fields", None)
    if not hasattr(kind, "__dataclass_fields__"):
        return None
    from dataclasses import fields

    return [field.name for field in fields(kind)]


def _has_name(kind: object, name: str) -> bool:
    return (isinstance(kind, type) and kind.__name__ == name
            and (issubclass(kind, Enum) or fields_of(kind) is not None))


def _descendants(kind: type) -> Iterator[type]:
    for child in type.__subclasses__(kind):
        yield child
        yield from _descendants(child)


class Classes:
    """Those of one run."""

    def __init__(self) -> None:
        self.begin({}, bool)

    def begin(self, names: dict[str, Any], is_users: Callable[[object], bool]) -> None:
        """`names` are the globals of the user's file, which has just been run afresh."""
        self._names = names
        self._is_users = is_users
        self._found: dict[str, tuple[Any, Sequence[str] | None]] = {}

    def find(self, name: str) -> tuple[Any, Sequence[str] | None]:
        """The class and its fields. Both are None if there is none, as after a traitor's lie."""
        if name not in self._found:
            kind = self._names.get(name)
            if not _has_name(kind, name):
                is_guest = self._names.get("__name__") == GUEST
                namesakes = [it for it in _descendants(object)
                             if _has_name(it, name) and (it.__module__ == GUEST) == is_guest]
                if not namesakes:
                    return None, None
                # Those of earlier runs may linger, and come first.
                kind = max(reversed(namesakes), key=self._rank)
            self._found[name] = kind, fields_of(kind)
        return self._found[name]

    def _rank(self, kind: type) -> tuple[bool, bool]:
        module = sys.modules.get(kind.__module__)
        return self._is_users(module), getattr(module, kind.__name__, None) is kind

    def take_apart(self, value: Any) -> tuple[str, Sequence[Any]]:
        """The name of its class, and its fields' values, or the name of an enum's member."""
        kind = type(value)
        known, fields = self.find(kind.__name__)
        if known is not kind and (known.__module__, known.__qualname__, fields) != (
                kind.__module__, kind.__qualname__, fields_of(kind)):
            raise TypeError(f"two classes are called {kind.__name__}, and a receiver could not "
                            "tell which is meant; rename one")
        if fields is None:
            is_named = value.name in kind.__members__
            return kind.__name__, [value.name if is_named else value.value]
        for name in getattr(value, "__dict__", ()):
            if name not in fields and not isinstance(getattr(kind, name, None), cached_property):
                raise TypeError(f"{kind.__name__}.{name} would be lost on the way; make it a field")
        if isinstance(value, tuple):
            return kind.__name__, value
        return kind.__name__, [getattr(value, name) for name in fields]

    def record(self, name: object, parts: list[Any]) -> object:
        """As a copy is made, without __init__. A tuple, if no class has that name and size."""
        kind, fields = self.find(str(name))
        if fields is None or len(fields) != len(parts):
            return tuple(parts)
        if issubclass(kind, tuple):
            return tuple.__new__(kind, parts)
        made = object.__new__(kind)
        for field, part in zip(fields, parts):
            object.__setattr__(made, field, part)
        return made

    def member(self, name: object, member: object) -> object:
        """Just `member`, if no enum has it."""
        kind, fields = self.find(str(name))
        if kind is None or fields is not None:
            return member
        try:
            return kind[member] if isinstance(member, str) else kind(member)
        except (KeyError, ValueError):
            return member


CLASSES = Classes()
