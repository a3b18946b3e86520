"""LubyGlauber: a random independent set of vertices resamples, each given its neighbours.

locus verify --graph path:3 --model hardcore:lambda=2 --protocol luby_glauber.py --iterations 20
"""

from locus import Vertex


class LubyGlauber(Vertex):
    def __init__(self) -> None:
        self.output = self.model.start
        self.rank = 0

    def step(self, inbox: list[tuple[int, int]]) -> None:
        if self.round > 0 and all(rank < self.rank for rank, _ in inbox):
            weights = self.model.conditional([value for _, value in inbox])
            if any(weights):
                self.output, = self.random.choices(self.model.values, weights)
        if self.round == self.iterations:
            self.halt()
        else:
            self.rank = self.random.getrandbits(16)
            self.broadcast((self.rank, self.output))
