"""What must be known of a protocol's functions before they run."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from types import AsyncGeneratorType, CoroutineType, FunctionType, GeneratorType

from .vertex import Vertex

_HANDLERS = ("__init__", "step", "describe", *(it for it in vars(Vertex) if it.startswith("on_")))
# Flags of a code object.
_GENERATOR, _ASYNC = 0x20, 0x80 | 0x200


def _objection(name: str, is_async: bool) -> str:
    cause, cure = ("is async", "async") if is_async else ("contains yield", "yield")
    return (f"{name} {cause}, so calling it runs none of its code; "
            f"write it as a plain function, without {cure}")


def objection_to(name: str, function: object) -> str | None:
    flags = getattr(getattr(function, "__code__", None), "co_flags", 0)
    return _objection(name, bool(flags & _ASYNC)) if flags & (_GENERATOR | _ASYNC) else None


def guard_handlers(protocol: type[Vertex]) -> str | None:
    """An objection to one of the handlers. A decorated one is judged by what it returns."""
    for name in _HANDLERS:
        handler = getattr(protocol, name)
        if objection := objection_to(name, handler):
            return objection
        # A decorator may run the generator itself, so only the call can tell.
        if isinstance(handler, FunctionType) and handler.__code__.co_name not in (name, "_guarded"):
            owner = next(kind for kind in protocol.__mro__ if name in vars(kind))
            if vars(owner)[name] is handler:
                setattr(protocol, name, _guard(name, handler))
    return None


def _guard(name: str, handler: Callable[..., object]) -> Callable[..., object]:
    @wraps(handler)
    def _guarded(*arguments: object, **named: object) -> object:
        result = handler(*arguments, **named)
        if isinstance(result, (GeneratorType, CoroutineType, AsyncGeneratorType)):
            raise TypeError(_objection(name, not isinstance(result, GeneratorType)))
        return result

    return _guarded


def sets_must_halt(protocol: type[Vertex]) -> bool:
    """Whether one of its methods may set `self.must_halt`, which Locus must know beforehand."""
    methods = [it for kind in protocol.__mro__ for it in vars(kind).values()
               if isinstance(it, FunctionType) and "must_halt" in it.__code__.co_names]
    if not methods:
        return False
    from dis import get_instructions

    for steps in (list(get_instructions(it)) for it in methods):
        # The value is loaded first, and then `self`.
        if any(it.opname == "STORE_ATTR" and it.argval == "must_halt" and value.argval is not False
               for value, it in zip(steps, steps[2:])):
            return True
    return False
