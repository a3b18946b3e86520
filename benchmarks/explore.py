"""Times the searches, beside SPIN where it has a model, and prints tables. The argument is locus.

It fails if SPIN and Locus give different verdicts.
"""

import json
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def own(name: str) -> str:
    return f"--protocol {name}.py --check {name}.py"


FLOODSET = "--graph complete:4 --protocol floodset --faults stop --max-faulty 2 --each-input 0,1"
ABD = f"{own('abd')} --reach all --ids sequential --input 3=w1"
FALLING = ",".join(map(str, reversed(range(100))))
PAIR = f"--graph pair.json --ids sequential {own('paxos_pair')}"
#: The options, and SPIN's model with its definitions.
SEARCHES: dict[str, tuple[str, str]] = {
    "LCR on a FIFO ring of 100":
        (f"--graph cycle:100 --orient ring --links fifo --protocol lcr --ids {FALLING}",
         "-DN=100 lcr.pml"),
    "Paxos, 2 proposers, 4 acceptors": (PAIR, "-DA=4 paxos_pair.pml"),
    "the same with `--every-order`": (f"{PAIR} --every-order", ""),
    "two-phase commit on `star:6`, no checker": ("--graph star:6 --protocol commit.py", ""),
    "the same with its invariant": (f"--graph star:6 {own('commit')}", ""),
    "ABD, 3 replicas, a writer and a client that reads twice":
        (f"--graph complete:5 {ABD} --input '4=r r'", ""),
    "ABD with a writer and two readers": (f"--graph complete:6 {ABD} --input 4=r --input 5=r", ""),
    "the library's Paxos on `complete:3`, 1 amnesia":
        ("--graph complete:3 --protocol paxos --param tries=1 --faults amnesia", ""),
    "FloodSet, 2 stops, 3 rounds": (f"{FLOODSET} --param rounds=3", ""),
    "phase king on `complete:5`":
        ("--graph complete:5 --protocol phase-king --lies 0,1 --each-input 0,1", ""),
    "`linial` (C++) on the 853 connected graphs of 7 vertices":
        ("--graph seven.g6 --protocol linial", ""),
}
ENDLESS = {
    "backing off": (f"--graph path:2 {own('polite')}", "-DYIELDS=0 polite.pml"),
    "backing off, one gives way":
        (f"--graph path:2 {own('polite')} --param yields=1", "-DYIELDS=1 polite.pml"),
    "two-phase commit": (f"--graph star:3 {own('blocking')}", "-DSTOPS=0 blocking.pml"),
    "two-phase commit, 1 stop":
        (f"--graph star:3 {own('blocking')} --faults stop", "-DSTOPS=1 blocking.pml"),
    "a lock by port": (f"--graph star:3 {own('lock')}", "-DIN_ORDER=0 lock.pml"),
    "a lock in order":
        (f"--graph star:3 {own('lock')} --param in_order=1", "-DIN_ORDER=1 lock.pml"),
}
HUNTS = {
    "one message slower than 20 volleys": "--graph path:2 --protocol late.py --param k=20",
    "a Raft that forgets its vote, on `complete:5`":
        "--graph complete:5 --protocol raft --param forget=vote --until 2s "
        "--faults amnesia,delay --max-faulty 1",
}


class Bench:
    def __init__(self, program: str, folder: str) -> None:
        self._program = program
        self._folder = folder
        shutil.copytree(Path(__file__).parents[1] / "examples/searches", folder, dirs_exist_ok=True)
        Path(folder, "pair.json").write_text(json.dumps({
            "nodes": [{"id": v} for v in range(6)],
            "edges": [{"source": u, "target": v} for u in range(2) for v in range(2, 6)]}))
        self._timed("nauty-geng -cq 7 seven.g6")

    def _timed(self, command: str, repeats: int = 1) -> tuple[str, float]:
        seconds = []
        for _ in range(repeats):
            start = time.perf_counter()
            done = subprocess.run(shlex.split(command), cwd=self._folder, capture_output=True,
                                  text=True, check=False)
            seconds.append(time.perf_counter() - start)
        return done.stdout, min(seconds)

    def locus(self, options: str, repeats: int = 1) -> tuple[dict[str, Any], float]:
        text, seconds = self._timed(
            f"{shlex.quote(self._program)} {options} --json --budget 1min --out f.toml", repeats)
        result = json.loads(text)
        if "found" not in result:
            sys.exit(f"{options}: {result['error']}")
        return result, seconds

    def spin(self, model: str, is_fair: bool) -> tuple[str, int, float]:
        """Its verdict, its states, and its time without compiling."""
        Path(self._folder, "pan").unlink(missing_ok=True)
        self._timed(f"spin -a {model}")
        flags = "-DNFAIR=4 -DNOREDUCE" if is_fair else "-DSAFETY -DVECTORSZ=16000"
        self._timed(f"gcc -O2 -w {flags} -o pan pan.c")
        text, seconds = self._timed("./pan -a -f" if is_fair else "./pan -m100000", repeats=3)
        errors = re.search(r"errors: (\d+)", text)
        states = re.search(r"(\d+) states, stored", text)
        if not errors or not states or "too small" in text:
            sys.exit(f"{model}: {text}")
        return "holds" if errors[1] == "0" else "fails", int(states[1]), seconds


def verdict_of(result: dict[str, Any]) -> str:
    return "fails" if result["found"] else "holds" if result["exhaustive"] else "cut short"


def print_searches(bench: Bench, searches: dict[str, tuple[str, str]], is_fair: bool) -> None:
    print("\n| Search | Result | States | Seconds | SPIN's states | SPIN's seconds |\n"
          "|---|---|---|---|---|---|")
    for name, (options, model) in searches.items():
        result, seconds = bench.locus(f"explore --seed 1 {options}", repeats=3)
        beside = " |"
        if model:
            verdict, states, own_seconds = bench.spin(model, is_fair)
            if verdict != verdict_of(result):
                sys.exit(f"{name}: SPIN says that it {verdict}, and Locus does not")
            beside = f"{states:,} | {own_seconds:.2f}"
        print(f"| {name} | {verdict_of(result)} | {result['states']:,} | {seconds:.2f} "
              f"| {beside} |", flush=True)


def print_hunts(bench: Bench) -> None:
    print("\n| Hunt | Found, of 10 seeds | Tries: median | most | Seconds: median | most |\n"
          "|---|---|---|---|---|---|")
    for name, options in HUNTS.items():
        hunts = [bench.locus(f"hunt --tries 1000000 --seed {seed} {options}") for seed in range(10)]
        tries = [result["tries"] for result, _ in hunts]
        seconds = [it for _, it in hunts]
        print(f"| {name} | {sum(result['found'] for result, _ in hunts)} "
              f"| {statistics.median(tries):,.0f} | {max(tries):,} "
              f"| {statistics.median(seconds):.1f} | {max(seconds):.1f} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(sys.argv[1], folder)
        print_searches(bench, ENDLESS, is_fair=True)
        print_searches(bench, SEARCHES, is_fair=False)
        print_hunts(bench)


if __name__ == "__main__":
    main()
