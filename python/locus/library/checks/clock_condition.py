"""Stamps rise at each vertex, and from the sending of a message to its receipt.

An output lists a vertex's events in their order, as ("send" or "receive", message's name, stamp).
"""

from itertools import pairwise
from typing import Any

from locus import Graph


def check(graph: Graph, outputs: list[Any]) -> str | None:
    for v in graph.correct:
        if outputs[v] is None:
            return f"vertex {graph.names[v]} has no list of events"
    sent = {name: (v, stamp) for v in graph.correct for kind, name, stamp in outputs[v]
            if kind == "send"}
    for v in graph.correct:
        who = f"vertex {graph.names[v]}"
        for (_, _, earlier), (_, _, later) in pairwise(outputs[v]):
            if later <= earlier:
                return f"the clock of {who} goes from {earlier} to {later}"
        for kind, name, stamp in outputs[v]:
            if kind == "receive" and name in sent and stamp <= sent[name][1]:
                return (f"{who} received {name} at {stamp}, "
                        f"but vertex {graph.names[sent[name][0]]} sent it at {sent[name][1]}")
            if name not in sent and len(graph.correct) == len(outputs):
                return f"{who} received {name}, which nobody sent"
    return None
