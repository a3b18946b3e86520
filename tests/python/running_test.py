"""locus.run, hunt and explore, with protocols that are defined where they are used."""

import contextlib
import dataclasses
import html
import io
import pathlib
import re
import subprocess
import sys
import tempfile
import threading
import unittest

import networkx
import numpy

import locus

GREETING = "hello"


class Flood(locus.Vertex):
    def step(self, inbox):
        if self.is_root or any(inbox):
            self.output = [GREETING, self.round]
            self.broadcast(GREETING)
            self.halt()


class Least(locus.Vertex):
    """Agrees on the least input, unless a vertex stops while it tells the others."""

    def step(self, inbox):
        if self.round == 0:
            self.broadcast(self.input)
        else:
            self.output = min([self.input, *filter(None, inbox)])
            self.halt()


class Echo(locus.Vertex):
    def step(self, inbox):
        self.output = self.input
        self.halt()


class Hearing(locus.Vertex):
    def on_start(self):
        self.broadcast("hi")

    def on_message(self, port, message):
        self.output = 1


def agree(graph, outputs):
    assert len({outputs[v] for v in graph.correct}) == 1, "they disagree"


@dataclasses.dataclass
class Coin:
    side: int = 0


def script(text, **files):
    """Runs the text as a notebook runs a cell: no file holds it."""
    with tempfile.TemporaryDirectory() as folder:
        for name, source in files.items():
            path = pathlib.Path(folder, name + ".py")
            path.parent.mkdir(exist_ok=True)
            path.write_text(source)
        return subprocess.run([sys.executable, "-c", text], cwd=folder, text=True,
                              stdout=subprocess.PIPE, check=True).stdout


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
        run = locus.run("star:100001", "bfs", engine="lockstep")
        self.assertNotIn("outputs", run.report)
        self.assertEqual((run.outputs[0], run.outputs[100000], len(run.outputs)), (0, 1, 100001))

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


