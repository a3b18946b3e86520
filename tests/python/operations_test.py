"""Roles, operations, and faults that go by outputs."""

import collections
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

from support import steps_in

import locus

REGISTER = "linearizable:register"


class Server(locus.Vertex):
    value = None

    def on_receive(self, sender_id, message):
        if message[0] == "write":
            self.value = message[1]
        self.send_to(sender_id, ("holds", self.value))


class Client(locus.Vertex):
    must_halt = True

    async def run_events(self):
        for request in [("write", self.id), ("read",), ("read",)]:
            op = self.invoke(*request)
            if request[0] == "write" or "cache" not in self.params:
                self.send_to(self.roles["Server"][0], request)
                _, (_, seen) = await self.receive_from()
            self.respond(op, seen)
            await self.wait(0.001)


class Scripted(locus.Vertex):
    """Its input lists operations as [start, end or None, name, arguments, result], in rounds."""

    def step(self, inbox):
        self.ops = getattr(self, "ops", {})
        for place, (start, end, name, arguments, result) in enumerate(eval(self.input or "[]")):
            if start == self.round:
                self.ops[place] = self.invoke(name, *arguments)
            if end == self.round:
                self.respond(self.ops[place], result)
        if self.round == 9:
            self.halt()


def verdict(check, *scripts):
    """The complaint, on which `run` and `explore` must agree."""
    options = {"check": check, "inputs": list(map(repr, scripts))}
    search = locus.explore(f"path:{len(scripts)}", Scripted, **options)
    try:
        assert locus.run(f"path:{len(scripts)}", Scripted, **options).valid and not search.found
    except locus.RunFailed as failure:
        assert search.found
        return str(failure)
    return None


SERVICE = {"graph": "complete:3", "reach": "all", "ids": "sequential", "seed": 1,
           "roles": {Server: 1, Client: "rest"}}


class Roles(unittest.TestCase):
    def test_vertices_and_checkers_know_who_is_who(self):
        class Some(locus.Vertex):
            def on_start(self):
                self.output = [type(self).__name__, self.roles]

        class Other(Some):
            pass

        def check(graph, outputs):
            assert graph.roles == {"Other": [0], "Some": [1, 2]}
            ids = {"Other": graph.ids[:1], "Some": graph.ids[1:]}
            assert outputs == [["Other", ids], ["Some", ids], ["Some", ids]]

        self.assertTrue(locus.run("path:3", {Other: 1, Some: 2}, check=check).valid)
        self.assertTrue(locus.run("path:3", [Some, Other], roles="Other=1, Some=rest",
                                  check=check, audit=True).valid)

    def test_roles_that_do_not_fit_are_refused(self):
        for roles, words in (("Server=1,Client=1", "add up to 2"), ("Server=4,Client=rest", "to 4"),
                             ("Server=rest,Client=1", "only the last"), ("Server", "CLASS=N"),
                             ("Server=1,Server=2", "twice"), ("Server=1,Clint=2", "no class Clint"),
                             ("Server=1,Scripted=2", "one style")):
            with self.subTest(roles), self.assertRaisesRegex(locus.LocusError, words) as caught:
                locus.run("complete:3", [Server, Client, Scripted], roles=roles)
            self.assertEqual(caught.exception.status, 2)

    def test_only_a_role_that_must_halt_is_blocked(self):
        self.assertEqual(locus.run(**SERVICE).status, "complete")
        with self.assertRaises(locus.RunFailed) as caught:
            locus.run(**SERVICE, faults=[{"kind": "stop", "vertex": 0}])
        self.assertEqual(caught.exception.run.report["blocked"], ["1", "2"])

    def test_nobody_can_change_anothers_roles(self):
        class Meddler(locus.Vertex):
            def on_start(self):
                self.roles["Meddler"].remove(self.id)

        with self.assertRaisesRegex(locus.RunFailed, "change a copy"):
            locus.run("path:2", {Meddler: 2})


