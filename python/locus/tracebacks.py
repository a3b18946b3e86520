"""Shows a user's mistakes, without the frames of this package."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

from .turn import TURN

#: How the files begin whose code is not the user's.
OURS = ("<locus", "<frozen", "<string>")
_LIBRARY_PATH = list(sys.path)
_HINTS = {"'coroutine'": "is an await missing?", "coroutine object": "is an await missing?",
          "hold a coroutine": "is an await missing?",
          "no running event loop": "nothing of asyncio works here; use self.wait and self.spawn",
          "BdbQuit": "use breakpoint()"}


class Mistake(Exception):
    """The file does not hold what it should. There is no traceback worth showing."""


class BadOption(Mistake):
    """The same where the command line is at fault as much as the file."""


def in_library(module: str, function: str, *arguments: object) -> Any:
    """Calls it so that no token.py or ast.py beside the user's file stands in for the library's."""
    search_path, sys.path = sys.path, _LIBRARY_PATH
    try:
        return getattr(import_module(module), function)(*arguments)
    finally:
        sys.path = search_path


def source_line(path: str, line: int) -> str:
    return str(in_library("linecache", "getline", path, line)).strip()


def missing_await() -> str:
    assert TURN.unawaited is not None
    path, line, call = TURN.unawaited
    if not isinstance(path, str):
        line = next(it or 0 for start, end, it in path.f_code.co_lines() if start <= line < end)
        path = path.f_code.co_filename
    return (f"await is missing before {call}(...)\n"
            f'  File "{path}", line {line}\n    {source_line(path, line)}')


def explain(error: BaseException) -> str:
    """A line that names the error, and then the user's part of its traceback."""
    if isinstance(error, Mistake):
        return str(error)
    if TURN.unawaited is not None:
        return missing_await()
    frames = [frame for frame in in_library("traceback", "extract_tb", error.__traceback__)
              if not frame.filename.startswith(OURS) and frame.name != "__get__"]
    summary = in_library("traceback", "format_exception_only", type(error), error)
    # A syntax error's own lines come first, and any notes last.
    *place, headline = summary if isinstance(error, SyntaxError) else ["".join(summary)]
    hints = [hint for sign, hint in _HINTS.items() if sign in headline]
    if isinstance(error, KeyError) and frames and "params[" in (frames[-1].line or ""):
        hints.append("is a --param missing?")
    if hints:
        headline = f"{headline.rstrip()} ({hints[0]})\n"
    lines = in_library("traceback", "format_list", frames) + place
    if lines:
        lines.insert(0, "Traceback (most recent call last):\n")
    return "".join([headline, *lines]).rstrip()
