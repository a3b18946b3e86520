"""locus.run, with protocols that are defined where they are used."""

import contextlib
import html
import http
import io
import pathlib
import re
import tempfile
import threading
import unittest

import networkx
import numpy
from support import Flood, Least, agree, script

import locus


class Echo(locus.Vertex):
    def step(self, inbox):
        self.output = self.input
        self.halt()


class Running(unittest.TestCase):
    def test_outputs_are_by_the_graphs_own_nodes(self):
        graph = networkx.path_graph([(0, "a"), 1, "1", "b=c"])
        run = locus.run(graph, Flood, root="1", loss="20%", seed=1,
                        measure=lambda graph, outputs, now: {"told": sum(map(bool, outputs))})
        self.assertEqual(run.outputs, {(0, "a"): ["hello", 2], 1: ["hello", 1],
                                       "1": ["hello", 0], "b=c": ["hello", 1]})
        self.assertEqual((run.rounds, run.messages, run.measures), (2, 6, {"told": 4}))
        self.assertGreater(run.packets, run.messages)

    def test_outputs_of_a_generator_a_file_and_a_vertex_that_joins(self):
        self.assertEqual(locus.run("path:3", "bfs", root=2).outputs, {0: 2, 1: 1, 2: 0})
        with tempfile.TemporaryDirectory() as folder:
            edges, changes = pathlib.Path(folder, "g.edges"), pathlib.Path(folder, "changes.txt")
            edges.write_text("ann =bob\n=bob eve\n")
            self.assertEqual(locus.run(edges, "bfs", root="eve").outputs,
                             {"ann": 2, "=bob": 1, "eve": 0})
            changes.write_text("1 join new 2\n")
            for graph in ("path:3", networkx.path_graph(3)):
                run = locus.run(graph, "bfs", changes=changes, check="none")
                self.assertEqual(run.outputs, {0: 0, 1: 1, 2: 2, "new": 3})

    def test_more_outputs_than_the_json_holds(self):
        class Texts(locus.Vertex):
            def step(self, inbox):
                self.output = ["7", 7, "", None, "-x", "'=", "[1]", [1]][self.id % 8]
                self.halt()

        run = locus.run("star:100001", Texts, ids="sequential")
        self.assertNotIn("outputs", run.report)
        self.assertEqual(len(run.outputs), 100001)
        self.assertEqual([run.outputs[v] for v in range(8)],
                         ["7", 7, "", None, "-x", "'=", "[1]", [1]])

    def test_inputs_and_params_arrive(self):
        separator = "/"

        class Both(locus.Vertex):
            def step(self, inbox):
                self.output = self.input + separator + self.params["k"]
                self.halt()

        for size in (2, 1001):
            inputs = {v: f'"{v}", =é' for v in range(size)}
            run = locus.run(f"path:{size}", Both, inputs=inputs, params={"k": 3})
            self.assertEqual(run.outputs, {v: text + "/3" for v, text in inputs.items()})

    def test_values_land_at_their_nodes(self):
        def inputs_at(nodes, **options):
            return list(locus.run(networkx.path_graph(nodes), Echo, **options).outputs.values())

        for nodes in ([2, 1, 0], [(0, 1), -1, 0.5], [1, "1", 2], ["a=b", "a", "b"]):
            with self.subTest(nodes):
                self.assertEqual(inputs_at(nodes, inputs={nodes[0]: "x", nodes[1]: None}),
                                 ["x", "", ""])
                self.assertEqual(inputs_at(nodes, inputs=[4, 5, 6]), ["4", "5", "6"])
                ids = dict(reversed(list(zip(nodes, [1, 2, 0]))))
                leaders = locus.run(networkx.path_graph(nodes), "leader", ids=ids).outputs
                self.assertEqual(leaders[nodes[1]], 1)
        huge, long = inputs_at([0, 1], inputs=[10**5000, "x" * 200_000])
        self.assertEqual((huge, len(long)), ("1" + "0" * 5000, 200_000))
        stop = {"kind": "stop", "vertex": 0, "round": numpy.int64(0), "reaches": "12"}
        heard = locus.run("complete:13", Least, inputs=["a"] + ["b"] * 12, faults=stop).outputs
        self.assertEqual([v for v in heard if heard[v] == "a"], [12])

    def test_a_file_that_changes_later_changes_no_result(self):
        with tempfile.TemporaryDirectory() as folder:
            edges = pathlib.Path(folder, "g.edges")
            edges.write_text("ann bob\n")
            run = locus.run(edges, "bfs")
            edges.write_text("eve ann\nann bob\n")
            self.assertEqual(run.outputs, {"ann": 0, "bob": 1})
            self.assertRaisesRegex(locus.LocusError, "has changed since", run.page)

    def test_faults_as_dicts_leave_messages_their_classes(self):
        class Voter(locus.Vertex):
            def on_start(self):
                self.broadcast(http.HTTPStatus.OK)

            def on_message(self, port, message):
                self.output = message.name

        run = locus.run("path:3", Voter, faults=[{"kind": "stop", "vertex": 2}])
        self.assertEqual(run.outputs[0], "OK")

    def test_classes_of_a_script_travel_in_messages_and_outputs(self):
        cell = """import dataclasses, enum, locus, typing
class Kind(enum.Enum): ASK = 1
class Vote(typing.NamedTuple):
    kind: Kind
    def name(self): return self.kind.name
@dataclasses.dataclass(frozen=True, slots=True)
class Ballot:
    vote: Vote
class Mine(locus.Vertex):
    def on_start(self): self.broadcast(Ballot(Vote(Kind.ASK)))
    def on_message(self, port, ballot): self.output = {7: ballot, 8: ballot.vote.name()}
right = lambda graph, outputs: outputs[0] == {7: Ballot(Vote(Kind.ASK)), 8: "ASK"}
print(locus.run("path:2", Mine, check=right).outputs[0])
"""
        self.assertEqual(script(cell).strip(), "{'7': {'vote': ['ASK']}, '8': 'ASK'}")

    def test_what_a_class_uses_comes_along_as_it_is_now(self):
        cell = ("import functools, helper, locus\n"
                "from random import randrange\n"
                "helper.ROUNDS = 5\n"
                "@functools.cache\n"
                "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
                "class Mine(locus.Vertex):\n"
                "    def step(self, inbox):\n"
                "        self.output = [helper.rounds(), fib(60), randrange(2**60)]\n"
                "        self.halt()\n"
                "one, other = (locus.run('path:1', Mine).outputs[0] for _ in 'ab')\n"
                "print(one[:2], one == other)\n")
        self.assertEqual(script(cell, helper="ROUNDS = 1\ndef rounds(): return ROUNDS"),
                         "[5, 1548008755920] False\n")

    def test_a_failed_check_raises_and_keeps_the_run(self):
        stop = {"kind": "stop", "vertex": "a", "round": 0, "reaches": ["b"]}
        with self.assertRaisesRegex(locus.RunFailed, "they disagree") as caught:
            locus.run(networkx.complete_graph("abc"), Least, inputs=dict(zip("abc", "xyz")),
                      check=agree, faults=[stop])
        self.assertEqual(caught.exception.run.outputs, {"a": None, "b": "x", "c": "y"})
        self.assertIs(caught.exception.run.valid, False)

    def test_an_exception_shows_its_line_and_prints_are_passed_on(self):
        class Broken(locus.Vertex):
            def step(self, inbox):
                print("about to divide")
                self.output = 1 / self.round

        printed = io.StringIO()
        with self.assertRaisesRegex(locus.RunFailed, r"(?s)ZeroDivision.*1 / self.round"):
            with contextlib.redirect_stderr(printed):
                locus.run("path:2", Broken)
        self.assertIn("about to divide", printed.getvalue())
        self.assertNotIn("ZeroDivision", printed.getvalue())

    def test_the_replay_is_of_the_same_run(self):
        run = locus.run("cycle:5", Flood, loss="30%")
        self.assertIn(str(run.seed), run.page())
        shown = run._repr_html_()
        self.assertEqual(shown.count("<"), 2)
        self.assertIn("<script", html.unescape(shown))

    def test_mistakes_in_the_call(self):
        lock = threading.Lock()
        for error, words, protocol, options in [
                (TypeError, "the class itself", Flood(), {}),
                (TypeError, "cannot be copied", Flood, {"check": lambda *_: lock.locked()}),
                (TypeError, "either a named", Flood, {"check": "flood", "invariant": agree}),
                (TypeError, "not both", Flood, {"param": {"a": 1}, "params": {"b": 1}}),
                (ValueError, "3 values for 2", Flood, {"inputs": [1, 2, 3]}),
                (ValueError, "a comma", Flood, {"each_input": [(0, 1)]}),
                (ValueError, "no vertex 7", Flood, {"root": 7}),
                (locus.LocusError, "--los", Flood, {"los": "5%"})]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                locus.run(networkx.path_graph(2), protocol, **options)

    def test_a_class_that_is_in_no_file_and_is_defined_again(self):
        cell = ("class Mine(locus.Vertex):\n"
                "    def step(self, inbox):\n"
                "        self.output = helper.twice({})\n"
                "        self.halt()\n"
                "print(locus.run('path:1', Mine).outputs)\n")
        self.assertEqual(script("import helper, locus\n" + cell.format(1) + cell.format(2),
                                helper="def twice(x): return 2 * x"), "{0: 2}\n{0: 4}\n")


class Manual(unittest.TestCase):
    def test_the_pages_examples_do_as_it_says(self):
        page = pathlib.Path(__file__).parents[2].joinpath("docs/notebooks.md").read_text("utf-8")
        cells = "".join(re.findall(r"(?s)```python\n(.*?)```", page))
        printed = script(cells + "try: test_flood_survives_a_stop()\n"
                                 "except AssertionError as failure: print(failure)")
        self.assertIn("FAULT stop 0 in round 0", printed)


class Standstill(unittest.TestCase):
    def test_a_vertex_that_is_left_alone_does_not_hold_up_the_clock_for_ever(self):
        with self.assertRaisesRegex(locus.RunFailed, "time stands still"):
            locus.run("path:2", "flood", until="1s", check="none",
                      faults=[{"kind": "stop", "vertex": 0, "round": 0}])


if __name__ == "__main__":
    unittest.main()
