"""Applies operations to a checker's class Specification, for the search for their order."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from types import FunctionType
from typing import Any

from .loading import Record
from .outputs import exact_value, plain

_IS_WRITTEN_IN_PYTHON = 1 << 9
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

    def __init__(self, specification: Callable[[], object]) -> None:
        _CODE.clear()
        self._frozen: list[bytes] = []
        self._numbers: dict[bytes, int] = {}
        self._number_of(specification())

    def apply(self, request: Record) -> Record:
        """Has the next `state`, unless the operation cannot happen here or has another result."""
        it, name = pickle.loads(self._frozen[request["state"]]), request["name"]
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
        if request["result"] is not None:
            given = _value_of(request["result"])
            # Only Python can tell a tuple from a list.
            if result != given and plain(result, []) != plain(given, []):
                return {}
        return {"state": self._number_of(it)}

    def _number_of(self, it: object) -> int:
        file = io.BytesIO()
        _Freezer(file).dump(it)
        frozen = file.getvalue()
        if self._numbers.setdefault(frozen, len(self._frozen)) == len(self._frozen):
            self._frozen.append(frozen)
        return self._numbers[frozen]


def _value_of(given: list[object] | str) -> object:
    return exact_value(given) if isinstance(given, str) else given[0]
