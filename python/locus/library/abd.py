"""Attiya, Bar-Noy and Dolev's register, which is atomic while a majority of its replicas lives.

A client asks a majority for the latest value, and then has a majority store one.
"""

from typing import Any

from locus import Needs, Vertex


class Replica(Vertex):
    needs = Needs("reach_all", params={"operations": 0, "writers": 0, "skip": "write-back"},
                  example="--graph complete:6 --reach all --roles Replica=3,Client=3")

    def on_receive(self, sender_id: int, message: Any) -> None:
        number, offer = message
        held = self.stable["held"] = max(self.stable.get("held", (0, 0, 0, None)), offer)
        self.send_to(sender_id, (number, held))


class Client(Vertex):
    async def run_events(self) -> None:
        writes = self.roles["Client"].index(self.id) < int(self.params.get("writers", 1))
        for count in range(1, 1 + int(self.params.get("operations", 3))):
            op = self.invoke("write", count) if writes else self.invoke("read")
            latest = await self.ask_majority(())
            if writes:
                await self.ask_majority((latest[0] + 1, self.id, self.stable["asked"], count))
            elif "skip" not in self.params:  # without it, a later read may see an older value
                await self.ask_majority(latest)
            self.respond(op, None if writes else latest[-1])

    async def ask_majority(self, offer: tuple[Any, ...]) -> Any:
        """Each replica keeps the later of the offer and what it holds, and answers with that."""
        self.stable["asked"] = self.stable.get("asked", 0) + 1
        self.answered: set[int] = set()
        self.latest = offer
        for replica in self.roles["Replica"]:
            self.send_to(replica, (self.stable["asked"], offer))
        await self.until(lambda: 2 * len(self.answered) > len(self.roles["Replica"]))
        return self.latest

    def on_receive(self, sender_id: int, message: Any) -> None:
        if message[0] == self.stable["asked"]:
            self.answered.add(sender_id)
            self.latest = max(self.latest, message[1])
