"""Finds a forgotten `await` before a user's own `async def`. Tasks sees to Locus's calls."""

from __future__ import annotations

from typing import Any

from .handlers import functions_of, is_async
from .tracebacks import Mistake, in_library, missing_await
from .turn import TURN
from .vertex import Vertex

#: In these a coroutine can only be mistaken for its result.
_MISTAKES = {"Expr", "If", "While", "Assert", "UnaryOp", "BinOp", "Compare", "Subscript", "BoolOp"}


def require_awaits(protocol: type[Vertex]) -> None:
    """One that is kept in a variable is always true, and Python would not warn until much later."""
    for path in {it.__code__.co_filename for it in functions_of(protocol)}:
        own = {(it.__name__, it.__code__.co_firstlineno) for it in functions_of(protocol)
               if it.__code__.co_filename == path}
        try:
            tree = in_library("ast", "parse", "".join(in_library("linecache", "getlines", path)))
        except SyntaxError:  # a notebook's cell may hold more than Python
            continue
        for function in in_library("ast", "walk", tree):
            if (getattr(function, "name", None), getattr(function, "lineno", 0)) in own and (
                    call := _forgotten_call(function, protocol)):
                TURN.unawaited = path, call.lineno, f"self.{call.func.attr}"
                raise Mistake(missing_await())


def _forgotten_call(function: Any, protocol: type[Vertex]) -> Any:
    import ast

    places = [(node, part) for node in ast.walk(function) for part in ast.iter_child_nodes(node)]

    def is_mistaken(name: str) -> bool:
        return all(type(node).__name__ in _MISTAKES for node, part in places
                   if isinstance(part, ast.Name) and part.id == name
                   and isinstance(part.ctx, ast.Load))

    for node, part in places:
        match part:
            case ast.Call(func=ast.Attribute(value=ast.Name(id="self"), attr=method)):
                if not is_async(getattr(protocol, method, None)):
                    continue
                match node:
                    case ast.Assign(targets=[ast.Name(id=name)]) if is_mistaken(name):
                        return part
                    case _ if type(node).__name__ in _MISTAKES - {"BoolOp"}:
                        return part
    return None


def watch_for_unawaited() -> None:
    """Python warns of an `async def` that is called and dropped. Here that is an error."""
    import warnings

    show = warnings.showwarning

    def note(message: Warning | str, category: type[Warning], path: str, line: int,
             *rest: Any) -> None:
        words = str(message).split("'")
        if words[-1] != " was never awaited":
            show(message, category, path, line, *rest)
        elif TURN.actor is not None and TURN.unawaited is None:
            TURN.unawaited = path, line, words[1].rpartition(".")[2]

    warnings.filterwarnings("always", "coroutine .* was never awaited")
    setattr(warnings, "showwarning", note)
