"""Runs that a Python child carries out by itself, held to those that go turn by turn."""

import json
import os
import pathlib
import signal
import subprocess
import tempfile
import textwrap
import time
import unittest

PROGRAM = os.path.abspath(os.environ["LOCUS_PROGRAM"])
EXAMPLES = pathlib.Path(__file__).parents[2] / "examples"
HEAD = """\
import dataclasses, os, random, signal, sys, time, traceback
from locus import Vertex

def is_in_engine():
    return any(it.filename == "<locus.engine>" for it in traceback.extract_stack())
"""
RELAY = """
class Relay(Vertex):
    def on_start(self):
        if self.is_root:
            self.send(0, 1)

    def on_message(self, port, hops):
        self.output = hops
        print("hop", hops)
        if hops == 4:
            {}
        if hops < 6:
            self.send(1 - port, hops + 1)
"""
# What makes a network, beside the faults that the hunts draw.
ROUGH = """
graph = "complete:5"
delay = "3ms"
jitter = "2ms"
loss = "5%"
uplink = "1Mbit"
until = "700ms"
fault = [{kind = "skew", vertex = "1", rate = 1.5}, {kind = "slow", vertex = "2", factor = 2},
         {kind = "omit", from = "0", to = "3", at = "100ms", for = "200ms"}]
link = [{from = "0", to = "1", delay = "20ms", at = "50ms", for = "300ms"}]
message = [{from = "4", number = 2, drop = true}]
change = [{kind = "remove-edge", from = "2", to = "4", at = "400ms"}]
"""


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        # Without ctypes, Python cannot load the engines.
        self.write("lacking/ctypes.py", "raise ImportError", "")

    def write(self, name, text, head=HEAD):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(head + textwrap.dedent(text))

    def locus(self, command, by_turns=False):
        """The JSON result, with the trace and what was printed."""
        environment = {**os.environ, "PYTHONPATH": str(self.folder / "lacking") * by_turns}
        for name in "trace.jsonl", "failure.toml":
            (self.folder / name).unlink(missing_ok=True)
        done = subprocess.run([PROGRAM, *command.split(), "--json"], cwd=self.folder, text=True,
                              capture_output=True, env=environment, timeout=120)
        result = {**json.loads(done.stdout), "exit": done.returncode, "wall_s": 0,
                  "printed": [it for it in done.stderr.splitlines() if it.startswith("[vertex")]}
        for name in "trace.jsonl", "failure.toml":
            if (self.folder / name).exists():
                result[name] = (self.folder / name).read_text().splitlines()
        return result

    def both_ways(self, command):
        result = self.locus(command)
        self.assertEqual(result, self.locus(command, by_turns=True), command)
        return result


