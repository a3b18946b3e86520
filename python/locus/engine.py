"""Loads Locus's engines into this process, so that a run needs no switch for each turn.

harness/python_engine.cpp is the library.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from mmap import mmap
from typing import Any

from .checker_host import CheckerHost
from .debugger import Debugger
from .loading import UserFile
from .responding import Respond, responder
from .tenants import Tenant
from .tracebacks import in_library

_API = ("PyBytes_FromStringAndSize", "PyBytes_AsStringAndSize", "PyObject_CallFunctionObjArgs",
        "Py_DecRef", "PyErr_Clear")


class Engine:
    def __init__(self, file: UserFile, respond: Respond, open_file: Callable[[str], UserFile],
                 debugger: Debugger, vitals: mmap, send: Respond) -> None:
        """`file` and `respond` are the protocol's, and `send` passes news of a run to Locus."""
        self._protocol = Tenant(file)
        self._respond = respond
        self._open_file = open_file
        self._debugger = debugger
        self._vitals = vitals
        self._send = send
        self._run: Any = None
        self._checkers: dict[bytes, Respond | None] = {b"": None}

    def run(self, libraries: list[bytes], checker: bytes, order: bytes) -> bytes:
        """Gives nothing if this Python cannot load the libraries, as PyPy cannot."""
        if self._run is None or checker not in self._checkers:
            # So no struct.py of the user's stands in for the one that ctypes needs.
            self._protocol.leave()
            try:
                self._run = self._run or self._load(libraries)
                if checker:
                    self._checkers[checker] = self._take_in(os.fsdecode(checker))
            except (ImportError, OSError, AttributeError):
                return b""
            finally:
                self._protocol.enter()
        return bytes(self._run(order, self._checkers[checker]))

    def _load(self, libraries: list[bytes]) -> Callable[[bytes, Respond | None], Any]:
        ctypes = in_library("importlib", "import_module", "ctypes")
        *_, library = [ctypes.PyDLL(os.fsdecode(path)) for path in libraries]
        address, anything = ctypes.c_void_p, ctypes.py_object
        run = library.locus_run
        run.restype = anything
        run.argtypes = [address, address, ctypes.c_char_p, ctypes.c_size_t, *[anything] * 3]
        api = (address * len(_API))(*(ctypes.cast(ctypes.pythonapi[it], address) for it in _API))
        start = partial(run, api, ctypes.addressof(ctypes.c_char.from_buffer(self._vitals)))
        return lambda order, checker: start(order, len(order), self._respond, checker, self._send)

    def _take_in(self, path: str) -> Respond:
        """While no tenant is there."""
        file = self._open_file(path)
        host, checker, protocol = CheckerHost(file), Tenant(file), self._protocol
        respond = responder(host.answer, host.hold_invariant, self._debugger)
        checker.leave()

        def respond_as_checker(request: bytes) -> bytes:
            protocol.leave()
            checker.enter()
            try:
                return respond(request)
            finally:
                checker.leave()
                protocol.enter()

        return respond_as_checker
