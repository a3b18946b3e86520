"""Runs a user's file, and finds its protocol or its checker."""

from __future__ import annotations

import os
import sys
import types
from collections.abc import Callable
from typing import Any

from .checking import CHECKER_FUNCTIONS
from .handlers import functions_of, guard_handlers, is_async, objection_to, parameters_of
from .misspelling import misspelling, misspelt_class
from .records import CLASSES, GUEST
from .tracebacks import BadOption, Mistake
from .vertex import Vertex

VERSION = 1
Record = dict[str, Any]

_MODULE = "__locus_user__"
_VARARGS = 4
_STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")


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
    def __init__(self, path: str, source: str | None = None, is_guest: bool = False) -> None:
        """With a `source`, the file is the library's, and `path` only names it. A guest shares the
        interpreter with another file, and has no modules but its own.
        """
        self._module = GUEST if is_guest else _MODULE
        self._path = os.path.abspath(path)
        self._folder = os.path.join(os.path.dirname(self._path), "")
        self._code: types.CodeType | None = None
        self._libraries = set(sys.modules)
        if source is None and not is_guest:
            sys.path.insert(0, self._folder)
            if hidden := os.environ.pop("LOCUS_HIDDEN_MODULES", None):
                sieve: Any = _Sieve(self._folder, hidden.split("/"))
                sys.path_importer_cache[self._folder] = sieve
        elif source is not None:
            import linecache

            self._path = path.strip("<>")
            linecache.cache[self._path] = (len(source), None, source.splitlines(True), self._path)
            self._code = compile(source, self._path, "exec", dont_inherit=True, optimize=0)

    @property
    def path(self) -> str:
        return self._path

    @property
    def code(self) -> types.CodeType:
        if self._code is None:
            with open(self._path, "rb") as file:
                self._code = compile(file.read(), self._path, "exec", dont_inherit=True, optimize=0)
        return self._code

    def own_modules(self) -> set[str]:
        imported = sys.modules.keys() - self._libraries
        own = {name for name in imported
               if name == _MODULE or is_users(self._folder, sys.modules[name])}
        self._libraries |= imported - own
        return own

    def run(self) -> dict[str, object]:
        """Runs the file afresh, and the user's modules, so that no global outlives a run."""
        code = self.code
        for name in self.own_modules() if self._module != GUEST else ():
            del sys.modules[name]
        module = sys.modules[self._module] = types.ModuleType(self._module)
        module.__file__ = self._path
        CLASSES.begin(vars(module), lambda it: it is module or is_users(self._folder, it))
        exec(code, vars(module))
        return vars(module)

    def protocols(self, roles: list[str]) -> list[type[Vertex]]:
        """A class for each role. Without roles, the subclass of Vertex that no other extends."""
        named = {name: it for name, it in self.run().items()
                 if isinstance(it, type) and issubclass(it, Vertex) and it is not Vertex}
        if not named:
            raise Mistake("there is no subclass of locus.Vertex; `locus new NAME` writes a starter")
        for role in roles:
            if role not in named:
                raise BadOption(f"--roles: there is no class {role}; it has {', '.join(named)}")
        protocols = [named[role] for role in roles] or [_only_protocol(list(named.values()))]
        for protocol in protocols:
            if objection := guard_handlers(protocol):
                raise Mistake(objection)
        return protocols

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
            name: value for name in CHECKER_FUNCTIONS if callable(value := names.get(name))}
        own = {name: it for name, it in names.items()
               if getattr(it, "__module__", None) == _MODULE}
        lacking = [name for name in CHECKER_FUNCTIONS if name not in found]
        complaint = spelling and misspelling(own, lacking, 0.8, self._helpers(), known=found)
        if spelling and "Specification" in lacking:
            complaint = complaint or misspelt_class(own, "Specification", self._path)
        if complaint:
            raise Mistake(complaint)
        if not found:
            raise Mistake("there is no function check(graph, outputs), "
                          "invariant(graph, outputs, now) or measure(graph, outputs, now), "
                          "and no class Specification")
        for name, function in found.items():
            if objection := objection_to(name, function):
                raise Mistake(objection)
        for name in found.keys() - {"check", "eventually", "Specification"}:
            code = getattr(found[name], "__code__", None)
            if code is not None and code.co_argcount < 3 and not code.co_flags & _VARARGS:
                raise Mistake(f"Locus calls {name}(graph, outputs, now); "
                              "if the file's function is something else, rename it")
        if "changed" in parameters_of(found.get("invariant"))[0]:
            raise Mistake("`changed` must follow a star: (graph, outputs, now, *, changed)")
        return found


def _only_protocol(classes: list[type[Vertex]]) -> type[Vertex]:
    classes = [kind for kind in classes if kind.__module__ == _MODULE] or classes
    bases = {base for kind in classes for base in kind.__mro__[1:]}
    leaves = _without_phases([kind for kind in dict.fromkeys(classes) if kind not in bases])
    if len(leaves) == 1:
        return leaves[0]
    names = [kind.__name__ for kind in leaves]
    example = getattr(getattr(leaves[0], "needs", None), "as_json", {}).get("example", "")
    if "--roles" not in example:
        example = "--roles " + "=1,".join(names) + "=rest"
    raise Mistake(f"there are several protocols ({', '.join(sorted(names))}); give each its own "
                  f"file, or say how many vertices run each, as in {example}")


def _names_in(protocol: type[Vertex]) -> set[str]:
    codes = [it.__code__ for it in functions_of(protocol)]
    for code in codes:
        codes += [it for it in code.co_consts if isinstance(it, types.CodeType)]
    return {name for code in codes for name in code.co_names}


def _without_phases(classes: list[type[Vertex]]) -> list[type[Vertex]]:
    """If some call `phase`, those of them that no other names."""
    callers = {kind: names for kind in classes if is_async(getattr(kind, "run_rounds", None))
               and "phase" in (names := _names_in(kind))}
    return [kind for kind in callers if not any(
        kind.__name__ in names for other, names in callers.items() if other is not kind)] or classes
