"""graph-tool's Glauber dynamics on a torus, on one thread.

Usage: graph_tool_glauber.py ising|potts SIDE SWEEPS. Prints the seconds that the sweeps took.
"""

import sys
import time

import numpy
from graph_tool import openmp_set_num_threads
from graph_tool.dynamics import IsingGlauberState, PottsGlauberState
from graph_tool.generation import lattice

COLOURS = 16


def main() -> None:
    model, side, sweeps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    openmp_set_num_threads(1)
    graph = lattice([side, side], periodic=True)
    if model == "ising":
        state = IsingGlauberState(graph, beta=0.2)
    else:
        # So strong a repulsion that the states are colourings.
        state = PottsGlauberState(graph, -30.0 * numpy.eye(COLOURS))
    start = time.perf_counter()
    state.iterate_async(niter=sweeps * side * side)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
