"""Checks that the C++ folders include each other only as layers.txt allows, and in no cycle.

Options as text, the class Settings, must also stay in the folders through which they come in.
"""

import graphlib
import re
import unittest
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
INCLUDE = re.compile(r'^\s*#\s*include\s*(?:["<]locus/([^">]+)|"([^"]+))', re.MULTILINE)
WAYS_IN = ("harness/options/", "harness/inputs/", "harness/commands/", "harness/without_system.cpp")
OPTIONS_AS_TEXT = re.compile(r"\b[Ss]ettings\b")
WORDS = re.compile(r'//.*|"(?:[^"\\\n]|\\.)*"')


class Layers:
    def __init__(self, table: str) -> None:
        lines = [line.partition("#")[0].split() for line in table.splitlines()]
        self._ranks = {name: rank for rank, line in enumerate(lines) for name in line}

    def tops(self) -> set[str]:
        return {name.split("/")[0] for name in self._ranks}

    def place(self, file: str) -> tuple[str, int] | None:
        """The innermost listed folder around the file, and its line."""
        path = PurePosixPath(file)
        for folder in (path, *path.parents):
            rank = self._ranks.get(str(folder))
            if rank is None and folder != path:
                rank = self._ranks.get(f"{folder.parent}/*")
            if rank is not None:
                return str(folder), rank
        return None


def violations(layers: Layers, sources: dict[str, str]) -> list[str]:
    found = []
    uses: dict[str, dict[str, str]] = {}
    for file, text in sorted(sources.items()):
        own = layers.place(file)
        if own is None:
            found.append(f"{file} is in no folder of layers.txt")
        if not file.startswith(WAYS_IN) and OPTIONS_AS_TEXT.search(WORDS.sub("", text)):
            found.append(f"{file} uses Settings; have a reader make a typed value for it")
        for header, relative in INCLUDE.findall(text):
            if relative:
                found.append(f"{file} includes {relative}, whose path must start with locus/")
                continue
            other = layers.place(header)
            if own and other and other != own and other[1] >= own[1]:
                found.append(f"{file} includes {header}, which is not in an earlier layer")
                continue
            folder, used = str(PurePosixPath(file).parent), str(PurePosixPath(header).parent)
            if used != folder:
                uses.setdefault(folder, {})[used] = f"{file} includes {header}"
    return found + cycles(uses)


def cycles(uses: dict[str, dict[str, str]]) -> list[str]:
    """`uses` has an example for each folder that a folder includes."""
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        ring = error.args[1]
        steps = [uses[user].pop(used) for used, user in zip(ring, ring[1:])]
        return ["a cycle: " + "; ".join(steps), *cycles(uses)]
    return []


class LayersTest(unittest.TestCase):
    def test_the_project_keeps_its_layers(self) -> None:
        layers = Layers((HERE / "layers.txt").read_text())
        sources = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
                   for top in layers.tops() for path in (ROOT / top).rglob("*.[ch]pp")}
        self.assertIn("harness/main.cpp", sources)
        found = violations(layers, sources)
        self.assertFalse(bool(found), "\n" + "\n".join(found))

    def test_wrong_includes_are_caught(self) -> None:
        def check(*pairs: str) -> str:
            sources = {f"{user}/x.cpp": f'#include "locus/{used}/x.hpp"'
                       for user, used in map(str.split, pairs)}
            return "\n".join(violations(Layers("a/low\na/one a/two a/many/*\na/top"), sources))

        self.assertEqual(check("a/top a/one", "a/one a/one/inner", "a/many/p a/low"), "")
        for pair in ("a/low a/top", "a/one a/two", "a/one/inner a/top", "a/many/p a/many/q"):
            self.assertIn("not in an earlier layer", check(pair))
        self.assertIn("a cycle", check("a/one a/one/inner", "a/one/inner a/one"))
        self.assertIn("in no folder", check("a/new a/low"))

    def test_options_as_text_are_caught_past_the_ways_in(self) -> None:
        layers = Layers("harness/inputs harness/runs")
        code = "void read(Settings& given);"
        self.assertEqual(violations(layers, {"harness/inputs/x.cpp": code}), [])
        self.assertEqual(violations(layers, {"harness/runs/x.cpp": "// " + code}), [])
        self.assertIn("uses Settings", violations(layers, {"harness/runs/x.cpp": code})[0])


if __name__ == "__main__":
    unittest.main()
