"""What a host offers for a user's file, in a process of its own or in a browser."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

from .checker_host import CheckerHost
from .debugger import Debugger
from .loading import UserFile
from .log import Log
from .protocol_host import ProtocolHost
from .responding import responder
from .sources import SourceHost


class Service:
    def __init__(self, role: str, path: str, library: Mapping[str, str], debugger: Debugger,
                 speaker: memoryview, carry_out: Callable[[Any], bytes] | None = None) -> None:
        """`library` has the sources of the package, of which a `path` in <> names one."""
        sys.stdin = io.StringIO()
        sys.stdout = Log()
        sys.argv = [path]
        # Outputs, states and complaints may hold numbers of any size. 3.10.6 has no limit.
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
        if os.environ.get("PYTHONBREAKPOINT") != "0":
            sys.breakpointhook = debugger.stop_at_breakpoint

        self._library, self._folder = library, os.getcwd()
        self.file = self.open_file(path)
        protocol, checker = ProtocolHost(self.file, speaker), CheckerHost(self.file)
        self.close = protocol.close_tasks
        if role == "protocol":
            self.respond = responder(protocol.answer, debugger.watching(protocol.take_turns),
                                     debugger, carry_out)
        else:
            answer = checker.answer if role == "checker" else SourceHost(self.file, path).answer
            self.respond = responder(answer, checker.hold_invariant, debugger)

    def open_file(self, path: str, is_guest: bool = False) -> UserFile:
        if path.startswith("<") and path[1:-1] in self._library:
            return UserFile(path, self._library[path[1:-1]], is_guest)
        return UserFile(os.path.join(self._folder, path), None, is_guest)
