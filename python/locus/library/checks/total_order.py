"""Honest replicas execute the clients' requests in one order, each once, and clients learn it.

A request is named "client's id/number", from 0. A replica outputs its `view`, how many it has
`executed`, and the `latest` of them. A client outputs how many are `sent` and `answered`, and the
`latest` answer as (request, place). With --param must_answer=all, none may be left waiting.
"""

from typing import Any

from locus import Graph

order: dict[int, tuple[str, int]] = {}  # by place, the request and who executed it first
places: dict[str, int] = {}
sent: dict[int, int] = {}
traitors: set[int] = set()  # a lie may bear fruit after its fault has ended


def was_sent(graph: Graph, request: str) -> bool:
    id, _, number = request.partition("/")
    return any(str(graph.ids[v]) == id and (v in traitors or int(number) < sent.get(v, 0))
               for v in graph.roles["Client"])


def invariant(graph: Graph, outputs: list[Any], now: float) -> str | None:
    traitors.update(graph.byzantine)
    replicas, clients = ([v for v in graph.roles[role] if outputs[v] and v not in traitors]
                         for role in ("Replica", "Client"))
    sent.update((v, outputs[v]["sent"]) for v in clients)
    for v in replicas:
        latest = outputs[v]["latest"]
        for place, request in enumerate(latest, outputs[v]["executed"] - len(latest)):
            did = f"vertex {graph.names[v]} executed {request} in place {place}"
            if place not in order and not was_sent(graph, request):
                return f"{did}, but no client sent it"
            other, first = order.setdefault(place, (request, v))
            if other != request:
                return f"{did}, but vertex {graph.names[first]} executed {other} there"
            if places.setdefault(request, place) != place:
                return f"{did}, but it already had place {places[request]}"
    for v in clients:
        if (answer := outputs[v]["latest"]) and places.get(answer[0]) != answer[1]:
            return (f"vertex {graph.names[v]} believes that {answer[0]} has place {answer[1]}, "
                    "where no honest replica executed it")
    return None


def check(graph: Graph, outputs: list[Any]) -> str | None:
    for v in graph.roles["Client"] if "must_answer" in graph.params else []:
        if v in graph.correct and v not in traitors and outputs[v]["answered"] < outputs[v]["sent"]:
            return (f"vertex {graph.names[v]} has answers to {outputs[v]['answered']} "
                    f"of its {outputs[v]['sent']} requests")
    return None


def measure(graph: Graph, outputs: list[Any], now: float) -> dict[str, float]:
    states = [outputs[v] for v in graph.roles["Replica"] if v in graph.correct and outputs[v]]
    return {"view": max((it["view"] for it in states), default=0),
            "executed": len(order)}
