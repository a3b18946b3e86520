"""Turns a class or functions of this process into a file that the program can run."""

from __future__ import annotations

import dataclasses
import functools
import io
import linecache
import pickle
import sys
import types
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cloudpickle  # type: ignore[import]


_CACHED = type(functools.cache(print))
# Their functions are methods of a hidden generator, and a copy of that would always toss alike.
_COIN_MODULES = ("random", "numpy.random")
_MOST_PARTS_OF_A_SETTING = 10_000


class _Packer(cloudpickle.CloudPickler):  # type: ignore[misc]
    """Names the globals of each copied function, so that unpacking can give them a module."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        #: Where the copied functions were written.
        self.files: set[str] = set()

    def persistent_id(self, value: object) -> str | None:
        if type(value) is dict and any(value is it for it in self.globals_ref.values()):
            return str(value.get("__name__", "__main__"))
        return None

    def reducer_override(self, value: object) -> Any:
        if callable(value) and hasattr(type(value), "__self__"):
            name = getattr(value, "__name__", "")
            for module in map(sys.modules.get, _COIN_MODULES):
                if getattr(module, name, None) is value:
                    return getattr, (module, name)
        if isinstance(value, _CACHED) and _is_copied(value.__module__):
            return _cache_again(value)
        # Before cloudpickle 2.2.1, a dataclass loses its fields, and a NamedTuple breaks.
        if type(value).__name__ == "_FIELD_BASE":
            return getattr, (dataclasses, getattr(value, "name"))
        recipe = super().reducer_override(value)
        if recipe is not NotImplemented and isinstance(value, type) and hasattr(value, "_fields"):
            make, (meta, name, _, *rest), *state = recipe
            return make, (meta, name, value.__bases__, *rest), *state
        if recipe is not NotImplemented and isinstance(value, types.FunctionType):
            self.files.add(value.__code__.co_filename)
        return recipe


def _is_copied(module: str) -> bool:
    return module == "__main__" or module in cloudpickle.list_registry_pickle_by_value()


def _cache_again(cached: Any) -> Any:
    """Pickle would save only its name, which nothing in the other process answers to."""
    def rebuild(function: Any, parameters: dict[str, Any]) -> Any:
        import functools

        return functools.lru_cache(**parameters)(function)

    return rebuild, (cached.__wrapped__, cached.cache_parameters())


def pack(things: Mapping[str, Any], path: Path) -> None:
    """Writes a file that defines these names, with all that they use as it is now."""
    homes = {sys.modules[name] for thing in things.values()
             if (name := getattr(thing, "__module__", None) or "") in sys.modules
             and name.partition(".")[0] not in ("locus", *sys.stdlib_module_names)}
    # Importing such a module would run its tests, or its own call of locus.run, again.
    copied = [home for home in homes
              if home.__name__ not in cloudpickle.list_registry_pickle_by_value()]
    beside = [name for home in homes for name in _link_modules_beside(home, path.parent)]
    file = io.BytesIO()
    packer = _Packer(file)
    for home in copied:
        cloudpickle.register_pickle_by_value(home)
    try:
        packer.dump(dict(things))
        packer.dump({name: _settings_of(module) for name, module in list(sys.modules.items())
                     if name.partition(".")[0] in beside and module not in homes})
    except (TypeError, pickle.PicklingError) as error:
        raise TypeError(f"{path.name.partition('.')[0]} runs in another process, and uses a "
                        f"variable that cannot be copied there: {error}") from None
    finally:
        for home in copied:
            cloudpickle.unregister_pickle_by_value(home)

    sources = {name: linecache.getlines(name) for name in packer.files}
    search_path = [str(Path(folder).absolute()) for folder in sys.path]
    # The parcel has a line of its own, since a traceback quotes the line of the call.
    path.write_text(Path(__file__).with_name("unpacking.py").read_text("utf-8")
                    + f"\n\n_parcel = {file.getvalue()!r}, {sources!a}, {search_path!a}\n"
                    "globals().update(unpack(*_parcel))\ndel _parcel\n", "utf-8")


def _link_modules_beside(home: types.ModuleType, folder: Path) -> list[str]:
    """The program loads the modules beside a protocol afresh for each run, and watches them.

    Those beside its outermost package count. Returns their names.
    """
    own = Path(getattr(home, "__file__", None) or "notebook").absolute()
    depth = home.__name__.count(".") + (own.name == "__init__.py")
    beside = own.parents[min(depth, len(own.parents) - 1)]
    names = []
    for name in list(sys.modules):
        if "." in name or name in ("locus", home.__name__):
            continue
        found = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        for entry, file in ((f"{name}.py", f"{name}.py"), (name, f"{name}/__init__.py")):
            if found != str(beside / file) or beside.name in ("site-packages", "dist-packages"):
                continue
            names.append(name)
            if not (folder / entry).exists():
                (folder / entry).symlink_to(beside / entry)
    return names


def _settings_of(module: object) -> dict[str, object]:
    """Its variables that hold plain data, which the caller may have changed since the import."""
    return {name: value for name, value in getattr(module, "__dict__", {}).items()
            if not name.startswith("__") and _is_plain(value)}


def _is_plain(value: object) -> bool:
    parts = [value]
    for part in parts:
        if isinstance(part, (list, tuple, set, frozenset, dict)):
            if type(part).__module__ != "builtins":
                return False
            if len(parts) + len(part) > _MOST_PARTS_OF_A_SETTING:
                return False
            parts += [*part, *part.values()] if isinstance(part, dict) else part
        elif type(part) not in (type(None), bool, int, float, str, bytes):
            return False
    return True
