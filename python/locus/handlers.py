"""What must be known of a protocol's functions before they run."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from types import AsyncGeneratorType, CoroutineType, FunctionType, GeneratorType

from .tracebacks import BadOption, Mistake
from .vertex import Vertex

_HANDLERS = ("__init__", "step", "describe", *(it for it in vars(Vertex) if it.startswith("on_")))
# Flags of a code object.
_GENERATOR, _COROUTINE, _ASYNC = 0x20, 0x80, 0x80 | 0x200
_SEQUENTIAL = {"step": "run_rounds", "on_start": "run_events"}


def is_async(function: object) -> bool:
    """Whether it is an `async def`, or wraps one."""
    while function is not None:
        if getattr(getattr(function, "__code__", None), "co_flags", 0) & _COROUTINE:
            return True
        function = getattr(function, "__wrapped__", None)
    return False


def parameters_of(function: object) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the positional ones, and of those after a star. It looks behind decorators."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    if (code := getattr(function, "__code__", None)) is None:
        return (), ()
    names = code.co_varnames
    return names[:code.co_argcount], names[code.co_argcount:][:code.co_kwonlyargcount]


def functions_of(protocol: type[Vertex]) -> list[FunctionType]:
    return [it for kind in protocol.__mro__ if kind is not Vertex for it in vars(kind).values()
            if isinstance(it, FunctionType)]


def is_sequential(protocol: type[Vertex]) -> bool:
    """Handlers of events may spawn tasks too."""
    return protocol.step is Vertex.step and any(map(is_async, functions_of(protocol)))


def style_of(protocol: type[Vertex]) -> str:
    own = {name for name in _HANDLERS if getattr(protocol, name) is not getattr(Vertex, name)}
    own.update(name for name in _SEQUENTIAL.values() if is_async(getattr(protocol, name, None)))
    for both in [*_SEQUENTIAL.items(), tuple(_SEQUENTIAL.values())]:
        if own.issuperset(both):
            raise BadOption(f"{protocol.__name__} has both {both[0]} and {both[1]}; keep one")
    rounds = bool(own & {"step", "run_rounds"})
    events = bool(own & {"on_start", "on_message", "run_events"})
    if rounds != events or (not rounds and "on_receive" in own):
        return "rounds" if rounds else "events"
    for name in _SEQUENTIAL.values():
        if hasattr(protocol, name) and name not in own:
            raise BadOption(f"{protocol.__name__}.{name} must be an `async def`, without yield")
    raise Mistake(f"{protocol.__name__} must define either step, for rounds, "
                  "or on_start and on_message, for events; "
                  "or as sequential code, `async def run_rounds` or `async def run_events`")


def _objection(name: str, is_async: bool) -> str:
    cause, cure = ("is async", "async") if is_async else ("contains yield", "yield")
    other = f", or name it {_SEQUENTIAL[name]}" if is_async and name in _SEQUENTIAL else ""
    return (f"{name} {cause}, so calling it runs none of its code; "
            f"write it as a plain function, without {cure}{other}")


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
    methods = [it for it in functions_of(protocol) if "must_halt" in it.__code__.co_names]
    if not methods:
        return False
    from dis import get_instructions

    for steps in (list(get_instructions(it)) for it in methods):
        # The value is loaded first, and then `self`.
        if any(it.opname == "STORE_ATTR" and it.argval == "must_halt" and value.argval is not False
               for value, it in zip(steps, steps[2:])):
            return True
    return False
