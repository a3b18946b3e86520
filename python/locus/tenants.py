"""Lets a protocol and its checker share an interpreter, and still not see each other's globals."""

from __future__ import annotations

import sys
from types import ModuleType

from .loading import UserFile
from .records import CLASSES, MODULES_ASIDE, Classes
from .tracebacks import LIBRARY_PATH
from .turn import TURN

#: Not the user's, but the one has a generator, and the other a notebook's code.
_ALSO_OWN = {"random", "__main__"}
_MAIN = ModuleType("__main__")


class Tenant:
    """What one file has of the interpreter: its modules, its search path, and its classes.

    It is made while it has the interpreter.
    """

    def __init__(self, file: UserFile) -> None:
        self._file = file
        self._names: set[str] = set()
        #: How things stood when the names were found.
        self._known = (0, 0)
        self._path, self._classes = sys.path, vars(CLASSES)
        self._nobodys = list(LIBRARY_PATH), vars(Classes())

    def leave(self) -> None:
        modules = sys.modules
        if self._known != (len(modules), self._file.runs):
            self._known = len(modules), self._file.runs
            self._names = self._file.own_modules() | _ALSO_OWN
        MODULES_ASIDE[self] = {name: modules.pop(name) for name in self._names if name in modules}
        modules["__main__"] = _MAIN
        self._path, self._classes = sys.path, vars(CLASSES)
        sys.path, CLASSES.__dict__ = self._nobodys
        TURN.actor = TURN.bystander = None

    def enter(self) -> None:
        sys.modules.update(MODULES_ASIDE.pop(self))
        sys.path, CLASSES.__dict__ = self._path, self._classes
