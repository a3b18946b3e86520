"""Protocols that are coroutines."""

import asyncio
import sys
import tempfile
import unittest
from pathlib import Path

from support import Flood, Least, agree, line_of, steps_in

import locus


def error_of(protocol, graph="path:2", **options):
    try:
        locus.run(graph, protocol, **options)
    except locus.LocusError as error:
        return error
    raise AssertionError("it ran")


def outputs(graph, protocol, **options):
    return list(locus.run(graph, protocol, ids="sequential", **options).outputs.values())


class SequentialFlood(locus.Vertex):
    async def run_rounds(self):
        while not self.is_root and not any(await self.next_round()):
            pass
        self.broadcast("hello")
        return ["hello", self.round]


class SequentialLeast(locus.Vertex):
    async def run_rounds(self):
        self.broadcast(self.input)
        return min([self.input, *filter(None, await self.next_round())])


class Largest(locus.Vertex):
    def step(self, inbox):
        self.output = max([self.output or self.input, *filter(None, inbox)])
        self.broadcast(self.output)


class InRounds(unittest.TestCase):
    def test_it_does_just_what_its_handlers_do(self):
        for options in ({}, {"loss": "30%"}, {"engine": "actors"}):
            one, other = (locus.run("grid:4x4", it, seed=1, **options)
                          for it in (Flood, SequentialFlood))
            self.assertEqual((one.outputs, one.rounds, one.bits),
                             (other.outputs, other.rounds, other.bits))

    def test_searches_find_what_they_find_in_its_handlers(self):
        for search in (locus.hunt, locus.explore):
            one, other = (search("complete:3", it, check=agree, faults=["stop"], each_input=[0, 1],
                                 seed=1) for it in (Least, SequentialLeast))
            self.assertTrue(other.found)
            self.assertEqual(one.replay().outputs, other.replay().outputs)

    def test_phases_take_just_their_rounds_and_do_not_hear_each_other(self):
        class Early(locus.Vertex):
            def step(self, inbox):
                self.output = [self.round, inbox.count(None), self.input]
                self.halt()

        class Twice(locus.Vertex):
            async def run_rounds(self):
                first = await self.phase(Largest, rounds=1, input=(self.id,))
                return await self.phase(Largest, rounds=5, input=first)

        class Outer(locus.Vertex):
            async def run_rounds(self):
                self.sleep(50)
                near = await self.phase(Largest, rounds=2, input=(self.id,))
                early = await self.phase(Early, rounds=3, input={"a": 1})
                # It is cut short in the middle of its second phase.
                await self.phase(Twice, rounds=2)
                heard = await self.next_round()
                return [near, early, self.round, any(heard)]

        self.assertEqual(outputs("path:5", Outer)[:2], [[[2], [0, 1, {"a": 1}], 8, False],
                                                        [[3], [0, 2, {"a": 1}], 8, False]])

    def test_a_file_may_hold_a_protocol_and_its_phases(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "two.py")
            path.write_text("from locus import Vertex\n"
                            "class Part(Vertex):\n"
                            "    def step(self, inbox): self.output = self.round\n"
                            "class Whole(Vertex):\n"
                            "    async def run_rounds(self): return await self.phase(Part, 3)\n")
            self.assertEqual(outputs("path:2", path), [3, 3])

    def test_a_phase_is_told_of_links(self):
        class Counting(locus.Vertex):
            def step(self, inbox):
                pass

            def on_link_down(self, port):
                self.output = [port, self.degree]

        class Outer(locus.Vertex):
            async def run_rounds(self):
                return await self.phase(Counting, rounds=4)

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "change.toml")
            path.write_text('[[change]]\nkind = "remove-edge"\nfrom = "0"\nto = "1"\nround = 2\n')
            self.assertEqual(outputs("path:3", Outer, scenario=path), [[0, 0], [0, 1], None])

    def test_their_names_are_free_for_the_variables_of_handlers(self):
        class Old(locus.Vertex):
            def step(self, inbox):
                self.phase = getattr(self, "phase", 0) + self.run_rounds()
                self.output = [self.phase, hasattr(self, "wait"), hasattr(self, "roles")]
                self.halt()

            def run_rounds(self):
                return 7

            async def unused(self):
                pass

        self.assertEqual(outputs("path:1", Old), [[7, False, False]])


