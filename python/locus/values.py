"""Messages and outputs in the forms that harness/hosting/python_values.cpp reads."""

from __future__ import annotations

import math
from typing import Any

#: The types whose values need no copy.
ATOMS = frozenset({int, float, str, bool, bytes, type(None)})

# These containers become lists that begin with their kind in the code of bits. So a set keeps its
# order, and can be a key.
_LIST, _SET, _FROZENSET, _DICT = 4, 7, 8, 9
_LEAST, _BOUND = -2**63, 2**64


def _native(value: Any, role: str) -> Any:
    """The likes of an IntEnum, and NumPy's numbers and arrays, as Python's own."""
    if isinstance(value, int):
        return int.__int__(value)
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, str):
        return str.__str__(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(
        f"{role} cannot hold a {type(value).__name__}; use numbers, strings, booleans, None, "
        "and lists, tuples, sets and dicts of them")


def pack(value: Any) -> object:
    """A copy of a message, ready for marshal.dumps, which takes no subclasses."""
    if isinstance(value, tuple):
        if type(value) is tuple and ATOMS.issuperset(map(type, value)):
            return value
        return tuple(map(pack, value))
    if type(value) in ATOMS:
        return value
    if isinstance(value, list):
        return [_LIST, *map(pack, value)]
    if isinstance(value, dict):
        return [_DICT, *[pack(part) for item in value.items() for part in item]]
    if isinstance(value, (set, frozenset)):
        return [_SET if isinstance(value, set) else _FROZENSET, *map(pack, value)]
    if isinstance(value, bytes):
        return bytes(value)
    return pack(_native(value, "a message"))


def pack_timer(value: Any) -> object:
    """As pack, but the same for dicts and sets that are equal in another order."""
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


def plain(value: Any) -> object:
    """An output as ordinary JSON: a set is a sorted list, and what JSON has no number for, text."""
    kind = type(value)
    if kind is int:
        return value if _LEAST <= value < _BOUND else str(value)
    if kind is float:
        return value if math.isfinite(value) else str(value)
    if value is None or kind is str or kind is bool:
        return value
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {plain(str(key)): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        try:
            return plain(sorted(value))
        except TypeError:
            return plain(sorted(value, key=repr))
    return plain(_native(value, "an output"))
