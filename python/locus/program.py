"""Finds the program and runs one of its commands."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

_PACKAGE = os.path.dirname(os.path.realpath(__file__))


class LocusError(RuntimeError):
    """The program refused or failed. `status` is its exit status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class LocusWarning(UserWarning):
    """A note of the program's, or the reason why a result falls short of what was asked."""


class Answer(NamedTuple):
    status: int
    #: The JSON result, or nothing if the command ended without one.
    report: dict[str, Any]
    #: Its standard error.
    remarks: str

    def error(self) -> LocusError:
        return LocusError(self.remarks.removeprefix("locus: ")
                          or f"the program ended with status {self.status}", self.status)

    def notes(self) -> list[str]:
        notes = list(self.report.get("notes", []))
        if loops := self.report.get("graph", {}).get("self_loops"):
            notes.append(f"the graph's self-loops were removed: {loops}")
        return notes


def ask(command: str, options: Mapping[str, object], **environment: str) -> Answer:
    """None and False leave an option out, True is a flag, and a list or a dict repeats it."""
    program = os.environ.get("LOCUS_PROGRAM") or _own_program()
    words = [program, command, "--json"]
    for name, value in options.items():
        words += _words(name.replace("_", "-"), value)
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True,
                              env={**os.environ, **environment})
    except FileNotFoundError:
        raise LocusError(f"cannot find the program {program!r}: put it on the PATH, "
                         "or name it in LOCUS_PROGRAM", 127) from None
    return Answer(done.returncode, json.loads(done.stdout) if done.stdout.endswith(b"}\n") else {},
                  done.stderr.decode(errors="replace").strip())


def main() -> NoReturn:
    """The wheel's `locus` command. Protocols run in the Python that it was installed for."""
    import signal

    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.environ["LOCUS_PYTHON"] = os.environ.get("LOCUS_PYTHON") or sys.executable
    os.execv(os.path.join(_PACKAGE, "bin/locus"), ["locus", *sys.argv[1:]])


def _own_program() -> str:
    """The one that was packed, installed or built with this package, or else that on the PATH."""
    is_installed = os.path.basename(os.path.dirname(_PACKAGE)) == "dist-packages"
    places = ("bin/locus", "../../../../bin/locus" if is_installed else "../../build/locus")
    return next(filter(os.path.isfile, (os.path.join(_PACKAGE, it) for it in places)), "locus")


def _words(name: str, value: object) -> list[str]:
    if value is None or value is False:
        return []
    if value is True:
        return [f"--{name}"]
    if isinstance(value, Mapping):
        value = [f"{key}={as_text(item)}" for key, item in value.items() if item is not None]
    return [f"--{name}={item}" for item in (value if isinstance(value, list) else [value])]


def as_text(value: object) -> str:
    """Unlike str, it takes an integer of any length."""
    from decimal import Decimal

    return f"{Decimal(value):f}" if type(value) is int else str(value)
