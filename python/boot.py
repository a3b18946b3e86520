"""How the program starts Python: the package's sources arrive as the first line of input."""

import sys

# A user's json.py or random.py in the working directory must not stand in for the library's.
sys.path[:] = [folder for folder in sys.path if folder]


def boot() -> None:
    import json
    import types

    sources: dict[str, str] = json.loads(sys.stdin.buffer.readline())
    for name in sources:
        sys.modules[name] = types.ModuleType(name)
    sys.modules["locus"].__path__ = []
    # The program lists each module after those that it imports.
    for name, source in sources.items():
        module = sys.modules[name]
        module.__package__ = "locus"
        exec(compile(source, f"<{name}>", "exec"), module.__dict__)
    sys.modules["locus.host"].serve(*sys.argv[1:])


boot()
