"""What the tests of locus.run, hunt and explore share."""

import inspect
import json
import pathlib
import subprocess
import sys
import tempfile

import locus

GREETING = "hello"


class Flood(locus.Vertex):
    def step(self, inbox):
        if self.is_root or any(inbox):
            self.output = [GREETING, self.round]
            self.broadcast(GREETING)
            self.halt()


class Least(locus.Vertex):
    """Agrees on the least input, unless a vertex stops while it tells the others."""

    def step(self, inbox):
        if self.round == 0:
            self.broadcast(self.input)
        else:
            self.output = min([self.input, *filter(None, inbox)])
            self.halt()


def agree(graph, outputs):
    assert len({outputs[v] for v in graph.correct}) == 1, "they disagree"


def line_of(protocol, words):
    """The number of the first line of the class that has these words."""
    lines, first = inspect.getsourcelines(protocol)
    return first + next(place for place, line in enumerate(lines) if words in line)


def steps_in(trace):
    events = map(json.loads, trace.read_text().splitlines())
    return [it for it in events if it.get("event") == "step"]


def script(text, **files):
    """Runs the text as a notebook runs a cell: no file holds it."""
    with tempfile.TemporaryDirectory() as folder:
        for name, source in files.items():
            path = pathlib.Path(folder, name + ".py")
            path.parent.mkdir(exist_ok=True)
            path.write_text(source)
        return subprocess.run([sys.executable, "-c", text], cwd=folder, text=True,
                              stdout=subprocess.PIPE, check=True).stdout
