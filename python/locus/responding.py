"""Turns the bytes of a request into those of its answer, wherever they come from."""

from __future__ import annotations

import errno
import json
import sys
from collections.abc import Callable
from marshal import loads
from typing import Any

from .debugger import Debugger
from .loading import Record
from .tracebacks import BadOption, explain

Respond = Callable[[bytes], bytes]

_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.ENFILE, errno.EIO)
_decode = json.JSONDecoder().raw_decode
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def responder(answer: Callable[[Record], Record], answer_tuple: Callable[[Any], bytes],
              debugger: Debugger, answer_list: Any = None) -> Respond:
    """In the place of an answer, an error is a ! and then JSON."""
    log = sys.stdout

    def respond(content: bytes) -> bytes:
        try:
            request = loads(content)
            if type(request) is tuple:
                return answer_tuple(request)
            if type(request) is list:
                return bytes(answer_list(request))
            return _encode(answer(_decode(request)[0])).encode()
        except BaseException as error:
            log.flush()
            sys.settrace(None)
            failure = _failure_of(error)
            debugger.stop_after(error)
            return b"!" + _encode(failure).encode()

    return respond


def _failure_of(error: BaseException) -> Record:
    failure: Record = {"error": explain(error)}
    if isinstance(error, BadOption):
        failure["option"] = True
    # Another machine may have the memory, the room or the package.
    if isinstance(error, (MemoryError, ModuleNotFoundError)) or (
            isinstance(error, OSError) and error.errno in _SHORTAGES):
        failure["machine"] = True
    return failure
