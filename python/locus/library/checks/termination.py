"""A vertex says that the computation is `over` only when it is, and in the end one says so.

Each output also counts the computation's messages that the vertex has `sent` and `got`.
"""

from collections.abc import Sequence
from typing import Any

from locus import Graph

announcers: set[int] = set()


def invariant(graph: Graph, outputs: list[Any], now: float, *,
              changed: Sequence[int] | None = None) -> str | None:
    for v in range(len(outputs)) if changed is None else changed:
        announcers.discard(v)
        if outputs[v] and outputs[v]["over"]:
            announcers.add(v)
    if announcers and (under_way := sum(it["sent"] - it["got"] for it in outputs if it)):
        return (f"vertex {graph.names[min(announcers)]} says that it is over, "
                f"but the messages under way number {under_way}")
    return None


def check(graph: Graph, outputs: list[Any]) -> str | None:
    if not any(it and it["over"] for it in outputs):
        return "nobody has noticed that the computation is over"
    return None


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    return {"work": sum(it["sent"] for it in outputs if it)}
