"""A key-value store on Raft. Every request goes through the log, and takes effect exactly once.

A client numbers its requests, and tries the servers in turn until one answers. So a request may
be logged twice. Each server therefore keeps a session for each client: its last number and result.
"""

from typing import Any

from locus import Needs, Vertex
from locus.library.raft import Raft

PATIENCE = 0.1  # seconds for which a client waits for an answer
BACK_OFF = 0.01  # and after a refusal


class Server(Raft):
    needs = Needs("neighbour_ids", "complete", "until",
                  params={"operations": 0, "keys": 1, "pause_ms": 0, "timeout_ms": 1,
                          "skip": "sessions"},
                  example="--graph complete:5 --roles Server=3,Client=rest --until 2s")

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, str] = {}
        self.sessions: dict[int, tuple[int, str | None]] = {}

    def on_message(self, port: int, message: Any) -> None:
        if message[0] != "request":
            super().on_message(port, message)
        elif self.propose((self.neighbour_ids[port], *message[1:])):
            self.publish()
        else:
            self.send(port, (message[1], "refused", None))

    def on_commit(self, command: Any) -> None:
        client, number, request = command
        if number > self.sessions.get(client, (0, None))[0] or "skip" in self.params:  # or the bug
            self.sessions[client] = (number, self.apply(*request))
        if self.role == "leader" and self.sessions[client][0] == number:
            self.send(self.neighbour_ids.index(client), (number, "done", self.sessions[client][1]))

    def apply(self, name: str, key: str, text: str = "") -> str | None:
        if name == "get":
            return self.values.get(key)
        self.values[key] = text if name == "put" else self.values.get(key, "") + text
        return None

    def describe(self) -> str:
        return f"{len(self.log)} entries, values = {self.values!r:.100}"


class Client(Vertex):
    needs = Server.needs

    async def run_events(self) -> None:
        self.guess = 0  # which of the servers leads
        for number in range(self.stable.get("number", 0), int(self.params.get("operations", 20))):
            self.stable["number"] = number + 1
            name = self.random.choice(["get", "get", "append", "append", "put"])
            key = f"k{self.random.randrange(int(self.params.get('keys', 3)))}"
            request = (name, key) if name == "get" else (name, key, f"{self.id}/{number} ")
            op = self.invoke(*request)
            self.respond(op, await self.call(number + 1, request))
            self.output = number + 1
            await self.wait(int(self.params.get("pause_ms", 10)) / 1000)

    async def call(self, number: int, request: tuple[str, ...]) -> Any:
        ports = [self.neighbour_ids.index(id) for id in self.roles["Server"]]
        while True:
            self.send(ports[self.guess], ("request", number, request))
            answer = await self.receive(lambda it: it[0] == number, PATIENCE)
            if answer is not None:
                port, (_, status, result) = answer
                if status == "done":
                    self.guess = ports.index(port)
                    return result
                await self.wait(BACK_OFF)
            self.guess = (self.guess + 1) % len(ports)

    def on_message(self, port: int, message: Any) -> None:
        """Drops an answer that comes too late."""
