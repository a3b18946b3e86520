"""breakpoint() and --pdb, on a terminal."""

import os
import pty
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["LOCUS_PROGRAM"])
HASTY = """from locus import Vertex
class Hasty(Vertex):
    def on_start(self):
        self.best = self.id
        self.broadcast(self.best)
        self.set_timer(0.005)
    def on_message(self, port, message):
        if message > self.best:
            self.best = message
            self.broadcast(message)
    def on_timer(self, timer):
        self.output = self.best == self.id
"""


class Debugger(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = folder.name

    def write(self, line):
        Path(self.folder, "p.py").write_text(
            "from locus import Vertex\nclass P(Vertex):\n    async def run_rounds(self):\n"
            f"        secret = 40 + self.id\n        {line}\n        return secret\n")
        return "run --graph path:2 --ids sequential --protocol p.py"

    def talk(self, command, *typed, pause=0):
        """Types a line at each prompt. Returns the exit status, and all that was shown."""
        terminal, theirs = pty.openpty()
        child = subprocess.Popen([PROGRAM, *command.split()], cwd=self.folder, stdin=theirs,
                                 stdout=theirs, stderr=theirs)
        os.close(theirs)
        shown, answered = b"", 0
        try:
            while more := os.read(terminal, 4096):
                shown += more
                if shown.count(b"(Pdb) ") > answered:
                    time.sleep(pause if answered == 0 else 0)
                    os.write(terminal, (*typed, "quit")[min(answered, len(typed))].encode() + b"\n")
                    answered += 1
        except OSError:
            pass
        os.close(terminal)
        self.assertEqual(answered, len(typed), shown.decode())
        return child.wait(), shown.decode()

    def plain(self, command):
        return subprocess.run([PROGRAM, *command.split()], cwd=self.folder, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True)

    def test_a_breakpoint_can_look_and_change_while_no_limit_runs(self):
        command = self.write("if self.id == 1: breakpoint()") + " --timeout 2s --budget 2s"
        status, shown = self.talk(command, "p secret + 1", "!secret = 77", "continue", pause=2.2)
        self.assertEqual(status, 0, shown)
        self.assertRegex(shown, r"(?s)vertex 1, round 0.*\b42\r\n.*40 +77")

    def test_to_quit_ends_the_run(self):
        status, shown = self.talk(self.write("breakpoint()"), "q")
        self.assertEqual(status, 1)
        self.assertIn("the debugger was quit", shown)

    def test_pdb_stops_in_the_users_frame_of_an_exception(self):
        status, shown = self.talk(self.write("self.send(5, secret)") + " --pdb", "p -secret", "c")
        self.assertEqual(status, 1)
        self.assertRegex(shown, r"(?s)-> self.send\(5, secret\).*-40.*locus: .*IndexError")

    def test_pdb_stops_at_the_step_that_a_saved_failure_blames(self):
        Path(self.folder, "hasty.py").write_text(HASTY)
        Path(self.folder, "late.toml").write_text(
            'graph = "path:2"\nids = "sequential"\n[[message]]\nfrom = "1"\nhold = "1s"\n')
        command = "run --scenario late.toml --protocol hasty.py --check leader"
        last = self.plain(command + " --story").stdout.strip().splitlines()
        blamed = [line.split()[1] for line in last if "wakes on timer" in line][-1]
        status, shown = self.talk(command + " --pdb", "p self.id + 100", "c")
        self.assertEqual(status, 1)
        self.assertRegex(shown, rf"(?s)on_timer\(\).*10{blamed}\r\n.*the check failed")

    def test_without_a_terminal_both_say_so(self):
        command = self.write("breakpoint()")
        for options, status in (("", 1), (" --pdb", 2)):
            ended = self.plain(command + options)
            self.assertEqual(ended.returncode, status)
            self.assertIn("needs a terminal", ended.stderr)


if __name__ == "__main__":
    unittest.main()
