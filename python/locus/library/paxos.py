"""Single-decree Paxos (Lamport): no two vertices decide differently, whatever crashes.

A proposer first gets a majority of acceptors to promise to ignore lower ballots. It then asks
them to accept the value of the highest ballot that any of them had accepted, or else its own.
The vertices with the lowest ids propose, those with the highest accept, and all learn.
"""

from typing import Any

from locus import Needs, Vertex

PATIENCE = 0.1  # seconds


class Paxos(Vertex):
    needs = Needs("neighbour_ids", "complete",
                  params={"proposers": 1, "acceptors": 1, "tries": 1, "forget": "promise"},
                  example="--graph complete:3")

    def __init__(self) -> None:
        everyone = sorted([self.id, *self.neighbour_ids])
        self.proposers = everyone[:int(self.params.get("proposers", 2))]
        self.acceptors = everyone[-int(self.params.get("acceptors", len(everyone))):]
        self.tries = int(self.params.get("tries", 10))
        self.ballot = 0
        self.promises: dict[int, tuple[int, Any]] = {}
        self.accepts: set[int] = set()

    def on_start(self) -> None:
        if not self.stable:
            self.stable.update(promised=0, accepted=(0, None), tried=0, decided=None)
        if self.params.get("forget") == "promise":  # the textbook bug
            self.stable["promised"] = 0
        self.output = self.stable["decided"]
        self.propose()

    def on_recovery(self) -> None:
        self.propose()

    def on_timer(self, timer: Any) -> None:
        self.propose()

    def propose(self) -> None:
        tried = self.stable["tried"]
        if self.id not in self.proposers or self.output is not None or tried == self.tries:
            return
        self.stable["tried"] = tried + 1
        # No ballot is used twice, by this proposer or by another.
        self.ballot = tried * len(self.proposers) + self.proposers.index(self.id) + 1
        self.promises, self.accepts = {}, set()
        if tried + 1 < self.tries:
            self.set_timer(PATIENCE * (tried + 1 + self.random.random()), "retry")
        for acceptor in self.acceptors:
            self.tell(acceptor, ("prepare", self.ballot, None))

    def tell(self, id: int, message: tuple[str, int, Any]) -> None:
        if id == self.id:
            self.handle(id, *message)
        else:
            self.send(self.neighbour_ids.index(id), message)

    def on_message(self, port: int, message: Any) -> None:
        self.handle(self.neighbour_ids[port], *message)

    def handle(self, sender: int, kind: str, ballot: int, value: Any) -> None:
        majority = len(self.acceptors) // 2 + 1
        if kind == "prepare" and ballot > self.stable["promised"]:
            self.stable["promised"] = ballot
            self.tell(sender, ("promise", ballot, self.stable["accepted"]))
        elif kind == "promise" and ballot == self.ballot and len(self.promises) < majority:
            self.promises[sender] = value
            if len(self.promises) == majority:
                earlier, value = max(self.promises.values(), key=lambda accepted: accepted[0])
                proposal = value if earlier else self.input or str(self.id)
                for acceptor in self.acceptors:
                    self.tell(acceptor, ("accept", ballot, proposal))
        elif kind == "accept" and ballot >= self.stable["promised"]:
            self.stable.update(promised=ballot, accepted=(ballot, value))
            self.tell(sender, ("accepted", ballot, value))
        elif kind == "accepted" and ballot == self.ballot and len(self.accepts) < majority:
            self.accepts.add(sender)
            if len(self.accepts) == majority:
                self.decide(value)
                self.broadcast(("decided", ballot, value))
        elif kind == "decided":
            self.decide(value)

    def decide(self, value: Any) -> None:
        self.output = self.stable["decided"] = value
        self.cancel_timer("retry")
