"""A node for txn-list-append: transactor.py FLAW CLIENTS.

It waits for a request from each client and runs them together, so it does the same at any speed.
"""

import json
import sys
from itertools import takewhile
from typing import Any

Lists = dict[int, list[int]]
Steps = list[list[Any]]
FLAW, CLIENTS = sys.argv[1], int(sys.argv[2])

lists: Lists = {}


def run(steps: Steps, state: Lists) -> None:
    for step in steps:
        kind, key, value = step
        if kind == "r":
            step[2] = state.get(key)
        else:
            state[key] = state.get(key, []) + [value] * (2 if FLAW == "doubles" else 1)


def written(steps: Steps) -> set[int]:
    return {key for kind, key, _ in steps if kind == "append"}


def reread(steps: Steps, state: Lists) -> None:
    """Takes the keys that it only reads from another state."""
    run([step for step in steps if step[1] not in written(steps)], state)


def from_snapshots(batch: list[Steps], start: Lists) -> list[bool]:
    """Snapshot isolation, where the first to commit wins."""
    commits = []
    halves = [dict(start), dict(start)]
    for steps in batch:
        own = dict(start)
        run(steps, own)
        is_first = all(lists.get(key) == start.get(key) for key in written(steps))
        commits.append(is_first or FLAW == "overwrites")
        for key in written(steps) if commits[-1] else ():
            lists[key] = halves[min(written(steps)) % 2][key] = own[key]
    for i, steps in enumerate(batch):
        if FLAW == "forks" and not written(steps):
            run(steps, halves[i % 2])
    return commits


def execute(batch: list[Steps], earlier: Lists) -> list[bool]:
    """Whether each has committed."""
    start = dict(lists)
    if FLAW in ("snapshots", "overwrites", "forks"):
        return from_snapshots(batch, start)
    if FLAW == "interleaves":
        for i in range(max(map(len, batch))):
            run([steps[i] for steps in batch if i < len(steps)], lists)
        return [True] * len(batch)
    for steps in batch:
        appends = [step for step in steps if step[0] == "append"]
        reads = [step for step in steps if step[0] == "r"]
        orders = {"foresees": appends + reads, "overlooks": reads + appends}
        run(orders.get(FLAW, steps), lists)
    for steps in batch:
        if FLAW in ("peeks", "skews"):
            reread(steps, lists if FLAW == "peeks" else start)
        if FLAW == "merges":
            run(list(takewhile(lambda step: step[0] == "r", steps)), start)
        if FLAW == "lags" and not written(steps):
            run(steps, earlier)
        if FLAW == "invents":
            reread(steps, {key: [99] for key in lists})
    return [FLAW != "aborts" or len(steps) != 2 for steps in batch]


def reply(message: Any, **body: Any) -> None:
    body["in_reply_to"] = message["body"]["msg_id"]
    print(json.dumps({"src": message["dest"], "dest": message["src"], "body": body}), flush=True)


reply(json.loads(input()), type="init_ok")
before: Lists = {}
while True:
    messages = [json.loads(input()) for _ in range(CLIENTS)]
    transactions = [message["body"]["txn"] for message in messages]
    before, earlier = dict(lists), before
    for message, has_committed in zip(messages, execute(transactions, earlier)):
        if has_committed:
            reply(message, type="txn_ok", txn=message["body"]["txn"])
        else:
            reply(message, type="error", code=30)
