"""Raft (Ongaro and Ousterhout): a replicated log that grows while a majority is in touch.

Who hears no leader stands for election in a new term. A vertex votes once in a term, and only
for a log as recent as its own. The leader copies its log to the others, and commits what a
majority holds.

A service extends Raft, calls `propose` and defines `on_commit`, as raft-kv does. Run by itself,
this file has no clients: the leader makes up an entry with each heartbeat.
"""

from typing import Any

from locus import Needs, Vertex


class Raft(Vertex):
    needs = Needs("neighbour_ids", "complete", "until")
    batch = 100  # the most entries in one message

    def __init__(self) -> None:
        self.timeout = int(self.params.get("timeout_ms", 150)) / 1000
        self.majority = (len(self.peers()) + 1) // 2 + 1
        self.role = "follower"
        self.commit = 0  # how many entries are committed
        self.votes: set[int] = set()
        self.guessed: dict[int, int] = {}  # by port, how many of the leader's entries it may hold
        self.held: dict[int, int] = {}  # and how many it is known to hold

    def propose(self, command: Any) -> bool:
        """Whether it leads, and so has logged the command. That may still never be committed."""
        if self.role != "leader":
            return False
        self.log.append((self.stable["term"], command))
        for port, start in self.guessed.items():
            if start == len(self.log) - 1:  # the others get it when they answer
                self.hurry(port)
        self.advance_commit()
        return True

    def on_commit(self, command: Any) -> None:
        """Gets each committed command but None, in order. After amnesia it gets them all again."""

    def peers(self) -> list[int]:
        """The ports of the others in the cluster: with --roles, those that have its role."""
        cluster = next((ids for ids in getattr(self, "roles", {}).values() if self.id in ids), None)
        return [port for port, id in enumerate(self.neighbour_ids) if not cluster or id in cluster]

    @property
    def log(self) -> list[tuple[int, Any]]:
        """Pairs of a term and a command."""
        entries: list[tuple[int, Any]] = self.stable["log"]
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
            ask = ("ask", self.stable["term"], self.term_at(len(self.log)), len(self.log))
            for port in self.peers():
                self.send(port, ask)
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
        elif kind in ("holds", "lacks") and self.role == "leader":
            self.on_answer(port, kind == "holds", rest[0])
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
            self.guessed = dict.fromkeys(self.peers(), len(self.log))
            self.held = dict.fromkeys(self.guessed, 0)
            self.cancel_timer("election")
            self.heartbeat()

    def heartbeat(self) -> None:
        # Older entries are committed only by way of one from this term.
        if self.term_at(len(self.log)) < self.stable["term"]:
            self.log.append((self.stable["term"], None))
            self.advance_commit()
        for port in self.guessed:
            self.replicate(port)
        self.set_timer(self.timeout / 3, "heartbeat")

    def replicate(self, port: int) -> None:
        start = self.guessed[port]
        self.send(port, ("append", self.stable["term"], start, self.term_at(start),
                         self.log[start:start + self.batch], self.commit))

    def hurry(self, port: int) -> None:
        """Sends what the follower lacks, without waiting for the next heartbeat."""
        if self.guessed[port] < len(self.log):
            self.replicate(port)

    def on_append(self, port: int, start: int, term_before: int, entries: list[tuple[int, Any]],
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
        self.commit_up_to(min(commit, start + len(entries)))
        self.send(port, ("holds", self.stable["term"], start + len(entries)))

    def on_answer(self, port: int, holds: bool, length: int) -> None:
        before = self.guessed[port]
        self.guessed[port] = max(self.held[port], length)
        if holds:
            self.held[port] = self.guessed[port]
        if self.guessed[port] != before:
            self.hurry(port)
        if holds:
            self.advance_commit()

    def advance_commit(self) -> None:
        length = sorted([len(self.log), *self.held.values()])[-self.majority]
        if self.term_at(length) == self.stable["term"]:
            self.commit_up_to(length)

    def commit_up_to(self, length: int) -> None:
        while self.commit < length:
            self.commit += 1
            if (command := self.log[self.commit - 1][1]) is not None:
                self.on_commit(command)

    def publish(self) -> None:
        self.output = {"role": self.role, "term": self.stable["term"], "commit": self.commit}


class WithoutClients(Raft):
    """Slow enough to watch: entries travel only with heartbeats, and the output has the log."""

    needs = Needs("neighbour_ids", "complete", "until",
                  params={"entries": 0, "timeout_ms": 1, "must_commit": 0, "forget": "vote"},
                  example="--graph complete:5 --until 2s")
    batch = 2**63

    def heartbeat(self) -> None:
        wanted = int(self.params.get("entries", 5))
        if len(self.log) < wanted or self.term_at(len(self.log)) < self.stable["term"]:
            self.propose(f"{self.input or self.id}/{len(self.log)}")
        super().heartbeat()

    def hurry(self, port: int) -> None:
        pass

    def publish(self) -> None:
        super().publish()
        self.output["log"] = list(self.log)
