"""How the program starts Python: the package's sources arrive as the first line of input."""

import sys

# A user's json.py or random.py in the working directory must not stand in for the library's.
sys.path[:] = [folder for folder in sys.path if folder]


def provide(sources: dict[str, str]) -> None:
    """Lets the package be imported from its `sources`, by their paths."""
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType

    compiled: dict[str, CodeType] = {}

    class Importer:
        """Comes before any installed copy of the package, which may be of another version."""

        def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
            stem = name.replace(".", "/")
            for path in (stem + ".py", stem + "/__init__.py"):
                if path in sources:
                    return ModuleSpec(name, self, origin=path,  # type: ignore[arg-type]
                                      is_package=path != stem + ".py")
            return None

        def create_module(self, _: ModuleSpec) -> None:
            pass

        def exec_module(self, module: ModuleType) -> None:
            assert module.__spec__ is not None
            path = str(module.__spec__.origin)
            if path not in compiled:
                compiled[path] = compile(sources[path], f"<{module.__name__}>", "exec")
            exec(compiled[path], vars(module))

    sys.meta_path.insert(0, Importer())


def boot() -> None:
    import json
    import os

    requests = open(os.dup(0), "rb")
    sources = json.loads(requests.readline())
    provide(sources)
    from locus.host import serve

    role, path = sys.argv[1:]
    serve(role, path, sources, requests)


if __name__ == "__main__":
    boot()