class ByEvents(unittest.TestCase):
    def test_messages_that_do_not_match_wait_in_their_order(self):
        class Picky(locus.Vertex):
            async def run_events(self):
                for number in range(4):
                    self.send(0, number)
                got = [await self.receive(lambda it: it == 2)]
                while letter := await self.receive(timeout=0.01):
                    got.append(letter)
                return [got, round(self.now, 6)]

        self.assertEqual(outputs("path:2", Picky, links="fifo")[0],
                         [[[0, 2], [0, 0], [0, 1], [0, 3]], 0.011])

    def test_a_handler_gets_what_no_task_waits_for(self):
        class Both(locus.Vertex):
            async def run_events(self):
                self.others = []
                for word in ("a", "mine", "b"):
                    self.send_to(self.id, word)
                sender, word = await self.receive_from(lambda it: it == "mine")
                await self.until(lambda: len(self.others) == 2)
                return [sender, word, self.others]

            def on_receive(self, sender_id, message):
                self.others.append(message)

        self.assertEqual(outputs("path:2", Both, reach="all", links="fifo")[1],
                         [1, "mine", ["a", "b"]])

    def test_tasks_take_turns_and_can_be_awaited(self):
        class Many(locus.Vertex):
            must_halt = True

            async def run_events(self):
                self.log = []
                tasks = [self.spawn(self.nap(it)) for it in (3, 1, 2)]
                self.log.append("first")
                late = await self.until(lambda: len(self.log) > 9, timeout=1.5)
                return [self.log, late, [await task for task in tasks]]

            async def nap(self, seconds):
                await self.wait(seconds)
                self.log.append(seconds)
                return self.now

        self.assertEqual(outputs("path:1", Many), [[["first", 1, 2, 3], None, [3, 1, 2]]])

    def test_a_crash_restarts_a_wait_and_amnesia_runs_no_finally(self):
        class Sleeper(locus.Vertex):
            async def run_events(self):
                self.stable["starts"] = self.stable.get("starts", 0) + 1
                try:
                    await self.wait(1)
                    import gc
                    gc.collect()
                    return [self.now, dict(self.stable)]
                finally:
                    self.stable["tidied"] = True

        for amnesia in (False, True):
            crash = {"kind": "crash", "vertex": 0, "at": "500ms", "for": "2s", "amnesia": amnesia}
            self.assertEqual(outputs("path:1", Sleeper, faults=[crash]),
                             [[3.5, {"starts": 1 + amnesia}]])

    def test_a_blocked_run_and_its_trace_name_the_line(self):
        class Stuck(locus.Vertex):
            must_halt = True

            async def run_events(self):
                await self.listen()

            async def listen(self):
                await self.receive()

        place = f"sequential_test.py:{line_of(Stuck, 'self.receive')}: await self.receive()"
        with tempfile.TemporaryDirectory() as folder:
            trace = Path(folder, "trace.jsonl")
            error = error_of(Stuck, trace=trace)
            steps = steps_in(trace)
        self.assertEqual((error.status, error.run.status), (3, "blocked"))
        self.assertIn(place, str(error))
        self.assertEqual([it["waits_at"] for it in steps], [place, place])
        story = locus.explore("path:2", Stuck).story
        self.assertIn(f"0 starts; waits at {place.partition(': ')[0]}", story)
        self.assertIn(place, story[-1])


