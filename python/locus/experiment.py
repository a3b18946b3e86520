"""Turns the arguments of run, hunt and explore into the program's options and files."""

from __future__ import annotations

import csv
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .checking import CHECKER_FUNCTIONS
from .graph_file import names_of, node_link
from .program import LocusError, as_text
from .vertex import Vertex

# What a repetition of a run must leave alone.
FILES_WRITTEN = ("report", "trace", "metrics", "series", "out")

_MOST_INPUTS_AS_OPTIONS = 1000
_MOST_BYTES_AS_OPTIONS = 100_000


class Experiment:
    """Its files last as long as it does, so that a result can still be replayed."""

    def __init__(self, command: str, graph: Any, protocol: Any, options: Mapping[str, Any]) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="locus-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        #: By node, what the program calls it. None if the program reads or makes the graph.
        self.names: dict[Any, str] | None = None
        self.options = {name: value for name, value in options.items() if value is not None}
        self._set_graph(graph)
        self.is_generated = not os.path.isfile(self.options["graph"])
        self._set_code("protocol", self._with_roles(protocol))
        self._set_code("adversary", self.options.get("adversary"))
        self._set_checker()
        self._set_problem()
        self._set_faults(command)
        self._stamps = self._stamp_files()

    def require_same_files(self) -> None:
        """A run is repeated for its replay, which must not show some other run."""
        now = self._stamp_files()
        for path, stamp in self._stamps.items():
            if now.get(path) != stamp:
                raise LocusError(f"{path} has changed since the run, which cannot be repeated", 2)

    def _stamp_files(self) -> dict[str, tuple[int, int]]:
        paths = [os.fspath(value) for name, value in self.options.items()
                 if name not in FILES_WRITTEN and isinstance(value, (str, os.PathLike))]
        return {path: (os.stat(path).st_mtime_ns, os.stat(path).st_size)
                for path in paths if os.path.isfile(path)}

    def _set_graph(self, graph: Any) -> None:
        if hasattr(graph, "edges"):
            self.names = names_of(list(graph.nodes))
            path = self.folder / "graph.json"
            path.write_text(node_link(graph, self.names), "ascii")
            graph = path
        elif not isinstance(graph, (str, os.PathLike)):
            raise TypeError('the graph must be a networkx graph, a generator such as "cycle:5" '
                            f"or a file, not {graph!r:.60}")
        self.options["graph"] = graph

    def _with_roles(self, protocol: Any) -> Any:
        """Classes may be the keys of `roles`, or be listed as the protocol, or both at once."""
        if isinstance(protocol, Mapping):
            if "roles" in self.options:
                raise TypeError("give the roles either as the protocol or as roles, not both")
            self.options["roles"], protocol = protocol, None
        if "roles" not in self.options:
            if protocol is None:
                raise TypeError("give a protocol, or roles whose keys are classes")
            return protocol
        roles = self.options["roles"]
        given = list(protocol) if _is_list(protocol) else [protocol] * isinstance(protocol, type)
        if isinstance(roles, Mapping):
            given += [it for it in roles if not isinstance(it, str)]
            self.options["roles"] = ",".join(f"{getattr(it, '__name__', it)}={count}"
                                             for it, count in roles.items())
        if isinstance(protocol, (str, os.PathLike)):
            return protocol
        if not given or not all(isinstance(it, type) and issubclass(it, Vertex) for it in given):
            raise TypeError("each role must be a subclass of locus.Vertex (the class itself)")
        return self._pack("roles.protocol.py", {it.__name__: it for it in given})

    def _set_code(self, option: str, code: Any) -> None:
        if isinstance(code, type) and issubclass(code, Vertex):
            code = self._pack(f"{code.__name__}.{option}.py", {option: code})
        elif code is not None and not isinstance(code, (str, os.PathLike)):
            raise TypeError(f"the {option} must be a subclass of locus.Vertex (the class itself), "
                            f"a built-in's name or a file, not {code!r:.60}")
        self.options[option] = code

    def _set_checker(self) -> None:
        if isinstance(self.options.get("check"), type) and "specification" not in self.options:
            self.options["specification"] = self.options.pop("check")
        if "specification" in self.options:
            self.options["Specification"] = self.options.pop("specification")
        given = {name: self.options[name] for name in CHECKER_FUNCTIONS if name in self.options}
        if given.keys() <= {"check"} and not callable(given.get("check")):
            return
        for name, function in given.items():
            if not callable(function):
                raise TypeError(f"{name} must be a function, not {function!r:.60}: a run has "
                                "either a named checker or functions of your own")
            del self.options[name]
        self.options["check"] = self._pack("checker.functions.py", given)

    def _set_problem(self) -> None:
        options = self.options
        for one, other in (("param", "params"), ("input", "inputs")):
            if one in options and not isinstance(options.get(other, ""), (str, os.PathLike)):
                raise TypeError(f"give either {one} or {other}, not both")
        if "params" in options:
            options["param"] = options.pop("params")
        if "root" in options:
            options["root"] = self._name(options["root"])
        if _is_list(options.get("inputs")):
            self._set_inputs(self._by_name("inputs", options.pop("inputs")))
        elif hasattr(options.get("input"), "items"):
            self._set_inputs(self._by_name("input", options.pop("input")))
        if hasattr(options.get("ids"), "items"):
            options["ids"] = self._in_order("ids", self._by_name("ids", options["ids"]))
        for name in ("churn", "mobility"):
            if isinstance(options.get(name), Mapping):
                options[name] = [f"{key}={value}" for key, value in options[name].items()]
        for name in ("ids", "each_input", "lies", "churn", "mobility"):
            if _is_list(options.get(name)):
                options[name] = _joined(name, options[name])

    def _by_name(self, option: str, values: Any) -> dict[str, object]:
        """They are given by node, or else in the order of the nodes."""
        if hasattr(values, "items"):
            return {self._name(node): value for node, value in values.items()}
        listed = list(values)
        return dict(zip(self._names_in_order(option, len(listed)), listed))

    def _in_order(self, option: str, by_name: Mapping[str, object]) -> list[object]:
        names = self._names_in_order(option, len(by_name))
        if missing := set(names) - by_name.keys():
            raise ValueError(f"{option} lacks vertex {min(missing)}")
        return [by_name[name] for name in names]

    def _names_in_order(self, option: str, count: int) -> list[str]:
        if self.names is None and not self.is_generated:
            raise TypeError(f"for a graph in a file, {option} must be "
                            + ("a list" if option == "ids" else "a dict"))
        if self.names is not None and count != len(self.names):
            raise ValueError(f"{option} has {count} values for {len(self.names)} vertices")
        return list(map(str, range(count)) if self.names is None else self.names.values())

    def _set_inputs(self, given: Mapping[str, object]) -> None:
        inputs = {name: as_text(value) for name, value in given.items() if value is not None}
        # A saved failure holds options, but would only name a file, which is temporary.
        if (len(inputs) <= _MOST_INPUTS_AS_OPTIONS
                and all(it == it.strip() for it in inputs.values())
                and len(json.dumps(inputs)) <= _MOST_BYTES_AS_OPTIONS):
            self.options["input"] = inputs
            return
        path = self.options["inputs"] = self.folder / "inputs.csv"
        with open(path, "w", encoding="utf-8", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([("vertex", "input"),
                                                               *inputs.items()])

    def _set_faults(self, command: str) -> None:
        """Kinds are for a search to draw from, and dicts are a scenario's [[fault]] tables."""
        if not _is_list(self.options.get("faults")):
            return
        given = self.options.pop("faults")
        faults: list[Any] = [given] if isinstance(given, Mapping) else list(given)
        if all(isinstance(fault, str) for fault in faults):
            self.options["faults"] = ",".join(faults) or (None if command == "run" else "none")
            return
        if not all(isinstance(fault, Mapping) for fault in faults):
            raise TypeError("faults must be a list of kinds, or a list of dicts")
        if "scenario" in self.options:
            raise TypeError("give faults either as dicts or in the scenario, not both")
        lines = ["version = 3"]
        for fault in faults:
            lines.append("[[fault]]")
            lines += [f"{_toml(key)} = {_toml(self._fault_value(key, value))}"
                      for key, value in fault.items()]
        path = self.options["scenario"] = self.folder / "faults.toml"
        path.write_text("\n".join(lines) + "\n", "utf-8")

    def _fault_value(self, key: str, value: Any) -> object:
        if key in ("vertex", "from", "to"):
            return self._name(value)
        if key == "where":
            return _toml(value)
        if key not in ("side", "reaches"):
            return value
        if self.names is not None and isinstance(value, tuple) and value in self.names:
            raise TypeError(f"{key} must be a list of nodes, and {value!r} is itself a node")
        return [self._name(node) for node in (value if _is_list(value) else [value])]

    def _name(self, node: Any) -> str:
        if self.names is None:
            return str(node)
        if node not in self.names:
            raise ValueError(f"the graph has no vertex {node!r}")
        return self.names[node]

    def _pack(self, name: str, things: Mapping[str, Any]) -> Path:
        from .packing import pack

        pack(things, self.folder / name)
        return self.folder / name


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, os.PathLike))


def _joined(option: str, values: Iterable[object]) -> str:
    if option == "lies":
        return ",".join(map(_toml, values))
    texts = list(map(as_text, values))
    for text in texts:
        if "," in text:
            raise ValueError(f"a value of {option} cannot hold a comma, as {text:.60} does")
    return ",".join(texts)


def _toml(value: object) -> str:
    """JSON is near enough. NumPy's numbers have `item`."""
    return json.dumps(value, ensure_ascii=False,
                      default=lambda other: other.item() if hasattr(other, "item") else str(other))
