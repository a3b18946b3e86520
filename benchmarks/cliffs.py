"""Times work that could easily take quadratic time, at a size and at ten times that."""

import random
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from contestants import ROOT

PROTOCOLS = ROOT / "benchmarks" / "protocols"


def contacts(size: int) -> str:
    """Twenty in each round, between random ones of 400 vertices."""
    draw = random.Random(1)
    rows = ("{} {} {}\n".format(row // 20, *draw.sample(range(400), 2)) for row in range(20 * size))
    return "time from to\n" + "".join(rows)


def message_tables(size: int) -> str:
    return "".join(f'[[message]]\nfrom = {i % 2}\nnumber = {i // 2 + 1}\nhold = "1ms"\n'
                   for i in range(size))


#: What N counts, the smaller N, the command, and what makes its FILE.
CLIFFS: list[tuple[str, int, str, Callable[[int], str] | None]] = [
    ("Raft with its checker, entries", 100,
     "run --graph complete:5 --protocol raft --param entries={n} --until {n}00ms", None),
    ("timers of which each cancels another", 4000,
     "run --graph path:1 --protocol {protocols}/cancelling.py --iterations {n}", None),
    ("`mix` under 20 contacts a round, rounds", 250,
     "run --changes {file} --protocol mix --check none --iterations {n}", contacts),
    ("`mix` under `--mobility`, rounds", 100,
     "run --graph geometric:n=300,r=0.05 --mobility speed=0.01,until={n} --protocol mix "
     "--check none --iterations {n}", None),
    ("`--churn` with an invariant, vertices of a cycle", 100,
     "run --graph cycle:{n} --protocol {protocols}/link_counter.py --churn up=200ms,down=50ms "
     "--until 1s --check {protocols}/always_true.py", None),
    ("`[[message]]` tables", 2000,
     "run --graph path:2 --protocol {protocols}/rally.py --iterations {n} --scenario {file}",
     message_tables),
    *((f"`{sampler}` on `simulated`, vertices of a path", 3000,
       "sample --graph path:{n} --model hardcore:lambda=0.5 --engine simulated --protocol "
       + sampler, None) for sampler in ("cftp", "partial-rejection")),
]


def processor_seconds(arguments: list[str]) -> float:
    """Of the whole command, and of the Python that it starts."""
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    subprocess.run([ROOT / "build" / "locus", *arguments, "--seed", "1", "--threads", "1"],
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return so_far() - before


def print_cliffs(repeats: int, row: Callable[[str, str, str], None]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for what, size, command, text_of in CLIFFS:
            seconds = []
            for n in (10 * size, size):
                file = Path(folder, "input")
                file.write_text(text_of(n) if text_of else "")
                arguments = [word.format(n=n, file=file, protocols=PROTOCOLS)
                             for word in command.split()]
                seconds.append(statistics.median(processor_seconds(arguments)
                                                 for _ in range(repeats)))
            row(f"{what}: {10 * size:,} against {size:,}",
                f"{seconds[0]:.2f} s and {seconds[1]:.2f} s", f"{seconds[0] / seconds[1]:.3g}×")
