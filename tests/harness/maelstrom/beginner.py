"""An echo node with one mistake: beginner.py MISTAKE."""

import json
import os
import subprocess
import sys
import time

MISTAKE = sys.argv[1]
# The environment may ask Python not to buffer.
output = open(1, "w", closefd=False)

for line in sys.stdin:
    message = json.loads(line)
    asked = message["body"]
    body = {**asked, "type": asked["type"] + "_ok", "in_reply_to": asked["msg_id"]}
    reply = {"src": message["dest"], "dest": message["src"], "body": body}
    if MISTAKE == "silent":
        continue
    if MISTAKE == "logs":
        output.write("got a message\n")
    if MISTAKE == "unanswering":
        del body["in_reply_to"]
    if MISTAKE == "nameless":
        reply["src"] = None
    if MISTAKE == "misdirected":
        reply["dest"] = "nobody"
    if MISTAKE == "decorated":
        reply["time"] = 5
    if MISTAKE == "crashes":
        raise KeyError("echo")
    if MISTAKE == "endless":
        output.write("x" * 9_000_000)
    if MISTAKE == "deep":
        output.write('{"body":' + "[" * 1000 + "\n")
    if MISTAKE == "forks" and asked["type"] == "init":
        print(os.getpid(), subprocess.Popen(["sleep", "600"]).pid, file=sys.stderr, flush=True)
    output.write(json.dumps(reply, indent=2 if MISTAKE == "pretty" else None))
    output.write("" if MISTAKE == "unended" else "\n")
    if MISTAKE != "unflushed":
        output.flush()
    while MISTAKE == "floods":
        output.write(json.dumps({**reply, "dest": reply["src"], "body": {"x": "x" * 999}}) + "\n")
    if MISTAKE == "sleeps":
        time.sleep(600)
