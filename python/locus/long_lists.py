"""An output that holds a growing list, such as a log, is shown after every turn.

Both on its way to the program and on to the checker, only what is new in that list is converted.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from operator import is_
from typing import Any

#: A list of fewer items is converted whole, and so is a shorter text.
_LONG, _LONG_TEXT = 24, 256
#: Further members of a dict are left to json, which is quicker.
_MOST_MEMBERS = 16
_ATOMS = frozenset((int, str, float, bool, type(None)))

_decode = json.JSONDecoder().raw_decode

#: By the name of the output's member. An output that is itself a list has the empty name.
Lists = dict[str, Sequence[Any]]


def long_lists_of(output: Any) -> Lists | None:
    """`output` is a dict, a list or a tuple."""
    if type(output) is not dict:
        return {"": output} if len(output) >= _LONG else None
    found: Lists | None = None
    for name, it in output.items():
        if (type(it) is list or type(it) is tuple) and len(it) >= _LONG and type(name) is str:
            found = found or {}
            found[name] = it
    return found


def _cannot_change(item: Any) -> bool:
    return type(item) in _ATOMS or (type(item) is tuple and all(map(_cannot_change, item)))


class SentLists:
    """The items that the program has of one vertex's lists. python_values.cpp keeps their text."""

    def __init__(self) -> None:
        self._items: dict[str, list[Any]] = {}

    def news(self, lists: Lists) -> tuple[Lists, Lists]:
        """The lists that start afresh, and what the others have gained. Those with items that may
        change are in neither.
        """
        earlier, self._items = self._items, {}
        started: Lists = {}
        continued: Lists = {}
        for name, items in lists.items():
            sent = earlier.get(name, [])
            # Equality would take True for 1.
            if len(sent) > len(items) or not all(map(is_, sent, items)):
                sent = []
            new = items[len(sent):]
            if all(map(_cannot_change, new)):
                (continued if sent else started)[name] = new
                sent += new
                self._items[name] = sent
        return started, continued


class OutputDecoder:
    """Reads the outputs of a run's vertices from JSON."""

    def __init__(self) -> None:
        #: By vertex and name: a list's text without its closing bracket, its items, and a copy of
        #: those that shows whether the checker has edited any.
        self._lists: dict[int, dict[str, tuple[str, list[Any], list[Any]]]] = {}

    def decode(self, vertex: int, text: str) -> Any:
        if len(text) < _LONG_TEXT:
            return _decode(text)[0]
        earlier = self._lists.get(vertex, {})
        lists = self._lists[vertex] = {}

        def value_at(start: int, name: str) -> tuple[Any, int]:
            if text[start] != "[":
                return _decode(text, start)
            known, items, copy = earlier.pop(name, ("", [], []))
            end = start + len(known) + 1
            if not text.startswith(known, start) or text[end - 1] not in ",]" or items != copy:
                (items, end), (copy, _) = _decode(text, start), _decode(text, start)
            elif text[end - 1] == ",":
                rest = "[" + text[end:]
                new, length = _decode(rest)
                items += new
                copy += _decode(rest)[0]
                end += length - 1
            lists[name] = text[start:end - 1], items, copy
            return list(items), end

        if text[0] != "{":
            return value_at(0, "")[0]
        members: dict[str, Any] = {}
        place = 0
        try:
            while text[place] != "}":
                if len(members) == _MOST_MEMBERS:
                    return {**members, **_decode("{" + text[place + 1:])[0]}
                name, place = _decode(text, place + 1)
                members[name], place = value_at(place + 1, name)
        except ValueError:
            # A protocol in C++ may put blanks between the members.
            return _decode(text)[0]
        return members
