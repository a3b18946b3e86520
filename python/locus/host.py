"""Answers the program's requests, for a user's Python file.

A request is JSON text, as docs/exchange.md describes it; for the frequent ones a tuple; or a list
that orders a whole run. harness/hosting/python_child.cpp is at the other end of the pipes.
"""

from __future__ import annotations

import json
import mmap
import os
import select
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, BinaryIO

from .debugger import Debugger
from .service import Service

#: The descriptor of the memory that harness/hosting/vitals.hpp describes.
_VITALS = 3
_LOOKS, _MOST_MISSES, _PAUSE = range(40), 3, 200


def serve(role: str, path: str, library: Mapping[str, str], requests: BinaryIO) -> None:
    # The exchange moves out of reach of print, input and any process that the user's code starts.
    answers = os.dup(1)
    vitals = mmap.mmap(_VITALS, 0)
    os.close(_VITALS)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    debugger = Debugger(json.loads(os.environ.pop("LOCUS_DEBUGGER")), requests, answers)

    if opened_log := os.environ.pop("LOCUS_OPENED_LOG", None):
        from .opened import note_opened_files

        note_opened_files(opened_log)

    incoming = _each_of(requests)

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

            engine = Engine(service, debugger, vitals, lambda it: send(b"+", it),
                            lambda it: send(b"?", it) or next(incoming))
        return engine.run(*order)

    service = Service(role, path, library, debugger, memoryview(vitals).cast("I"), carry_out)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        for request in incoming:
            send(b"=", service.respond(request))
    service.close()


def _each_of(requests: BinaryIO) -> Iterator[bytes]:
    """It waits for the next as PythonChild::stay_awake does."""
    pipe = select.poll()
    pipe.register(requests, select.POLLIN)
    misses = 0
    while size := requests.readline():
        yield requests.read(int(size))
        tries = misses < _MOST_MISSES or misses % _PAUSE == 0
        misses = 0 if tries and any(pipe.poll(0) for _ in _LOOKS) else misses + 1
