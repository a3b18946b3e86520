"""An output is "waiting", "inside" or "outside". No two are inside, and all get in and out."""

from typing import Any

from locus import Graph

have_entered: set[int] = set()


def invariant(graph: Graph, outputs: list[Any], now: float) -> str | None:
    inside = [v for v in graph.vertices if outputs[v] == "inside" and v not in graph.byzantine]
    have_entered.update(inside)
    if len(inside) > 1:
        return f"vertices {graph.names[inside[0]]} and {graph.names[inside[1]]} are both inside"
    return None


def check(graph: Graph, outputs: list[Any]) -> str | None:
    for v in graph.correct:
        if outputs[v] in ("waiting", "inside"):
            return f"vertex {graph.names[v]} is still {outputs[v]}"
        if v not in have_entered:
            return f"vertex {graph.names[v]} never entered"
    return None
