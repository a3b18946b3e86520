"""The start of each file that packing.py writes. It runs in the program's child process."""

import io
import linecache
import os
import pickle
import sys
import types
from typing import Any


class _Unpacker(pickle.Unpickler):
    """Gives copied code modules that seem to lie beside this file, as a user's own would."""

    def __init__(self, parcel: bytes) -> None:
        super().__init__(io.BytesIO(parcel))
        self.modules: dict[str, types.ModuleType] = {}

    def persistent_load(self, name: str) -> dict[str, Any]:
        if name not in self.modules:
            module = self.modules[name] = types.ModuleType(name)
            module.__file__ = os.path.join(os.path.dirname(__file__), name + ".py")
        return vars(self.modules[name])


def unpack(parcel: bytes, sources: dict[str, list[str]], search_path: list[str]) -> Any:
    sys.path += [folder for folder in search_path if folder not in sys.path]
    for name, lines in sources.items():
        linecache.cache[name] = (0, None, lines, name)
    from cloudpickle import cloudpickle  # type: ignore[import]

    # Otherwise it would hand back the last run's classes, with whatever was stored in them.
    cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
    unpacker = _Unpacker(parcel)
    things, settings = unpacker.load(), unpacker.load()
    for name in settings.keys() & sys.modules.keys():
        variables = vars(sys.modules[name])
        variables.update({key: value for key, value in settings[name].items()
                          if type(variables.get(key)) is not type(value)
                          or variables.get(key) != value})
    for name, module in unpacker.modules.items():
        # Library code is copied too where it has no name, as a dataclass's methods have none.
        is_imported = name in sys.modules and not hasattr(sys.modules[name], "__locus_copy__")
        if name == "__main__" or not is_imported:
            vars(module)["__locus_copy__"] = True
            sys.modules[name] = module
    return things
