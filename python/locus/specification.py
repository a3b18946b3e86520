"""Applies operations to a checker's class Specification, for the search for their order."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from copy import deepcopy
from types import FunctionType
from typing import Any

from .loading import Record
from .memory import Memory
from .outputs import exact_value, plain
from .tracebacks import Mistake

_IS_WRITTEN_IN_PYTHON = 1 << 9
_PIECE = 1024
#: By id, the classes and functions that the objects of the present history refer to.
_CODE: dict[int, object] = {}


def _code(number: int) -> object:
    return _CODE[number]


class _Freezer(pickle.Pickler):
    """Refers to code by a number, since a lambda or a notebook's class has no name to go by."""

    def reducer_override(self, value: Any) -> Any:
        is_function = value is not _code and type(value) is FunctionType and not value.__closure__
        if not is_function and not (isinstance(value, type)
                                    and value.__flags__ & _IS_WRITTEN_IN_PYTHON):
            return NotImplemented
        _CODE[id(value)] = value
        return _code, (id(value),)


class Objects:
    """Each state that the object has been in, by number. 0 is the first."""

    def __init__(self, specification: Callable[[], object], file: str) -> None:
        _CODE.clear()
        self._remember: Callable[[], Memory] = lambda: Memory([specification], file)
        self._outside = self._remember()
        #: In pieces, most of which a large state shares with the one before.
        self._frozen: list[tuple[bytes, ...]] = []
        self._pieces: dict[bytes, bytes] = {}
        self._numbers: dict[tuple[bytes, ...], int] = {}
        self._number_of(_with_own_attributes(specification()))

    def apply(self, request: Record) -> Record:
        """Has the next `state`, unless the operation cannot happen here or has another result."""
        it, name = pickle.loads(b"".join(self._frozen[request["state"]])), request["name"]
        if name.startswith("_") or not callable(method := getattr(it, name, None)):
            return {"complaint": f"the class Specification has no method {name!r:.60}"}
        arguments = list(map(_value_of, request["arguments"]))
        try:
            result = method(*arguments)
        except (AssertionError, LookupError):
            return {}
        except TypeError as error:
            if error.__traceback__ is not None and error.__traceback__.tb_next is not None:
                raise
            return {"complaint": f"the arguments do not fit: {error}"}
        finally:
            self._require_nothing_outside()
        if request["result"] is not None:
            given = _value_of(request["result"])
            # Only Python can tell a tuple from a list.
            if result != given and plain(result, []) != plain(given, []):
                return {}
        return {"state": self._number_of(it)}

    def _require_nothing_outside(self) -> None:
        """The search takes operations back, which it can do only for what the object holds."""
        if self._outside.digest is None or not self._outside.has_changed():
            return
        before, self._outside = self._outside, self._remember()
        if before.digest != self._outside.digest:
            raise Mistake("the Specification changes a global variable or an attribute of its "
                          "class; keep all its state in self")

    def _number_of(self, it: object) -> int:
        file = io.BytesIO()
        try:
            _Freezer(file).dump(it)
        except (AttributeError, TypeError, pickle.PicklingError) as error:
            raise Mistake(f"the Specification must hold only what can be copied: {error}") from None
        file.seek(0)
        frozen = tuple(self._pieces.setdefault(piece, piece)
                       for piece in iter(lambda: file.read(_PIECE), b""))
        if self._numbers.setdefault(frozen, len(self._frozen)) == len(self._frozen):
            self._frozen.append(frozen)
        return self._numbers[frozen]


def _with_own_attributes(it: object) -> object:
    """With `items = []` in its class, all its states would share one list."""
    for name in dir(type(it)):
        value = getattr(type(it), name)
        is_data = not (name.startswith("__") or callable(value) or hasattr(value, "__get__"))
        if is_data and getattr(it, name) is value and (own := deepcopy(value)) is not value:
            setattr(it, name, own)
    return it


def _value_of(given: list[object] | str) -> object:
    return exact_value(given) if isinstance(given, str) else given[0]