class Operations(unittest.TestCase):
    def test_the_figures_are_those_of_the_clock(self):
        run = locus.run(**SERVICE, check=REGISTER, delay="2ms")
        self.assertTrue(run.valid)
        self.assertEqual(run.operations, {"invoked": 6, "responded": 6, "per_second": 6 / 0.015,
                                          "latency_ms": {"p50": 4, "p99": 4, "max": 4}})
        self.assertTrue(locus.run(**SERVICE, check=REGISTER, engine="actors").valid)

    def test_a_latency_includes_the_time_that_the_last_turn_is_busy(self):
        class Signer(locus.Vertex):
            def on_start(self):
                op = self.invoke("sign")
                self.busy(0.003)
                self.respond(op)

        self.assertEqual(locus.run("path:1", Signer).operations["latency_ms"]["max"], 3)

    def test_each_command_finds_a_stale_read_and_tells_of_it(self):
        options = {**SERVICE, "check": REGISTER, "params": {"cache": 1}}
        with self.assertRaises(locus.RunFailed) as caught:
            locus.run(**options)
        shown = caught.exception.run.report["contradiction"]
        self.assertCountEqual([(it["name"], it["arguments"] or [it["result"]]) for it in shown],
                              [("write", [1]), ("write", [2]), ("read", [1]), ("read", [2])])
        for search in (locus.hunt, locus.explore):
            self.assertRegex(str(search(**options)), r"(?s)not linearizable.*ends read\(\) → 1")
        self.assertTrue(locus.explore(**SERVICE, check=REGISTER).exhaustive)

    def test_only_one_vertex_has_an_order_within_a_round(self):
        write, stale = (0, 1, "write", [5], None), (1, 1, "read", [], None)
        self.assertIsNone(verdict(REGISTER, [write], [stale]))
        self.assertIn("read() → null", verdict(REGISTER, [write, stale]))
        self.assertIn("write(5)", verdict(REGISTER, [write], [(2, 2, "read", [], None)]))

    def test_one_that_never_ends_may_or_may_not_have_happened(self):
        write = (0, None, "write", [5], None)
        old, new = ([(at, at, "read", [], value) for at, value in enumerate(values)]
                    for values in ((None, None, 5), (None, 5, None)))
        self.assertIsNone(verdict(REGISTER, [write], old))
        self.assertIn("never answered", verdict(REGISTER, [write], new))

    def test_an_invocation_counts_though_its_vertex_stops_in_that_round(self):
        class Teller(locus.Vertex):
            def step(self, inbox):
                if self.round == 0 and self.is_root:
                    self.invoke("write", 5)
                    self.broadcast(5)
                elif self.round == 1:
                    self.respond(self.invoke("read"), inbox[0]) if not self.is_root else None
                    self.halt()

        self.assertTrue(locus.explore("path:2", Teller, check=REGISTER, faults=["stop"]).exhaustive)

    def test_operations_that_the_object_lacks_are_no_pass(self):
        self.assertIn("a register has only", verdict(REGISTER, [(0, 1, "get", ["k"], None)]))
        self.assertIn("True or False", verdict(REGISTER, [(0, 1, "cas", [None, 1], "ok")]))

    def test_a_specification_of_ones_own(self):
        class Queue:
            def __init__(self):
                self.items = collections.defaultdict(lambda: [])

            def push(self, key, item):
                self.items[key].append(item)

            def pop(self, key):
                return self.items[key].pop(0)

        pushes = [(0, 1, "push", [(1, 2), "a"], None), (2, 3, "push", [(1, 2), "b"], None)]
        self.assertIsNone(verdict(Queue, pushes, [(0, 5, "pop", [(1, 2)], "a")]))
        self.assertIn('pop([1,2]) → "b"', verdict(Queue, pushes, [(0, 5, "pop", [(1, 2)], "b")]))
        self.assertIn("no method 'peek'", verdict(Queue, [(0, 1, "peek", [], 1)]))
        self.assertIn("arguments do not fit", verdict(Queue, [(0, 1, "pop", [], 1)]))

    def test_no_state_of_a_specification_is_shared_between_orders(self):
        class Queue:
            items = []
            count = 0

            def push(self, item):
                self.items.append(item)

            def pop(self):
                return self.items.pop(0)

            def tick(self):
                Queue.count += 1

        once = [(0, 1, "push", [1], None), (2, 3, "pop", [], 1)]
        self.assertIsNone(verdict(Queue, once))
        self.assertIn("not linearizable", verdict(Queue, [*once, (4, 5, "pop", [], 1)]))
        self.assertIn("keep all its state in self", verdict(Queue, [(0, 1, "tick", [], None)]))

    def test_a_misspelt_specification_is_not_passed_over(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "check.py")
            path.write_text("class Specifcation: pass\ndef check(graph, outputs): pass\n")
            with self.assertRaisesRegex(locus.LocusError, "did you mean Specification"):
                locus.run("path:1", Scripted, check=path)

    def test_a_write_that_changes_nothing_yet_is_not_taken_for_a_read(self):
        class Cell:
            def __init__(self):
                self.value = 0

            def write(self, value):
                self.value = value

            def read(self):
                return self.value

        self.assertIsNone(verdict(Cell, [(0, 4, "write", [0], None), (5, 6, "read", [], 0)],
                                  [(1, 2, "write", [1], None)]))

    def test_a_run_that_starts_afresh_to_keep_time_counts_each_once(self):
        class Slow(locus.Vertex):
            async def run_rounds(self):
                self.respond(self.invoke("read"))
                await self.next_round()
                self.busy(0.001)

        self.assertEqual(locus.run("path:2", Slow, delay="1ms").operations["invoked"], 2)

    def test_a_second_response_is_an_error(self):
        class Eager(locus.Vertex):
            def on_start(self):
                op = self.invoke("read")
                self.respond(op)
                self.respond(op)

        with self.assertRaisesRegex(locus.RunFailed, "responded twice"):
            locus.run("path:1", Eager)
        self.assertIn("responded twice", locus.explore("path:1", Eager).reason)

    def test_without_a_response_nothing_is_called_valid(self):
        options = {"check": REGISTER, "inputs": [repr([(0, None, "read", [], None)])]}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.assertIsNone(locus.run("path:1", Scripted, **options).valid)
        for search, more in ((locus.hunt, {"tries": 3}), (locus.explore, {})):
            with self.assertRaisesRegex(locus.LocusError, "nothing to judge"):
                search("path:1", Scripted, **options, **more)

    def test_any_language_has_roles_and_operations(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "node.py").write_text("""
import json, sys
for request in map(json.loads, sys.stdin):
    answer = {"vertex": request["vertex"]} if "vertex" in request else {}
    if request["type"] == "hello":
        answer = {"version": 1, "style": "rounds"}
    if request["type"] == "run":
        seen = request["roles"]["B"]
    if request["type"] == "create":
        answer["output"] = request["role"]
    if request["type"] == "step":
        answer.update(invoke=[[0, "write", [1]], [1, "read"]], respond=[[0, None], [1, seen]],
                      halt=True)
    print(json.dumps(answer), flush=True)
""")
            trace = Path(folder, "trace.jsonl")
            options = {"protocol": f"exec:{sys.executable} {folder}/node.py", "check": REGISTER,
                       "roles": {"A": 1, "B": 1}}
            run = locus.run("path:2", ids="sequential", trace=trace, **options)
            step = steps_in(trace)[0]
            with self.assertRaisesRegex(locus.RunFailed, "not linearizable"):
                locus.run("path:2", ids=[1, 0], **options)
        self.assertEqual((run.valid, run.outputs), (True, {0: "A", 1: "B"}))
        self.assertEqual(step["operations"][-1], {"kind": "respond", "op": 1, "name": "read",
                                                  "arguments": [], "result": [1]})


