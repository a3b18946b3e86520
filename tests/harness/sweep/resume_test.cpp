#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

using namespace locus::test;
using Catch::Contains;

namespace {

/// A folder with mine.py, whose vertices run `step`.
struct CodeFolder : ScratchFolder {
  explicit CodeFolder(const std::string& step = "pass", const std::string& top = "") {
    write("mine.py", fmt::format("from locus import Vertex\n{}\nclass Mine(Vertex):\n    def "
                                 "step(self, *arguments):\n        {}\n        self.halt()\n",
                                 top, step));
  }
  nlohmann::json sweep(const std::string& options, const std::string& before = "") const {
    const Outcome outcome = shell(fmt::format(
        "cd {} && {} locus sweep --graph path:2 --seed 1 --json {}", path(), before, options));
    nlohmann::json result = nlohmann::json::parse(outcome.out);
    result["exit"] = outcome.status;
    return result;
  }
  std::string table() const { return contents_of(path("sweep.csv")); }
};

}  // namespace

TEST_CASE("a sweep does not go on after a change to a module that its protocol imports") {
  const auto [module, top, step] = GENERATE(table<std::string, std::string, std::string>(
      {{"helper.py", "import helper", "pass"},
       {"helper.py", "", "import helper"},
       {"lib/deep.py", "", "from lib import outer"},
       {"lib/deep.py", "import sys; sys.path.append('lib'); __import__('deep')", "pass"}}));
  CAPTURE(module, top, step);
  const CodeFolder folder(step, top);
  shell("mkdir " + folder.path("lib"));
  folder.write("lib/outer.py", "from . import deep\n");
  folder.write(module, "K = 1\n");
  const auto first = folder.sweep("--protocol mine.py");
  REQUIRE((first["exit"] == 0 && first["failed"] == 0));
  folder.write("unrelated.py", "K = 1\n");
  CHECK(folder.sweep("--protocol mine.py --repetitions 2")["resumed"] == 1);
  const std::string before = folder.table();
  folder.write(module, "K = 22\n");
  CHECK(folder.sweep("--protocol mine.py --repetitions 3")["exit"] == 2);
  CHECK(folder.table() == before);
}

TEST_CASE(
    "a sweep does not go on after a change to an exec: script, but does after one to its log") {
  const CodeFolder folder;
  const std::string script = contents_of("examples/exec/bfs.pl");
  folder.write("bfs.pl", script);
  const std::string protocol = "--protocol 'exec:echo x >> runs; perl bfs.pl notes.log'";
  REQUIRE(folder.sweep(protocol)["failed"] == 0);
  folder.write("notes.log", "more");
  CHECK(folder.sweep(protocol + " --repetitions 2")["resumed"] == 1);
  folder.write("bfs.pl", script + "\n# changed\n");
  CHECK(folder.sweep(protocol + " --repetitions 3")["exit"] == 2);
}

TEST_CASE("a sweep stops when its code changes under it") {
  const CodeFolder folder("open('helper.py', 'a').write('#')", "import helper");
  folder.write("helper.py", "");
  CHECK_THAT(folder.sweep("--protocol mine.py").value("error", ""), Contains("helper.py changed"));
  CHECK_THAT(folder.table(), !Contains("complete"));
}

TEST_CASE("a table of version 1 with a user's code resumes, and then notices changes") {
  const CodeFolder folder("pass", "import helper");
  folder.write("helper.py", "K = 1\n");
  folder.write("sweep.csv", contents_of("tests/harness/sweep/stored/code-v1.csv"));
  const auto result = folder.sweep("--protocol mine.py --repetitions 2");
  CHECK((result["exit"] == 0 && result["resumed"] == 1 && result["failed"] == 0));
  folder.write("helper.py", "K = 22\n");
  CHECK(folder.sweep("--protocol mine.py --repetitions 2")["exit"] == 2);
}

TEST_CASE("a row that failed through the machine fails the sweep, and is run again") {
  const auto [trouble, before] =
      GENERATE(table<std::string, std::string>({{"pass", "LOCUS_PYTHON=/no/python"},
                                                {"raise MemoryError", "TROUBLE=1"},
                                                {"import not_installed", "TROUBLE=1"},
                                                {"os.kill(os.getpid(), 9)", "TROUBLE=1"}}));
  CAPTURE(trouble);
  const CodeFolder folder("if 'TROUBLE' in os.environ: " + trouble, "import os");
  const auto first = folder.sweep("--protocol bfs --protocol mine.py", before);
  CHECK((first["exit"] == 3 && first["failures"]["not-run"] == 1));
  const auto second = folder.sweep("--protocol bfs --protocol mine.py");
  CHECK((second["exit"] == 0 && second["resumed"] == 1 && second["failed"] == 0));
}

