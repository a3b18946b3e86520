"""Which checkers may run in the protocol's interpreter, where calling them costs least.

Neither may be able to tell, so a guest must leave alone all that a process has only once: its
modules, generators, files, streams and folder.
"""

from __future__ import annotations

from types import CodeType

from .tracebacks import in_library

#: No protocol keeps state in these, and no file of the user's can stand in for one.
_PURE = {"__future__", "bisect", "collections", "collections.abc", "enum", "functools", "itertools",
         "json", "locus", "locus.library.checks", "math", "operator", "re", "typing"}
_WAYS_OUT = {"__import__", "breakpoint", "eval", "exec", "input", "open", "print"}


def is_self_contained(code: CodeType) -> bool:
    for step in in_library("dis", "get_instructions", code):
        if step.opname == "IMPORT_NAME" and step.argval not in _PURE:
            return False
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in _WAYS_OUT:
            return False
        if step.opname == "IMPORT_FROM" and step.argval == "library":
            return False
    return all(is_self_contained(it) for it in code.co_consts if isinstance(it, CodeType))
