"""Runs a user's file, and shows its mistakes without the frames of this package."""

from __future__ import annotations

import os
import sys
import types
from collections.abc import Callable
from typing import Any

from .handlers import guard_handlers, objection_to
from .misspelling import misspelling
from .records import CLASSES
from .vertex import Vertex

VERSION = 1
Record = dict[str, Any]

_MODULE = "__locus_user__"
_VARARGS = 4
_CHECKER_FUNCTIONS = ("check", "invariant", "eventually", "measure")
_LIBRARY_PATH = list(sys.path)
_STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")


class Mistake(Exception):
    """The file does not hold what it should. There is no traceback worth showing."""


def _lies_in(folder: str, module: object) -> bool:
    """Whether it was imported from there, as a file or as a part of a package."""
    names = getattr(module, "__dict__", {})
    stem = os.path.join(folder, *str(names.get("__name__")).split("."))
    return names.get("__file__") in (stem + ".py", os.path.join(stem, "__init__.py"))


def is_users(folder: str, module: object) -> bool:
    """Whether it lies beside the user's file, or was found elsewhere without being installed."""
    if _lies_in(folder, module):
        return True
    names = getattr(module, "__dict__", {})
    path, package = str(names.get("__file__")), str(names.get("__name__")).partition(".")[0]
    if (not path.endswith(".py") or path.startswith(_STANDARD_LIBRARY) or "-packages" in path
            or package in ("locus", "__main__")):
        return False
    # A package with a compiled part cannot be loaded twice.
    return not any(str(getattr(part, "__dict__", {}).get("__file__")).endswith(".so")
                   for name, part in list(sys.modules.items()) if name.startswith(package + "."))


class _Sieve:
    """Finds the modules of a folder, but for some: submissions that lie beside their checker."""

    def __init__(self, folder: str, hidden: list[str]) -> None:
        self._finder = sys.path_hooks[-1](folder)
        self._hidden = hidden

    def find_spec(self, name: str, target: types.ModuleType | None = None) -> Any:
        return None if name in self._hidden else self._finder.find_spec(name, target)


