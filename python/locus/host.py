"""Answers the program's requests, for a user's Python file.

A request is JSON text, as docs/exchange.md describes it, or for the frequent ones a tuple.
"""

from __future__ import annotations

import errno
import io
import json
import os
import sys
from typing import Any

from .checker_host import CheckerHost
from .debugger import Debugger
from .loading import Record, UserFile
from .log import Log
from .mailbox import Mailbox
from .protocol_host import ProtocolHost
from .sources import SourceHost
from .tracebacks import BadOption, explain

_MEMORY = 3
_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.ENFILE, errno.EIO)


def serve(role: str, path: str, source: str | None) -> None:
    """`source` is that of a module of the library, which is in no file."""
    # The exchange moves out of reach of print, input and any process that the user's code starts.
    requests, answers = os.dup(0), os.dup(1)
    mailbox = Mailbox(os.dup(_MEMORY), requests, answers)
    os.close(_MEMORY)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = io.StringIO()
    log = sys.stdout = Log()
    sys.argv = [path]
    # Outputs, states and complaints may hold numbers of any size. 3.10.6 and earlier have no limit.
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)

    if opened_log := os.environ.pop("LOCUS_OPENED_LOG", None):
        from .opened import note_opened_files

        note_opened_files(opened_log)

    debugger = Debugger(json.loads(os.environ.pop("LOCUS_DEBUGGER")), requests, answers)
    if os.environ.get("PYTHONBREAKPOINT") != "0":
        sys.breakpointhook = debugger.stop_at_breakpoint

    file = UserFile(path, source)
    protocol, checker = ProtocolHost(file, mailbox.speaker), CheckerHost(file)
    answer = {"protocol": protocol.answer, "checker": checker.answer,
              "sources": SourceHost(file, path).answer}[role]
    answer_tuple = (debugger.watching(protocol.take_turns) if role == "protocol"
                    else checker.hold_invariant)
    decode = json.JSONDecoder().raw_decode
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

    def respond(request: Any) -> bytes:
        if type(request) is tuple:
            return answer_tuple(request)
        return encode(answer(decode(request)[0])).encode()

    try:
        mailbox.serve(respond)
    except BaseException as error:
        log.flush()
        sys.settrace(None)
        failure: Record = {"error": explain(error)}
        debugger.stop_after(error)
        if isinstance(error, BadOption):
            failure["option"] = True
        # Another machine may have the memory, the room or the package.
        if isinstance(error, (MemoryError, ModuleNotFoundError)) or (
                isinstance(error, OSError) and error.errno in _SHORTAGES):
            failure["machine"] = True
        with open(answers, "wb", closefd=False) as pipe:
            pipe.write(encode(failure).encode() + b"\n")
    protocol.close_tasks()
