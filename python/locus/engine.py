"""Loads Locus's engines into this process, so that a run needs no switch for each turn.

harness/python_engine.cpp is the library.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import partial
from mmap import mmap
from typing import Any

from .checker_host import CheckerHost
from .debugger import Debugger
from .records import CLASSES, Classes
from .responding import Respond, responder
from .service import Service
from .tracebacks import in_library
from .turn import TURN

_API = ("PyBytes_FromStringAndSize", "PyBytes_AsStringAndSize", "PyObject_CallFunctionObjArgs",
        "Py_DecRef", "PyErr_Clear")


class Engine:
    def __init__(self, service: Service, debugger: Debugger, vitals: mmap, tell: Respond,
                 ask: Respond) -> None:
        """`service` is the protocol's. `tell` passes news of a run to Locus, and `ask` a request
        for the checker's own process.
        """
        self._service = service
        self._debugger = debugger
        self._vitals = vitals
        self._tell = tell
        self._run: Any = None
        #: By the path of a guest.
        self._checkers: dict[bytes, Respond] = {b"": ask}

    def run(self, libraries: list[bytes], guest: bytes, order: bytes) -> bytes:
        """Gives nothing if this Python cannot load the libraries, as PyPy cannot."""
        try:
            self._run = self._run or self._load(libraries)
        except (ImportError, OSError, AttributeError):
            return b""
        if guest not in self._checkers:
            self._checkers[guest] = self._take_in(os.fsdecode(guest))
        return bytes(self._run(order, self._checkers[guest]))

    def _load(self, libraries: list[bytes]) -> Callable[[bytes, Respond], Any]:
        # The struct.py that ctypes needs and one of the user's must not stand in for each other.
        own = {name: sys.modules.pop(name) for name in self._service.file.own_modules()}
        before = set(sys.modules)
        try:
            ctypes = in_library("importlib", "import_module", "ctypes")
        finally:
            for name in sys.modules.keys() - before:
                if "ctypes" not in name:
                    del sys.modules[name]
            sys.modules.update(own)
        *_, library = [ctypes.PyDLL(os.fsdecode(path)) for path in libraries]
        address, anything = ctypes.c_void_p, ctypes.py_object
        run = library.locus_run
        run.restype = anything
        run.argtypes = [address, address, ctypes.c_char_p, ctypes.c_size_t, *[anything] * 3]
        api = (address * len(_API))(*(ctypes.cast(ctypes.pythonapi[it], address) for it in _API))
        start = partial(run, api, ctypes.addressof(ctypes.c_char.from_buffer(self._vitals)))
        respond = self._service.respond
        return lambda order, checker: start(order, len(order), respond, checker, self._tell)

    def _take_in(self, path: str) -> Respond:
        host, classes = CheckerHost(self._service.open_file(path, True)), vars(Classes())
        respond = responder(host.answer, host.hold_invariant, self._debugger)

        def respond_as_guest(request: bytes) -> bytes:
            protocols, CLASSES.__dict__ = vars(CLASSES), classes
            TURN.actor = TURN.bystander = None
            answer = respond(request)
            CLASSES.__dict__ = protocols
            return answer

        return respond_as_guest
