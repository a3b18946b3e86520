"""Two-phase commit (Gray; Lampson and Sturgis): all commit a transaction, or all abort it.

The coordinator collects votes, and commits if all are yes. A vertex votes no if its input is 0.
Who has voted yes cannot decide alone, and so is blocked for as long as the coordinator is gone.
"""

from locus import Needs, Vertex

PATIENCE = 0.1  # seconds


class Coordinator(Vertex):
    needs = Needs("ids", "reach_all", params={"presume": "abort"}, inputs="bits",
                  example="--graph star:4 --reach all --roles Coordinator=1,Participant=rest")

    async def run_events(self) -> str:
        if not self.stable:
            self.stable["decision"] = "abort"  # which stands if it restarts during the vote
            if self.input != "0" and await self.all_vote_yes():
                self.stable["decision"] = "commit"
        decision: str = self.stable["decision"]
        self.tell_all(decision)
        return decision

    async def all_vote_yes(self) -> bool:
        self.tell_all("prepare")
        missing = set(self.roles["Participant"])
        while missing:
            vote = await self.receive_from(timeout=PATIENCE)
            if vote is None or vote[1] == "no":
                return False
            missing.discard(vote[0])
        return True

    def tell_all(self, message: str) -> None:
        for participant in self.roles["Participant"]:
            self.send_to(participant, message)


class Participant(Vertex):
    needs = Coordinator.needs
    must_halt = True

    async def run_events(self) -> str:
        if not self.stable:
            heard = await self.receive_from(timeout=PATIENCE)
            agrees = heard is not None and heard[1] == "prepare" and self.input != "0"
            self.stable["state"] = "uncertain" if agrees else "abort"
            self.send_to(self.roles["Coordinator"][0], "yes" if agrees else "no")
        if self.stable["state"] == "uncertain":
            limit = 2 * PATIENCE if "presume" in self.params else None  # the textbook bug
            heard = await self.receive_from(lambda it: it != "prepare", limit)
            self.stable["state"] = heard[1] if heard else "abort"
        return str(self.stable["state"])
