"""The notebook functions against answers known by hand. Run by sampler_test.cpp."""

import math
import pathlib
import tempfile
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

    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return folder.name

    def lists_model(self, text):
        path = pathlib.Path(self.folder(), "lists.txt")
        path.write_text(text, encoding="utf-8")
        return f"list-coloring:lists={path}"

    def test_files_name_the_graphs_own_nodes(self):
        model = self.lists_model("0: 0 1 2\n1: 0\n2: 0\n")
        self.assertEqual(locus.log_z(networkx.Graph([(1, 0), (0, 2)]), model).exact, 2)
        model = self.lists_model("Bod\u00f8,0,1\nMalmo\u0308,0\n")
        self.assertEqual(locus.log_z(networkx.Graph([("Malm\u00f6", "Bod\u00f8")]), model).exact, 1)

    def test_nodes_that_print_alike_stay_apart(self):
        graph = networkx.path_graph([1, "1", "", " a", "b\n"])
        self.assertEqual(locus.log_z(graph, "independent-set", pin={"1": 1}).exact, 3)
        with self.assertRaisesRegex(locus.LocusError, "no vertex named '1'"):
            locus.log_z(graph, self.lists_model("1,0\n"))

    def test_attributes_reach_the_network(self):
        def virtual_ms(graph):
            return locus.sample(graph, "coloring:q=5", seed=1, protocol="luby-glauber",
                                iterations=1, link_delay="latency:ms").report["virtual_ms"]

        base = virtual_ms(networkx.Graph([("a", "b", {"latency": numpy.float64(1)})]))
        self.assertEqual(virtual_ms(networkx.Graph([("a", "b", {"latency": "2 s"})])), 2000 * base)
        with self.assertRaisesRegex(locus.LocusError, "'1,200' has a comma"):
            virtual_ms(networkx.Graph([("a", "b", {"latency": "1,200"})]))

    def test_notes_become_warnings(self):
        with self.assertWarnsRegex(locus.LocusWarning, "self-loops") as caught:
            locus.log_z(networkx.Graph([(0, 0), (0, 1)]), "independent-set")
        self.assertEqual(caught.filename, __file__)
        path = pathlib.Path(self.folder(), "g.txt")
        path.write_text("Our small network\n1 2\n2 3\n")
        with self.assertWarnsRegex(locus.LocusWarning, "line 1 is skipped as a title"):
            locus.log_z(path, "independent-set")

    def test_bounds_come_back_when_the_request_is_not_met(self):
        with self.assertWarnsRegex(locus.LocusWarning, "budget"):
            found = locus.log_z("cycle:100", "ising:beta=0.1", method="sandwich", epsilon=1e-6,
                                budget="200ms", seed=1)
        exact = locus.log_z("cycle:100", "ising:beta=0.1").value
        self.assertTrue(-math.inf < found.low <= exact <= found.high)
        self.assertIn("budget", found.guarantee.reason)

    def test_mistakes(self):
        with self.assertRaisesRegex(locus.LocusError, "unknown option"):
            locus.log_z("path:3", "independent-set", sead=1)
        with self.assertRaisesRegex(ValueError, "2 variables but 1 axes"):
            locus.log_z([((0, 1), [1, 2])])


if __name__ == "__main__":
    unittest.main()
