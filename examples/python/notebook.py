"""Sampling and counting from a notebook. It needs NumPy, networkx, and the program on the PATH.

PYTHONPATH=python python3 examples/python/notebook.py
"""

import networkx  # type: ignore[import]
import numpy

import locus

# %% Proper colourings of a networkx graph
graph = networkx.petersen_graph()
drawn = locus.sample(graph, "coloring:q=8", samples=500, seed=1)
print("colourings:", drawn.values.shape, drawn.guarantee.kind)
assert all((drawn.values[:, u] != drawn.values[:, v]).all() for u, v in graph.edges)

# %% How many there are with three colours
counted = locus.log_z(graph, "coloring:q=3")
print("3-colourings:", counted.exact, counted.guarantee.kind)

# %% A model of your own: a chain of three variables that like to agree
agree = numpy.array([[2.0, 1.0], [1.0, 2.0]])
factors = [((0,), numpy.array([1.0, 3.0])), ((0, 1), agree), ((1, 2), agree)]
print("marginals:", locus.marginals(factors).values[:, 1].round(3))
print("given the last is 0:", locus.marginals(factors, pin={2: 0}).values[:, 1].round(3))
