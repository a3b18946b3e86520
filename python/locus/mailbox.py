"""Memory shared with the program, which holds a request and then its answer.

harness/hosting/mailbox.hpp is the other side, and says how the two wait for each other.
"""

from __future__ import annotations

import marshal
import mmap
import os
from _thread import allocate_lock
from collections.abc import Callable
from typing import Any

# The places of words, and then of the bytes.
_HOLDS_REQUEST, _SIZE, _PATIENCE, _LOCUS_SLEEPS, _PYTHON_SLEEPS = range(5)
_SPEAKER = 16
_START, _END = 128, 65536


class Mailbox:
    def __init__(self, memory: int, bell_in: int, bell_out: int) -> None:
        """These are descriptors. Whoever sleeps is woken by an empty line on its pipe."""
        self._file = memory
        self._bell_in = bell_in
        self._bell_out = bell_out
        self._memory = mmap.mmap(memory, _END)
        self._words = memoryview(self._memory).cast("I")
        #: Its one item tells the program whose code is running, in case that never returns.
        self.speaker = self._words[_SPEAKER:_SPEAKER + 1]

    def serve(self, respond: Callable[[Any], bytes]) -> None:
        """Answers requests until the program closes its pipe."""
        memory, words = self._memory, self._words
        letter = memoryview(memory)[_START:]
        loads, give_way = marshal.loads, os.sched_yield
        # A lock that is let go and taken again keeps what came before it ahead of what follows.
        # All that an x86 processor would reorder is a write and a later read.
        fence = allocate_lock()
        fence.acquire()
        reorders = os.uname().machine != "x86_64"
        while True:
            patience = words[_PATIENCE]
            while not words[_HOLDS_REQUEST]:
                if patience:
                    patience -= 1
                    give_way()
                    continue
                words[_PYTHON_SLEEPS] = 1
                fence.release()
                fence.acquire()
                if not words[_HOLDS_REQUEST] and not os.read(self._bell_in, 4096):
                    return
                words[_PYTHON_SLEEPS] = 0
            if reorders:
                fence.release()
                fence.acquire()

            size = words[_SIZE]
            answer = respond(
                loads(letter if size <= _END - _START else os.pread(self._file, size, _START)))
            size = words[_SIZE] = len(answer)
            if size <= _END - _START:
                memory[_START:_START + size] = answer
            elif os.pwrite(self._file, answer, _START) < size:
                raise MemoryError("the answer is too long")

            if reorders:
                fence.release()
                fence.acquire()
            words[_HOLDS_REQUEST] = 0
            fence.release()
            fence.acquire()
            if words[_LOCUS_SLEEPS]:
                os.write(self._bell_out, b"\n")
