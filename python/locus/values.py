"""Messages in the form that harness/hosting/python_values.cpp reads and writes."""

from __future__ import annotations

import os
from collections.abc import Callable
from enum import Enum
from typing import Any

from .records import CLASSES

#: The types whose values need no copy.
ATOMS = frozenset({int, float, str, bool, bytes, type(None)})

# These containers become lists that begin with their kind in the code of bits. So a set keeps its
# order, and can be a key.
_LIST, _SET, _FROZENSET, _DICT, _RECORD, _MEMBER = 4, 7, 8, 9, 12, 13

# A scenario before version 3 sends named tuples and enums of these types without their class.
_dropped: tuple[type, ...] = (
    (tuple, int, float, str, bytes) if os.environ.pop("LOCUS_DROP_CLASSES", None) else ())


def native(value: Any, role: str) -> Any:
    """NumPy's numbers and arrays, and the likes of a subclass of str, as Python's own."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, int):
        return int.__int__(value)
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, str):
        return str.__str__(value)
    raise TypeError(
        f"{role} cannot hold a {type(value).__name__}; use numbers, strings, booleans, None, "
        "enums, and lists, tuples, sets, dicts and dataclasses of them")


def has_class(value: object) -> bool:
    """Whether it is a named tuple, a dataclass or a member of an enum."""
    mark = "_fields" if isinstance(value, tuple) else "__dataclass_fields__"
    return hasattr(type(value), mark) or isinstance(value, Enum)


def _pack_with_class(value: object, pack_part: Callable[[Any], object]) -> object:
    name, parts = CLASSES.take_apart(value)
    return [_MEMBER if isinstance(value, Enum) else _RECORD, name, *map(pack_part, parts)]


def pack(value: Any) -> object:
    """A copy of a message, ready for marshal.dumps, which takes no subclasses."""
    kind = type(value)
    if kind is tuple:
        for part in value:
            if type(part) not in ATOMS:
                return tuple([it if type(it) in ATOMS else pack(it) for it in value])
        return value
    if kind in ATOMS:
        return value
    if isinstance(value, list):
        return [_LIST, *map(pack, value)]
    if isinstance(value, dict):
        return [_DICT, *[pack(part) for item in value.items() for part in item]]
    if isinstance(value, (set, frozenset)):
        return [_SET if isinstance(value, set) else _FROZENSET, *map(pack, value)]
    if has_class(value) and not isinstance(value, _dropped):
        return _pack_with_class(value, pack)
    if isinstance(value, (tuple, bytes)):
        return pack(tuple(value) if isinstance(value, tuple) else bytes(value))
    return pack(native(value, "a message"))


def pack_output(value: Any) -> object:
    """As pack, but with every class, whatever the scenario's version."""
    global _dropped
    for_messages, _dropped = _dropped, ()
    try:
        return pack(value)
    finally:
        _dropped = for_messages


def pack_timer(value: Any) -> object:
    """As pack, but the same for dicts and sets that are equal in another order."""
    if type(value) in ATOMS:
        return value
    if type(value) is not tuple and has_class(value) and not isinstance(value, _dropped):
        return _pack_with_class(value, pack_timer)
    if isinstance(value, dict):
        items = sorted(((pack_timer(key), pack_timer(item)) for key, item in value.items()),
                       key=repr)
        return [_DICT, *[part for item in items for part in item]]
    if isinstance(value, (set, frozenset)):
        kind = _SET if isinstance(value, set) else _FROZENSET
        return [kind, *sorted(map(pack_timer, value), key=repr)]
    if isinstance(value, (tuple, list)):
        parts = map(pack_timer, value)
        return tuple(parts) if isinstance(value, tuple) else [_LIST, *parts]
    return pack(value)


def unpack(packed: Any) -> Any:
    """Undoes pack. It takes whatever a fault has made of a message."""
    if type(packed) is tuple:
        return tuple(map(unpack, packed))
    if type(packed) is not list:
        return packed
    kind, *parts = [it if type(it) in ATOMS else unpack(it) for it in packed]
    if kind == _RECORD and parts:
        return CLASSES.record(parts[0], parts[1:])
    if kind == _MEMBER and len(parts) == 2:
        return CLASSES.member(*parts)
    if kind == _DICT:
        return dict(zip(parts[::2], parts[1::2]))
    return set(parts) if kind == _SET else frozenset(parts) if kind == _FROZENSET else parts


def unpack_within(request: Any) -> Any:
    """A message with a class in it comes packed, as the second item of a pair after `...`."""
    kind = type(request)
    if kind is not tuple and kind is not list:
        return request
    if request and request[0] is ...:
        return unpack(request[1])
    return kind([it if type(it) in ATOMS else unpack_within(it) for it in request])