class Where(unittest.TestCase):
    def test_each_fault_strikes_the_leader_of_its_own_moment(self):
        def run(*faults, until="3s"):
            return locus.run("complete:5", "raft", until=until, seed=3, jitter="300us",
                             faults=list(faults))

        def leader(result):
            return max((it["term"], v) for v, it in result.outputs.items()
                       if it and it["role"] == "leader")[1]

        stops = [{"kind": "stop", "where": {"role": "leader"}, "at": at} for at in ("2s", "1s")]
        whole = run(*stops)
        first, second = (leader(run(*stops, until=end)) for end in ("999ms", "1999ms"))
        self.assertNotEqual(first, second)
        self.assertCountEqual([v for v, it in whole.outputs.items() if it is None], [first, second])

    def test_in_rounds_it_goes_by_the_round_before(self):
        class Token(locus.Vertex):
            def step(self, inbox):
                self.output = {"mine": self.round % 4 == self.id}

        def run(**fault):
            return locus.run("path:4", Token, ids="sequential", until=8, faults=[fault])

        self.assertIsNone(run(kind="stop", where={"mine": True}, round=3).outputs[2])
        self.assertIn("0, 1, 3",
                      run(kind="partition", where={"mine": False}, round=3).report["faults"][0])
        with self.assertWarnsRegex(locus.LocusWarning, "strikes nobody"):
            run(kind="stop", where={"yours": True}, round=3)
        for fault, words in (({"vertex": 1, "round": 1}, "in place of"), ({}, "has an output yet")):
            with self.assertRaisesRegex(locus.LocusError, words):
                run(kind="stop", where={"mine": True}, **fault)

    def test_a_hunt_refuses_it_by_name(self):
        with self.assertRaisesRegex(locus.LocusError, "where: only locus run"):
            locus.hunt("complete:3", "raft", until="1s",
                       faults=[{"kind": "stop", "where": {"role": "leader"}, "at": "1ms"}])


if __name__ == "__main__":
    unittest.main()
