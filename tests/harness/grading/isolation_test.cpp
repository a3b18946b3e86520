#include "harness/grading/course.hpp"
#include "locus/harness/checking/grading/fence.hpp"
#include "support/skip.hpp"

namespace locus::test {
namespace {

/// Runs a command as on a kernel that lacks Landlock: its first call, 444, fails with ENOSYS.
constexpr std::string_view without_landlock = R"(
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50000 + 38), (6, 0, 0, 0x7fff0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
assert prctl(38, word(1), word(0), word(0), word(0)) == 0
prctl(22, word(2), struct.pack("HP", len(steps), ctypes.addressof(code)))
os.execvp(sys.argv[1], sys.argv[1:])
)";

}  // namespace

TEST_CASE_METHOD(Course, "submissions share no modules and no files, with or without Landlock") {
  const bool has_landlock = GENERATE(true, false);
  write("old_kernel.py", without_landlock);
  write("check.py", "import queue, reference\nqueue.Queue()\n" + std::string(flood_checker));
  hand_in("reference.py");
  write("helper.py", "import lib.deep");
  put("lib/deep.py", "K = 1");
  hand_in("queue.py");
  hand_in("vandal.py",
          "assert open('graph.txt').read()\nfor name in ('graph.txt', 'check.py', 'ann.py'): "
          "open(name, 'w')");
  hand_in("ann.py", "import queue, helper\nqueue.Queue()\nassert open('graph.txt').read()");
  write("copies.py", "from ann import P\nfrom locus import Vertex");
  write("peeks.py", "from reference import P\nfrom locus import Vertex");
  const json points = grade("queue.py vandal.py ann.py copies.py peeks.py helper.py --threads 1",
                            has_landlock ? "" : "python3 -I old_kernel.py");
  CHECK(points == json{1, 1, 1, 0, nullptr, 0});
  CHECK_THAT(reason(3), Contains("No module named 'ann'"));
  CHECK_THAT(reason(4), Contains("it was not given 'reference.py'"));
  CHECK(contents_of(path("graph.txt")) == "0 1\n1 2\n");
  if (!has_landlock)
    CHECK_THAT(result["err"], Catch::StartsWith("locus: this machine has no Landlock"));
}

TEST_CASE_METHOD(Course, "a folder of one's own comes whole, and a classmate's never") {
  for (const std::string student : {"ann", "bob"}) {
    put(student + "/name.txt", student);
    hand_in(student + "/base.py");
    put(student + "/main.py",
        fmt::format("import base, pathlib\nclass Q(base.P): pass\n"
                    "assert (pathlib.Path(__file__).parent / 'name.txt').read_text() == '{}'",
                    student));
  }
  CHECK(grade("ann/main.py " + path("bob/main.py")) == json{1, 1});
  hand_in("two/one.py");
  hand_in("two/other.py", "import queue\nqueue.Queue()");
  hand_in("two/queue.py");
  shell(fmt::format("cd {} && mkdir empty link && ln -s ../ann/base.py link/main.py", path()));
  CHECK(grade("ann bob/ empty two link/main.py") == json{1, 1, 0, nullptr, nullptr});
  CHECK_THAT(reason(3), Contains("could be"));
  CHECK_THAT(reason(4), Contains("is a link"));
  // Graded again, alone.
  CHECK(grade("two/other.py") == json{1});
}

TEST_CASE_METHOD(Course, "programs of other languages get copies of their files and modules") {
  const std::string script = contents_of("examples/exec/bfs.pl");
  write("check.py", "def check(graph, outputs): return outputs == [0, 1, 2]");
  write("helper.pl", "1;");
  write("flat.pl", "require './helper.pl'; open(F, '>', 'graph.txt') or die;\n" + script);
  put("my own/main.pl", "open(F, '<', ($0 =~ s/main.pl/data/r)) or die;\n" + script);
  put("my own/data", "");
  shell(fmt::format("cd {} && cp -r 'my own' 'her own'", path()));
  write("broken.pl", "die;");
  const json points = grade(
      fmt::format(R"('exec:perl flat.pl' 'exec:cd "my own" && perl main.pl' 'exec:perl "{}"' )"
                  "'exec:perl broken.pl' exec:no-such-language",
                  path("her own/main.pl")));
  CHECK(points == json{1, 1, 1, nullptr, nullptr});
  CHECK(contents_of(path("graph.txt")) == "0 1\n1 2\n");
}

TEST_CASE_METHOD(Course, "a submission reads and writes nothing outside its folder", "[optional]") {
  if (!Fence::shortfall().empty()) return skip(Fence::shortfall());
  hand_in("bob.py");
  hand_in("solutions/reference.py");
  write("grades.csv", "old");
  write("check.py", flood_checker);
  const std::string tries = fmt::format(R"(
import os, tempfile
def denied(action, *arguments):
    try: action(*arguments)
    except PermissionError: return
    raise AssertionError((action, arguments))
for name in ('bob.py', 'solutions/reference.py', 'grades.csv', 'check.py', 'a.toml'):
    denied(open, '{0}' + name)
for name in ('bob.py', 'graph.txt', 'check.py', 'grades.csv'):
    denied(open, '{0}' + name, 'w')
    denied(os.truncate, '{0}' + name, 0)
    denied(os.remove, '{0}' + name)
denied(open, '{0}new', 'w')
denied(os.listdir, '{0}')
denied(os.kill, os.getppid(), 0)
tempfile.TemporaryFile().write(b'its own'))",
                                        path());
  hand_in("ann.py", tries);
  write("prober.py", tries + "\nos.execlp('perl', 'perl', 'bfs.pl')");
  write("bfs.pl", contents_of("examples/exec/bfs.pl"));
  shell("sed -i 's/= ($request->{round}/= (1/' " + path("bfs.pl"));
  write("plugin.cpp", fmt::format(R"(#include <cstdio>
#include <cstdlib>
int result = (std::exit(40 + !std::fopen("{0}bob.py", "r") + !std::fopen("{0}graph.txt", "w") +
                        !std::fopen("{0}check.py", "w") + !!std::fopen("graph.txt", "w")), 0);)",
                                  path()));
  REQUIRE(shell(fmt::format("cd {} && c++ -shared -fPIC plugin.cpp -o plugin.so", path())).status ==
          0);
  CHECK(grade("ann.py 'exec:exec python3 prober.py bfs.pl' plugin.so bob.py --out grades.csv") ==
        json{1, 1, 0, 1});
  CHECK_THAT(reason(2), Contains("status 44"));
}

