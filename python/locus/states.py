"""Saves, restores and compares what a vertex or a checker remembers, for `locus explore`."""

from __future__ import annotations

import base64
import hashlib
import io
import os
import pickle
import random
import sys
import time
import types
from collections.abc import Iterable, Mapping
from functools import cached_property
from random import Random
from typing import Any

from .loading import Mistake, lies_in
from .vertex import Vertex

_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
_CHANGING_FACTS = ("ports", "neighbour_ids")
_CLOCKS = ("now", "round")


class _Portrait:
    """Writes down a value so that two with the same words behave alike.

    So 1 differs from 1.0, the order of a dict or a set counts, and so does whether two places hold
    one list or two equal ones.
    """

    def __init__(self, file: str | None = None, places: Mapping[int, int] | None = None) -> None:
        """The globals of the `file`, and of the modules beside it, count as part of their code.

        An object whose id has one of the `places` is written down as just that.
        """
        self._places = places or {}
        #: With a file: every value that was met, by its id.
        self.met: dict[int, object] = {}
        self._words: list[str] = []
        # The objects are kept, so that no other can get their ids.
        self._seen: dict[int, tuple[int, object]] = {}
        self._file = file

    def digest(self) -> str:
        text = "\0".join(self._words).encode("utf-8", "backslashreplace")
        return hashlib.blake2b(text, digest_size=16).hexdigest()

    def digest_of(self, value: object) -> str | None:
        """Nothing, if the value cannot be written down."""
        try:
            self.add(value)
        except Exception:
            return None
        return self.digest()

    def add(self, value: Any) -> None:
        kind = type(value)
        if self._file:
            self.met[id(value)] = value
        if kind in _ATOMS:
            self._words.append(hex(value) if kind is int else repr(value))
        elif kind is tuple or kind is frozenset:
            self._add_all(kind.__name__, value)
        elif id(value) in self._places:
            self._words.append(f"#{self._places[id(value)]}")
        elif id(value) in self._seen:
            self._words.append(f"@{self._seen[id(value)][0]}")
        else:
            self._seen[id(value)] = len(self._seen), value
            if kind is list or kind is set:
                self._add_all(kind.__name__, value)
            elif kind is dict:
                self._add_all("dict", (part for item in value.items() for part in item))
            else:
                self._add_object(value)

    def _add_all(self, name: str, items: Iterable[object]) -> None:
        self._words.append(name + "(")
        for item in items:
            self.add(item)
        self._words.append(")")

    def _add_object(self, value: Any) -> None:
        if isinstance(value, Vertex):
            self._add_all("vertex", _state_of(value))
        elif type(value) is Random:
            self._words.append(repr(value.getstate()))
        elif isinstance(value, types.ModuleType):
            self._add_all(value.__name__, [_without_dunders(vars(value))] * self._owns(value))
        elif isinstance(value, (type, types.FunctionType)):
            self._add_all(f"{value.__module__}.{value.__qualname__}", self._memory_of(value))
        elif isinstance(value, (staticmethod, classmethod)):
            self.add(value.__func__)
        elif isinstance(value, _Clock):
            self._words.append("clock")
        elif isinstance(value, cached_property):
            self.add(value.func)
        elif isinstance(value, property):
            self.add(value.fget)
        else:
            recipe = value.__reduce_ex__(4)
            if isinstance(recipe, str) and hasattr(value, "__wrapped__"):
                recipe = (recipe, value.__wrapped__)
            # The fourth and fifth parts are iterators over its items.
            self._add_all("object", [recipe] if isinstance(recipe, str) else [
                list(part or ()) if place in (3, 4) else part for place, part in enumerate(recipe)])

    def _memory_of(self, code: Any) -> list[object]:
        """What a function or a class can remember between calls."""
        module = sys.modules.get(code.__module__)
        if not self._owns(module):
            return []
        if isinstance(code, type):
            return [module, _without_dunders(vars(code))]
        return [module, code.__defaults__, code.__kwdefaults__, vars(code),
                [cell.cell_contents for cell in code.__closure__ or ()]]

    def _owns(self, module: object) -> bool:
        path = getattr(module, "__file__", None)
        if not path or not self._file:
            return False
        folder = os.path.dirname(self._file)
        return os.path.dirname(path) == folder or lies_in(folder, module)


def _without_dunders(names: Any) -> dict[str, object]:
    return {name: value for name, value in names.items() if not name.startswith("__")}


def _slots_of(vertex: Vertex) -> list[str]:
    return [name for kind in type(vertex).__mro__ for name, member in vars(kind).items()
            if isinstance(member, types.MemberDescriptorType)
            and not name.startswith(("_locus", "__"))]


def _own_attributes(vertex: Vertex) -> dict[str, object]:
    own = {name: value for name, value in vars(vertex).items() if not name.startswith("_locus")}
    own.update((name, getattr(vertex, name)) for name in _slots_of(vertex) if hasattr(vertex, name))
    return dict(sorted(own.items()))


