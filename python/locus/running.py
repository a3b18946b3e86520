"""run, hunt and explore as functions, for scripts, notebooks and unit tests.

Each takes a graph and a protocol. The graph is a networkx graph, or whatever --graph takes. The
protocol is a subclass of Vertex, or whatever --protocol takes. Keyword arguments are the command's
options; check, invariant, eventually and measure may be functions, and specification a class. In
place of one protocol, a dict such as {Replica: 3, Client: "rest"} gives roles.
"""

from __future__ import annotations

import html
import json
import os
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from .experiment import FILES_WRITTEN, Experiment
from .program import Answer, LocusError, LocusWarning, ask
from .vertex import Vertex

Protocol = (type[Vertex] | str | os.PathLike[str] | Mapping[type[Vertex], int | str]
            | Sequence[type[Vertex]] | None)


class Run:
    """A run's outputs and costs. A notebook shows it as its replay."""

    def __init__(self, experiment: Experiment, options: Mapping[str, object],
                 report: dict[str, Any]) -> None:
        self._experiment = experiment
        self._options = {**options, "seed": report["seed"], **dict.fromkeys(FILES_WRITTEN)}
        #: The program's whole JSON result.
        self.report = report
        self.status: str = report["status"]
        #: The checker's word, or None without one.
        self.valid: bool | None = report.get("valid")
        self.seed: int = report["seed"]
        self.rounds: int = report["rounds"]
        #: What the protocol sent. Packets also count the network's own traffic.
        self.messages: int = report["messages"]["protocol"]
        self.bits: int = report["bits"]["protocol"]
        self.packets: int = report["packets"]["sent"]
        self.virtual_ms: float | None = report.get("virtual_ms")
        self.measures: dict[str, float | None] = report.get("measures", {})
        #: How many were invoked and answered, and how quickly. Empty without any.
        self.operations: dict[str, Any] = report.get("operations", {})

    @cached_property
    def outputs(self) -> dict[Any, Any]:
        """By node. Empty if the run broke off without any."""
        table = self.report
        if "outputs" not in table:
            if self.status != "complete":
                return {}
            # The result leaves out over 100,000 outputs.
            path = self._experiment.folder / "outputs.json"
            self._repeat("out", path)
            table = json.loads(path.read_bytes())
        values = table["outputs"][0]
        return self._by_node(table.get("names", range(len(values))), values)

    def page(self) -> str:
        """The replay as HTML that needs no server. The run is repeated for it, with its seed."""
        path = self._experiment.folder / "replay.html"
        self._repeat("report", path)
        return path.read_text("utf-8")

    def _repr_html_(self) -> str:
        return (f'<iframe title="The replay of a run" sandbox="allow-scripts allow-downloads" '
                f'style="width: 100%; height: 640px; border: 0" '
                f'srcdoc="{html.escape(self.page())}"></iframe>')

    def __repr__(self) -> str:
        return (f"<Run: {self.status}, valid={self.valid}, rounds={self.rounds}, "
                f"messages={self.messages}, seed={self.seed}>")

    def _by_node(self, names: Iterable[object], values: list[Any]) -> dict[Any, Any]:
        """Vertices that join are no nodes of the graph, and keep their names."""
        nodes: Sequence[Any] = ()
        if self._experiment.names is not None:
            nodes = list(self._experiment.names)
        elif self._experiment.is_generated:
            nodes = range(self.report["graph"]["vertices"])
        return {nodes[place] if place < len(nodes) else str(name): value
                for place, (name, value) in enumerate(zip(names, values))}

    def _repeat(self, option: str, written: Path) -> None:
        self._experiment.require_same_files()
        written.unlink(missing_ok=True)
        answer = _ask("run", {**self._options, option: written})
        if not written.exists():
            raise answer.error()


class RunFailed(LocusError):
    """The check failed, or the protocol broke, blocked or ran too long. `run` shows how."""

    def __init__(self, message: str, status: int, run: Run) -> None:
        super().__init__(message, status)
        self.run = run


