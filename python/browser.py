"""Holds users' files in Pyodide, for harness/commands/playground/pyodide_host.cpp.

Elsewhere each has a process. Here they take turns in one interpreter, so each gets its own copy of
the package, of the user's modules and of `random`, which are swapped in when it is asked.
"""

from __future__ import annotations

import io
import json
import os
import signal
import sys
import warnings
from time import monotonic
from typing import Any

from boot import provide

#: What a host or its code sets, and another must not see.
_SETTINGS = [(sys, "path"), (sys, "argv"), (sys, "stdout"), (sys, "breakpointhook"),
             (warnings, "showwarning")]
_INSTALLED = "/lib/python"


def _is_own(name: str) -> bool:
    if name.partition(".")[0] in ("locus", "random"):
        return True
    path = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return name.startswith("__locus") or isinstance(path, str) and not path.startswith(_INSTALLED)


class _Host:
    def __init__(self, settings: list[Any], orders: dict[str, Any]) -> None:
        self.orders = orders
        self.settings = settings
        self.modules: dict[str, Any] = {}
        #: The vertex whose code runs, and whether that has run out of time.
        self.vitals = memoryview(bytearray(8)).cast("I")
        self.service: Any = None


class Hosts:
    def __init__(self, sources: str) -> None:
        self._library = json.loads(sources)
        provide(self._library)
        sys.dont_write_bytecode = True
        sys.modules.pop("random", None)
        self._shared = set(sys.modules)
        self._first_settings = [getattr(*it) for it in _SETTINGS]
        self._hosts: dict[int, _Host] = {}
        self._present = self._new_host({})
        self._requests = 0
        self._turn, self._turn_start = (0, 0), 0.0
        signal.signal(signal.SIGINT, self._look_at_clock)
        # Compiled now, while nobody waits.
        self._enter(self._new_host({}))
        __import__("locus.service")

    def start(self, orders: str) -> None:
        host = self._new_host(json.loads(orders))
        self._hosts[host.orders["number"]] = host
        self._enter(host)
        if host.orders["drops_classes"]:
            os.environ["LOCUS_DROP_CLASSES"] = "1"
        from locus.debugger import Debugger
        from locus.service import Service

        debugger = Debugger({"quiet": host.orders["quiet"], "terminal": False, "exceptions": False},
                            io.BytesIO(), -1)
        host.service = Service(host.orders["role"], host.orders["path"], self._library, debugger,
                               host.vitals)

    def ask(self, number: int, speaker: int, request: Any) -> bytes:
        """The host's vitals follow the answer."""
        host = self._hosts[number]
        self._requests += 1
        if host is not self._present:
            self._enter(host)
        host.vitals[0] = speaker
        answer: bytes = host.service.respond(request.to_bytes())
        self._requests += 1
        return answer + host.vitals

    def end(self, number: int) -> None:
        self._enter(host := self._hosts.pop(number))
        host.service.close()

    def _new_host(self, orders: dict[str, Any]) -> _Host:
        return _Host([it[:] if isinstance(it, list) else it for it in self._first_settings], orders)

    def _enter(self, host: _Host) -> None:
        left, modules = self._present, sys.modules
        names = left.modules.keys()
        if len(modules) != len(self._shared) + len(names) or not names <= modules.keys():
            self._shared = {name for name in modules if name in self._shared or not _is_own(name)}
            names = dict.fromkeys(modules.keys() - self._shared).keys()
        left.modules = {name: modules.pop(name) for name in names}
        left.settings = [getattr(*it) for it in _SETTINGS]
        modules.update(host.modules)
        for (owner, name), value in zip(_SETTINGS, host.settings):
            setattr(owner, name, value)
        self._present = host

    def _look_at_clock(self, *_: object) -> None:
        """The page signals a few times a second. Each turn has the whole timeout."""
        host = self._present
        if (turn := (self._requests, host.vitals[0])) != self._turn:
            self._turn, self._turn_start = turn, monotonic()
        elif self._requests % 2 == 1 and monotonic() - self._turn_start > host.orders["timeout"]:
            # So that its traceback can be written in peace.
            self._turn_start, host.vitals[1] = monotonic(), 1
            raise KeyboardInterrupt
