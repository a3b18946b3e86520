"""What a watched run does only for the parts that have changed."""

import copy
import itertools
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support import steps_in

import locus
from locus import long_lists, outputs as output_forms
from locus.library.checks import replicated_log, routes
from locus.specification import Objects
from locus.turn import TURN


def story(step):
    """An output whose long lists grow, shrink, and change in ways that equality does not see."""
    log = [(i, f'é"{i}\n', i / 7, None) for i in range(30)]
    numbers, boxes = [1] * 30, [[0] for _ in range(30)]
    for i in range(step):
        log.append((i, "new"))
        boxes[3][0] += 1
        numbers[5] = (1, True, 1.0, 2**70)[i // 2 % 4]
    output = {"log": log[:25] if step == 7 else log, "": numbers, "boxes": boxes, "step": step}
    return {9: log, 10: log + [1], 11: 5, 13: {**output, "keys": {1: 2}}}.get(step, output)


class Teller(locus.Vertex):
    """Outputs the story, but keeps the objects that have not changed."""

    def on_start(self):
        self.items = {}
        self.on_timer(0)

    def on_timer(self, step):
        self.output = story(step)
        log = self.output.get("log") if isinstance(self.output, dict) else self.output
        if isinstance(log, list):
            log[:] = [self.items.setdefault(it, it) for it in log]
        if step < int(self.params["steps"]):
            self.set_timer(1, step + 1)


class Counter(locus.Vertex):
    def on_start(self):
        self.output = 0

    def on_message(self, port, message):
        pass

    def on_link_up(self, port):
        self.output += 1


class LongLists(unittest.TestCase):
    def test_a_trace_and_a_checker_see_each_output_exactly(self):
        kept = []

        def invariant(graph, outputs, now):
            step = round(now)
            if outputs[0] == outputs[1] and step != 13:
                wanted = json.loads(json.dumps(output_forms.plain(story(step), []), sort_keys=True))
                assert repr(outputs[0]) == repr(wanted), f"step {step}"
            kept.append((outputs[0], copy.deepcopy(outputs[0])))
            assert all(repr(it) == repr(then) for it, then in kept), "an earlier output has changed"

        with tempfile.TemporaryDirectory() as folder:
            trace = Path(folder, "trace.jsonl")
            locus.run("path:2", Teller, params={"steps": 16}, invariant=invariant, trace=trace)
            shown = [it["value"] for it in steps_in(trace) if it["vertex"] in (0, "0")]
        self.assertEqual(len(shown), 17)
        for step, output in enumerate(shown):
            self.assertEqual(json.dumps(output, sort_keys=True),
                             json.dumps(output_forms.plain(story(step), []), sort_keys=True))

    def test_each_item_is_converted_once_on_each_side(self):
        log, sent, decoder = list(range(100)), 0, long_lists.OutputDecoder()
        actor = mock.Mock(_locus_facts={"vertex": 0})
        with (mock.patch.object(TURN, "actor", actor),
              mock.patch.object(long_lists, "_decode", wraps=long_lists._decode) as decode):
            for number in range(1000):
                log.append(number)
                output = {"commit": number, "log": log, "role": "leader"}
                sent += len(repr(output_forms.for_program(output)))
                self.assertEqual(decoder.decode(0, json.dumps(output, separators=",:")), output)
        read = sum(long_lists._decode(*it.args)[1] - (*it.args, 0)[1] for it in decode.mock_calls)
        self.assertLess(sent, 100 * 1000)
        self.assertLess(read, 50 * 1000)

    def test_any_json_is_decoded(self):
        decoder, long = long_lists.OutputDecoder(), list(range(200))
        wide = {str(i): long[i:] for i in range(40)}
        for value in (long, long[:-1] + [1999], [], long, {"a": [], "b": "x" * 300}, {"a": long},
                      {"a": long + [[1], "]"]}, {"a": {"b": long}}, wide, wide, "[" * 300):
            for separators in (",:", (", ", ": "), (" ,", " :"), ",:"):
                self.assertEqual(decoder.decode(0, json.dumps(value, separators=separators)), value)


class Changes(unittest.TestCase):
    CHURN = {"churn": "up=20ms,down=10ms", "until": "100ms", "seed": 1}

    def test_the_graph_is_right_at_each_moment_and_a_kept_one_stays(self):
        kept, calls = [], [0]

        def invariant(graph, outputs, now):
            for v in range(12):
                there = [] if v in graph.absent else {(v - 1) % 12, (v + 1) % 12} - graph.absent
                assert sorted(graph.neighbours[v]) == sorted(there)
                assert [u for u in graph.ports[v] if u is not None] == graph.neighbours[v]
                assert len(graph.weights[v]) == len(there)
            assert graph.down == graph.absent
            calls[0] += 1
            if calls[0] % 5 == 0:
                it = graph if calls[0] % 2 else graph.neighbours
                kept.append((it, repr(it)))
            assert all(repr(it) == then for it, then in kept), "an earlier graph has changed"

        def measure(graph, outputs, now):
            return {"graphs": len({then for _, then in kept})}

        result = locus.run("cycle:12", Counter, invariant=invariant, measure=measure, **self.CHURN)
        self.assertGreater(result.report["measures"]["graphs"], 10)

    def test_changed_has_all_that_differ_and_few_others(self):
        last, counts = {}, {"calls": 0, "listed": 0}

        def invariant(graph, outputs, now, *, changed):
            for v, output in enumerate(outputs):
                state = output, graph.ports[v], v in graph.absent
                assert v in changed or last[v] == state, f"{v} is not listed"
                last[v] = state
            counts["calls"] += 1
            counts["listed"] += len(changed)

        def measure(graph, outputs, now):
            return counts

        found = locus.run("cycle:60", Counter, invariant=invariant, measure=measure, every="1ms",
                          **self.CHURN).report["measures"]
        self.assertGreater(found["calls"], 200)
        self.assertLess(found["listed"], 6 * found["calls"])

    def test_a_search_shows_a_link_that_goes_though_no_output_changes(self):
        class Idle(locus.Vertex):
            def step(self, inbox):
                self.output = 0
                if self.round == 2:
                    self.halt()

        def invariant(graph, outputs, now):
            assert graph.absent or len(graph.edges) == 2, "an edge has gone"

        search = locus.explore("path:3", Idle, invariant=invariant, faults="churn")
        self.assertIn("an edge has gone", json.dumps(search.report["failure"]))


def first_conflict(outputs):
    """Raft's properties, by a look at every entry of every pair."""
    for (v, one), (u, other) in itertools.permutations(enumerate(outputs), 2):
        if not one or not other:
            continue
        both, his = min(one["commit"], other["commit"]), other["commit"]
        leads = one["role"] == "leader"
        if (leads and other["role"] == "leader" and one["term"] == other["term"]
                or one["log"][:both] != other["log"][:both]
                or leads and one["term"] >= other["term"] and one["log"][:his] != other["log"][:his]
                or any(mine[0] == theirs[0] and one["log"][:i + 1] != other["log"][:i + 1]
                       for i, (mine, theirs) in enumerate(zip(one["log"], other["log"])))):
            return f"vertices {v} and {u} "
    return None


def graph_of(count):
    return locus.Graph(list(map(str, range(count))), [[]] * count, list(range(count)), [], [], [],
                       {}, None)


class Checkers(unittest.TestCase):
    def test_the_log_checker_finds_a_change_anywhere_in_a_long_log(self):
        draw, kinds = random.Random(1), set()
        right = [[1 + i // 9, i] for i in range(40)]
        outputs, changed = [None] * 3, {0, 1, 2}
        for _ in range(4000):
            for v in draw.sample(range(3), draw.choice([1, 1, 2])):
                log = right[:draw.randrange(8, 40)]
                if draw.random() < 0.15:
                    log[draw.randrange(len(log))] = [draw.randrange(1, 7), "wrong"]
                elif draw.random() < 0.2:
                    log += [[10 + v, "stale"]] * 3
                outputs[v] = None if draw.random() < 0.1 else {
                    "role": draw.choice(["leader", *["follower"] * 4]), "term": draw.randrange(4),
                    "commit": draw.randrange(15), "log": log}
                changed.add(v)
            found = replicated_log.invariant(graph_of(3), outputs, 0, changed=sorted(changed))
            self.assertEqual(found and found[:17], first_conflict(outputs))
            kinds.add(found and found[17:26])
            changed = {0, 1, 2} if found else set()
        self.assertEqual(len(kinds), 5)

    def test_the_log_checker_compares_a_growing_log_only_where_it_grows(self):
        looks = [0]

        class Entry(list):
            def __eq__(self, other):
                looks[0] += 1
                return super().__eq__(other)

        logs, outputs = [[], [], []], [None] * 3
        for number in range(500):
            for v, log in enumerate(logs):
                log.append(Entry([1 if v or number < 100 else 2, number]))
                outputs[v] = {"role": "follower", "term": 2, "commit": 0, "log": list(log)}
                changed = [v] if number else [0, 1, 2]
                self.assertIsNone(
                    replicated_log.invariant(graph_of(3), outputs, 0, changed=changed))
        self.assertLess(looks[0], 4 * 500)

    def test_a_raft_that_spoils_an_old_entry_is_caught(self):
        from locus.library.raft import WithoutClients

        class Spoiler(WithoutClients):
            def publish(self):
                if self.role == "follower" and len(self.log) == 60:
                    self.log[30] = self.log[30][0], "spoilt"
                super().publish()

        with self.assertRaisesRegex(locus.RunFailed, "have committed different entries"):
            locus.run("complete:3", Spoiler, params={"entries": 70}, until="5s", seed=1,
                      check="replicated-log")

    def test_routes_that_are_all_missing_are_counted(self):
        graph = graph_of(6)._replace(neighbours=[[1], [0, 2], [1, 3], [2, 4], [3, 5], [4]],
                                     down=frozenset([2]))
        self.assertEqual(routes.measure(graph, [None] * 6, 0)["wrong_routes"], 2 + 6)
        self.assertEqual(len(list(routes.wrong_routes(graph, [None] * 6))), 2 + 6)

    def test_a_specifications_states_share_their_memory(self):
        class Log:
            def __init__(self):
                self.items = []

            def add(self, item):
                self.items.append(item)
                return len(self.items)

        objects = Objects(Log, __file__)
        for state in range(400):
            request = {"state": state, "name": "add", "arguments": [[f"{state:99}"]]}
            self.assertEqual(objects.apply({**request, "result": [state]}), {})
            self.assertEqual(objects.apply({**request, "result": [state + 1]})["state"], state + 1)
        self.assertLess(sum(map(len, objects._pieces)), 400 * 2000)


class Samplers(unittest.TestCase):
    def test_the_pilot_of_partial_rejection_waits_for_verdicts_along_a_path(self):
        command = "sample --graph path:12000 --model hardcore:lambda=0.3 --json --seed 1"
        done = subprocess.run(
            [os.environ["LOCUS_PROGRAM"], *command.split(), "--protocol", "partial-rejection"],
            stdout=subprocess.PIPE, check=True)
        self.assertGreater(json.loads(done.stdout)["rounds"], 5 * 12000)


if __name__ == "__main__":
    unittest.main()