class Searching(unittest.TestCase):
    def test_both_searches_find_a_stop_and_replay_it(self):
        graph = networkx.complete_graph("abc")
        for search in (locus.hunt, locus.explore):
            with self.subTest(search.__name__):
                result = search(graph, Least, check=agree, faults=["stop"], each_input=[0, 1],
                                seed=1)
                self.assertTrue(result.found)
                self.assertRegex(str(result), "(?s)they disagree.*FAULT stop")
                self.assertCountEqual(result.replay().outputs.values(), [None, "0", "1"])
                self.assertIn("<iframe", result._repr_html_())

    def test_without_faults_nothing_is_found(self):
        result = locus.explore("complete:3", Least, check=agree, each_input=[0, 1])
        self.assertEqual((result.found, result.exhaustive, result.scenario), (False, True, None))
        result = locus.hunt("complete:3", Least, check=agree, faults=[], tries=5)
        self.assertEqual((str(result), result.report["kinds"]), ("no failure in 5 tries", []))
        self.assertRaisesRegex(TypeError, "found", bool, result)

    def test_a_search_says_if_it_tried_or_judged_nothing(self):
        class Waiting(locus.Vertex):
            def on_start(self):
                self.set_timer(1)

            def on_timer(self, timer):
                self.set_timer(1)

        with self.assertRaisesRegex(locus.LocusError, "nothing to judge"):
            locus.explore("path:2", Waiting, check=lambda graph, outputs: False)
        with self.assertWarnsRegex(locus.LocusWarning, "saw no fault"):
            locus.hunt("path:3", "luby-mis", tries=3)
        with self.assertWarnsRegex(locus.LocusWarning, "no output was judged"):
            locus.hunt("path:3", Hearing, tries=3)

    def test_a_built_in_keeps_its_checker_beside_a_measure_or_an_invariant(self):
        short = {"params": {"rounds": 1}, "faults": ["stop"], "each_input": [0, 1], "seed": 1}
        for search in (locus.hunt, locus.explore):
            for watcher in ({"measure": lambda *_: {"a": 1}}, {"invariant": lambda *_: True}):
                result = search("complete:4", "floodset", **short, **watcher)
                self.assertIn("decided", result.reason)
        self.assertFalse(locus.explore("complete:4", "floodset", **short,
                                       check=lambda *_: True).found)

        def measure(graph, outputs, now):
            return {"sum": sum(map(int, filter(None, outputs)))}

        run = locus.run("complete:3", "floodset", inputs=[4, 5, 6], measure=measure)
        self.assertEqual((run.valid, run.measures), (True, {"sum": 12}))
        # Here the invariant sees each change, and the measure only the end.
        run = locus.run("complete:3", "paxos", inputs=[7, 7, 7], measure=measure)
        self.assertEqual((run.valid, run.measures), (True, {"decided": 3, "sum": 21}))
        self.assertIs(locus.run("path:3", "luby-mis", measure=measure).valid, True)

    def test_a_state_may_point_at_a_constant(self):
        for unset, other in ((object(), object()), (Coin(), Coin()), ("not " + "set" * 2, "x")):
            class First(locus.Vertex):
                def on_start(self):
                    self.first, self.spare = unset, other
                    self.broadcast(self.id)

                def on_message(self, port, message):
                    if self.first is unset and self.spare is other:
                        self.first = self.output = message

            with self.subTest(unset):
                result = locus.explore("path:3", First, ids="sequential", check=lambda *_: True)
                self.assertCountEqual(result.report["outcomes"], [[1, 0, 1], [1, 2, 1]])
                self.assertTrue(result.report["merged"])

    def test_a_search_that_is_cut_short_is_no_pass(self):
        with self.assertRaises(locus.LocusError) as caught:
            locus.explore("path:5", Flood, max_depth=2)
        self.assertEqual(caught.exception.status, 3)

    def test_states_of_the_callers_own_classes_close_a_cycle(self):
        class Flipping(locus.Vertex):
            def on_start(self):
                self.coin, self.output = Coin(), 0
                self.set_timer(1)

            def on_timer(self, timer):
                self.coin.side ^= 1
                self.set_timer(1)

        self.assertTrue(locus.explore("path:1", Flipping, invariant=lambda *_: True).exhaustive)

    def test_a_checkers_memory_keeps_runs_apart(self):
        # Both orders end in the same state, and only the checker knows which it was.
        for last in (0, 1):
            first = []

            def invariant(graph, outputs, now):
                first.extend(v for v in graph.vertices if outputs[v] and not first)

            result = locus.explore("path:2", Hearing, invariant=invariant,
                                   check=lambda graph, outputs: first != [last])
            self.assertTrue(result.found)

    def test_so_does_that_of_a_callable_object(self):
        cell = ("import locus\n"
                "first = []\n"
                "class Hearing(locus.Vertex):\n"
                "    def on_start(self): self.broadcast(1)\n"
                "    def on_message(self, port, message): self.output = 1\n"
                "class Watch:\n"
                "    def __call__(self, graph, outputs, now):\n"
                "        first.extend([v for v in (0, 1) if outputs[v] and v not in first])\n"
                "        assert first != {}\n"
                "print(locus.explore('path:2', Hearing, invariant=Watch()).found)\n")
        self.assertEqual(script(cell.format([0, 1]) + cell.format([1, 0])), "True\nTrue\n")

    def test_explore_notices_state_outside_the_vertices(self):
        seen = []

        class Sharing(locus.Vertex):
            def step(self, inbox):
                seen.append(self.id)
                self.halt()

        with self.assertRaisesRegex(locus.LocusError, "global variable"):
            locus.explore("path:3", Sharing)

        class Tossing(locus.Vertex):
            def step(self, inbox):
                self.output = int(numpy.random.randint(2))
                self.halt() if self.round else self.broadcast(1)

        with self.assertRaisesRegex(locus.LocusError, "random numbers"):
            locus.explore("path:3", Tossing)

    def test_a_packages_other_modules_are_fresh_and_watched_too(self):
        package = {"pk/__init__": "", "pk/state": "seen = []",
                   "pk/mine": "import locus\nfrom . import state\n"
                              "class Counting(locus.Vertex):\n"
                              "    def on_start(self): self.broadcast(1)\n"
                              "    def on_message(self, port, message):\n"
                              "        state.seen.append(1)\n"
                              "        self.output = len(state.seen)\n"}
        cell = ("import locus\nfrom pk.mine import Counting\n"
                "print(locus.hunt('path:3', Counting, check=lambda g, o: max(o) <= 4, tries=5,\n"
                "                 faults='delay', threads=1).found)\n"
                "try: locus.explore('path:3', Counting, check=lambda g, o: True)\n"
                "except locus.LocusError as error: print('global variable' in str(error))\n")
        self.assertEqual(script(cell, **package), "False\nTrue\n")

    def test_each_try_starts_afresh(self):
        cell = ("import helper, locus\n"
                "own = []\n"
                "class Counting(locus.Vertex):\n"
                "    def on_start(self):\n"
                "        Counting.starts = getattr(Counting, 'starts', 0) + 1\n"
                "        own.append(0), helper.other.append(0)\n"
                "        assert max(Counting.starts, len(own), len(helper.other)) <= {}\n"
                "print(locus.hunt('path:2', Counting, tries=5, faults='delay', threads=1).found)\n")
        self.assertEqual(script(cell.format(2) + cell.format(1), helper="other = []"),
                         "False\nTrue\n")


class Manual(unittest.TestCase):
    def test_the_pages_examples_do_as_it_says(self):
        page = pathlib.Path(__file__).parents[2].joinpath("docs/notebooks.md").read_text("utf-8")
        cells = "".join(re.findall(r"(?s)```python\n(.*?)```", page))
        printed = script(cells + "try: test_flood_survives_a_stop()\n"
                                 "except AssertionError as failure: print(failure)")
        self.assertIn("FAULT stop 0 in round 0", printed)


if __name__ == "__main__":
    unittest.main()
