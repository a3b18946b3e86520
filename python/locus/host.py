"""Answers the program's requests, for a user's Python file.

A request is JSON text, as docs/exchange.md describes it; for the frequent ones a tuple; or a list
that orders a whole run. harness/hosting/python_child.cpp is at the other end of the pipes.
"""

from __future__ import annotations

import io
import json
import mmap
import os
import select
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, BinaryIO

from .checker_host import CheckerHost
from .debugger import Debugger
from .loading import UserFile
from .log import Log
from .protocol_host import ProtocolHost
from .responding import responder
from .sources import SourceHost

#: The descriptor of the memory that harness/hosting/vitals.hpp describes.
_VITALS = 3
_LOOKS, _MOST_MISSES, _PAUSE = range(40), 3, 200


def serve(role: str, path: str, library: Mapping[str, str], requests: BinaryIO) -> None:
    """`library` has the sources of the package, of which a `path` in <> names one."""
    # The exchange moves out of reach of print, input and any process that the user's code starts.
    answers = os.dup(1)
    vitals = mmap.mmap(_VITALS, 0)
    os.close(_VITALS)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = io.StringIO()
    sys.stdout = Log()
    sys.argv = [path]
    # Outputs, states and complaints may hold numbers of any size. 3.10.6 and earlier have no limit.
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)

    debugger = Debugger(json.loads(os.environ.pop("LOCUS_DEBUGGER")), requests, answers)
    if os.environ.get("PYTHONBREAKPOINT") != "0":
        sys.breakpointhook = debugger.stop_at_breakpoint

    if opened_log := os.environ.pop("LOCUS_OPENED_LOG", None):
        from .opened import note_opened_files

        note_opened_files(opened_log)

    folder, incoming = os.getcwd(), _each_of(requests)

    def open_file(path: str, is_guest: bool = False) -> UserFile:
        if path.startswith("<") and path[1:-1] in library:
            return UserFile(path, library[path[1:-1]], is_guest)
        return UserFile(os.path.join(folder, path), None, is_guest)

    def send(mark: bytes, content: bytes) -> bytes:
        frame = b"%b%d\n%b" % (mark, len(content), content)
        # Only a signal cuts a write short.
        while frame:
            frame = frame[os.write(answers, frame):]
        return b""

    engine = None

    def carry_out(order: Any) -> bytes:
        nonlocal engine
        if engine is None:
            from .engine import Engine

            engine = Engine(file, respond, lambda it: open_file(it, True), debugger, vitals,
                            lambda it: send(b"+", it), lambda it: send(b"?", it) or next(incoming))
        return engine.run(*order)

    file = open_file(path)
    protocol, checker = ProtocolHost(file, memoryview(vitals).cast("I")), CheckerHost(file)
    if role == "protocol":
        respond = responder(protocol.answer, debugger.watching(protocol.take_turns), debugger,
                            carry_out)
    else:
        answer = checker.answer if role == "checker" else SourceHost(file, path).answer
        respond = responder(answer, checker.hold_invariant, debugger)

    with suppress(KeyboardInterrupt, BrokenPipeError):
        for request in incoming:
            send(b"=", respond(request))
    protocol.close_tasks()


def _each_of(requests: BinaryIO) -> Iterator[bytes]:
    """It waits for the next as PythonChild::stay_awake does."""
    pipe = select.poll()
    pipe.register(requests, select.POLLIN)
    misses = 0
    while size := requests.readline():
        yield requests.read(int(size))
        tries = misses < _MOST_MISSES or misses % _PAUSE == 0
        misses = 0 if tries and any(pipe.poll(0) for _ in _LOOKS) else misses + 1
