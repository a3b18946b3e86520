"""Writes a networkx graph as a file for the program."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any


def names_of(nodes: Sequence[Any]) -> dict[Any, str]:
    """Each node as it prints, unless that is unfit for a name or could also mean another node."""
    from collections import Counter
    from unicodedata import normalize

    plain = [normalize("NFC", str(node)) for node in nodes]
    uses = Counter(plain)
    names = {}
    for number, (node, name) in enumerate(zip(nodes, plain)):
        # As in --input VERTEX=VALUE.
        is_pair = any(name[:at].strip() in uses for at, sign in enumerate(name) if sign == "=")
        if uses[name] > 1 or is_pair or not name or name != name.strip() or not name.isprintable():
            name = f"{ascii(node)}#{number}"
            while name in uses:
                name += "#"
        names[node] = name
    return names


def _attributes(data: Mapping[Any, Any]) -> dict[str, str]:
    """As text, in which the program finds numbers and units just as it does in a file."""
    def text(value: object) -> str:
        if type(value) is int and abs(value) >= 10**99:
            return f"{Decimal(value):.17e}"
        return str(value)[:100].encode(errors="replace").decode()

    return {text(key): text(value) for key, value in data.items()}


def node_link(graph: Any, names: Mapping[Any, str]) -> str:
    return json.dumps({
        "directed": graph.is_directed(),
        "nodes": [{**_attributes(data), "id": names[node]}
                  for node, data in graph.nodes(data=True)],
        "edges": [{**_attributes(data), "source": names[u], "target": names[v]}
                  for u, v, data in graph.edges(data=True)],
    })