class Searching(unittest.TestCase):
    def test_states_that_differ_only_on_the_stack_are_not_merged(self):
        class InALoop(locus.Vertex):
            async def run_events(self):
                if not self.is_root:
                    return self.send(0, 0)
                for _ in [None] * 3:
                    await self.receive()
                return "all three"

        class InASum(locus.Vertex):
            async def run_events(self):
                if not self.is_root:
                    return self.send(0, self.id)
                return (await self.receive())[1] * 10 + bool(await self.receive())

        def ends(protocol, graph):
            report = locus.explore(graph, protocol, ids="sequential", check=lambda *_: True).report
            self.assertEqual(report["merged"], sys.version_info < (3, 15))
            return sorted(it[0] for it in report["outcomes"])

        self.assertEqual(ends(InALoop, "star:4"), ["all three"])
        self.assertEqual(ends(InASum, "star:3"), [11, 21])

    @unittest.skipIf(sys.version_info >= (3, 15), "no two states of a task are merged")
    def test_a_loop_that_never_gets_anywhere_is_found(self):
        class Polite(locus.Vertex):
            async def run_events(self):
                if self.is_root:
                    self.send(0, "after you")
                while True:
                    await self.receive()
                    self.send(0, "after you")

        search = locus.explore("path:2", Polite, eventually=lambda _, outputs: any(outputs))
        self.assertTrue(search.report["endless"])


class Mistakes(unittest.TestCase):
    def test_a_forgotten_await_names_its_line(self):
        class Dropped(locus.Vertex):
            async def run_events(self):
                self.wait(1)  # here
                await self.receive()

        class Spinning(locus.Vertex):
            async def run_rounds(self):
                while True:
                    self.next_round()  # here

        class Used(locus.Vertex):
            async def run_rounds(self):
                return any(self.next_round())  # here

        class Last(locus.Vertex):
            async def run_events(self):
                self.receive()  # here

        class Own(locus.Vertex):
            async def run_events(self):
                self.helper()  # here
                await self.receive()

            async def helper(self):
                pass

        class Kept(locus.Vertex):
            async def helper(self):
                pass

            async def run_events(self):
                agreed = self.helper()  # here
                if agreed:
                    await self.receive()

        async def outside():
            pass

        class Outside(locus.Vertex):
            async def run_events(self):
                outside()  # here
                await self.receive()

        for protocol in (Dropped, Spinning, Used, Last, Own, Kept, Outside):
            with self.subTest(protocol.__name__):
                self.assertRegex(str(error_of(protocol)),
                                 rf"await is missing.*\n.*line {line_of(protocol, '# here')}\n")

    def test_an_await_on_something_foreign_names_its_line(self):
        class Foreign(locus.Vertex):
            async def run_events(self):
                await asyncio.sleep(float(self.input))

        for seconds in ("0", "1"):
            self.assertRegex(str(error_of(Foreign, inputs=[seconds] * 2)),
                             rf"(?s)asyncio.*line {line_of(Foreign, 'await')},")

    def test_a_class_of_two_minds_is_refused_before_the_run(self):
        class Both(Flood):
            async def run_rounds(self):
                pass

        class Plain(locus.Vertex):
            def run_events(self):
                pass

        for protocol, words in ((Both, "both step and run_rounds"), (Plain, "`async def`")):
            error = error_of(protocol)
            self.assertEqual(error.status, 2)
            self.assertIn(words, str(error))

    def test_a_phase_whose_step_would_never_run_is_refused(self):
        class Lazy(locus.Vertex):
            def step(self, inbox):
                yield

        class Outer(locus.Vertex):
            async def run_rounds(self):
                await self.phase(Lazy, rounds=1)

        self.assertIn("contains yield", str(error_of(Outer)))

    def test_a_call_of_the_other_style_is_named(self):
        class Wrong(locus.Vertex):
            async def run_rounds(self):
                await self.wait(1)

        self.assertIn("self.wait needs events", str(error_of(Wrong)))


if __name__ == "__main__":
    unittest.main()
