"""An output is a colour and the id of a centre, and equal ones form a cluster around that centre.

Clusters of one colour do not touch. With L bits in n, each vertex has a path of at most 2L + 4 hops
to its centre inside its cluster, and the colours are below 16L + 32.
"""

from typing import Any

from locus import Graph


def depths(graph: Graph, outputs: list[Any]) -> dict[int, int]:
    """Of those that have a path to their centre, inside their cluster."""
    correct = set(graph.correct)
    queue = [v for v in graph.correct if outputs[v] and outputs[v][1] == graph.ids[v]]
    depth = dict.fromkeys(queue, 0)
    for v in queue:
        for u in graph.neighbours[v]:
            if u in correct and u not in depth and outputs[u] == outputs[v]:
                depth[u] = depth[v] + 1
                queue.append(u)
    return depth


def check(graph: Graph, outputs: list[Any]) -> str | None:
    bits = len(graph.names).bit_length()
    for v in graph.correct:
        if not isinstance(outputs[v], (list, tuple)) or len(outputs[v]) != 2:
            return f"vertex {graph.names[v]} output {outputs[v]}, not a colour and a centre"
        if outputs[v][0] not in range(16 * bits + 32):
            return f"vertex {graph.names[v]}'s colour is not one from 0 to {16 * bits + 31}"
    depth = depths(graph, outputs)
    for v in graph.correct:
        if v not in depth:
            return f"vertex {graph.names[v]} has no path to its centre inside its cluster"
        if depth[v] > 2 * bits + 4:
            return f"vertex {graph.names[v]} is {depth[v]} hops from its centre"
    for v, u in graph.edges:
        if v in depth and u in depth and outputs[v] != outputs[u] and (
                outputs[v][0] == outputs[u][0]):
            return f"the clusters of {graph.names[v]} and {graph.names[u]} touch, in one colour"
    return None