TEST_CASE("a protocol's own failure is final, and its traceback is one readable cell") {
  const CodeFolder folder("1 / 0");
  CHECK(folder.sweep("--protocol mine.py")["exit"] == 0);
  CHECK_THAT(folder.table(), Contains("by zero | Traceback") && !Contains("\\x0a"));
  CHECK(folder.sweep("--protocol mine.py")["resumed"] == 1);
}

TEST_CASE("a parameter on the command line replaces only the file's of the same key") {
  const std::string axis =
      GENERATE("param = ['k=2', 'k=4', 'ticks=1']", "[[case]]\nparam = ['k=2', 'k=4']");
  const CodeFolder folder;
  folder.write("sweep.toml", axis + "\n");
  CHECK(folder.sweep("sweep.toml --protocol mine.py --param ticks=30")["rows"] == 2);
  CHECK_THAT(folder.table(), Contains("param.k") && Contains("param.ticks") && Contains(",30,"));
  CHECK(folder.sweep("sweep.toml --protocol mine.py --param k=3 --out k.csv")["rows"] == 1);
}

TEST_CASE("a parameter's value may hold an equals sign") {
  const CodeFolder folder("assert self.params['x'] in ('a=1', 'b=2')");
  const auto result = folder.sweep("--protocol mine.py --param x=a=1 --param x=b=2");
  CHECK((result["rows"] == 2 && result["failed"] == 0));
  CHECK_THAT(folder.table(), Contains(",param.x,") && Contains(",a=1,") && Contains(",b=2,"));
  folder.write("sweep.toml", "param = 'x=c=3'");
  CHECK(folder.sweep("sweep.toml --protocol mine.py --param x=a=1 --out x.csv")["failed"] == 0);
}

TEST_CASE("a table of release 0.2.0 goes on, unless a repeated row differs") {
  const CodeFolder folder("if self.round < int(open('data.txt').read()): return");
  const std::string stored = contents_of("tests/harness/sweep/stored/data-v2.csv");
  const std::string options = "--protocol mine.py --param x=a=1 --repetitions 2";
  folder.write("sweep.csv", stored);
  folder.write("data.txt", "4");
  CHECK_THAT(folder.sweep(options).value("error", ""), Contains("its rounds is now"));
  CHECK(folder.table() == stored);
  folder.write("data.txt", "3");
  const auto result = folder.sweep(options);
  CHECK((result["exit"] == 0 && result["resumed"] == 1 && result["repeated"] == 1));
  CHECK_THAT(folder.table(),
             Contains(",param.x,") && Contains(",,v3-1-") && Contains(",data.txt="));
}

TEST_CASE("rows of release 0.2.0 that now come out differently get no new ones beside them") {
  const std::string code = "--protocol altered.py --ids sequential ";
  const auto [name, options, column, without_last_row] =
      GENERATE_COPY(table<std::string, std::string, std::string, std::string>(
          {{"classes", code + "--graph path:2 --param send=tuple --param send=class",
            "largest_message", "--param send=class"},
           {"paths",
            code + "--param send=far --reach all --link-delay wait:ms --graph triangle.csv --graph "
                   "line.csv",
            "virtual_ms", "--graph line.csv"},
           {"contacts", "--changes contacts.csv --protocol stable-coloring --check none --until 8",
            "", ""}}));
  CAPTURE(name);
  const ScratchFolder folder;
  // With the time of long runs, no row is repeated just because it is cheap.
  shell(fmt::format(
      R"(cp tests/harness/sweep/stored/* {0} && cd {0} && sed -E 's/[0-9.]+,,v/999,,v/' {1}-0.2.0.csv > t.csv)",
      folder.path(), name));
  const auto sweep = [&](const std::string& rest) {
    return nlohmann::json::parse(
        shell(
            fmt::format("cd {} && locus sweep --seed 1 --out t.csv --json {}", folder.path(), rest))
            .out);
  };
  const std::string before = contents_of(folder.path("t.csv"));
  CHECK(sweep(options)["repeated"] == 0);
  CHECK_THAT(sweep(options + " --repetitions 2").value("error", ""),
             Contains("An older Locus") && Contains("its " + column));
  CHECK(contents_of(folder.path("t.csv")) == before);
  if (without_last_row.empty()) return;
  shell("sed -i '$d' " + folder.path("t.csv"));
  const std::string unaltered = options.substr(0, options.find(without_last_row));
  const auto grown = sweep(unaltered + "--repetitions 2");
  CHECK((grown["resumed"] == 1 && grown["repeated"] == 1 && grown["failed"] == 0));
  CHECK_THAT(contents_of(folder.path("t.csv")), Contains(",v3-") && !Contains(",v2-"));
}

