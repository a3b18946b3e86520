"""No two correct vertices decide differently, and what they decide is valid. None is undecided.

Validity is judged if every vertex has an input. A decision must be somebody's input; or, where
there are traitors, the input of the honest vertices if they all have the same.
"""

from typing import Any

from locus import Graph


def is_same(output: Any, text: str) -> bool:
    try:
        return str(output) == text or bool(output == float(text))
    except ValueError:
        return False


def invariant(graph: Graph, outputs: list[Any], now: float) -> str | None:
    decided = [v for v in graph.correct if outputs[v] is not None]
    if not decided:
        return None
    first, value = graph.names[decided[0]], outputs[decided[0]]
    for v in decided:
        if outputs[v] != value:
            return (f"vertex {first} decided {value}, "
                    f"but vertex {graph.names[v]} decided {outputs[v]}")
    inputs = {text for v, text in enumerate(graph.inputs) if v not in graph.byzantine}
    if "" in inputs or (graph.byzantine and len(inputs) > 1):
        return None
    if not any(is_same(value, text) for text in inputs):
        return f"vertex {first} decided {value}, which was no honest vertex's input"
    return None


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    return {"decided": sum(outputs[v] is not None for v in graph.correct)}