class SameResults(Case):
    def test_the_engine_is_in_python_unless_that_cannot_load_it(self):
        self.write("where.py", """
            class Where(Vertex):
                def step(self, inbox):
                    self.output = is_in_engine()
                    self.halt()

            def invariant(graph, outputs, now):
                assert not is_in_engine()
            """)
        for more in ("", "--loss 10%", "--check where.py", "--jitter 1ms --trace trace.jsonl",
                     "--samples 2"):
            command = f"run --graph path:2 --protocol where.py {more}"
            for by_turns in False, True:
                result = self.locus(command, by_turns)
                self.assertEqual((result["exit"], result["outputs"][0]), (0, [not by_turns] * 2))

    def test_runs_and_their_traces(self):
        self.write("rough.toml", ROUGH, "")
        self.write("named.txt", "ann bob\nbob cy\ncy ann\n", "")
        raft = "--protocol raft --scenario rough.toml"
        for options, status in (
                (raft, "complete"),
                ("--protocol floodset --graph named.txt --ports random --jitter 1ms", "complete"),
                ("--protocol abd --graph complete:5 --roles Replica=3,Client=2 --reach all "
                 "--links raw --duplicate 20%", "complete"),
                (f"--protocol {EXAMPLES}/python/flood.py --graph cycle:5 --congest 2 --delay 1ms",
                 "protocol-error")):
            result = self.both_ways(f"run {options} --seed 1 --trace trace.jsonl")
            self.assertEqual(result["status"], status, result.get("error"))
        self.assertNotEqual(self.locus(f"run {raft} --seed 1 --network-seed 1")["messages"],
                            self.locus(f"run {raft} --seed 1 --network-seed 2", True)["messages"])

    def test_a_sampler(self):
        self.write("start.py", """
            class Start(Vertex):
                def step(self, inbox):
                    self.output = self.model.start if is_in_engine() else 0
                    self.halt()
            """)
        sample = "sample --graph cycle:5 --model coloring:q=9 --iterations 9 --samples 3 --seed 1"
        self.assertEqual(
            self.both_ways(f"{sample} --protocol {EXAMPLES}/python/luby_glauber.py")["exit"], 0)
        self.assertTrue(any(self.locus(f"{sample} --protocol start.py")["outputs"][0]))

    def test_hunts_with_every_kind_of_fault(self):
        faults = "delay,slow,loss,duplicate,cut,partition,crash,amnesia,stop,omit"
        for options, is_found in (
                ("--graph complete:3 --protocol raft --param forget=vote --until 2s "
                 "--faults amnesia,delay --max-faulty 1", True),
                (f"--graph complete:3 --protocol raft --until 1s --faults {faults} --tries 60",
                 False),
                ("--graph complete:4 --protocol floodset --faults byzantine,twins", True)):
            self.assertEqual(self.both_ways(f"hunt {options} --seed 1")["found"], is_found)

    def test_an_output_is_shown_whenever_it_changes(self):
        self.write("p.py", """
            class P(Vertex):
                def step(self, inbox):
                    import array
                    if self.round < 7:
                        self.output = [[1], [1], [1.0], [True], [array.array("b", [-1])],
                                       [array.array("B", [255])], [2]][self.round]
                    else:
                        self.output.append(3)
                        self.halt()

            seen = []

            def invariant(graph, outputs, now):
                seen.append(outputs[0])

            def check(graph, outputs):
                return repr(seen)
            """)
        result = self.both_ways("run --graph path:1 --protocol p.py --check p.py --seed 1")
        self.assertIn("[[1], [1], [1.0], [True], [[-1]], [[255]], [2], [2, 3]]", result["error"])


class Failures(Case):
    def relay(self, deed, more=""):
        self.write("relay.py", RELAY.format(deed))
        return f"run --graph cycle:3 --protocol relay.py --seed 1 --trace trace.jsonl {more}"

    def test_a_crash_is_placed_and_nothing_is_printed_or_traced_twice(self):
        # Long states make the child send its first events before it crashes.
        for deed in "os._exit(7)", "os.kill(os.getpid(), signal.SIGSEGV)", "1 / 0":
            command = self.relay(deed)
            with open(self.folder / "relay.py", "a") as file:
                file.write("    def describe(self): return 'x' * 9000\n")
            result = self.both_ways(command)
            self.assertRegex(result["error"], "^vertex 1, round 4")
            self.assertEqual(len(result["printed"]), 4)

    def test_a_crash_that_does_not_come_again_still_fails_the_run(self):
        result = self.locus(self.relay("is_in_engine() and os._exit(7)"))
        self.assertEqual(result["exit"], 1)
        self.assertRegex(result["error"], "status 7.*did not happen again")

    def test_a_turn_that_never_ends(self):
        for deed, words in (("while True: pass", "Traceback"),
                            ("signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(99)", "")):
            result = self.both_ways(self.relay(deed, "--timeout 1s"))
            self.assertRegex(result["error"], f"(?s)^vertex 1, round 4: no answer within.*{words}")

    def test_the_timeout_is_for_each_turn(self):
        self.write("relay.py", RELAY.format("pass").replace('print("hop", hops)', "time.sleep(.4)"))
        result = self.locus("run --graph cycle:3 --protocol relay.py --timeout 2s")
        self.assertEqual(result["exit"], 0)

    def test_the_run_waits_while_locus_is_suspended(self):
        self.write("p.py", """
            class P(Vertex):
                def step(self, inbox):
                    with open("steps", "a") as file:
                        file.write(".")
                    time.sleep(0.01)
            """)
        steps = self.folder / "steps"
        with subprocess.Popen([PROGRAM, *"run --graph path:1 --protocol p.py".split()],
                              cwd=self.folder) as locus:
            self.addCleanup(locus.kill)
            while not steps.exists():
                time.sleep(0.01)
            locus.send_signal(signal.SIGSTOP)
            time.sleep(2)
            before = steps.read_text()
            time.sleep(0.3)
            after = steps.read_text()
            locus.kill()
        self.assertLessEqual(len(after), len(before) + 1)

    def test_a_checker_that_breaks_is_blamed(self):
        for deed in "os._exit(7)", "1 / 0":
            self.write("watch.py", f"def invariant(graph, outputs, now): 4 in outputs and {deed}",
                       "import os\n" * ("os" in deed))
            result = self.both_ways(self.relay("pass", "--check watch.py"))
            self.assertIn("the checker broke", result["error"])


