"""Finds the user's own modules that a file depends on, so that a sweep notices their changes."""

import os
import sys
from collections.abc import Iterator, Sequence

from .loading import UserFile


def installed_folders() -> tuple[str, ...]:
    """Those of Python's own modules and of installed packages, each with a slash at its end."""
    import site
    import sysconfig

    folders = [sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"),
               site.getusersitepackages(), *site.getsitepackages()]
    return tuple(os.path.join(folder, "") for folder in folders)


def installation() -> dict[str, object]:
    """What it takes to start this Python where most files are out of reach."""
    import pkgutil

    installed = {module.name for module in pkgutil.iter_modules(installed_folders())}
    return {"program": sys.executable, "modules": sorted(installed | sys.stdlib_module_names),
            "folders": [sys.prefix, sys.base_prefix, *sys.path]}


class SourceHost:
    def __init__(self, file: UserFile, path: str) -> None:
        self._file = file
        self._path = os.path.abspath(path)

    def answer(self, request: dict[str, object]) -> dict[str, object]:
        if "installation" in request:
            return installation()
        # Before the user's modules can stand in for the library's.
        search_path, sys.path = sys.path, sys.path[1:]
        finder = _Finder()
        sys.path = search_path
        # Running the file shows what it adds to the search path, and imports by computed names.
        if request["run"]:
            before = set(sys.modules)
            try:
                self._file.run()
            except (Exception, SystemExit):
                pass  # The runs themselves will report it.
            for name in sys.modules.keys() - before:
                module = getattr(sys.modules[name], "__dict__", {})
                finder.add(module.get("__file__"), module.get("__package__") or "")
        finder.add(self._path, "")
        return {"files": sorted(finder.files - {self._path})}


class _Finder:
    """Follows import statements, also those inside functions, without running them."""

    def __init__(self) -> None:
        import ast
        import importlib.machinery

        self._ast = ast
        self._find_spec = importlib.machinery.PathFinder.find_spec
        self._installed = installed_folders()
        self.files: set[str] = set()

    def add(self, path: object, package: str) -> None:
        if not isinstance(path, str) or not os.path.isfile(path):
            return
        path = os.path.abspath(path)
        if path in self.files or path.startswith(self._installed):
            return
        self.files.add(path)
        if path.endswith(".py"):
            for name in self._imports(path, package):
                self._follow(name)

    def _imports(self, path: str, package: str) -> Iterator[list[str]]:
        ast = self._ast
        try:
            with open(path, "rb") as file:
                tree = ast.parse(file.read())
        except (SyntaxError, ValueError, OSError):
            return
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                parents = package.split(".") if node.level and package else []
                start = parents[:len(parents) + 1 - node.level]
                start += node.module.split(".") if node.module else []
                yield from ([*start, alias.name] for alias in node.names)

    def _follow(self, name: list[str]) -> None:
        if name[0] == "locus":
            return
        folders: Sequence[str] = sys.path
        for depth, part in enumerate(name):
            spec = self._find_spec(part, folders)
            if spec is None:
                return
            folders = list(spec.submodule_search_locations or [])
            self.add(spec.origin, ".".join(name[:depth + 1 if folders else depth]))
