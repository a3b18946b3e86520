"""Who delivers a message has delivered all that its sender had, and delivers nothing twice.

An output lists what a vertex has delivered, as (sender's id, number), with its own as it sent them.
If no vertex is faulty, all deliver the same messages.
"""

from typing import Any

from locus import Graph


def check(graph: Graph, outputs: list[Any]) -> str | None:
    for v in graph.correct:
        if outputs[v] is None:
            return f"vertex {graph.names[v]} has no list of messages"
    lists = {v: [f"{id}/{number}" for id, number in outputs[v]] for v in graph.correct}
    # A message's causes since its sender's last one, and that one. The rest follows from those.
    causes: dict[str, list[str]] = {}
    for v, messages in lists.items():
        start = 0
        for place, message in enumerate(messages):
            if outputs[v][place][0] == graph.ids[v]:
                causes[message], start = messages[start:place], place
    for v, messages in lists.items():
        who, delivered = f"vertex {graph.names[v]}", set()
        for message in messages:
            if message in delivered:
                return f"{who} delivered {message} twice"
            for cause in causes.get(message, []):
                if cause not in delivered:
                    return f"{who} delivered {message} before its cause {cause}"
            delivered.add(message)
        if len(lists) == len(outputs) and (odd := delivered ^ causes.keys()):
            if min(odd) in delivered:
                return f"{who} delivered {min(odd)}, which nobody sent"
            return f"{who} never delivered {min(odd)}"
    return None
