"""Files as releases wrote them, which must open in every later one. Never write them again."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

STORED = pathlib.Path(__file__).parents[1] / "harness/commands/stored"
PROGRAM = os.path.abspath(os.environ["LOCUS_PROGRAM"])


def lost(old, new):
    """The parts of `old` that `new` lacks or has changed. A later release may add keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [f"{key}/{part}" for key in old for part in lost(old[key], new.get(key, ...))]
    return [] if old == new else [f"{old!r} is now {new!r}"]


class Release:
    """Its subclasses name their files."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(shutil.copytree(STORED, folder.name, dirs_exist_ok=True))

    def locus(self, command, status=0):
        done = subprocess.run([PROGRAM, *command.split(), "--json"], cwd=self.folder,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout or "{}")

    def lines(self, name):
        return (self.folder / name).read_text("utf-8").splitlines()

    def test_a_saved_failure_fails_again_with_the_same_json(self):
        stored = json.loads(self.lines(self.result)[0])
        # The time and the wording are no part of the format.
        del stored["wall_s"], stored["error"]
        stored["network"].pop("unprotected", None)
        run = f"run --scenario scenario-v{self.version}.toml"
        self.assertEqual(lost(stored, self.locus(run, 1)), [])
        self.assertTrue(lost(stored, self.locus(f"{run} {self.cure}")))

    def test_a_trace_reruns_event_for_event(self):
        self.locus(f"run --scenario {self.trace} --protocol {self.protocol} --trace again.jsonl")
        old, new = (dict(enumerate(map(json.loads, self.lines(name)[1:])))
                    for name in (self.trace, "again.jsonl"))
        self.assertEqual((lost(old, new), len(new)), ([], len(old)))

    def test_a_sweep_goes_on_unless_its_code_has_changed(self):
        name = f"sweep-v{self.version}"
        sweep = f"sweep {name}.toml --protocol {self.protocol} --repetitions 2 --out {name}.csv"
        result = self.locus(sweep)
        self.assertEqual((result["resumed"], result["rows"]), (2, 4))
        with open(self.folder / self.protocol, "a") as file:
            file.write("CHANGED = True\n")
        self.locus(sweep, 2)


class Release020(Release, unittest.TestCase):
    version, protocol, cure = 2, "ticks_v2.py", "--param rounds=3"
    trace, result = "trace-v2.jsonl", "result-0.2.0.json"


class Release030(Release, unittest.TestCase):
    version, protocol, cure = 3, "counter_v3.py", "--check none"
    trace, result = "trace-0.3.0.jsonl", "result-0.3.0.json"


if __name__ == "__main__":
    unittest.main()
