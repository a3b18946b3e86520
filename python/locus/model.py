"""What a vertex of a sampler knows of the model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class Factor:
    """A table of weights over a vertex and some of its neighbours. Its largest weight is 1."""

    def __init__(self, record: dict[str, Any]) -> None:
        self._scope: list[int] = record["scope"]
        self._record = record
        #: The ports of the other vertices in it.
        self.ports = [port for port in self._scope if port >= 0]

    def weight(self, own: int, neighbours: Sequence[int]) -> float:
        """The weight when this vertex has the value `own`; the neighbours' values are by port."""
        return self._at([own if port < 0 else neighbours[port] for port in self._scope])

    def _at(self, values: list[int]) -> float:
        record = self._record
        if "equal" in record:
            return float(record["equal" if values[0] == values[1] else "unequal"])
        if "most_ones" in record:
            return float(record["fewest_ones"] <= sum(values) <= record["most_ones"])
        entry = 0
        for value, size in zip(values, record["shape"]):
            if not 0 <= value < size:
                raise ValueError(f"{value} is not a value from 0 to {size - 1}")
            entry = entry * size + value
        return float(record["table"][entry])


class Share:
    """A vertex's own weights, the factors that it is in, and its first value."""

    def __init__(self, record: dict[str, Any]) -> None:
        #: A weight for each of the vertex's values.
        self.weights: list[float] = record["weights"]
        #: The values that it can take: 0, 1, ...
        self.values = range(len(self.weights))
        #: Its value in the chain's first state, which --start chooses.
        self.start: int = record["start"]
        self.factors = [Factor(factor) for factor in record["factors"]]
        self._pairs = {factor.ports[0]: factor for factor in self.factors if len(factor.ports) == 1}

    def edge(self, port: int, own: int, other: int) -> float:
        """The weight of the factor over just this vertex and one neighbour; 1 if there is none."""
        factor = self._pairs.get(port)
        if factor is None:
            return 1.0
        return factor._at([own if place < 0 else other for place in factor._scope])

    def conditional(self, neighbours: Sequence[int]) -> list[float]:
        """A weight for each own value, given the neighbours' values by port.

        All are 0 if the neighbours leave no value possible.
        """
        weights = list(self.weights)
        for factor in self.factors:
            weights = [old * factor.weight(own, neighbours) for own, old in enumerate(weights)]
            # Rescaling keeps a product over many factors from underflowing.
            largest = max(weights)
            if 0 < largest < 1:
                weights = [weight / largest for weight in weights]
        return weights
