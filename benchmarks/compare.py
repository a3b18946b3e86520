"""Prints the table of docs/performance.md. scripts/benchmark prepares the peers and calls this."""

import argparse
import statistics
import sys
from collections.abc import Callable
from functools import partial

from cliffs import print_cliffs
from contestants import (SIDE, Measurement, erlang, graph_tool, locus_chain, locus_command,
                         locus_mix, ns3_mix, simgrid)
from python_speed import python_contestants

SMALL = f"torus:{SIDE}x{SIDE}"
LARGE = "torus:1000x1000"
DELAYS = "--delay 5ms --jitter 4ms"
# A limit on messages is kept in order of time, which takes an event for each.
EVENTS = f"{DELAYS} --max-messages 1000000000"
LOSSY = f"{DELAYS} --loss 10%"
COLOURING = f"sample --graph {LARGE} --model coloring:q=16 --protocol luby-glauber --threads"

Contestants = dict[str, Callable[[], Measurement]]


def millions(rate: float) -> str:
    """Three digits, and no exponent."""
    return f"{float(f'{rate / 1e6:.3g}'):,g}"


class Table:
    def __init__(self, repeats: int) -> None:
        self.repeats = repeats
        self.medians: dict[str, Measurement] = {}

    def measure(self, contestants: Contestants) -> None:
        """They take turns, so that a busy moment of the machine's costs them all alike."""
        runs: dict[str, list[Measurement]] = {name: [] for name in contestants}
        for _ in range(self.repeats):
            for name, contestant in contestants.items():
                runs[name].append(contestant())
        for name, results in runs.items():
            self.medians[name] = Measurement(
                results[0].work,
                statistics.median(result.seconds for result in results),
                statistics.median_low(result.peak_bytes for result in results),
            )

    def row(self, what: str, figures: str, ratio: str) -> None:
        print(f"| {what} | {figures} | {ratio} |", flush=True)

    def compare(self, what: str, first: str, second: str) -> None:
        ours, theirs = self.medians[first].rate, self.medians[second].rate
        self.row(what, f"{millions(ours)} and {millions(theirs)} million a second",
                 f"{ours / theirs:.3g}×")


def peers(table: Table) -> None:
    table.measure({
        "direct": partial(locus_mix, SMALL, 200, DELAYS),
        "simgrid": simgrid,
        "erlang": erlang,
        "events": partial(locus_mix, SMALL, 30, EVENTS),
        "lossy": partial(locus_mix, SMALL, 20, LOSSY),
    })
    table.compare("`simulated` against SimGrid", "direct", "simgrid")
    table.compare("`simulated` against Erlang, which has no delays", "direct", "erlang")
    table.compare("`simulated`, made to use events, against SimGrid", "events", "simgrid")
    table.compare("`simulated` with 10% loss, against SimGrid without", "lossy", "simgrid")


def ns3(table: Table) -> None:
    table.measure({
        "direct": partial(locus_mix, SMALL, 200, DELAYS),
        "ns-3": partial(ns3_mix, SIDE, 10),
        "events": partial(locus_mix, SMALL, 30, EVENTS),
        "lossy": partial(locus_mix, "torus:100x100", 100, LOSSY),
        "lossy ns-3": partial(ns3_mix, 100, 100, loss=0.1),
        "lossless ns-3": partial(ns3_mix, 100, 100),
    })
    table.compare("`simulated` against ns-3", "direct", "ns-3")
    table.compare("`simulated`, made to use events, against ns-3", "events", "ns-3")
    table.compare("10% loss on `torus:100x100`, against ns-3", "lossy", "lossy ns-3")
    table.compare("10% loss on `torus:100x100`, against ns-3 without", "lossy", "lossless ns-3")


def memory(table: Table) -> None:
    """One run each is enough, since the peak hardly varies."""
    for what, options in (("without loss", DELAYS), ("with 10% loss", LOSSY)):
        peak = locus_command(f"run --protocol mix --check none --graph {LARGE} {options} "
                             "--iterations 6 --threads 2").peak_bytes
        table.row(f"`simulated` on 10⁶ vertices and two threads, {what}",
                  f"{peak / 1e6:.0f} bytes a vertex", "")


def shapes(table: Table) -> None:
    graphs = {SMALL: 200, "regular:n=100000,d=6": 100, "complete:1000": 60, "star:100000": 300}
    table.measure({graph: partial(locus_mix, graph, rounds, DELAYS)
                   for graph, rounds in graphs.items()})
    for graph in list(graphs)[1:]:
        table.compare(f"`{graph}` against the torus", graph, SMALL)