def _state_of(vertex: Vertex) -> tuple[dict[str, object], dict[str, object]]:
    """Its attributes, and those of its facts that can change."""
    facts = vertex._locus_facts
    return _own_attributes(vertex), {key: facts[key] for key in _CHANGING_FACTS if key in facts}


class _Clock:
    """Stands before `now` or `round` in a protocol's class, and notes that it was read."""

    def __init__(self, original: Any) -> None:
        self._original = original
        self.was_read = False

    def __get__(self, vertex: Vertex | None, owner: type) -> Any:
        self.was_read |= vertex is not None
        return self._original.__get__(vertex, owner)


def _has_read_clock(protocol: type) -> bool:
    """The first call starts to watch."""
    for name in _CLOCKS:
        if next(kind for kind in protocol.__mro__ if name in vars(kind)) is Vertex:
            setattr(protocol, name, _Clock(vars(Vertex)[name]))
    return any(isinstance(clock := vars(protocol).get(name), _Clock) and clock.was_read
               for name in _CLOCKS)


class _Globals:
    """What lies outside the vertices. A search can neither compare nor restore it, so it must not
    change. A state may point at it, and a copy of that state must then point there too, for `is`.
    """

    def __init__(self) -> None:
        self._protocol: type | None = None
        self._first: object = None
        self._numpy_coins: bytes | None = None
        self._seconds = 0.0
        self.constants: list[object] = []
        #: By id, the place among the constants.
        self.places: dict[int, int] = {}

    def look(self, protocol: type) -> None:
        # A change is likely to last, so a long search need not look after every turn.
        start = time.process_time()
        if protocol is self._protocol and self._seconds > 0.2 + start / 20:
            return
        module = sys.modules.get(protocol.__module__)
        portrait = _Portrait(getattr(module, "__file__", ""))
        found = portrait.digest_of([module]), hash(random.getstate())
        self._seconds += time.process_time() - start
        if protocol is not self._protocol:
            self._protocol, self._first, self._numpy_coins = protocol, found, None
            self.constants = [it for it in portrait.met.values() if not _is_unique(it)]
            self.places = {id(it): place for place, it in enumerate(self.constants)}
        if found != self._first or self._has_numpy_tossed():
            raise Mistake("it changes a global variable or an attribute of its class, or takes "
                          "random numbers from another source than self.random")

    def look_if_new(self, protocol: type) -> None:
        if protocol is not self._protocol:
            # That changes the class, which must be as it was when the state was saved.
            _has_read_clock(protocol)
            self.look(protocol)

    def _has_numpy_tossed(self) -> bool:
        if "numpy.random" not in sys.modules:
            return False
        coins = pickle.dumps(sys.modules["numpy.random"].get_state())
        self._numpy_coins = self._numpy_coins or coins
        return coins != self._numpy_coins


def _is_unique(value: object) -> bool:
    """Whether a copy of it is the very same object."""
    return value is None or type(value) is bool or (type(value) is int and 0 <= value <= 256)


_GLOBALS = _Globals()
_THE_VERTEX = -1


class _Saver(pickle.Pickler):
    """Neither the vertex, at which a bound method points back, nor a constant is copied."""

    def persistent_id(self, value: object) -> int | None:
        place = _THE_VERTEX if isinstance(value, Vertex) else _GLOBALS.places.get(id(value))
        if place is None and type(value) is object:
            raise pickle.PicklingError("a bare object is nothing but its identity")
        return place


class _Restorer(pickle.Unpickler):
    vertex: Vertex

    def persistent_load(self, place: Any) -> object:
        return self.vertex if place == _THE_VERTEX else _GLOBALS.constants[place]


def save(vertex: Vertex) -> dict[str, object]:
    """Without `digest` and `text` if the state cannot be copied."""
    saved: dict[str, object] = {"coins": isinstance(vars(vertex).get("random"), Random),
                                "clock": _has_read_clock(type(vertex))}
    _GLOBALS.look(type(vertex))
    portrait, file = _Portrait(places=_GLOBALS.places), io.BytesIO()
    try:
        _Saver(file).dump(_state_of(vertex))
        portrait.add(vertex)
    except Exception:
        return saved
    text = base64.b64encode(file.getvalue()).decode()
    return {**saved, "digest": portrait.digest(), "text": text}


def restore(vertex: Vertex, text: str) -> None:
    """`text` comes from `save`, by way of the program that started this one."""
    _GLOBALS.look_if_new(type(vertex))
    restorer = _Restorer(io.BytesIO(base64.b64decode(text)))
    restorer.vertex = vertex
    own, facts = restorer.load()
    vertex._locus_facts.update(facts)
    slots = _slots_of(vertex)
    for name in _own_attributes(vertex):
        if name in slots:
            object.__delattr__(vertex, name)
        else:
            del vars(vertex)[name]
    for name, value in own.items():
        if name in slots:
            object.__setattr__(vertex, name, value)
        else:
            vars(vertex)[name] = value


def digest_of_globals(code: Iterable[object], file: str) -> str | None:
    """All that these functions or modules can remember in the user's files, if that can be told."""
    return _Portrait(file).digest_of(list(code))
