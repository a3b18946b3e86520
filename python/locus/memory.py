"""Compares what code remembers outside any vertex, which seldom changes."""

from __future__ import annotations

import sys
import types
from collections.abc import Iterable
from itertools import chain
from operator import is_
from typing import Any

from .portrait import Portrait, is_filled

_END = (object(),)


class Memory:
    """All that these functions can remember in the user's files, as it is now."""

    def __init__(self, code: Iterable[object], file: str) -> None:
        portrait = Portrait(file)
        digest = portrait.digest_of([*code, portrait.own_modules()])
        #: None if it cannot be told.
        self.digest = None if portrait.has_gaps else digest
        self._is_watched = not portrait.has_gaps and not portrait.has_objects
        # Each place that holds a part: in a container, or as an attribute.
        self._containers: list[Iterable[object]] = []
        self._owners: list[object] = []
        self._attributes: list[str] = []
        for _, value in portrait.seen.values() if self._is_watched else ():
            self._watch(value, portrait)
        self._modules = len(sys.modules)
        self._parts = list(self._look())

    def has_changed(self) -> bool:
        """False only if each place still holds the very same object. That is quick to see."""
        return not (self._is_watched and self._modules == len(sys.modules)
                    and all(map(is_, self._look(), self._parts)))

    def _look(self) -> Iterable[object]:
        return chain(chain.from_iterable(self._containers),
                     map(getattr, self._owners, self._attributes))

    def _watch(self, value: Any, portrait: Portrait) -> None:
        if isinstance(value, (list, set)):
            self._containers += value, _END
        elif isinstance(value, (dict, types.MappingProxyType)):
            self._containers += value, _END, value.values()
        elif isinstance(value, types.ModuleType) and portrait.owns(value):
            self._watch(vars(value), portrait)
        elif isinstance(value, (type, types.FunctionType)):
            if not portrait.owns(sys.modules.get(value.__module__)):
                return
            if isinstance(value, type):
                return self._watch(vars(value), portrait)
            self._owners += [value] * 4
            self._attributes += "__code__", "__defaults__", "__kwdefaults__", "__dict__"
            for cell in value.__closure__ or ():
                # An empty cell would raise, so it must be left to the portrait.
                self._is_watched &= is_filled(cell)
                self._owners += [cell] * self._is_watched
                self._attributes += ["cell_contents"] * self._is_watched
