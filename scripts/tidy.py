#!/usr/bin/env python3
"""Runs clang-tidy on the given sources, skipping those whose inputs have passed before."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "locus" / "tidy"
TIDY = "clang-tidy-22"


def compile_flags() -> dict[Path, list[str]]:
    """Each unit's flags, less the compiler's name, its output and what only GCC knows."""
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(re.sub(r"-Winvalid-pch -include \S+", "", entry["command"]))
        flags[Path(entry["file"])] = [
            word for word in words[1:words.index("-o")] if word not in ("-Wno-restrict", "-Werror")
        ]
    return flags


def units_by_source(units: list[Path]) -> dict[Path, Path]:
    """The build joins each folder's sources into one unit, and so does this."""
    return {
        Path(source): unit
        for unit in units
        if unit.parent.name == "Unity"
        for source in re.findall(r'#include "(.*)"', unit.read_text())
    }


def fingerprint(unit: Path, flags: list[str], tool: bytes) -> str:
    """A hash of all that decides the result, the same in every clone."""
    listing = subprocess.run(
        ["clang++-22", *flags, "-M", str(unit)], capture_output=True, text=True, check=False
    )
    inputs = shlex.split(listing.stdout.replace("\\\n", " "))[1:] or [str(unit)]
    digest = hashlib.sha256(tool + " ".join(flags).replace(str(ROOT), "").encode())
    for path in [*map(Path, inputs), ROOT / ".clang-tidy"]:
        digest.update(path.read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def main() -> int:
    known = compile_flags()
    joined = units_by_source(list(known))
    sources = [Path(name).resolve() for name in sys.argv[1:]]
    units = sorted({joined.get(source, source) for source in sources})
    # Fuzz targets and examples are built on their own; they get every layer's headers.
    outside = ["-std=c++20", *(f"-I{layer}" for layer in sorted((BUILD / "include").iterdir()))]
    tool = subprocess.check_output([TIDY, "--version"]).splitlines()[0]
    CACHE.mkdir(parents=True, exist_ok=True)

    def passes(unit: Path) -> bool:
        flags = known.get(unit, outside)
        stamp = CACHE / fingerprint(unit, flags, tool)
        if stamp.exists():
            return True
        command = [TIDY, "--quiet", str(unit), "--", *flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode == 0:
            stamp.touch()
        else:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(passes, units)).count(False)
    print(f"clang-tidy: {len(sources)} sources in {len(units)} units, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
