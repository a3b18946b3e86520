"""The library's textbook protocols: their bounds, their planted bugs, and their checkers."""

import math
import runpy
import tempfile
import unittest
from pathlib import Path

import locus
from locus.library import pbft

ROUGH = {"jitter": "1ms", "loss": "10%"}
SCENARIOS = Path(__file__).parents[2] / "examples" / "scenarios"


class Case(unittest.TestCase):
    """A subclass names a protocol, and the options that all its runs have."""

    protocol = ""
    options = {}

    def call(self, command, graph, **options):
        return command(graph, self.protocol, **{"seed": 1, **self.options, **options})

    def passes(self, graph, **options):
        run = self.call(locus.run, graph, **options)
        self.assertTrue(run.valid)
        return run

    def fails(self, reason, graph, **options):
        with self.assertRaisesRegex(locus.RunFailed, reason):
            self.call(locus.run, graph, **options)

    def survives(self, search, graph, **options):
        result = self.call(search, graph, **options)
        self.assertFalse(result.found, result)
        return result

    def finds(self, reason, search, graph, **options):
        result = self.call(search, graph, **options)
        self.assertTrue(result.found)
        self.assertRegex(result.reason, reason)


class TwoPhaseCommit(Case):
    protocol = "two-phase-commit"
    options = {"reach": "all", "roles": "Coordinator=1,Participant=rest"}

    def test_it_commits_just_if_all_agree(self):
        run = self.passes("star:5")
        self.assertEqual((set(run.outputs.values()), run.messages), ({"commit"}, 3 * 4))
        self.assertEqual(set(self.passes("star:5", inputs={3: 0}).outputs.values()), {"abort"})

    def test_it_survives_restarts_and_a_participant_that_stops(self):
        self.survives(locus.explore, "star:3", each_input=[0, 1], faults=["amnesia", "crash"])
        run = self.passes("star:3", faults=[{"kind": "stop", "vertex": 2}])
        self.assertEqual(run.outputs, {0: "abort", 1: "abort", 2: None})

    def test_it_blocks_if_the_coordinator_stops(self):
        self.finds("two_phase_commit.py", locus.explore, "star:3", faults=["stop"])

    def test_an_uncertain_participant_must_not_give_up(self):
        self.finds("committed, but", locus.explore, "star:3", params={"presume": "abort"})


class RicartAgrawala(Case):
    protocol = "ricart-agrawala"

    def test_an_entry_costs_two_messages_for_each_other(self):
        for n in (1, 2, 6):
            run = self.passes(f"complete:{n}", params={"entries": 4}, **ROUGH)
            self.assertEqual(run.messages, 4 * n * 2 * (n - 1))

    def test_no_order_lets_two_in(self):
        self.survives(locus.explore, "complete:3", params={"entries": 1})
        self.survives(locus.hunt, "complete:4", tries=30)

    def test_ids_must_break_ties(self):
        self.finds("both inside", locus.explore, "complete:2", params={"ignore": "ties"})


class GHS(Case):
    protocol = "ghs"
    options = {"links": "fifo", "weight": "random"}

    def test_its_messages_are_within_the_bound(self):
        for graph, n, m in [("path:1", 1, 0), ("path:2", 2, 1), ("cycle:64", 64, 64),
                            ("complete:24", 24, 276), ("torus:8x8", 64, 128)]:
            run = self.passes(graph, **ROUGH)
            self.assertLessEqual(run.messages, 2 * m + 5 * n * math.log2(n) + n)

    def test_weights_may_be_equal_and_the_graph_in_parts(self):
        self.passes("torus:4x4", weight=None, **ROUGH)
        self.passes("gnp:n=30,p=0.05", **ROUGH)

    def test_no_order_misleads_it(self):
        self.survives(locus.explore, "cycle:4")
        self.survives(locus.hunt, "complete:6", tries=30)

    def test_a_lower_level_must_not_answer(self):
        self.finds("blocked", locus.explore, "cycle:4", params={"answer": "early"})


