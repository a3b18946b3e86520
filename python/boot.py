"""How the program starts Python: the package's sources arrive as the first line of input."""

import sys

# A user's json.py or random.py in the working directory must not stand in for the library's.
sys.path[:] = [folder for folder in sys.path if folder]


def boot() -> None:
    import json
    import os
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    requests = open(os.dup(0), "rb")
    sources: dict[str, str] = json.loads(requests.readline())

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
            source = sources[str(module.__spec__.origin)]
            exec(compile(source, f"<{module.__name__}>", "exec"), vars(module))

    sys.meta_path.insert(0, Importer())
    from locus.host import serve

    role, path = sys.argv[1:]
    serve(role, path, sources, requests)


boot()
