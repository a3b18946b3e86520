"""At the end, every correct vertex outputs the root's input as text, or "1" if it has none."""

from typing import Any

from locus import Graph


def uninformed(graph: Graph, outputs: list[Any]) -> list[int]:
    news = {text or "1" for text, is_root in zip(graph.inputs, graph.is_root) if is_root}
    return [v for v in graph.correct if str(outputs[v]) not in news]


def check(graph: Graph, outputs: list[Any]) -> str | None:
    for v in uninformed(graph, outputs):
        return f"vertex {graph.names[v]} has {outputs[v]!r}, not the root's news"
    return None


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    return {"informed": len(graph.correct) - len(uninformed(graph, outputs))}