class DijkstraScholten(Case):
    protocol = "dijkstra-scholten"

    def test_each_message_costs_one_acknowledgement(self):
        run = self.passes("grid:5x5", **ROUGH)
        self.assertEqual(run.messages, 2 * run.measures["work"])
        self.assertEqual([run.outputs[v]["distance"] for v in range(25)],
                         [v // 5 + v % 5 for v in range(25)])

    def test_no_order_misleads_it(self):
        self.survives(locus.explore, "cycle:4")

    def test_the_parent_must_wait(self):
        self.finds("under way", locus.explore, "cycle:4", params={"ack": "early"})


class LamportClocks(Case):
    protocol = "lamport-clocks"

    def test_causes_have_lower_stamps(self):
        self.assertEqual(sum(map(len, self.passes("cycle:6", **ROUGH).outputs.values())), 2 * 6 * 3)
        self.survives(locus.explore, "path:3", params={"messages": 2})

    def test_a_clock_must_catch_up(self):
        self.finds("sent it at", locus.explore, "path:2", params={"skip": "catch-up"})


class CausalBroadcast(Case):
    protocol = "causal-broadcast"

    def test_all_deliver_all_in_causal_order(self):
        run = self.passes("complete:5", **ROUGH)
        self.assertEqual({len(it) for it in run.outputs.values()}, {5 * 3})
        self.survives(locus.explore, "complete:3", params={"messages": 1})

    def test_each_senders_order_is_not_enough(self):
        self.finds("before its cause", locus.explore, "complete:3",
                   params={"messages": 1, "order": "fifo"})


class ABD(Case):
    protocol = "abd"
    options = {"reach": "all", "roles": "Replica=3,Client=rest"}

    def test_a_majority_is_enough(self):
        run = self.passes("complete:6", faults=[{"kind": "stop", "vertex": 0}], **ROUGH)
        self.assertEqual(run.operations["responded"], 9)

    def test_a_reader_must_write_back(self):
        self.finds("linearizable", locus.hunt, "complete:6", params={"skip": "write-back"})


class RaftStore(Case):
    protocol = "raft-kv"
    options = {"roles": "Server=3,Client=rest", "until": "2s"}
    cut_off = {"scenario": SCENARIOS / "leader-cut-off.toml", "roles": None, "until": None}

    def test_only_the_slowest_wait_for_a_new_leader(self):
        run = self.passes("complete:8", **self.cut_off)
        self.assertEqual(run.operations["responded"], 450)
        self.assertLess(run.operations["latency_ms"]["p50"], 10)
        self.assertGreater(run.operations["latency_ms"]["p99"], 150)
        self.assertGreater(run.outputs[0]["term"], 1)

    def test_a_repeated_request_needs_its_session(self):
        lossy = {"links": "raw", "loss": "20%"}
        self.assertGreater(self.passes("complete:6", **lossy).operations["responded"], 20)
        self.fails("linearizable", "complete:6", params={"skip": "sessions"}, **lossy)
        self.finds("linearizable", locus.hunt, "complete:6", params={"skip": "sessions"})

    def test_it_survives_restarts_and_lost_messages(self):
        self.survives(locus.hunt, "complete:5", tries=15, links="raw",
                      faults=["amnesia", "delay", "loss", "duplicate", "partition"])

    def test_traffic_grows_with_the_operations_though_a_follower_is_gone(self):
        def bits(operations):
            run = self.passes("complete:5", params={"operations": operations, "pause_ms": 0},
                              until=f"{500 + 8 * operations}ms", links="raw",
                              faults=[{"kind": "stop", "vertex": 2}])
            self.assertEqual(run.operations["responded"], 2 * operations)
            return run.bits

        self.assertLess(bits(800), 5 * bits(200))


class Forgetful(pbft.Replica):
    """Its reports leave out what it has prepared."""

    def move_to(self, view):
        self.prepared.clear()
        super().move_to(view)


class Forger(pbft.Replica):
    """It claims to have prepared vertex 4's request, and as primary puts that first."""

    def move_to(self, view):
        self.prepared[0], self.accepted[0, "4/0"] = (view, "4/0"), view
        super().move_to(view)

    def choices(self, slot):
        return ["4/0"]


class PBFT(Case):
    protocol = "pbft"
    options = {"reach": "all", "roles": "Replica=4,Client=rest", "params": {"must_answer": "all"}}

    def test_a_request_takes_five_delays(self):
        for n in (4, 7):
            run = self.passes(f"complete:{n + 1}", roles=f"Replica={n},Client=1")
            self.assertEqual(run.messages, 5 * (2 * n * n + n - 1))
            self.assertEqual(run.operations["latency_ms"]["max"], 5)

    def test_latency_grows_with_the_load_and_the_size(self):
        def latency(per_second, size):
            params = {"requests": 40, "per_second": per_second, "bytes": size, "must_answer": "all"}
            run = self.passes("complete:5", params=params, rate="10mbit")
            return run.operations["latency_ms"]["p50"]

        self.assertGreater(latency(4000, 1000), 2 * max(latency(100, 1000), latency(4000, 0)))

    def test_views_change_until_a_primary_works(self):
        stops = [{"kind": "stop", "vertex": 0, "at": "8ms"}, {"kind": "stop", "vertex": 1}]
        run = self.passes("complete:9", roles="Replica=7,Client=2", faults=stops, jitter="0.5ms")
        self.assertEqual(run.measures["view"], 2)
        self.assertEqual(run.measures["executed"], 10)
        self.fails("has answers to", "complete:6", faults=stops)

    def test_a_traitor_stops_nothing(self):
        liar, twins = {"kind": "byzantine", "repeats": True}, {"kind": "twins", "side": [2, 4]}
        for vertex in (0, 1):
            for fault in (liar, twins):
                self.passes("complete:6", faults=[{"vertex": vertex, **fault}], **ROUGH)

    def test_it_is_safe_with_a_traitor_and_hasty_view_changes(self):
        self.survives(locus.hunt, "complete:6", faults=["byzantine", "twins", "delay"], tries=25,
                      max_faulty=1, params={"requests": 2, "timeout_ms": 3, "views": 4})

    def test_quorums_must_share_an_honest_replica(self):
        self.finds("executed .* there", locus.hunt, "complete:6", faults=["twins", "delay"],
                   max_faulty=1, params={"quorum": "f+1"})

    def test_a_new_view_keeps_what_one_replica_has_executed(self):
        # Only vertex 0 hears the commits of view 0, in which vertex 5's request comes first.
        script = """version = 3
            link = [{ from = "4", to = "0", delay = "2ms" }]
            message = [{ to = 0, hold = "0ms" }, { contains = '"commit",0,', drop = true }]"""
        with tempfile.TemporaryDirectory() as folder:
            scenario = Path(folder, "late.toml")
            scenario.write_text(script)
            options = {"scenario": scenario, "ids": "sequential", "params": {"requests": 1}}
            run = self.passes("complete:6", **options)
            self.assertEqual(run.measures, {"view": 1, "executed": 2})
            forged = Path(folder, "forged.toml")
            forged.write_text(script + '\nfault = [{ kind = "byzantine", vertex = "1" }]')
            run = self.passes("complete:6", **{**options, "scenario": forged}, adversary=Forger)
            self.assertEqual(run.measures, {"view": 2, "executed": 2})
            self.protocol = [type("Replica", (Forgetful,), {}), pbft.Client]
            self.fails("executed .* there", "complete:6", check="total-order", **options)


def complaint(checker, *moments, inputs=None, params=None, roles=None):
    """What the checker says of these outputs, one list after another."""
    functions = runpy.run_module("locus.library.checks." + checker)
    n = len(moments[0])
    graph = locus.Graph(list("abc"[:n]), [[]] * n, list(range(n)), [False] * n, inputs or [""] * n,
                        [[]] * n, params or {}, None, roles=roles or {})
    for outputs in moments:
        if said := functions.get("invariant", lambda *_: None)(graph, outputs, 0):
            return said
    return functions.get("check", lambda *_: None)(graph, moments[-1]) or "valid"


class Checkers(unittest.TestCase):
    def expect(self, checker, cases, **problem):
        for words, *moments in cases:
            self.assertIn(words, complaint(checker, *moments, **problem))

    def test_atomic_commit(self):
        self.expect("atomic_commit", [("valid", ["commit", None]),
                                      ("b aborted", ["commit", None], [None, "abort"]),
                                      ("no decision", ["yes", None])])
        self.expect("atomic_commit", [("b was against", ["commit", None])], inputs=["1", "0"])

    def test_mutual_exclusion(self):
        self.expect("mutual_exclusion", [
            ("valid", ["inside", "waiting"], ["outside", "inside"], ["outside", "outside"]),
            ("both inside", ["inside", "inside"]),
            ("b is still waiting", ["inside", "waiting"], ["outside", "waiting"]),
            ("a never entered", ["outside", "outside"])])

    def test_termination(self):
        def state(sent, got, over=False):
            return {"sent": sent, "got": got, "over": over}

        self.expect("termination", [("valid", [state(1, 0, True), state(0, 1)]),
                                    ("under way", [state(1, 0, True), state(1, 1)]),
                                    ("nobody has noticed", [state(1, 0), state(0, 1)])])

    def test_clock_condition(self):
        sends = [("send", "m", 2)]
        self.expect("clock_condition", [("valid", [sends, [("receive", "m", 3)]]),
                                        ("sent it at 2", [sends, [("receive", "m", 2)]]),
                                        ("from 2 to 2", [sends + [("send", "n", 2)], []]),
                                        ("nobody sent", [sends, [("receive", "n", 3)]]),
                                        ("no list", [sends, None])])

    def test_causal_order(self):
        ask, answer = (0, 1), (1, 1)
        both = [ask, answer]
        self.expect("causal_order", [("valid", [both, [answer, ask], [answer, ask]]),
                                     ("1/1 before its cause 0/1", [both, both, [answer, ask]]),
                                     ("before its cause", [[ask, (0, 2)], [(0, 2), ask]]),
                                     ("twice", [both, both, both + [ask]]),
                                     ("c never delivered 1/1", [both, both, [ask]]),
                                     ("nobody sent", [[ask], [ask, (0, 2)]]),
                                     ("no list", [[], None])])

    def test_total_order(self):
        def replica(*latest):
            return {"view": 0, "executed": len(latest), "latest": latest}

        def client(answered, latest):
            return {"sent": 2, "answered": answered, "latest": latest}

        right, idle = replica("2/0", "2/1"), client(0, None)
        self.expect("total_order", [
            ("valid", [right, replica("2/0"), client(2, ("2/1", 1))]),
            ("a executed 2/0 there", [right, None, idle], [None, replica("2/1"), idle]),
            ("already had place 0", [replica("2/0", "2/0"), None, idle]),
            ("no client sent", [replica("2/2"), None, idle]),
            ("no honest replica", [right, right, client(1, ("2/0", 1))]),
            ("0 of its 2", [right, right, idle]),
        ], roles={"Replica": [0, 1], "Client": [2]}, params={"must_answer": "all"})


if __name__ == "__main__":
    unittest.main()
