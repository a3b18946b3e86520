"""Phase king (Berman and Garay): agreement on a bit despite f traitors, if n > 4f.

There are f + 1 phases of two rounds, each with another king, so some king is honest. All vote;
then whoever saw no overwhelming majority takes the king's word.
"""

from typing import Any

from locus import Needs, Vertex


def bit(message: Any) -> int:
    """Silence and nonsense count as 0."""
    return 1 if message == 1 else 0


class PhaseKing(Vertex):
    needs = Needs("neighbour_ids", "complete", params={"f": 0}, inputs="bits",
                  example="--graph complete:5")

    def __init__(self) -> None:
        self.f = int(self.params.get("f", 1))
        self.value = int(self.input or self.id % 2)
        self.is_sure = False

    def king(self, phase: int) -> int:
        """Kings take turns in the order of their ids."""
        everyone = sorted([self.id, *self.neighbour_ids])
        return everyone[phase % len(everyone)]

    def step(self, inbox: list[Any]) -> None:
        phase, votes_are_in = divmod(self.round, 2)
        if votes_are_in:
            votes = [self.value, *map(bit, inbox)]
            self.value = 1 if sum(votes) > len(votes) / 2 else 0
            self.is_sure = votes.count(self.value) > len(votes) / 2 + self.f
            if self.king(phase) == self.id:
                self.broadcast(self.value)
            return
        if phase > 0 and not self.is_sure and self.king(phase - 1) != self.id:
            self.value = bit(inbox[self.neighbour_ids.index(self.king(phase - 1))])
        if phase <= self.f:
            self.broadcast(self.value)
        else:
            self.output = self.value
            self.halt()

    def describe(self) -> str:
        """A king is one until the others have read its word."""
        is_king = self.king(max(self.round - 1, 0) // 2) == self.id
        return super().describe() + (", role = 'king'" if is_king else "")
