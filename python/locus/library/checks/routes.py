"""At the end, each vertex has a shortest route to just those that it can reach by correct vertices.

An output gives, by id, the distance and the first port.
"""

from collections.abc import Iterator
from typing import Any

from locus import Graph


def distances_to(target: int, graph: Graph, correct: set[int]) -> dict[int | None, int]:
    distances: dict[int | None, int] = {target: 0}
    queue = [target] if target in correct else []
    for v in queue:
        for u in graph.neighbours[v]:
            if u in correct and u not in distances:
                distances[u] = distances[v] + 1
                queue.append(u)
    return distances


def wrong_routes(graph: Graph, outputs: list[Any]) -> Iterator[str]:
    correct = set(graph.correct)
    for target, id in enumerate(graph.ids):
        distances = distances_to(target, graph, correct)
        for v in sorted(correct - {target}):
            distance, port = (outputs[v] or {}).get(id, (None, None))
            route = f"vertex {graph.names[v]}'s route to {graph.names[target]}"
            if distance != distances.get(v):
                truth = f"the distance is {distances[v]}" if v in distances else "there is no path"
                claim = "is missing" if distance is None else f"has length {distance}"
                yield f"{route} {claim}, but {truth}"
            elif distance is not None and distances.get(graph.ports[v][port]) != distance - 1:
                yield f"{route} starts on port {port}, which leads no nearer"


def check(graph: Graph, outputs: list[Any]) -> str | None:
    return next(wrong_routes(graph, outputs), None)


def joined_pairs(graph: Graph) -> int:
    pairs, left = 0, set(graph.correct)
    for v in graph.correct:
        if v in left:
            component = distances_to(v, graph, left)
            pairs += len(component) * (len(component) - 1)
            left.difference_update(component)
    return pairs


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    # Some protocols show no route until their last round.
    if not any(outputs):
        return {"wrong_routes": joined_pairs(graph), "longest_route": 0}
    lengths = [route[0] for v in graph.correct for route in (outputs[v] or {}).values()]
    return {"wrong_routes": sum(1 for _ in wrong_routes(graph, outputs)),
            "longest_route": max(lengths, default=0)}
