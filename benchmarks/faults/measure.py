"""measure.py PROGRAM PLUGINS: what addressed messages, changes and uplinks cost."""

import json
import os
import statistics
import subprocess
import sys
from typing import Any


def run(options: str, plugin: str = "partners") -> tuple[dict[str, Any], float, float]:
    """The result, the seconds of processor time and the peak megabytes."""
    command = [sys.argv[1], "run", "--protocol", f"{sys.argv[2]}/{plugin}.so",
               "--ids", "sequential", "--seed", "1", "--threads", "1", "--json", *options.split()]
    child = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert child.stdout is not None
    result = json.load(child.stdout)
    usage = os.wait4(child.pid, 0)[2]
    assert result.get("status") == "complete", result
    return result, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def gossip() -> None:
    rates = []
    for words, uplinks in ("without uplinks", ""), ("with uplinks", "--uplink 1mbit"):
        runs = [run(f"--graph regular:n=100000,d=16 --delay 20ms --jitter 10ms {uplinks}", "gossip")
                for _ in range(3)]
        seconds = statistics.median(time for _, time, _ in runs)
        rates.append(runs[0][0]["messages"]["protocol"] / seconds)
        print(f"gossip among 100,000 vertices, {words}: {rates[-1] / 1e6:.2f} million messages "
              f"a second ({rates[-1] / rates[0]:.2f} times), {runs[0][2]:.0f} MB")


def main() -> None:
    gossip()
    for words, loss in ("without loss", ""), ("with 1% loss", "--loss 1%"):
        # Each writes to ten and is written to by ten.
        megabytes = run(f"--graph cycle:100000 --reach all --param partners=10 {loss}")[2]
        print(f"100,000 vertices with 20 partners each, {words}: {megabytes:.0f} MB")
    costs = []
    for seconds in 10, 100:
        runs = [run(f"--graph torus:100x100 --churn up=1s,down=1s --until {seconds}s")
                for _ in range(3)]
        costs.append((runs[0][0]["changes"], statistics.median(time for _, time, _ in runs)))
    (few, short), (many, long) = costs
    print(f"{many:,} changes against {few:,} ({many / few:.1f} times): "
          f"{long:.2f} s against {short:.2f} s ({long / short:.1f} times)")


if __name__ == "__main__":
    main()