def samplers(table: Table) -> None:
    table.measure({
        "chromatic": partial(locus_chain, "chromatic", "ising:beta=0.2", 200),
        "ising": partial(graph_tool, "ising"),
        "metropolis": partial(locus_chain, "local-metropolis", "coloring:q=16", 150),
        "potts": partial(graph_tool, "potts"),
        "one": partial(locus_command, f"{COLOURING} 1"),
        "two": partial(locus_command, f"{COLOURING} 2"),
    })
    table.compare("`chromatic` against graph-tool, Ising updates", "chromatic", "ising")
    table.compare("`local-metropolis` proposals against graph-tool's Potts updates",
                  "metropolis", "potts")
    one, two = table.medians["one"].seconds, table.medians["two"].seconds
    table.row("a colouring of 10⁶ vertices, two threads against one",
              f"{two:.2f} s and {one:.2f} s", f"{one / two:.3g}×")


def scale(table: Table) -> None:
    engines = {"simulated": (DELAYS, 40), "lockstep": ("--engine lockstep", 40)}
    table.measure({
        **{f"{engine} {graph}": partial(locus_mix, graph, rounds * factor, options)
           for engine, (options, rounds) in engines.items()
           for graph, factor in ((SMALL, 4), (LARGE, 1))},
        "two": partial(locus_mix, LARGE, 40, DELAYS, threads=2),
        "actors": partial(locus_mix, LARGE, 40, "--engine actors", threads=2),
    })
    medians = table.medians
    table.compare("`simulated` on 10⁶ vertices, two threads against one", "two",
                  f"simulated {LARGE}")
    for engine in engines:
        small, large = medians[f"{engine} {SMALL}"], medians[f"{engine} {LARGE}"]
        rounds = [4e3 * SIDE * SIDE / small.rate, 4e9 / large.rate]
        table.row(f"`{engine}`, a round on 10⁶ against 10⁵ vertices",
                  f"{rounds[1]:.0f} ms and {rounds[0]:.1f} ms", f"{rounds[1] / rounds[0]:.3g}×")
        table.row(f"`{engine}`, memory on 10⁶ against 10⁵ vertices",
                  f"{large.peak_bytes / 1e6:.0f} MB and {small.peak_bytes / 1e6:.0f} MB",
                  f"{large.peak_bytes / small.peak_bytes:.3g}×")
    table.row("`actors` on 10⁶ vertices and two threads",
              f"{medians['actors'].peak_bytes / 1e6:.0f} bytes a vertex, "
              f"{millions(medians['actors'].rate)} million a second", "")


def actors(table: Table) -> None:
    table.measure({
        "one": partial(locus_mix, SMALL, 50, "--engine actors"),
        "erlang": erlang,
        "two": partial(locus_mix, SMALL, 50, "--engine actors", threads=2),
        "delays": partial(locus_mix, SMALL, 30, f"--engine actors {DELAYS}", threads=2),
        "send_after": partial(erlang, schedulers=2, delay_ms=5, jitter_ms=4),
    })
    table.compare("`actors` against Erlang, both without delays", "one", "erlang")
    table.compare("`actors` on two threads, against one", "two", "one")
    table.compare("`actors` with delays, against Erlang with `send_after`, two threads each",
                  "delays", "send_after")


def python(table: Table) -> None:
    table.measure(python_contestants())
    table.compare("Python events on a ring of 5, against SimPy", "ring", "simpy")
    table.compare("Python `mix` on `lockstep`, against a bare loop", "mix", "loop")
    table.compare("that ring as a coroutine, against its handlers", "ring as a coroutine", "ring")
    table.compare("that `mix` as a coroutine, against its handlers", "mix as a coroutine", "mix")
    ours, old = table.medians["hunt"].rate, table.medians["hunt of 0.2.0"].rate
    table.row("tries of `hunt` on Raft, against release 0.2.0",
              f"{ours:.0f} and {old:.0f} a second", f"{ours / old:.3g}×")


def cliffs(table: Table) -> None:
    print_cliffs(table.repeats, table.row)


def main() -> None:
    usual = [peers, ns3, actors, memory, python]
    every = [*usual, shapes, samplers, scale, cliffs]
    parts = {"usual": usual, "all": every, **{part.__name__: [part] for part in every}}
    parser = argparse.ArgumentParser(prog="scripts/benchmark")
    parser.add_argument("part", nargs="?", choices=list(parts), default="usual",
                        help="usual, the default, is peers, ns3, actors, memory and python")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each contestant")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        sys.exit("--repeats must be at least 1")
    print("| what | medians | ratio |\n|---|---|---|", flush=True)
    for part in parts[arguments.part]:
        part(Table(arguments.repeats))


if __name__ == "__main__":
    main()
