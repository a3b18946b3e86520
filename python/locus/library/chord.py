"""Chord lookups (Stoica and others). A key belongs to the first id at or after it, round a circle.

A vertex knows its next few successors, and fingers: the owners of its id + 1, 2, 4, ... Each hop
at least halves the way left, and a contact that does not answer is dropped. Joining is left out:
the root gathers the ids and hands out the contacts. A second later, each vertex looks up random
keys. The output lists each key with its owner and the hops to it.
"""

from bisect import bisect_left
from typing import Any

from locus import Needs, Vertex


class Chord(Vertex):
    needs = Needs("ids", "connected", "reach_all", "root", "exact_count",
                  params={"lookups": 1, "successors": 1, "timeout_ms": 1},
                  example="--graph cycle:32 --reach all")

    def __init__(self) -> None:
        self.timeout = int(self.params.get("timeout_ms", 500)) / 1000
        self.root: int | None = None
        self.members: set[int] = set()  # at the root
        self.contacts: list[int] | None = None  # the nearest first
        self.early: list[tuple[int, int, int]] = []
        self.output = []

    def way_to(self, point: int) -> int:
        return (point - self.id) % self.id_bound

    def on_start(self) -> None:
        if self.is_root:
            self.on_message(0, self.id)

    def on_message(self, port: int, message: Any) -> None:
        """The graph's links only spread the root's id."""
        if self.root is None:
            self.root = message
            self.broadcast(message)
            self.send_to(message, ("member",))

    def hand_out_contacts(self) -> None:
        ids = sorted(self.members)
        successors = min(int(self.params.get("successors", 3)), len(ids))
        for place, id in enumerate(ids):
            places = [place + 1 + i for i in range(successors)]
            places += [bisect_left(ids, (id + 2**i) % self.id_bound)
                       for i in range(self.id_bound.bit_length())]
            self.send_to(id, ("contacts", sorted({ids[i % len(ids)] for i in places} - {id})))

    def on_receive(self, sender_id: int, message: Any) -> None:
        kind, *rest = message
        if kind == "member":
            self.members.add(sender_id)
            if len(self.members) == self.max_vertices:
                self.hand_out_contacts()
        elif kind == "contacts":
            self.contacts = sorted(rest[0], key=self.way_to)
            self.set_timer(1, "look up")
            for lookup in self.early:
                self.route(*lookup)
        elif kind == "got":
            self.cancel_timer((sender_id, *rest))
        elif kind == "found":
            self.output = sorted([*self.output, (rest[0], sender_id, rest[1])])
        else:
            origin, key, hops = rest
            self.send_to(sender_id, ("got", origin, key, hops))
            if kind == "yours":
                self.send_to(origin, ("found", key, hops + 1))
            else:
                self.route(origin, key, hops + 1)

    def on_timer(self, timer: Any) -> None:
        if timer == "look up":
            for _ in range(int(self.params.get("lookups", 4))):
                self.route(self.id, self.random.randrange(self.id_bound), 0)
        else:
            silent, *lookup = timer
            self.contacts = [id for id in self.contacts or [] if id != silent]
            self.route(*lookup)

    def route(self, origin: int, key: int, hops: int) -> None:
        if self.contacts is None:
            self.early.append((origin, key, hops))
        elif key == self.id or not self.contacts:
            self.send_to(origin, ("found", key, hops))
        else:
            before = [id for id in self.contacts if self.way_to(id) < self.way_to(key)]
            contact = before[-1] if before else self.contacts[0]
            self.send_to(contact, ("find" if before else "yours", origin, key, hops))
            self.set_timer(self.timeout, (contact, origin, key, hops))
