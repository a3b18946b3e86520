"""Writes down a value so that two with the same words behave alike, for `locus explore`."""

from __future__ import annotations

import copyreg
import enum
import hashlib
import os
import sys
import types
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from .loading import is_users
from .needs import Needs
from .stacks import parts_of_coroutine
from .vertex import Vertex
from .watched_time import WatchedRound, WatchedTime

_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
_MAPPINGS = (dict, types.MappingProxyType)
_CHANGING_FACTS = ("ports", "neighbour_ids", "invoked")
#: The modules that have been found not to be the user's.
_FOREIGN: dict[str, object] = {}


class Portrait:
    """1 differs from 1.0, the order of a dict or a set counts, and so does whether two places hold
    one list or two equal ones.
    """

    def __init__(self, file: str = "", places: Mapping[int, int] | None = None) -> None:
        """The globals of the `file`, and of the user's other modules, count as part of their code.

        An object whose id has one of the `places` is written down as just that.
        """
        self._folder = os.path.dirname(file) if file else None
        self._places = places or {}
        self._words: list[str] = []
        #: By id, the objects that have an identity. They are kept, so that no other gets their ids.
        self.seen: dict[int, tuple[int, object]] = {}
        #: Whether some part, such as a generator, hides what it holds.
        self.has_gaps = False
        #: Whether some part can change in another way than a container, a function or a class can.
        self.has_objects = False

    def digest_of(self, value: object) -> str:
        try:
            self._add(value)
        except RecursionError:
            self.has_gaps = True
        text = "\0".join(self._words).encode("utf-8", "backslashreplace")
        return hashlib.blake2b(text, digest_size=16).hexdigest()

    def own_modules(self) -> dict[str, object]:
        """The user's, even if only a function has imported them."""
        modules = list(sys.modules.items())
        own = {name: it for name, it in modules if _FOREIGN.get(name) is not it and self.owns(it)}
        if self._folder:
            _FOREIGN.update(it for it in modules if it[0] not in own)
        return dict(sorted(own.items()))

    def _add(self, value: Any) -> None:
        kind = type(value)
        if kind in _ATOMS:
            self._words.append(hex(value) if kind is int else repr(value))
        elif kind is WatchedTime:
            self._words.append("now")
        elif kind is WatchedRound:
            self._words.append(hex(value))
        elif kind is tuple or kind is frozenset:
            self._add_all(kind.__name__, value)
        elif id(value) in self._places:
            self._words.append(f"#{self._places[id(value)]}")
        elif id(value) in self.seen:
            self._words.append(f"@{self.seen[id(value)][0]}")
        else:
            self.seen[id(value)] = len(self.seen), value
            if kind is list:
                self._add_all("list", value)
            elif kind is set:
                # The size of its table decides where the next item goes.
                self._add_all(f"set{sys.getsizeof(value)}", value)
            elif kind in _MAPPINGS:
                self._add_all("dict", (part for item in value.items() for part in item))
            else:
                self._add_object(value)

    def _add_all(self, name: str, items: Iterable[object]) -> None:
        self._words.append(name + "(")
        for item in items:
            self._add(item)
        self._words.append(")")

    def _add_object(self, value: Any) -> None:
        if isinstance(value, Vertex):
            self.has_objects = True
            self._add_all("vertex", _state_of(value))
        elif type(value) is Random:
            self.has_objects = True
            self._words.append(repr(value.getstate()))
        elif isinstance(value, types.ModuleType):
            self._add_all(value.__name__, [_without_dunders(vars(value))] * self.owns(value))
        elif isinstance(value, (type, types.FunctionType)):
            self._add_all(f"{value.__module__}.{value.__qualname__}", self._memory_of(value))
        elif isinstance(value, types.CellType):
            self.has_objects = True
            self._add_all("cell", [value.cell_contents] if is_filled(value) else [])
        elif (parts := parts_of_coroutine(value)) is not None:
            self.has_objects = True
            self._add_all("coroutine", parts)
        elif isinstance(value, (staticmethod, classmethod)):
            self._add(value.__func__)
        elif isinstance(value, cached_property):
            self._add(value.func)
        elif isinstance(value, property):
            self._add(value.fget)
        else:
            self._add_recipe(value)

    def _add_recipe(self, value: Any) -> None:
        """What pickle would make it from."""
        recipe: Any
        try:
            recipe = copyreg.dispatch_table.get(type(value), _reduce)(value)
        except Exception:
            recipe = None
        # A function with a cache gives only its name, and a bare object is nothing but an identity.
        is_cached = isinstance(recipe, str) and hasattr(value, "__wrapped__")
        self.has_gaps |= recipe is None or is_cached or (type(value) is object and not self._folder)
        self.has_objects |= not (isinstance(recipe, str) or isinstance(value, (enum.Enum, Needs))
                                 or type(value).__module__ in ("__future__", "typing", "re"))
        if recipe is None or isinstance(recipe, str):
            self._add_all("named", [recipe, getattr(value, "__wrapped__", None)])
        else:
            # The fourth and fifth parts are iterators over its items.
            self._add_all("object", [list(part or ()) if place in (3, 4) else part
                                     for place, part in enumerate(recipe)])

    def _memory_of(self, code: Any) -> list[object]:
        """What tells a function or a class from its namesakes, and what it can remember."""
        module = sys.modules.get(code.__module__)
        if isinstance(code, type):
            if not self.owns(module):
                return []
            # Python itself fills a cache in an Enum.
            if issubclass(code, enum.Enum):
                return [module, dict(code.__members__)]
            return [module, _without_dunders(vars(code))]
        if self._folder and not self.owns(module):
            return []
        cells = [cell.cell_contents for cell in code.__closure__ or () if is_filled(cell)]
        # Two lambdas of one line may differ only in their names and constants.
        body = code.__code__
        constants = tuple(it for it in body.co_consts if type(it) in _ATOMS or type(it) is tuple)
        return [module, body.co_firstlineno, body.co_code, body.co_names, constants,
                code.__defaults__, code.__kwdefaults__, vars(code), cells]

    def owns(self, module: object) -> bool:
        path = getattr(module, "__dict__", {}).get("__file__")
        if not path or not self._folder:
            return False
        return os.path.dirname(path) == self._folder or is_users(self._folder, module)


