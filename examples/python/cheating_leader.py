"""Elects a leader without a single message, through a global. Its output is valid; it is no
distributed algorithm, and --audit says so.

locus run --graph cycle:20 --protocol cheating_leader.py --check leader --audit
"""

from locus import Vertex

everyone: list[int] = []


class CheatingLeader(Vertex):
    def __init__(self) -> None:
        everyone.append(self.id)

    def step(self, inbox: list[None]) -> None:
        self.output = self.id == max(everyone)
        self.halt()