class Sharing(Case):
    def test_a_protocol_and_its_checker_each_have_their_own(self):
        self.write("student/helper.py", "WHOSE = ['student']", "")
        self.write("student/struct.py", "", "")
        self.write("teacher/helper.py", "WHOSE = ['teacher']", "")
        self.write("student/p.py", """
            random.seed(1)

            @dataclasses.dataclass
            class Vote:
                coin: float
                whose: list
                in_engine: bool

            class P(Vertex):
                def step(self, inbox):
                    import helper
                    self.output = Vote(random.random(), helper.WHOSE, is_in_engine())
                    if self.round == 3:
                        self.halt()
            """)
        self.write("teacher/watch.py", """
            random.seed(2)

            def invariant(graph, outputs, now):
                import helper
                print("looks", random.random())
                assert helper.WHOSE.pop() == "teacher"
                helper.WHOSE.append("teacher")
                assert outputs[0]["whose"] == ["student"]
            """)
        command = "run --graph path:1 --protocol student/p.py --check teacher/watch.py --seed 1"
        together, apart = self.locus(command), self.locus(command, by_turns=True)
        self.assertEqual((together["exit"], together["printed"]), (0, []), together.get("error"))
        self.assertEqual(together["outputs"], [[{**apart["outputs"][0][0], "in_engine": True}]])

    def test_only_a_checker_that_can_share_nothing_is_a_guest(self):
        self.write("p.py", """
            import enum

            class P(Vertex):
                Role = enum.Enum("Role", "LEADER")

                def step(self, inbox):
                    self.output = self.Role.LEADER
                    self.halt()
            """)
        for head, is_guest in (("import itertools", True), ("import decimal", False),
                               ("def f(): open('x')", False), ("def f(): import helper", False)):
            self.write("c.py", """
                class Role: pass
                def invariant(graph, outputs, now): return f"{outputs} {__name__}"
                """, head)
            error = self.locus("run --graph path:1 --protocol p.py --check c.py")["error"]
            self.assertIn("['LEADER'] __locus_" + ("guest" if is_guest else "user"), error)

    def test_a_checker_may_edit_a_long_list_that_it_is_shown(self):
        self.write("p.py", """
            class P(Vertex):
                def step(self, inbox):
                    self.output = [*(self.output or []), (self.round, "an entry")]
                    if self.round == 40:
                        self.halt()

            def invariant(graph, outputs, now):
                assert all(entry.pop() == "an entry" for entry in outputs[0])
            """)
        self.assertTrue(self.locus("run --graph path:1 --protocol p.py --check p.py")["valid"])

    def test_changed_without_its_star_is_refused(self):
        self.write("c.py", "def invariant(graph, outputs, now, changed=()): pass", "")
        result = self.locus("run --graph path:1 --protocol bfs --check c.py")
        self.assertEqual(result["exit"], 2)
        self.assertIn("must follow a star", result["error"])


if __name__ == "__main__":
    unittest.main()
