"""At the end, exactly one correct vertex has a token, and says so with the output 1."""

from typing import Any

from locus import Graph


def count(graph: Graph, outputs: list[Any]) -> int:
    return sum(outputs[v] == 1 for v in graph.correct)


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float | None]:
    is_known = any(outputs[v] is not None for v in graph.correct)
    return {"tokens": count(graph, outputs) if is_known else None}


def check(graph: Graph, outputs: list[Any]) -> str | None:
    tokens = count(graph, outputs)
    return None if tokens == 1 else f"there are {tokens} tokens"
