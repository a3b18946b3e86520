"""PBFT (Castro and Liskov): n > 3f replicas execute requests in one order, despite f traitors.

A view's primary gives each request a slot. A replica that accepts this says "prepare"; on a quorum
of those it says "commit"; and on a quorum of those it executes. A client believes f + 1 equal
replies. If requests wait too long, the replicas report what they did, and move to the next view.

Nothing is signed, and a vertex only knows who sent it a message. Three things stand in:
- For a client's signature: it sends to all, and a replica accepts only what it got from the client.
- For a report's signature: all echo it, as in Srikanth and Toueg's broadcast. So a report that one
  honest replica believes, all will, and they can check a new primary's choices.
- For the signed prepares in a report: f + 1 reports must say that they accepted the request.

There are no checkpoints, so a new view goes through all slots again.
"""

from collections import defaultdict, deque
from typing import Any

from locus import Needs, Vertex

NOTHING = (-1, "")  # the view and request of a slot that is not prepared; "" fills a gap


class Replica(Vertex):
    needs = Needs("ids", "reach_all",
                  params={"requests": 0, "per_second": 1, "bytes": 0, "timeout_ms": 1, "views": 1,
                          "must_answer": "all", "quorum": "f+1"},
                  example="--graph complete:6 --reach all --roles Replica=4,Client=rest")

    def __init__(self) -> None:
        self.replicas = self.roles["Replica"]
        self.f = (len(self.replicas) - 1) // 3
        # Two quorums of n - f share an honest replica. Two of f + 1 need not.
        self.quorum = self.f + 1 if "quorum" in self.params else len(self.replicas) - self.f
        self.to_itself: deque[Any] = deque()
        self.votes: dict[Any, set[int]] = defaultdict(set)  # by message, who has sent it
        self.offers: dict[Any, Any] = {}  # what primaries have sent, by view and slot
        self.reports: dict[int, list[Any]] = defaultdict(list)  # by view
        self.accepted: dict[tuple[int, str], int] = {}  # by slot and request, the last view
        self.prepared: dict[int, tuple[int, str]] = {}  # by slot, the last view and its request
        self.committed: dict[int, str] = {}
        self.pending: dict[str, str] = {}  # by request, its body
        self.executed: set[str] = set()
        self.view = self.next_offer = self.next_commit = self.next_execution = 0
        self.order: list[str] | None = []  # what it has accepted in this view, once that has begun
        self.output = {"role": self.role(), "view": 0, "executed": 0, "latest": []}

    def primary(self, view: int) -> int:
        return self.replicas[view % len(self.replicas)]

    def role(self) -> str:
        return "primary" if self.id == self.primary(self.view) else "backup"

    def tell_all(self, *message: object) -> None:
        self.to_itself.append(message)
        for replica in self.replicas:
            if replica != self.id:
                self.send_to(replica, message)

    def count(self, sender: int, message: Any) -> int:
        """How many have now sent this message, or 0 if the sender repeats itself."""
        if sender in self.votes[message]:
            return 0
        self.votes[message].add(sender)
        return len(self.votes[message])

    def on_receive(self, sender_id: int, message: Any) -> None:
        self.handle(sender_id, message)
        self.finish_turn()

    def finish_turn(self) -> None:
        while self.to_itself:
            self.handle(self.id, self.to_itself.popleft())
        self.execute()

    def handle(self, sender_id: int, message: Any) -> None:
        match message:  # what has another shape is a traitor's
            case ("request", int(number), str(body)) if sender_id not in self.replicas:
                self.got_request(f"{sender_id}/{number}", body)
            case _ if sender_id not in self.replicas:
                return
            case ("pre-prepare", int(view), int(slot), str(request), _):
                if sender_id == self.primary(view):
                    self.offers.setdefault((view, slot), request)
            case ("prepare" | "commit" as kind, int(view), int(slot), str(request)):
                votes = self.count(sender_id, (kind, view, slot, request))
                if kind == "commit" and votes == self.quorum:
                    self.committed.setdefault(slot, request)
            case ("view-change", int(view), tuple(rows)):
                self.echo(view, sender_id, rows)
            case ("echo", int(view), int(author), tuple(rows)):
                self.got_echo(sender_id, view, author, rows)
            case ("new-view", int(view), tuple(order)):
                if sender_id == self.primary(view):
                    self.offers.setdefault((view, "start"), order)
                    self.try_to_begin()
        self.agree()

    # The normal case.

    def got_request(self, request: str, body: str) -> None:
        if request not in self.executed and request not in self.pending:
            self.pending[request] = body
            self.offer(request)
            if len(self.pending) == 1:
                self.restart_timer()

    def offer(self, request: str) -> None:
        if self.role() == "primary" and self.order is not None:
            self.tell_all("pre-prepare", self.view, self.next_offer, request, self.pending[request])
            self.next_offer += 1

    def accept(self, order: list[str], request: str) -> None:
        self.accepted[len(order), request] = self.view
        self.tell_all("prepare", self.view, len(order), request)
        order.append(request)

    def agree(self) -> None:
        if self.order is None:
            return
        while ((request := self.offers.get((self.view, len(self.order)))) in self.pending
               or request in self.executed):
            self.accept(self.order, request)
        while (slot := self.next_commit) < len(self.order):
            if len(self.votes["prepare", self.view, slot, self.order[slot]]) < self.quorum:
                break
            self.prepared[slot] = (self.view, self.order[slot])
            self.tell_all("commit", self.view, slot, self.order[slot])
            self.next_commit += 1

    def execute(self) -> None:
        """The service only tells a client which place its request has in the order."""
        latest = []
        while (request := self.committed.get(self.next_execution)) is not None:
            self.next_execution += 1
            if request and request not in self.executed:
                self.send_to(int(request.split("/")[0]), ("reply", request, len(self.executed)))
                self.executed.add(request)
                self.pending.pop(request, None)
                latest.append(request)
        if latest:
            self.output = {**self.output, "executed": len(self.executed), "latest": latest}
            self.restart_timer()

    # The view change.

    def restart_timer(self) -> None:
        self.cancel_timer()
        # It waits for a quorum to reach its view, or else it would run ahead alone.
        has_company = self.view == 0 or len(self.reporters(self.view)) >= self.quorum
        if self.pending and has_company and self.view + 1 < int(self.params.get("views", 10)):
            self.set_timer(int(self.params.get("timeout_ms", 100)) / 1000 * 2**min(self.view, 16))

    def on_recovery(self) -> None:
        self.restart_timer()

    def on_timer(self, timer: Any) -> None:
        self.move_to(self.view + 1)
        self.finish_turn()

    def move_to(self, view: int) -> None:
        self.view, self.order, self.next_commit = view, None, 0
        self.output = {**self.output, "role": self.role(), "view": view}
        rows = [("prepared", slot, *it) for slot, it in self.prepared.items()]
        rows += [("accepted", slot, last, it) for (slot, it), last in self.accepted.items()]
        self.tell_all("view-change", view, tuple(rows))
        self.restart_timer()

    def echo(self, view: int, author: int, rows: Any) -> None:
        if is_report(rows) and self.count(self.id, ("echoed", view, author, rows)):
            self.tell_all("echo", view, author, rows)

    def got_echo(self, sender: int, view: int, author: int, rows: Any) -> None:
        votes = self.count(sender, ("echo", view, author, rows)) if is_report(rows) else 0
        if votes > self.f:
            self.echo(view, author, rows)
        if votes == self.quorum:
            self.got_report(view, author, rows)

    def reporters(self, view: int) -> set[int]:
        return {author for author, _, _ in self.reports[view]}

    def got_report(self, view: int, author: int, rows: Any) -> None:
        is_new = author not in self.reporters(view)
        self.reports[view].append((
            author, {slot: (last, it) for kind, slot, last, it in rows if kind == "prepared"},
            {(slot, it): last for kind, slot, last, it in rows if kind == "accepted"}))
        if view > self.view and len(self.reporters(view)) > self.f:
            self.move_to(view)
        elif view == self.view and is_new and len(self.reporters(view)) == self.quorum:
            self.restart_timer()
        self.try_to_begin()

    def choices(self, slot: int) -> list[str]:
        """The requests that may fill the slot, since no other can have been committed there."""
        claims = [(author, prepared.get(slot, NOTHING), accepted)
                  for author, prepared, accepted in self.reports[self.view]]
        safe = []
        for view, request in sorted({claim for _, claim, _ in claims}, reverse=True):
            unopposed = {who for who, it, _ in claims if it[0] < view or it == (view, request)}
            witnesses = {who for who, _, it in claims if it.get((slot, request), -1) >= view}
            if len(unopposed) >= self.quorum and len(witnesses) > self.f:
                safe.append(request)
        return safe

    def try_to_begin(self) -> None:
        if self.order is not None or len(self.reporters(self.view)) < self.quorum:
            return
        # A quorum has prepared nothing past this length.
        length = sorted(min(len(it) for who, it, _ in self.reports[self.view] if who == author)
                        for author in self.reporters(self.view))[self.quorum - 1]
        start = self.offers.get((self.view, "start"))
        if start is None and self.role() == "primary":
            choices = [self.choices(slot) for slot in range(length)]
            if all(choices):
                start = tuple(it[0] for it in choices)
                self.tell_all("new-view", self.view, start)
        if start is None or len(start) < length:
            return
        if all(request in self.choices(slot) for slot, request in enumerate(start)):
            self.order, self.next_offer = [], len(start)
            for request in start:
                self.accept(self.order, request)
            for request in sorted(self.pending.keys() - set(start)):
                self.offer(request)

    def describe(self) -> str:
        return f"{len(self.pending)} pending, {len(self.prepared)} prepared"


