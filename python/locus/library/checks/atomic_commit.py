"""An output is "commit", "abort" or None. Decisions never differ, and an input of 0 bars a commit.

What a vertex decided before it stopped or crashed still counts.
"""

from collections.abc import Sequence
from typing import Any

from locus import Graph

decided: dict[str, set[int]] = {"commit": set(), "abort": set()}


def invariant(graph: Graph, outputs: list[Any], now: float, *,
              changed: Sequence[int] | None = None) -> str | None:
    for v in graph.vertices if changed is None else changed:
        if outputs[v] is not None and v not in graph.byzantine:
            if outputs[v] not in ("commit", "abort"):
                return f"vertex {graph.names[v]} outputs {outputs[v]!r}, which is no decision"
            decided[outputs[v]].add(v)
    if not decided["commit"] or not (decided["abort"] or "0" in graph.inputs):
        return None
    committed = f"vertex {graph.names[min(decided['commit'])]} committed"
    if decided["abort"]:
        return f"{committed}, but vertex {graph.names[min(decided['abort'])]} aborted"
    return f"{committed}, but vertex {graph.names[graph.inputs.index('0')]} was against it"


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    return {"committed": outputs.count("commit"), "aborted": outputs.count("abort")}
