"""Protocols in Python against SimPy and a bare loop, all on Debian's interpreter."""

import os
import resource
from collections.abc import Callable
from functools import partial
from pathlib import Path

from contestants import PEERS, ROOT, Measurement, run, timed_iterations

PYTHON = "/usr/bin/python3"
FOLDER = ROOT / "benchmarks"
HOPS = 300_000
ROUNDS = 1000
TRIES = 1000


def locus_python(name: str, options: str, iterations: int) -> Measurement:
    os.environ["LOCUS_PYTHON"] = PYTHON
    protocol = os.path.relpath(FOLDER / "protocols" / name)
    result, seconds, _ = timed_iterations(
        f"run --protocol {protocol} {options} --threads 1 --max-rounds {iterations + 1}",
        iterations)
    return Measurement(result["messages"]["protocol"], seconds)


def peer(name: str, size: int) -> Measurement:
    output, _ = run(PYTHON, "-B", str(FOLDER / "peers" / name), str(size))
    messages, seconds = map(float, output.split())
    return Measurement(messages, seconds)


def hunt(program: Path) -> Measurement:
    """By the processor time of the whole command, with its Python."""
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    os.environ["LOCUS_PYTHON"] = PYTHON
    before = spent()
    run(str(program), *f"hunt --graph complete:5 --protocol raft --until 2s --tries {TRIES} "
                       f"--seed 1 --threads {len(os.sched_getaffinity(0))}".split())
    return Measurement(TRIES, spent() - before)


def on_one_core(contestant: Callable[[], Measurement]) -> Measurement:
    """As in a sweep that fills the machine."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        return contestant()
    finally:
        os.sched_setaffinity(0, cores)


def python_contestants() -> dict[str, Callable[[], Measurement]]:
    def ring_in(name: str) -> Measurement:
        return locus_python(name, "--graph cycle:5 --engine simulated", HOPS)

    def mix_in(name: str) -> Measurement:
        return locus_python(name, "--graph torus:25x40 --ids sequential --engine lockstep", ROUNDS)

    def alone(contestant: Callable[[str], Measurement], name: str) -> Callable[[], Measurement]:
        return partial(on_one_core, partial(contestant, name))

    return {
        "ring": alone(ring_in, "ring.py"),
        "ring as a coroutine": alone(ring_in, "ring_sequential.py"),
        "simpy": partial(peer, "simpy_ring.py", HOPS),
        "mix": alone(mix_in, "mix.py"),
        "mix as a coroutine": alone(mix_in, "mix_sequential.py"),
        "loop": partial(peer, "loop_mix.py", ROUNDS),
        "hunt": partial(hunt, ROOT / "build/locus"),
        "hunt of 0.2.0": partial(hunt, PEERS / "0.2.0/build/locus"),
    }
