"""Stands for `self.random` where each toss falls as it is told: under --each-coin and --coins."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, MutableSequence, Sequence
from functools import partial
from itertools import islice, pairwise
from numbers import Real
from typing import Any, NoReturn

from .turn import TURN
from .watched_time import OPERATORS

_MOST_OUTCOMES = 10_000
_MOST_TOSSES_IN_A_TURN = 200


class Untriable(BaseException):
    """Its message begins as harness/checking/explore/machines.cpp expects."""


class Falls:
    """By vertex, the outcomes of its next tosses. After those, each has its first."""

    def __init__(self, given: dict[str, list[int]]) -> None:
        self._next = {int(vertex): deque(falls) for vertex, falls in given.items()}
        self._tosses: list[int | list[float]] = []
        self._turn: tuple[object, int] = None, 0
        self._complaint = ""

    def coins_of(self, vertex: int) -> Coins:
        return Coins(self, vertex)

    def give(self, vertex: int, falls: list[int]) -> None:
        self._next[vertex] = deque(falls)
        self._tosses = []

    def tosses(self) -> list[int | list[float]]:
        """Of the last turn: for each, how many outcomes are as likely, or their probabilities."""
        if self._complaint:
            raise Untriable(self._complaint)
        return self._tosses

    def toss(self, vertex: int, outcomes: int | list[float]) -> int:
        count = outcomes if isinstance(outcomes, int) else len(outcomes)
        if count == 1:
            return 0
        # Each request for turns has a list of effects of its own.
        if self._turn[0] is not TURN.effects or self._turn[1] != vertex:
            self._turn, self._tosses = (TURN.effects, vertex), []
        if count > _MOST_OUTCOMES:
            self.refuse(f"a toss with over {_MOST_OUTCOMES:,} outcomes")
        if len(self._tosses) == _MOST_TOSSES_IN_A_TURN:
            self.refuse(f"over {_MOST_TOSSES_IN_A_TURN} tosses in one turn")
        self._tosses.append(outcomes)
        falls = self._next.get(vertex)
        fall = falls.popleft() if falls else 0
        if fall >= count:
            raise ValueError(f"--coins has {fall} for a toss whose outcomes are 0 to {count - 1}")
        return fall

    def refuse(self, what: str) -> NoReturn:
        # It is kept, in case the protocol catches everything.
        self._complaint = f"--each-coin cannot try {what}"
        raise Untriable(self._complaint)


class Coins:
    def __init__(self, falls: Falls, vertex: int) -> None:
        self.toss = partial(falls.toss, vertex)
        self.refuse = falls.refuse

    def __reduce__(self) -> str:
        """All that a portrait sees of it, since it has no state."""
        return "coins"

    def __deepcopy__(self, memo: object = None) -> NoReturn:
        self.refuse("a copy of self.random")

    __copy__ = __deepcopy__

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self.refuse(f"self.random.{name}")

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        numbers = range(start) if stop is None else range(start, stop, step)
        if not numbers:
            raise ValueError("empty range for randrange()")
        return numbers[self.toss(len(numbers[:_MOST_OUTCOMES + 1]))]

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def getrandbits(self, k: int) -> int:
        return self.randrange(1 << k)

    def choice(self, seq: Sequence[Any]) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self.randrange(len(seq))]

    def choices(self, population: Sequence[Any], weights: Iterable[float] | None = None, *,
                cum_weights: Sequence[float] | None = None, k: int = 1) -> list[Any]:
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if cum_weights is not None:
            weights = [high - low for low, high in pairwise([0, *cum_weights])]
        if weights is None:
            return [self.choice(population) for _ in range(k)]
        shares = [float(weight) for weight in weights]
        if len(shares) != len(population):
            raise ValueError("The number of weights does not match the population")
        if not 0 < (total := sum(shares)) < float("inf"):
            raise ValueError("Total of weights must be greater than zero, and finite")
        if min(shares) < 0:
            self.refuse("a weight below 0")
        possible = [place for place, share in enumerate(shares) if share > 0]
        chances = [shares[place] / total for place in possible]
        return [population[possible[self.toss(chances)]] for _ in range(k)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for place in range(len(x) - 1):
            other = self.randrange(place, len(x))
            x[place], x[other] = x[other], x[place]

    def sample(self, population: Sequence[Any], k: int, *,
               counts: Iterable[int] | None = None) -> list[Any]:
        if not isinstance(population, Sequence):
            raise TypeError("Population must be a sequence. For dicts or sets, use sorted(d).")
        left = list(islice(population, _MOST_OUTCOMES + 1))
        if counts is not None:
            left = [item for item, count in zip(left, counts, strict=True) for _ in range(count)]
        if not 0 <= k <= len(left):
            raise ValueError("Sample larger than population or is negative")
        return [left.pop(self.randrange(len(left))) for _ in range(k)]

    def random(self) -> Fraction:
        return Fraction(self)


class Fraction:
    """A result of random(). Each comparison tosses for as much of it as is needed."""

    def __init__(self, coins: Coins) -> None:
        self._coins = coins
        self._low, self._high = 0.0, 1.0

    def __lt__(self, other: Any) -> bool:
        if not isinstance(other, Real) and not hasattr(other, "is_nan"):
            _misuse(self)
        bound = float(other)
        if self._low < bound < self._high:
            width = self._high - self._low
            if self._coins.toss([(bound - self._low) / width, (self._high - bound) / width]):
                self._low = bound
            else:
                self._high = bound
        return self._high <= bound

    def __gt__(self, other: Any) -> bool:
        return not self < other and bool(other == other)

    __le__, __ge__ = __lt__, __gt__
    # So that NumPy leaves a comparison to this class.
    __array_ufunc__ = None
    __class__ = float  # type: ignore[assignment]

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        _misuse(self)

    def __reduce_ex__(self, protocol: object) -> Any:
        """All that a portrait sees of it."""
        return Fraction, (self._low, self._high)

    def __repr__(self) -> str:
        return f"random({self._low:.3g} to {self._high:.3g})"


def _misuse(fraction: Fraction, *_: object) -> NoReturn:
    fraction._coins.refuse("every result of random(), unless it is only compared with a number")


for _name in [*OPERATORS, *"eq ne hash bool neg pos abs int float round trunc floor ceil str "
              "format copy deepcopy".split()]:
    setattr(Fraction, f"__{_name}__", _misuse)
