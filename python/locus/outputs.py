"""An output as JSON, and beside that what JSON loses: the keys of dicts, and classes."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from enum import Enum
from typing import Any

from .long_lists import Lists, SentLists, long_lists_of
from .records import CLASSES, fields_of
from .turn import TURN
from .values import has_class, native, pack_output, unpack

_LEAST, _BOUND = -2**63, 2**64
_HOLDERS = frozenset((dict, list, tuple))
#: By the number of a vertex that has shown a long list: its facts, which are new in each life.
_SENT: dict[int, tuple[object, SentLists]] = {}


def for_program(value: Any) -> object:
    """Plain JSON values. If they lose something, a pair of them and the text for `for_checker`."""
    if type(value) in _HOLDERS and (lists := long_lists_of(value)):
        if abridged := _abridged(value, lists):
            return abridged
    losses: list[object] = []
    shown = plain(value, losses)
    # To Locus's own checkers, and to samplers, an IntEnum is its number.
    return (shown, json.dumps(_typed(value))) if losses and type(shown) is not int else shown


def _abridged(value: Any, lists: Lists) -> object:
    """The output without its long lists, and then their `SentLists.news`; or else None."""
    if TURN.actor is None:
        return None
    facts = TURN.actor._locus_facts
    owner, sent = _SENT.get(facts["vertex"]) or (None, SentLists())
    if owner is not facts:
        # A run that nobody watches shows an output just once, and is spared the copy.
        _SENT[facts["vertex"]] = facts, SentLists()
        return None
    losses: list[object] = []
    started, continued = sent.news(lists)
    abridged = started.keys() | continued.keys()
    rest = None
    if type(value) is dict:
        rest = plain({name: None if name in abridged else it for name, it in value.items()}, losses)
    if losses or not abridged:
        sent.news({})
        return None
    return rest, plain(started, losses), plain(continued, losses)


def exact_for_program(value: Any) -> object:
    """The same for an operation's argument or result, of which `exact_value` loses nothing."""
    shown = plain(value, [])
    return shown if shown is value else (shown, json.dumps(_exact(pack_output(value))))


def exact_value(text: str) -> Any:
    return unpack(for_checker(text))


def plain(value: Any, losses: list[object]) -> object:
    """A set is a sorted list, and what JSON has no number for, text."""
    kind = type(value)
    if kind is int:
        return value if _LEAST <= value < _BOUND else str(value)
    if value is None or kind is str or kind is bool:
        return value
    if kind is list or kind is tuple:
        return [plain(item, losses) for item in value]
    if kind is float:
        return value if math.isfinite(value) else str(value)
    if isinstance(value, dict):
        losses += [key for key in value if type(key) is not str]
        members = {str.__str__(str(key)): plain(item, losses) for key, item in value.items()}
        if len(members) == len(value):
            return members
        # As with 1 and "1".
        return {repr(key): plain(item, losses) for key, item in value.items()}
    if has_class(value):
        losses.append(value)
    return plain(_simpler(value), losses)


def _simpler(value: Any) -> object:
    """Of all but a dict."""
    if isinstance(value, (set, frozenset)):
        return _in_order(value)
    if isinstance(value, (list, tuple)):
        return list(value)
    if isinstance(value, Enum) and not isinstance(value, (int, float, str)):
        return value.name
    fields = fields_of(type(value))
    if fields is None:
        return native(value, "an output")
    return {name: getattr(value, name) for name in fields}


def _in_order(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)


def _typed(value: Any) -> object:
    """As plain, but each JSON object stands for a dict, or for something with a class."""
    if type(value) is list or type(value) is tuple:
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return {"items": [[_exact(pack_output(key)), _typed(value[key])]
                          for key in _in_order(value)]}
    if value is None or type(value) in (int, float, str, bool):
        return plain(value, [])
    if has_class(value):
        return {"class": type(value).__name__, "packed": _exact(pack_output(value)),
                "otherwise": _typed(_simpler(value))}
    return _typed(_simpler(value))


def _exact(packed: Any) -> object:
    if type(packed) is list:
        return [_exact(item) for item in packed]
    if type(packed) is tuple:
        return {"tuple": [_exact(item) for item in packed]}
    return {"bytes": packed.hex()} if type(packed) is bytes else packed


def _restore(members: dict[str, Any]) -> object:
    if "items" in members:
        return {unpack(key): item for key, item in members["items"]}
    if "class" in members:
        # A teacher's checker need not know a student's classes.
        is_known = CLASSES.find(members["class"])[0] is not None
        return unpack(members["packed"]) if is_known else members["otherwise"]
    return tuple(members["tuple"]) if "tuple" in members else bytes.fromhex(members["bytes"])


for_checker = json.JSONDecoder(object_hook=_restore).decode
