"""SWIM (Das, Gupta and Motivala): a failure detector with a constant load on each vertex.

In each period a vertex pings one member, and if no answer comes, asks helpers to ping it too. A
silent member is suspected, and declared dead unless it denies that in time. News rides on the
pings and answers. The output is the ids of the dead.
"""

from typing import Any

from locus import Needs, Vertex

ALIVE, SUSPECT, DEAD = range(3)


class Swim(Vertex):
    needs = Needs("neighbour_ids", "complete", "until",
                  params={"period_ms": 1, "helpers": 0, "suspicion": 1},
                  example="--graph complete:8 --until 3s")

    def __init__(self) -> None:
        self.period = int(self.params.get("period_ms", 100)) / 1000
        self.helpers = int(self.params.get("helpers", 3))
        self.suspicion = int(self.params.get("suspicion", 3 * self.max_vertices.bit_length()))
        # By id, an incarnation and a state. The greater pair wins, but death is final.
        self.news: dict[int, tuple[int, int]] = {}
        self.to_ping: list[int] = []
        self.awaited: int | None = None
        self.output = []

    def members(self) -> list[int]:
        return [id for id in self.neighbour_ids if id not in self.output]

    def tell(self, id: int, kind: str, asker: int, target: int) -> None:
        self.send(self.neighbour_ids.index(id), (kind, asker, target, self.news))

    def on_start(self) -> None:
        self.set_timer(self.period * self.random.random(), "period")

    def on_recovery(self) -> None:
        self.awaited = None
        self.on_start()
        for id, (incarnation, state) in self.news.items():
            if state == SUSPECT:
                self.set_timer(self.period * self.suspicion, (id, incarnation))

    def on_timer(self, timer: Any) -> None:
        if timer == "period":
            self.begin_period()
        elif timer == "no answer":
            if self.awaited is not None:
                others = [id for id in self.members() if id != self.awaited]
                for helper in self.random.sample(others, min(self.helpers, len(others))):
                    self.tell(helper, "ping", self.id, self.awaited)
        elif self.news[timer[0]] == (timer[1], SUSPECT):
            self.learn(timer[0], timer[1], DEAD)

    def begin_period(self) -> None:
        if self.awaited is not None:
            self.learn(self.awaited, self.news.get(self.awaited, (0, ALIVE))[0], SUSPECT)
        if not self.to_ping:
            # Taking turns in a random order bounds the wait between two pings of a member.
            self.to_ping = self.members()
            self.random.shuffle(self.to_ping)
        self.awaited = self.to_ping.pop() if self.to_ping else None
        if self.awaited is not None:
            self.tell(self.awaited, "ping", self.id, self.awaited)
        self.set_timer(self.period / 3, "no answer")
        self.set_timer(self.period, "period")

    def on_message(self, port: int, message: Any) -> None:
        kind, asker, target, news = message
        for id, (incarnation, state) in news.items():
            self.learn(id, incarnation, state)
        if kind == "ping" and target == self.id:
            self.tell(self.neighbour_ids[port], "ack", asker, target)
        elif asker != self.id:  # it is a helper
            self.tell(target if kind == "ping" else asker, kind, asker, target)
        elif target == self.awaited:
            self.awaited = None

    def learn(self, id: int, incarnation: int, state: int) -> None:
        is_old = state != DEAD and (incarnation, state) <= self.news.get(id, (0, ALIVE))
        if is_old or id in self.output:
            return
        if id == self.id and state == SUSPECT:
            incarnation, state = incarnation + 1, ALIVE
        self.news[id] = (incarnation, state)
        if state == SUSPECT:
            self.set_timer(self.period * self.suspicion, (id, incarnation))
        elif state == DEAD:
            self.output = sorted([*self.output, id])
