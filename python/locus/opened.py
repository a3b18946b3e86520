"""Notes the files that a user's code opens, so that a sweep notices their changes.

Each line of the log is a JSON list. ["read", PATH, TIME] has the file's time of change in
nanoseconds, or null if it is missing. ["wrote", PATH] is for any file opened to be changed.
["unseen"] says that the code may read in ways that Python does not report.
"""

from __future__ import annotations

import json
import os
import sys
import time
from typing import Any

from .sources import installed_folders

_UNSEEN = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork", "os.forkpty",
           "ctypes.dlopen", "sqlite3.connect", "socket.connect", "os.listdir", "os.scandir")
_EVENTS = frozenset(("open", "import", *_UNSEEN))


def note_opened_files(log_path: str) -> None:
    log = os.open(log_path, os.O_WRONLY | os.O_APPEND)
    installed = installed_folders()
    ignored = (*installed, "/dev/", "/proc/", "/sys/")
    noted: set[tuple[object, ...]] = set()
    start = time.time_ns()

    def note(*entry: object) -> None:
        if entry not in noted:
            noted.add(entry)
            os.write(log, json.dumps(entry).encode() + b"\n")

    def note_open(path: str, flags: int) -> None:
        folder, name = os.path.split(path)
        writes = flags & (os.O_WRONLY | os.O_RDWR)
        if os.path.basename(folder) == "__pycache__":
            if writes:
                return
            path = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
        if path.startswith(ignored):
            return
        if writes:
            note("wrote", path)
        if flags & (os.O_WRONLY | os.O_TRUNC):
            return
        changed = os.stat(path).st_mtime_ns if os.path.exists(path) else None
        # A program that the code started may have made it.
        if ("unseen",) in noted and changed is not None and changed >= start - 20_000_000:
            note("wrote", path)
        note("read", path, changed)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        if event == "open":
            if not isinstance(arguments[0], int):
                note_open(os.path.abspath(os.fsdecode(arguments[0])), arguments[2])
        elif event == "import":
            # Only a compiled module comes with its file. It may open others by itself.
            if arguments[1] and "lib-dynload" not in arguments[1]:
                note("unseen")
        elif not (sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
                  or _is_loading_engine()):
            note("unseen")

    sys.addaudithook(hook)


def _is_loading_engine() -> bool:
    frame: Any = sys._getframe()
    while frame and (frame.f_code.co_filename, frame.f_code.co_name) != ("<locus.engine>", "_load"):
        frame = frame.f_back
    return frame is not None
