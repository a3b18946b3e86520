"""Attiya, Bar-Noy and Dolev's register on the vertices 0 to 2, under --reach all.

A vertex with an input such as "w1 r" is a client too, and outputs its operations so far.
"""

from typing import Any

from locus import Graph, Vertex


class Register(Vertex):
    def on_start(self) -> None:
        self.held = (0, 0), 0
        self.todo = self.input.split()
        self.phase = 0
        self.output = []
        self.pause()

    def pause(self) -> None:
        self.phase += 1
        self.replies: dict[int, Any] = {}
        if self.todo:
            self.set_timer(0.001)

    def ask(self, kind: str, content: Any = None) -> None:
        self.phase += 1
        self.replies = {}
        for replica in range(3):
            self.send_to(replica, (kind, self.phase, content))

    def on_timer(self, timer: Any) -> None:
        word = self.todo.pop(0)
        self.output = [*self.output, [word[0], int(word[1:] or -1), False]]
        self.ask("get")

    def on_receive(self, sender_id: int, message: Any) -> None:
        kind, phase, content = message
        if kind == "get":
            self.send_to(sender_id, ("held", phase, self.held))
        elif kind == "put":
            self.held = max(self.held, content)
            self.send_to(sender_id, ("done", phase, content))
        elif phase == self.phase:
            self.replies = dict(sorted({**self.replies, sender_id: content}.items()))
            if len(self.replies) == 2:
                self.go_on(kind, *max(self.replies.values()))

    def go_on(self, kind: str, tag: tuple[int, int], value: int) -> None:
        operation, written, _ = self.output[-1]
        if kind == "done":
            self.output = [*self.output[:-1], [operation, value, True]]
            self.pause()
        else:
            self.ask("put", ((tag[0] + 1, self.id), written) if operation == "w" else (tag, value))


#: By operation, those that had finished when it began.
earlier: dict[tuple[int, int], list[tuple[int, int]]] = {}


def invariant(graph: Graph, outputs: list[Any], now: float) -> None:
    operations = {(v, i): it for v, own in enumerate(outputs) for i, it in enumerate(own)}
    done = {key for key, (_, _, is_done) in operations.items() if is_done}
    for key in sorted(operations):
        earlier.setdefault(key, sorted(done - {key}))

    def can_follow(placed: set[tuple[int, int]], held: int) -> bool:
        return done <= placed or any(
            can_follow(placed | {key}, value) for key, (kind, value, is_done) in operations.items()
            if key not in placed and placed.issuperset(earlier[key])
            and (kind == "w" or is_done and value == held))

    assert can_follow(set(), 0), "not linearizable"
