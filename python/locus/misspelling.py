"""Finds a function that Locus would never call, because its name is slightly wrong."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable, Mapping
from difflib import get_close_matches
from types import FunctionType

# With these, code can call a function without writing its name.
_LOOKUPS = rb"\b(getattr|globals|vars|dir|methodcaller|getmembers)\(|\.__dict__"


def misspelling(defined: Mapping[str, object], lacking: Iterable[str], likeness: float,
                modules: Iterable[object], prefix: str = "",
                known: Container[str] = ()) -> str | None:
    """A complaint if a function that nothing uses has almost one of the `lacking` names.

    `likeness` is from 0 to 1, and leaves out the `prefix`, which the function must have.
    Locus calls those that are `known`, and the user's other `modules` may call any.
    """
    functions = {name: it for name, it in defined.items() if isinstance(it, FunctionType)}
    files = {it.__code__.co_filename for it in functions.values()}
    files.update(getattr(module, "__file__") for module in modules)
    wanted = [name.removeprefix(prefix) for name in lacking]
    for name in functions:
        plain = re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()
        if not plain.startswith(prefix) or name.startswith("_") or name in known:
            continue
        meant = get_close_matches(plain.removeprefix(prefix), wanted, 1, likeness)
        if meant and _is_unused(name, files):
            return (f"nothing calls {name}: did you mean {prefix}{meant[0]}? "
                    "If not, start its name with _")
    return None


def misspelt_class(defined: Mapping[str, object], wanted: str, file: str) -> str | None:
    """The same for a class that the file does not use."""
    for name, it in defined.items():
        is_alike = name == wanted[:4] or get_close_matches(name.title(), [wanted], 1, 0.8)
        if isinstance(it, type) and is_alike and name[0] != "_" and _is_unused(name, [file]):
            return f"nothing uses {name}: did you mean {wanted}? If not, start its name with _"
    return None


def _is_unused(name: str, files: Iterable[str]) -> bool:
    """Whether the files have the name only in a definition without decorator."""
    code = b""
    for path in filter(os.path.isfile, files):
        with open(path, "rb") as file:
            code += re.sub(rb"(?m)(^|\s)#.*", b"", file.read()) + b"\n"
    word = re.escape(name.encode())
    return (len(re.findall(rb"\b%b\b" % word, code)) == 1 and not re.search(_LOOKUPS, code)
            and not re.search(rb"@.*\s+def %b\b" % word, code))