def is_report(rows: Any) -> bool:
    return all(type(row) is tuple and list(map(type, row)) == [str, int, int, str] for row in rows)


class Client(Vertex):
    needs = Replica.needs

    async def run_events(self) -> None:
        self.waiting: dict[str, tuple[int, dict[int, int]]] = {}  # its operation, and the replies
        self.output = {"sent": self.stable.get("sent", 0), "answered": 0, "latest": None}
        for number in range(self.output["sent"], int(self.params.get("requests", 5))):
            if "per_second" in self.params:
                await self.wait(self.random.expovariate(int(self.params["per_second"])))
            else:
                await self.until(lambda: not self.waiting)
            request = f"{self.id}/{number}"
            self.waiting[request] = (self.invoke("request", request), {})
            self.stable["sent"] = number + 1
            self.output = {**self.output, "sent": number + 1}
            for replica in self.roles["Replica"]:
                self.send_to(replica, ("request", number, "x" * int(self.params.get("bytes", 0))))

    def on_receive(self, sender_id: int, message: Any) -> None:
        replicas = self.roles["Replica"]
        match message:
            case ("reply", str(request), int(place)):
                if sender_id not in replicas or request not in self.waiting:
                    return
                op, replies = self.waiting[request]
                replies[sender_id] = place
                if list(replies.values()).count(place) > (len(replicas) - 1) // 3:
                    del self.waiting[request]
                    self.respond(op, place)
                    self.output = {**self.output, "answered": self.output["answered"] + 1,
                                   "latest": (request, place)}
