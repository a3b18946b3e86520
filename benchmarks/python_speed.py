"""Protocols in Python against SimPy and a bare loop, all on Debian's interpreter."""

import os
from collections.abc import Callable
from functools import partial

from contestants import ROOT, Measurement, run, timed_iterations

PYTHON = "/usr/bin/python3"
FOLDER = ROOT / "benchmarks"
HOPS = 300_000
ROUNDS = 1000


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


def on_one_core(contestant: Callable[[], Measurement]) -> Measurement:
    """Locus and Python must then take turns, as they do in a sweep that fills the machine."""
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

    ring, mix = partial(ring_in, "ring.py"), partial(mix_in, "mix.py")
    return {
        "ring": ring,
        "ring on one core": partial(on_one_core, ring),
        "ring as a coroutine": partial(ring_in, "ring_sequential.py"),
        "simpy": partial(peer, "simpy_ring.py", HOPS),
        "mix": mix,
        "mix on one core": partial(on_one_core, mix),
        "mix as a coroutine": partial(mix_in, "mix_sequential.py"),
        "loop": partial(peer, "loop_mix.py", ROUNDS),
    }