class Search:
    """What hunt or explore found. It prints as the story of the failure."""

    def __init__(self, experiment: Experiment, report: dict[str, Any]) -> None:
        self._experiment = experiment
        #: The program's whole JSON result.
        self.report = report
        self.found: bool = report["found"]
        #: Whether explore tried every run and none failed.
        self.exhaustive: bool = report.get("exhaustive", False)
        self.reason: str | None = report["failure"]["reason"] if self.found else None
        #: The events that led to the failure.
        self.story: list[str] = [event["text"] for event in report.get("story", [])]
        #: The failing run, as the text of a scenario file.
        self.scenario = Path(report["scenario"]).read_text("utf-8") if self.found else None

    def replay(self) -> Run:
        """The failing run."""
        if self.scenario is None:
            raise ValueError("no failure was found, so there is none to replay")
        self._experiment.require_same_files()
        path = self._experiment.folder / "replay.toml"
        path.write_text(self.scenario, "utf-8")
        # A scenario may not name code.
        code = {name: self._experiment.options.get(name) for name in ("protocol", "check")}
        if '"byzantine"' in self.scenario:
            code["adversary"] = self._experiment.options["adversary"]
        options: dict[str, object] = {**code, "scenario": path}
        answer = _ask("run", options)
        if "rounds" not in answer.report:
            raise answer.error()
        return Run(self._experiment, options, answer.report)

    def __bool__(self) -> bool:
        raise TypeError("a search is neither true nor false; ask for its .found")

    def _repr_html_(self) -> str:
        replay = self.replay()._repr_html_() if self.found else ""
        return f"<pre>{html.escape(repr(self))}</pre>{replay}"

    def __repr__(self) -> str:
        if self.found:
            return "\n  ".join([f"{self.reason}", *self.story])
        if self.exhaustive:
            return f"no run fails ({self.report['states']:,} states)"
        return f"no failure in {self.report['tries']:,} tries"


def run(graph: Any, protocol: Protocol = None, **options: Any) -> Run:
    """Runs the protocol once. Raises RunFailed unless it ends, and passes any check."""
    for name in ("samples", "out"):
        if name in options:
            raise TypeError(f"run takes no {name}: it makes one run, and returns its outputs")
    experiment = Experiment("run", graph, protocol, options)
    answer = _ask("run", experiment.options)
    if "rounds" not in answer.report:
        raise answer.error()
    _pass_on(answer)
    result = Run(experiment, experiment.options, answer.report)
    if answer.status != 0:
        reason = answer.report.get("error") or answer.error()
        raise RunFailed(f"{reason}\n(seed={result.seed} repeats this run)", answer.status, result)
    return result


def hunt(graph: Any, protocol: Protocol = None, **options: Any) -> Search:
    """Tries random delays and faults. Raises LocusError if the budget ends before the tries."""
    return _search("hunt", graph, protocol, options)


def explore(graph: Any, protocol: Protocol = None, **options: Any) -> Search:
    """Tries every run. Raises LocusError if a bound cuts that short with nothing found."""
    return _search("explore", graph, protocol, options)


def _search(command: str, graph: Any, protocol: Protocol, options: Mapping[str, Any]) -> Search:
    experiment = Experiment(command, graph, protocol, options)
    answer = _ask(command, {"out": experiment.folder / "failure.toml", **experiment.options})
    if answer.status != 0 and not answer.report.get("found"):
        raise answer.error()
    if answer.report.get("judged") is False:
        raise LocusError("the checker had nothing to judge: no run ended with outputs, "
                         "or answered an operation", 3)
    _pass_on(answer, depth=4)
    return Search(experiment, answer.report)


def _ask(command: str, options: Mapping[str, object]) -> Answer:
    # Only this very Python can read the code that it has packed.
    return ask(command, options, LOCUS_PYTHON=sys.executable)


def _pass_on(answer: Answer, depth: int = 3) -> None:
    """Notes become warnings, and what the vertices printed is printed here."""
    printed = answer.remarks.removesuffix(f"locus: {answer.report.get('error')}").rstrip()
    if printed:
        print(printed, file=sys.stderr)
    for note in answer.notes():
        warnings.warn(note, LocusWarning, stacklevel=depth)
