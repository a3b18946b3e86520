"""An output lists the ports that lead out. Each edge leads out of just one of its ends, and some
edge leads out of each vertex of degree 3 or more.
"""

from typing import Any

from locus import Graph


def check(graph: Graph, outputs: list[Any]) -> str | None:
    heads = {}
    for v in graph.correct:
        ports = graph.ports[v]
        if not isinstance(outputs[v], (list, tuple)) or any(
                port not in range(len(ports)) for port in outputs[v]):
            return f"vertex {graph.names[v]} output {outputs[v]}, which is no list of its ports"
        heads[v] = {ports[port] for port in outputs[v]}
        if len(graph.neighbours[v]) >= 3 and not heads[v] - {None}:
            return f"vertex {graph.names[v]} is a sink"
    for v, u in graph.edges:
        if v in heads and u in heads and (u in heads[v]) == (v in heads[u]):
            return f"{graph.names[v]} and {graph.names[u]} disagree on the direction of their edge"
    return None
