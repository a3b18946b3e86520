"""An invariant that costs nothing itself."""

from typing import Any

from locus import Graph


def invariant(graph: Graph, outputs: list[Any], now: float) -> bool:
    return True
