"""A node for every workload: node.py WORKLOAD [FLAW].

Without a flaw it is right however slowly it runs, since the first node serves all requests.
"""

import json
import sys
from typing import Any

Body = dict[str, Any]
WORKLOAD, FLAW = (sys.argv[1:] + [""])[:2]

items: list[int] = []
table: dict[Any, Any] = {}
committed: dict[str, int] = {}


def error(code: int) -> Body:
    return {"type": "error", "code": code}


def collect(body: Body) -> Body:
    if body["type"] != "read":
        items.append(body.get("message", body.get("element", body.get("delta"))))
        return error(14) if FLAW == "denies" else {}
    shown = items + [-7] if FLAW == "invents" else items
    if WORKLOAD.endswith("counter"):
        return {"value": float(sum(shown)) if FLAW == "floats" else sum(shown)}
    return {"messages" if WORKLOAD == "broadcast" else "value": shown}


def register(body: Body) -> Body:
    key = body["key"]
    if body["type"] == "write":
        if FLAW != "stale" or key not in table:
            table[key] = body["value"]
        return {}
    if key not in table or FLAW == "forgets":
        return error(20)
    if body["type"] == "read":
        return {"value": table[key]}
    if FLAW == "swapless":
        return error(10)
    if table[key] != body["from"] and FLAW != "lax":
        return error(22)
    table[key] = body["to"]
    return {}


def log(body: Body) -> Body:
    if body["type"] == "send":
        entries = table.setdefault(body["key"], [])
        if FLAW == "dedupes" and body["msg"] in items:
            return {"offset": 1000 + body["msg"]}
        items.append(body["msg"])
        # Offsets may have gaps.
        entries.append([100 + 2 * len(entries), body["msg"]])
        return {"offset": 100 if FLAW == "reuses" else entries[-1][0]}
    if body["type"] == "poll":
        if FLAW == "lags" and body["msg_id"] % 10 != 0:
            return {"msgs": {}}
        part = {"skips": slice(0, None, 2), "first-only": slice(1), "drop-tail": slice(-1)}
        return {"msgs": {key: [entry for entry in table.get(key, [])[part.get(FLAW, slice(None))]
                               if entry[0] >= first or FLAW == "rewinds"][:3]
                         for key, first in body["offsets"].items()}}
    if body["type"] == "commit_offsets":
        committed.update(body["offsets"])
        return {}
    if FLAW == "overcommits":
        return {"offsets": {key: 1000 for key in body["keys"]}}
    return {"offsets": {key: committed[key] for key in body["keys"] if key in committed}}


def transact(body: Body) -> Body:
    own: dict[int, int] = {}
    for step in body["txn"]:
        kind, key, value = step
        if kind == "r":
            step[2] = None if FLAW == "forgets" else own.get(key, table.get(key))
            continue
        if FLAW != "intermediate" or key not in own:
            table[key] = value
        own[key] = value
    return error(30) if FLAW == "aborts" and len(body["txn"]) == 2 else {"txn": body["txn"]}


def append(body: Body) -> Body:
    for step in body["txn"]:
        if step[0] == "r":
            step[2] = table.get(step[1])
        else:
            table[step[1]] = table.get(step[1], []) + [step[2]]
    return {"txn": body["txn"]}


def serve(body: Body) -> Body:
    if FLAW == "empty":
        return {}
    if FLAW == "unavailable" and body["msg_id"] % 2 == 0:
        return error(11)
    if FLAW == "codeless" and body["msg_id"] % 10 == 0:
        return {"type": "error", "text": "timeout"}
    if WORKLOAD == "echo":
        return {"echo": body["echo"].upper() if FLAW == "shouts" else body["echo"]}
    if WORKLOAD == "unique-ids":
        items.append(0)
        return {"id": {"number": len(items)}}
    servers = {"lin-kv": register, "kafka": log, "txn-rw-register": transact,
               "txn-list-append": append}
    return servers.get(WORKLOAD, collect)(body)


name = leader = ""
for line in sys.stdin:
    message = json.loads(line)
    request = message["body"]
    answer: Body | None = {}
    if request["type"] == "init":
        name, leader = request["node_id"], request["node_ids"][0]
    elif request["type"] == "topology":
        print(json.dumps(request["topology"]), file=sys.stderr, flush=True)
    elif FLAW == "forwards":
        answer, leader = None, "lin-kv"
    else:
        answer = serve(request) if name == leader or FLAW == "alone" else None
    if answer is None:
        message["dest"] = leader
    else:
        answer = {"type": request["type"] + "_ok", "in_reply_to": request["msg_id"], **answer}
        if FLAW == "repeats":
            answer = {**request, **answer}
        message = {"src": name, "dest": message["src"], "body": answer}
    print(json.dumps(message), flush=True)