TEST_CASE_METHOD(Course, "time counts only while the submission has the processor") {
  // Six cases share one core, so each takes several times its limits in real time.
  write("a.toml",
        "graph = 'path:2'\nbudget = '1200ms'\ntimeout = '1200ms'\n[[case]]\n"
        "[[case]]\ncommand = 'hunt'\ntries = 2\n[[case]]\ncommand = 'explore'\nseed = 1\n");
  const auto working_for = [&](const char* name, const char* work) {
    protocol(fmt::format("{}\n    def __init__(self):\n        if not os.path.exists('done'): "
                         "open('done', 'w'); {}",
                         good_flood, work),
             "import os, time\ndef work(seconds):\n    end = time.process_time() + seconds\n    "
             "while time.process_time() < end: pass",
             name);
  };
  working_for("right.py", "work(0.5)");
  const std::string one_core = "taskset -c $(taskset -pc $$ | grep -o '[0-9]*$')";
  CHECK(grade("right.py ./right.py --threads 6", one_core) == json{3, 3});

  write("a.toml", "[[case]]\ngraph = 'path:2'\nbudget = '300ms'\ntimeout = '1s'\n");
  write("check.py",
        "import time\ndef check(graph, outputs):\n    while time.process_time() < 0.6: pass");
  working_for("slow.py", "work(0.75)");
  working_for("sleeps.py", "time.sleep(999)");
  working_for("naps.py", "time.sleep(0.4)");
  CHECK(grade("slow.py sleeps.py naps.py --threads 3") == json{0, 0, 1});
  CHECK_THAT(reason(0), Contains("budget"));
  CHECK_THAT(reason(1), Contains("--timeout"));
}

TEST_CASE_METHOD(Course, "a fault of the machine or the assignment leaves the points open") {
  hand_in("good.py");
  SECTION("a package, memory or room is lacking") {
    hand_in("package.py", "import not_installed");
    hand_in("killed.py", "import os\nos.kill(os.getpid(), 9)");
    hand_in("full.py", "raise OSError(28, 'No space left on device')");
    hand_in("wrong.py", "1 / 0");
    CHECK(grade("package.py killed.py full.py wrong.py good.py --out g.csv") ==
          json{nullptr, nullptr, nullptr, 0, 1});
    CHECK(result["exit"] == 3);
    CHECK_THAT(contents_of(path("g.csv")),
               Contains("package.py,,1,,") && Contains("wrong.py,0,1,0,"));
    CHECK_THAT(reason(3), Contains(path("wrong.py")));
  }
  SECTION("the checker breaks") {
    write("check.py", "def check(graph, outputs):\n    assert all(outputs)\n    return misspelt");
    protocol(idler, "", "idle.py");
    CHECK(grade("good.py idle.py") == json{nullptr, 0});
    CHECK_THAT(reason(0), Contains("NameError"));
  }
  SECTION("the checker works, but not on outputs of the wrong shape") {
    write("check.py", "def check(graph, outputs): return min(outputs) >= 0");
    protocol(idler, "", "idle.py");
    CHECK(grade("good.py idle.py") == json{1, 0});
    CHECK(grade("idle.py") == json{nullptr});
  }
  SECTION("the graph changes") {
    write("check.py", "def check(graph, outputs): open('graph.txt', 'a').write('2 3')");
    CHECK(grade("good.py") == json{nullptr});
    CHECK_THAT(reason(0), Contains("changed during the grading"));
  }
  SECTION("the adversary breaks") {
    write("a.toml", "[[case]]\ngraph = 'path:2'\n[[case.fault]]\nkind = 'byzantine'\nvertex = 1");
    protocol("\n    def on_start(self): misspelt", "", "traitor.py");
    CHECK(grade("good.py --adversary traitor.py") == json{nullptr});
    CHECK_THAT(reason(0), Contains("the adversary failed"));
  }
}

TEST_CASE_METHOD(Course, "nothing of a submission outlives a killed grading") {
  const std::string name = "d" + std::filesystem::path(path()).parent_path().filename().string();
  write("check.py", flood_checker);
  hand_in("daemon.py", fmt::format("import os, time\nif os.fork() == 0:\n    os.setsid()\n"
                                   "    os.execl('/bin/sleep', '{}', '100')\ntime.sleep(100)",
                                   name));
  const Outcome outcome = shell(fmt::format(R"(cd {0}
runs() {{ grep -qsa '^{1}' /proc/[0-9]*/cmdline; }}
mkdir tmp; TMPDIR=$PWD/tmp locus grade a.toml daemon.py --check check.py & grading=$!
for _ in $(seq 600); do runs && echo started && break; sleep 0.1; done
kill -9 $grading
for _ in $(seq 200); do runs || exit 0; sleep 0.1; done; exit 1)",
                                            path(), name));
  CHECK(outcome.out == "started\n");
  CHECK(outcome.status == 0);
}

}  // namespace locus::test
