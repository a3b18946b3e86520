"""A sampler that is subtly wrong: every sample is feasible, but the distribution is not Gibbs.

It is LubyGlauber, except that a vertex which can change its value always does. That looks like a
way to mix faster, and it ignores the weight of staying put.

locus verify --graph path:3 --model hardcore:lambda=2 --protocol biased_glauber.py --iterations 20
"""

from locus import Vertex


class BiasedGlauber(Vertex):
    def __init__(self) -> None:
        self.output = self.model.start
        self.rank = 0

    def resample(self, neighbours: list[int]) -> None:
        weights = self.model.conditional(neighbours)
        weights[self.output] = 0  # The mistake.
        if any(weights):
            self.output, = self.random.choices(self.model.values, weights)

    def step(self, inbox: list[tuple[int, int]]) -> None:
        if self.round == self.iterations:
            self.halt()
        if self.round > 0 and all(rank < self.rank for rank, _ in inbox):
            self.resample([value for _, value in inbox])
        self.rank = self.random.getrandbits(16)
        self.broadcast((self.rank, self.output))
