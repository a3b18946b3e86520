"""locus.hunt and locus.explore, with protocols that are defined where they are used."""

import dataclasses
import unittest

import networkx
import numpy
from support import Flood, Least, agree, script

import locus


class Hearing(locus.Vertex):
    def on_start(self):
        self.broadcast("hi")

    def on_message(self, port, message):
        self.output = 1


@dataclasses.dataclass
class Coin:
    side: int = 0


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

    def test_each_twin_hears_only_its_own_letters_to_itself(self):
        class ByEvents(locus.Vertex):
            def on_start(self):
                if self.id == 0:
                    self.send_to(0, self.input)

            def on_receive(self, sender_id, message):
                self.output = [*(self.output or []), message]
                for other in (1, 2) if self.id == 0 else ():
                    self.send_to(other, self.input + message)

        class InRounds(locus.Vertex):
            def step(self, inbox):
                if self.round == 0:
                    ByEvents.on_start(self)
                for letter in self.received:
                    ByEvents.on_receive(self, *letter)

        twins = {"kind": "twins", "vertex": 0, "side": [1], "input": "b"}
        for protocol, until in ((ByEvents, "1s"), (InRounds, 3)):
            run = locus.run("complete:3", protocol, ids="sequential", reach="all", until=until,
                            inputs={0: "a"}, faults=[twins])
            self.assertEqual([run.outputs[1], run.outputs[2]], [["bb"], ["aa"]])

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
            locus.explore("path:2", Waiting, check=lambda graph, outputs: False, safety_only=True)
        endless = locus.explore("path:2", Waiting, eventually=lambda _, outputs: outputs[0] == 1)
        self.assertIn("never ends", endless.reason)
        self.assertEqual(endless.replay().status, "violated")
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


if __name__ == "__main__":
    unittest.main()