def is_filled(cell: Any) -> bool:
    try:
        cell.cell_contents
    except ValueError:
        return False
    return True


def _reduce(value: object) -> Any:
    return value.__reduce_ex__(4)


def _without_dunders(names: Any) -> dict[str, object]:
    return {name: value for name, value in names.items()
            if not (name.startswith("__") and name.endswith("__"))}


@lru_cache(1)
def _slots_of(protocol: type) -> list[str]:
    return [name for kind in protocol.__mro__ for name, member in vars(kind).items()
            if isinstance(member, types.MemberDescriptorType)
            and not name.startswith(("_locus", "__"))]


def _state_of(vertex: Vertex) -> tuple[dict[str, object], dict[str, object]]:
    """Its attributes, and those of its facts that can change."""
    own = {name: value for name, value in vars(vertex).items() if not name.startswith("_locus")}
    protocol: type = type(vertex)
    own.update((it, getattr(vertex, it)) for it in _slots_of(protocol) if hasattr(vertex, it))
    facts = vertex._locus_facts
    # Each step sets it anew.
    if facts["in_rounds"]:
        own.pop("round", None)
    if vertex._locus_tasks is not None:
        own["_locus_tasks"] = vertex._locus_tasks
    if "coins" in facts and own.get("random") is facts["coins"]:
        del own["random"]
    return dict(sorted(own.items())), {key: facts[key] for key in _CHANGING_FACTS if key in facts}
