"""Runs Locus and its peers, and measures one run of each."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "build" / "peers"
SIDE = 316


@dataclass(frozen=True)
class Measurement:
    """`work` is in messages or updates, and `seconds` leaves out setting up."""

    work: float
    seconds: float
    peak_bytes: int = 0

    @property
    def rate(self) -> float:
        if self.seconds <= 0:
            sys.exit("the time to set up varied by more than a run took; try an idle machine")
        return self.work / self.seconds


def run(*command: str) -> tuple[str, int]:
    """The command's output and its peak memory."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return output, usage.ru_maxrss * 1024


def locus(arguments: str) -> tuple[dict[str, Any], int]:
    output, peak = run(str(ROOT / "build" / "locus"), *arguments.split(), "--seed", "1", "--json")
    return json.loads(output), peak


def timed_iterations(arguments: str, iterations: int) -> tuple[dict[str, Any], float, int]:
    """The result, the seconds beyond those of a run without iterations, and the peak memory."""
    idle, _ = locus(f"{arguments} --iterations 0")
    result, peak = locus(f"{arguments} --iterations {iterations}")
    return result, result["wall_s"] - idle["wall_s"], peak


def locus_mix(graph: str, rounds: int, options: str, threads: int = 1) -> Measurement:
    result, seconds, peak = timed_iterations(
        f"run --protocol mix --check none --graph {graph} {options} --threads {threads}", rounds
    )
    return Measurement(result["messages"]["protocol"], seconds, peak)


def locus_chain(protocol: str, model: str, iterations: int) -> Measurement:
    samples = 64
    _, seconds, _ = timed_iterations(
        f"sample --graph torus:{SIDE}x{SIDE} --model {model} --protocol {protocol} "
        f"--samples {samples} --engine lockstep --threads 1",
        iterations,
    )
    return Measurement(SIDE * SIDE * samples * iterations, seconds)


def locus_command(arguments: str) -> Measurement:
    result, peak = locus(arguments)
    return Measurement(1, result["wall_s"], peak)


@cache
def locus_checksum(side: int, rounds: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        locus(f"run --protocol mix --graph torus:{side}x{side} --iterations {rounds} "
              f"--jitter 500us --out {folder}/outputs.csv")
        outputs = Path(folder, "outputs.csv").read_text().splitlines()[1]
    return sum(map(int, outputs.split(","))) % 2**32


def peer_mix(rounds: int, *command: str, side: int = SIDE) -> Measurement:
    output, peak = run(*command)
    seconds, checksum = output.split()
    if int(checksum) != locus_checksum(side, rounds):
        sys.exit(f"{command[0]} and Locus disagree on the outputs of mix")
    return Measurement(4 * side * side * rounds, float(seconds), peak)


def ns3_mix(side: int, rounds: int, loss: float = 0) -> Measurement:
    return peer_mix(rounds, str(PEERS / "ns3_mix"), str(side), str(rounds), str(loss), side=side)


def simgrid() -> Measurement:
    rounds = 3
    settings = ["network/model:Constant", "contexts/factory:raw", "contexts/stack-size:16",
                "contexts/guard-size:0"]
    return peer_mix(rounds, str(PEERS / "simgrid_mix"), str(SIDE), str(rounds),
                    *(f"--cfg={setting}" for setting in settings), "--log=root.thres:critical")


def erlang(schedulers: int = 1, delay_ms: int = 0, jitter_ms: int = 0) -> Measurement:
    rounds = 10 if delay_ms else 20
    return peer_mix(rounds, "erl", "+S", f"{schedulers}:{schedulers}", "+P", "2000000", "-noshell",
                    "-pa", str(PEERS), "-run", "mix", "main",
                    *map(str, (SIDE, rounds, delay_ms, jitter_ms)))


def graph_tool(model: str) -> Measurement:
    sweeps = 20
    # Debian's Python, for which its package is built.
    script = ROOT / "benchmarks" / "peers" / "graph_tool_glauber.py"
    output, _ = run("/usr/bin/python3", str(script), model, str(SIDE), str(sweeps))
    return Measurement(SIDE * SIDE * sweeps, float(output))