class UserFile:
    def __init__(self, path: str, source: str | None = None) -> None:
        """With a `source`, the file is the library's, and `path` only names it."""
        self._path = os.path.abspath(path)
        self._folder = os.path.join(os.path.dirname(self._path), "")
        self._code: types.CodeType | None = None
        self._libraries = set(sys.modules)
        if source is None:
            sys.path.insert(0, self._folder)
            if hidden := os.environ.pop("LOCUS_HIDDEN_MODULES", None):
                sieve: Any = _Sieve(self._folder, hidden.split("/"))
                sys.path_importer_cache[self._folder] = sieve
        else:
            import linecache

            self._path = path.strip("<>")
            linecache.cache[self._path] = (len(source), None, source.splitlines(True), self._path)
            self._code = compile(source, self._path, "exec", dont_inherit=True, optimize=0)

    @property
    def path(self) -> str:
        return self._path

    def run(self) -> dict[str, object]:
        """Runs the file afresh, and the user's modules, so that no global outlives a run."""
        if self._code is None:
            with open(self._path, "rb") as file:
                self._code = compile(file.read(), self._path, "exec", dont_inherit=True, optimize=0)
        imported = sys.modules.keys() - self._libraries
        own = {name for name in imported
               if name == _MODULE or is_users(self._folder, sys.modules[name])}
        self._libraries |= imported - own
        for name in own:
            del sys.modules[name]
        module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
        module.__file__ = self._path
        CLASSES.begin(vars(module), lambda it: it is module or is_users(self._folder, it))
        exec(self._code, vars(module))
        return vars(module)

    def protocol(self) -> type[Vertex]:
        """The file's subclass of Vertex that no other extends."""
        classes = {value for value in self.run().values()
                   if isinstance(value, type) and issubclass(value, Vertex) and value is not Vertex}
        classes = {kind for kind in classes if kind.__module__ == _MODULE} or classes
        leaves = classes - {base for kind in classes for base in kind.__mro__[1:]}
        if not leaves:
            raise Mistake("there is no subclass of locus.Vertex; `locus new NAME` writes a starter")
        if len(leaves) > 1:
            names = ", ".join(sorted(kind.__name__ for kind in leaves))
            raise Mistake(f"there are several protocols ({names}); give each its own file")
        protocol = leaves.pop()
        if objection := guard_handlers(protocol):
            raise Mistake(objection)
        return protocol

    def check_handlers(self, protocol: type[Vertex]) -> None:
        """An on_timeout in the place of on_timer would let every timer pass unnoticed."""
        own = {name: it for kind in reversed(protocol.__mro__) if kind is not Vertex
               for name, it in vars(kind).items()}
        lacking = [name for name in vars(Vertex) if name.startswith("on_") and name not in own]
        if complaint := misspelling(own, lacking, 0.65, self._helpers(), "on_", vars(Vertex)):
            raise Mistake(complaint)

    def _helpers(self) -> list[object]:
        return [module for module in list(sys.modules.values()) if is_users(self._folder, module)]

    def checker(self, *, spelling: bool = False) -> dict[str, Callable[..., object]]:
        """Those of check, invariant and measure that the file defines. `spelling` checks theirs."""
        names = self.run()
        found: dict[str, Callable[..., object]] = {
            name: value for name in _CHECKER_FUNCTIONS if callable(value := names.get(name))}
        own = {name: it for name, it in names.items()
               if getattr(it, "__module__", None) == _MODULE}
        lacking = [name for name in _CHECKER_FUNCTIONS if name not in found]
        complaint = spelling and misspelling(own, lacking, 0.8, self._helpers(), known=found)
        if complaint:
            raise Mistake(complaint)
        if not found:
            raise Mistake("there is no function check(graph, outputs), "
                          "invariant(graph, outputs, now) or measure(graph, outputs, now)")
        for name, function in found.items():
            if objection := objection_to(name, function):
                raise Mistake(objection)
        for name in found.keys() - {"check", "eventually"}:
            code = getattr(found[name], "__code__", None)
            if code is not None and code.co_argcount < 3 and not code.co_flags & _VARARGS:
                raise Mistake(f"Locus calls {name}(graph, outputs, now); "
                              "if the file's function is something else, rename it")
        return found


def style_of(protocol: type[Vertex]) -> str:
    rounds = protocol.step is not Vertex.step
    events = (protocol.on_start, protocol.on_message) != (Vertex.on_start, Vertex.on_message)
    if rounds == events:
        raise Mistake(f"{protocol.__name__} must define either step, for rounds, "
                      "or on_start and on_message, for events")
    return "rounds" if rounds else "events"


def explain(error: BaseException) -> str:
    """A line that names the error, and then the user's part of its traceback."""
    if isinstance(error, Mistake):
        return str(error)
    # A token.py or ast.py beside the user's file must not stand in for the library's.
    search_path, sys.path = sys.path, _LIBRARY_PATH
    try:
        return _user_traceback(error)
    finally:
        sys.path = search_path


def _user_traceback(error: BaseException) -> str:
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__)
              if not frame.filename.startswith(("<locus", "<frozen", "<string>"))
              and frame.name != "__get__"]
    summary = traceback.format_exception_only(type(error), error)
    # A syntax error's own lines come first, and any notes last.
    *place, headline = summary if isinstance(error, SyntaxError) else ["".join(summary)]
    if isinstance(error, KeyError) and frames and "params[" in (frames[-1].line or ""):
        headline = f"{headline.rstrip()} (is a --param missing?)\n"
    lines = traceback.format_list(frames) + place
    if lines:
        lines.insert(0, "Traceback (most recent call last):\n")
    return "".join([headline, *lines]).rstrip()
