"""Every correct vertex outputs the mean of all inputs. Without one, the root has 1 and others 0.

The error is the greatest distance from the mean. At the end it may be a millionth of the inputs'
mean size, or as --param digits says.
"""

from math import fsum
from typing import Any

from locus import Graph


def mean_of(numbers: list[float]) -> float:
    return fsum(numbers) / len(numbers)


def values(graph: Graph) -> list[float]:
    return [float(text or is_root) for text, is_root in zip(graph.inputs, graph.is_root)]


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    mean = mean_of(values(graph))
    errors = [abs(float(outputs[v]) - mean) for v in graph.correct if outputs[v] is not None]
    return {"error": max(errors, default=0.0)}


def check(graph: Graph, outputs: list[Any]) -> str | None:
    mean = mean_of(values(graph))
    allowed = mean_of([abs(it) for it in values(graph)]) * 0.1 ** int(graph.params.get("digits", 6))
    for v in graph.correct:
        if outputs[v] is None or not abs(float(outputs[v]) - mean) <= allowed:
            return f"vertex {graph.names[v]} has {outputs[v]}, but the average is {mean}"
    return None