TEST_CASE("a sweep splits an input where a run does") {
  const CodeFolder folder("assert self.input in ('', 'a=1', 'b=2', '3', '4')");
  folder.write("g.csv", "source,target\nx,cn=a\ncn=a,cn=b\n");
  const auto sweep = [&](const std::string& rest) {
    const auto result =
        nlohmann::json::parse(shell(fmt::format("cd {} && rm -f sweep.csv && locus sweep --graph "
                                                "g.csv --protocol mine.py --json {}",
                                                folder.path(), rest))
                                  .out);
    CHECK(result["failed"] == 0);
    return result["rows"];
  };
  CHECK(sweep("--input x=a=1 --input x=b=2 --input x=3") == 3);
  CHECK_THAT(folder.table(), Contains(",input.x,") && Contains(",a=1,") && Contains(",b=2,"));
  CHECK(sweep("--input cn=a=3 --input cn=b=4 --input cn=b=a=1") == 2);
  CHECK_THAT(folder.table(), Contains(",input.cn=a,input.cn=b,") && Contains(",3,a=1,"));
  folder.write("sweep.toml", "input = ['x=c=9', 'cn=a=3']");
  CHECK(sweep("sweep.toml --input x=b=2 --input cn=b=4") == 1);
  CHECK_THAT(folder.table(), Contains(",3,4,b=2,"));
}

TEST_CASE("a sweep does not go on after a change to a file that Python has opened") {
  const auto [file, step] = GENERATE(table<std::string, std::string>(
      {{"data.txt", "open('da' + 'ta.txt').read()"},
       {"=a b.txt", "pathlib.Path(__file__).with_name('=a b.txt').read_bytes()"},
       {"late.py", "__import__('la' + 'te')"},
       {"absent.txt", "with contextlib.suppress(OSError): open('absent.txt')"}}));
  CAPTURE(file);
  const CodeFolder folder(step, "import contextlib, pathlib\nopen('log', 'a').write('x')");
  if (file != "absent.txt") folder.write(file, "1");
  REQUIRE(folder.sweep("--protocol mine.py")["failed"] == 0);
  CHECK(folder.sweep("--protocol mine.py --repetitions 2")["resumed"] == 1);
  const std::string before = folder.table();
  CHECK_THAT(before, !Contains("?") && !Contains("log="));
  folder.write(file, "2");
  CHECK_THAT(folder.sweep("--protocol mine.py --repetitions 3").value("error", ""),
             Contains(file + " has changed"));
  CHECK(folder.table() == before);
}

TEST_CASE("a checker's data counts too, and a sweep can move with its data") {
  const CodeFolder folder;
  shell("mkdir " + folder.path("one"));
  folder.write("one/c.py", "open(__file__ + '.txt').read()\ndef check(graph, outputs): pass");
  folder.write("one/c.py.txt", "1");
  REQUIRE(folder.sweep("--protocol bfs --check one/c.py")["failed"] == 0);
  shell(fmt::format("cd {} && cp -r one two && echo 2 > two/c.py.txt", folder.path()));
  CHECK_THAT(folder.sweep("--protocol bfs --check two/c.py --repetitions 2").value("error", ""),
             Contains("now reads two/c.py.txt"));
  CHECK(folder.sweep("--protocol bfs --check moved/c.py --repetitions 2",
                     "mv one moved;")["resumed"] == 1);
}

TEST_CASE("a sweep stops when its data changes under it") {
  const CodeFolder folder("if self.is_root: open('data').read(); os.utime('data', (1, 1))",
                          "import os");
  folder.write("data", "");
  CHECK_THAT(folder.sweep("--protocol mine.py").value("error", ""), Contains("data changed"));
}

TEST_CASE("where it cannot know what was read, a sweep repeats a row") {
  const CodeFolder folder("if self.round < N: return",
                          "import os\nN = int(os.popen('cat data').read())");
  folder.write("bfs.pl", "require './helper.pl'; my $n = `cat data`;\n" +
                             contents_of("examples/exec/bfs.pl"));
  shell("sed -i 's/$type eq .step. /& \\&\\& $request->{round} >= $n /; s/|| grep/|| 1 || grep/' " +
        folder.path("bfs.pl"));
  folder.write("helper.pl", "1;");
  folder.write("data", "1");
  const std::string protocol = GENERATE("--protocol mine.py", "--protocol 'exec:perl bfs.pl'");
  REQUIRE(folder.sweep(protocol)["failed"] == 0);
  const auto second = folder.sweep(protocol + " --repetitions 2");
  CHECK((second["exit"] == 0 && second["repeated"] == 1));
  const std::string before = folder.table();
  folder.write("data", "5");
  CHECK_THAT(folder.sweep(protocol + " --repetitions 3").value("error", ""),
             Contains("this row was repeated"));
  CHECK(folder.table() == before);
  if (protocol.ends_with(".py")) return;
  folder.write("helper.pl", "2;");
  CHECK_THAT(folder.sweep(protocol + " --repetitions 2").value("error", ""),
             Contains("helper.pl has changed"));
}
