"""The notebook functions against answers known by hand. Run by notebook_test.cpp."""

import math
import unittest

import networkx
import numpy

import locus


class Notebook(unittest.TestCase):
    def test_columns_follow_the_graphs_own_vertices(self):
        graph = networkx.Graph([("leaf a", (0, "hub")), ((0, "hub"), 7)])
        graph.add_node("alone")
        found = locus.marginals(graph, "independent-set")
        self.assertEqual(found.variables, ["leaf a", (0, "hub"), 7, "alone"])
        numpy.testing.assert_allclose(found.values[:, 1], [2 / 5, 1 / 5, 2 / 5, 1 / 2])
        pinned = locus.marginals(graph, "independent-set", pin={(0, "hub"): 1})
        numpy.testing.assert_allclose(pinned.values[:, 1], [0, 1, 0, 1 / 2])

    def test_a_matchings_columns_are_edges(self):
        graph = networkx.Graph([("c", "d"), ("a", "b"), ("b", "c")])
        found = locus.marginals(graph, "matching")
        by_edge = {frozenset(edge): row[1] for edge, row in zip(found.variables, found.values)}
        self.assertAlmostEqual(by_edge[frozenset("bc")], 1 / 5)
        self.assertAlmostEqual(by_edge[frozenset("ab")], 2 / 5)
        self.assertEqual(locus.log_z(graph, "matching", pin={("b", "c"): 1}).exact, 1)

    def test_factors_keep_their_axes(self):
        factors = [((1, 0), numpy.array([[1, 2], [3, 4], [5, 6]]))]
        numpy.testing.assert_allclose(locus.marginals(factors).values * 21,
                                      [[9, 12, 0], [3, 7, 11]])
        self.assertAlmostEqual(locus.log_z(factors).value, math.log(21))
        drawn = locus.sample(factors, samples=2000, seed=1)
        self.assertAlmostEqual((drawn.values[:, 1] == 2).mean(), 11 / 21, delta=0.05)

    def test_samples_replay_and_carry_their_guarantee(self):
        def draw(**options):
            return locus.sample(networkx.cycle_graph(5), "coloring:q=9", 4, seed=3, **options)

        self.assertIn(draw().guarantee.kind, ("exact", "bounded"))
        numpy.testing.assert_array_equal(draw().values, draw(loss="20%").values)

    def test_no_solution(self):
        triangle = networkx.complete_graph(3)
        self.assertEqual(locus.log_z(triangle, "coloring:q=2").value, -math.inf)
        with self.assertRaises(locus.LocusError) as refusal:
            locus.sample(triangle, "coloring:q=2")
        self.assertEqual(refusal.exception.status, 3)

    def test_mistakes(self):
        with self.assertRaisesRegex(locus.LocusError, "unknown option"):
            locus.log_z("path:3", "independent-set", sead=1)
        with self.assertRaisesRegex(ValueError, "2 variables but 1 axes"):
            locus.log_z([((0, 1), [1, 2])])


if __name__ == "__main__":
    unittest.main()
