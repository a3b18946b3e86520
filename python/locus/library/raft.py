"""Raft (Ongaro and Ousterhout): a replicated log that grows while a majority is in touch.

Who hears no leader stands for election in a new term. A vertex votes once in a term, and only
for a log as recent as its own. The leader copies its log to the others, and commits what a
majority holds. There are no clients: the leader makes up an entry with each heartbeat.
"""

from typing import Any

from locus import Needs, Vertex


class Raft(Vertex):
    needs = Needs("neighbour_ids", "complete", "until",
                  params={"entries": 0, "timeout_ms": 1, "must_commit": 0, "forget": "vote"},
                  example="--graph complete:5 --until 2s")

    def __init__(self) -> None:
        self.timeout = int(self.params.get("timeout_ms", 150)) / 1000
        self.majority = (len(self.neighbour_ids) + 1) // 2 + 1
        self.role = "follower"
        self.commit = 0  # how many entries are committed
        self.votes: set[int] = set()
        self.guessed: dict[int, int] = {}  # by port, how many of the leader's entries it may hold
        self.held: dict[int, int] = {}  # and how many it is known to hold

    @property
    def log(self) -> list[tuple[int, str]]:
        """Pairs of a term and a command."""
        entries: list[tuple[int, str]] = self.stable["log"]
        return entries

    def term_at(self, length: int) -> int:
        return self.log[length - 1][0] if length else 0

    def on_start(self) -> None:
        if not self.stable:
            self.stable.update(term=0, vote=None, log=[])
        if self.params.get("forget") == "vote":  # the textbook bug
            self.stable["vote"] = None
        self.on_recovery()

    def on_recovery(self) -> None:
        self.role = "follower"
        self.wait_for_leader()
        self.publish()

    def wait_for_leader(self) -> None:
        self.cancel_timer("election")
        self.set_timer(self.timeout * (1 + self.random.random()), "election")

    def on_timer(self, timer: Any) -> None:
        if timer == "election":
            self.stable.update(term=self.stable["term"] + 1, vote=self.id)
            self.role, self.votes = "candidate", set()
            self.wait_for_leader()
            self.broadcast(("ask", self.stable["term"], self.term_at(len(self.log)), len(self.log)))
            self.count_vote(self.id)
        else:
            self.heartbeat()
        self.publish()

    def on_message(self, port: int, message: Any) -> None:
        kind, term, *rest = message
        if term > self.stable["term"]:
            self.stable.update(term=term, vote=None)
            if self.role == "leader":
                self.cancel_timer("heartbeat")
                self.wait_for_leader()
            self.role = "follower"
        if term < self.stable["term"]:
            if kind in ("ask", "append"):
                self.send(port, ("stale", self.stable["term"]))
        elif kind == "ask":
            self.on_ask(port, *rest)
        elif kind == "vote" and self.role == "candidate":
            self.count_vote(self.neighbour_ids[port])
        elif kind == "append" and self.role != "leader":
            self.on_append(port, *rest)
        elif kind == "holds" and self.role == "leader":
            self.guessed[port] = self.held[port] = max(self.held[port], rest[0])
            self.advance_commit()
        elif kind == "lacks" and self.role == "leader":
            self.guessed[port] = max(self.held[port], rest[0])
        self.publish()

    def on_ask(self, port: int, last_term: int, length: int) -> None:
        candidate = self.neighbour_ids[port]
        is_recent = (last_term, length) >= (self.term_at(len(self.log)), len(self.log))
        if is_recent and self.stable["vote"] in (None, candidate):
            self.stable["vote"] = candidate
            self.wait_for_leader()
            self.send(port, ("vote", self.stable["term"]))

    def count_vote(self, voter: int) -> None:
        self.votes.add(voter)
        if len(self.votes) >= self.majority:
            self.role = "leader"
            self.guessed = dict.fromkeys(range(len(self.neighbour_ids)), len(self.log))
            self.held = dict.fromkeys(self.guessed, 0)
            self.cancel_timer("election")
            self.heartbeat()

    def heartbeat(self) -> None:
        term, wanted = self.stable["term"], int(self.params.get("entries", 5))
        # Older entries are committed only by way of one from this term.
        if len(self.log) < wanted or self.term_at(len(self.log)) < term:
            self.log.append((term, f"{self.input or self.id}/{len(self.log)}"))
            self.advance_commit()
        for port, start in self.guessed.items():
            self.send(port, ("append", term, start, self.term_at(start), self.log[start:],
                             self.commit))
        self.set_timer(self.timeout / 3, "heartbeat")

    def on_append(self, port: int, start: int, term_before: int, entries: list[tuple[int, str]],
                  commit: int) -> None:
        self.role = "follower"
        self.wait_for_leader()
        if start > len(self.log) or self.term_at(start) != term_before:
            self.send(port, ("lacks", self.stable["term"], min(start - 1, len(self.log))))
            return
        for index, entry in enumerate(entries, start):
            # A late message must not cut off entries that agree with it.
            if index == len(self.log) or self.log[index][0] != entry[0]:
                self.log[index:] = [entry]
        self.commit = max(self.commit, min(commit, start + len(entries)))
        self.send(port, ("holds", self.stable["term"], start + len(entries)))

    def advance_commit(self) -> None:
        length = sorted([len(self.log), *self.held.values()])[-self.majority]
        if self.term_at(length) == self.stable["term"]:
            self.commit = max(self.commit, length)

    def publish(self) -> None:
        self.output = {"role": self.role, "term": self.stable["term"], "commit": self.commit,
                       "log": list(self.log)}
