"""Looks into a coroutine that waits.

Its variables are not all that it holds. A `for` loop keeps its iterator on the interpreter's stack,
and so does an expression its first half. The garbage collector is shown those too.
"""

from __future__ import annotations

import gc
import sys
from types import CodeType, CoroutineType, FrameType, GeneratorType
from typing import Any

# From 3.15 on, a loop over a list keeps its place as a bare number, which the collector never sees.
_SHOWS_STACKS = sys.implementation.name == "cpython" and sys.version_info < (3, 15)


def parts_of_coroutine(value: Any) -> list[object] | None:
    """All that decides how it goes on. None for any other value, or if that cannot be seen."""
    if type(value) is CoroutineType:
        code, frame = value.cr_code, value.cr_frame
    elif type(value) is GeneratorType and value.gi_code.co_name == "__await__":
        code, frame = value.gi_code, value.gi_frame
    else:
        return None
    if frame is None:
        return ["ended"]
    if not _SHOWS_STACKS:
        return None
    variables = frame.f_locals
    # Up to 3.10 the frame holds them, and later the coroutine itself.
    held = gc.get_referents(value, frame)
    plumbing = {id(variables), id(frame.f_globals), id(frame.f_builtins)}
    held = [it for it in held if id(it) not in plumbing and type(it) not in (CodeType, FrameType)]
    # The collector passes over a variable that has no value, so the names say which have one.
    return [code.co_filename, code.co_firstlineno, frame.f_lasti, tuple(sorted(variables)), *held]
