#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "support/files.hpp"
#include "support/program.hpp"

using namespace locus::test;
using Catch::Contains;
using Catch::StartsWith;

namespace {

struct WorkFolder : ScratchFolder {
  Outcome run(const std::string& line) const {
    return shell("cd " + path() + " && { " + line + "\n}");
  }
  std::string read(std::string_view name) const { return contents_of(path(name)); }
};

const std::string small_run = "locus run --graph path:3 --protocol bfs ";

}  // namespace

TEST_CASE("an output to a stream that is appended to a file keeps what the file held") {
  const WorkFolder folder;
  const std::string rest =
      GENERATE("/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/5 5>> log", "log >> log");
  CAPTURE(rest);
  folder.write("log", "before\n");
  CHECK(folder.run(small_run + "--trace " + rest).status == 0);
  CHECK_THAT(folder.read("log"), StartsWith("before\n{\"format\"") && Contains("\"end\""));
}

TEST_CASE("a trace and a summary that share standard output both arrive") {
  const WorkFolder folder;
  folder.run(small_run + "--trace /dev/stdout > log");
  CHECK_THAT(folder.read("log"), StartsWith("{\"format\"") && Contains("\nengine "));
}

TEST_CASE("a symbolic link is followed even if nothing is there yet") {
  const WorkFolder folder;
  CHECK(folder
            .run("mkdir d; ln -s real.csv d/next; ln -s d/next out.csv; " + small_run +
                 "--out out.csv")
            .status == 0);
  CHECK(std::filesystem::is_symlink(folder.path("out.csv")));
  CHECK_THAT(folder.read("d/real.csv"), StartsWith("0,1,2\n"));
  CHECK(folder.run("ln -s loop.csv loop.csv; " + small_run + "--out loop.csv").status == 2);
  CHECK(std::filesystem::is_symlink(folder.path("loop.csv")));
}

TEST_CASE("no output replaces what the command reads, however that is named") {
  const auto [file, options] = GENERATE(table<std::string, std::string>(
      {{"g.csv", "run --protocol bfs --graph - --out g.csv < g.csv"},
       {"g.csv", "run --protocol bfs --graph g.csv --trace /dev/stdout >> g.csv"},
       {"bfs.pl", "run --graph path:2 --protocol 'exec:perl bfs.pl' --trace bfs.pl"},
       {"my bfs",
        "run --graph path:2 --protocol 'exec:cd . && perl \"my bfs\"' --trace './my bfs'"},
       {"helper.py", "run --graph path:2 --protocol mine.py --trace helper.py"},
       {"g.html", "sweep cases.toml --report g.html"}}));
  CAPTURE(options);
  const WorkFolder folder;
  folder.write("mine.py", "import helper\n");
  folder.write("cases.toml", "protocol = 'bfs'\n[[case]]\ngraph = 'g.html'\n");
  folder.write(file, "a,b\n");
  const Outcome outcome = folder.run("locus " + options);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("would overwrite"));
  CHECK(folder.read(file) == "a,b\n");
}

TEST_CASE("a scenario replaces only Locus's own output of the same kind") {
  const auto [key, file] = GENERATE(table<std::string, std::string>({{"trace", "victim.txt"},
                                                                     {"metrics", "victim.csv"},
                                                                     {"report", "victim.html"},
                                                                     {"out", "victim.csv"},
                                                                     {"out", "victim.npy"}}));
  CAPTURE(key, file);
  const WorkFolder folder;
  folder.write("s.toml", fmt::format("graph = 'path:2'\nprotocol = 'bfs'\n{} = '{}'\n", key, file));
  const std::string run = "locus run --scenario s.toml";
  CHECK(folder.run(run + " && " + run).status == 0);

  // An edge list that starts just as the table would.
  folder.write(file, "0,1\n1,2\n");
  const Outcome outcome = folder.run(run);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("s.toml:3") && Contains(file));
  CHECK(folder.read(file) == "0,1\n1,2\n");
  CHECK(folder.run(fmt::format("{} --{} {}", run, key, file)).status == 0);
}

TEST_CASE("a scenario creates no file that another program would obey") {
  const std::string file = GENERATE(".aliases", ".hidden/t.jsonl", "json.py", "innocent.jsonl");
  CAPTURE(file);
  const WorkFolder folder;
  folder.run("mkdir .hidden && ln -s .aliases innocent.jsonl");
  const auto tracing_to = [&](const std::string& name) {
    return "locus run --scenario " +
           folder.write("s.toml", "graph = 'path:2'\nprotocol = 'bfs'\ntrace = '" + name + "'\n");
  };
  const Outcome outcome = folder.run(tracing_to(file));
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("s.toml:3") && Contains("may not create"));
  CHECK_FALSE(std::filesystem::exists(folder.path(file)));
  CHECK(folder.run(tracing_to(file) + " --trace " + file).status == 0);
  // To work inside a hidden folder is the user's own choice.
  CHECK(folder.run("cd .hidden && " + tracing_to("run.trace")).status == 0);
}

TEST_CASE(
    "a scenario does not replace one kind of output with another, nor a sweep's file a page") {
  const WorkFolder folder;
  folder.write("s.toml", "graph = 'path:2'\nprotocol = 'bfs'\nout = 'm.csv'\n");
  CHECK(folder.run(small_run + "--metrics m.csv && locus run --scenario s.toml").status == 2);
  CHECK_THAT(folder.read("m.csv"), StartsWith("sample,rounds"));
  folder.write("w.toml", "graph = 'path:2'\nprotocol = 'bfs'\nreport = 'index.html'\n");
  folder.write("index.html", "mine");
  CHECK((folder.run("locus sweep w.toml").status == 2 && folder.read("index.html") == "mine"));
}

TEST_CASE("a hangup or a closed pipe leaves no draft") {
  const WorkFolder folder;
  const std::string endless =
      "locus run --graph torus:9x9 --protocol mix --iterations 100000000 --out o.csv ";
  CHECK(folder
            .run("env --default-signal=HUP " + endless +
                 R"sh(& until [ -n "$(ls -A)" ]; do sleep 0.01; done
                   kill -HUP $!; wait $!)sh")
            .status == 130);
  folder.run(endless + "--trace /dev/stdout | head -1");
  CHECK(folder.run("ls -A").out.empty());
}

TEST_CASE("a hunt that cannot write here keeps its failure, with the traceback as lines") {
  const WorkFolder folder;
  const std::string protocol = folder.write("mine.py", R"(from locus import Vertex
class Broken(Vertex):
    def step(self, *arguments):
        raise ValueError("broken")
)");
  // Not even root can write to /proc.
  const auto hunt = [&](const std::string& temporary) {
    return nlohmann::json::parse(
        shell(fmt::format("cd /proc && TMPDIR={} locus hunt --graph path:2 --protocol {} --json",
                          temporary, protocol))
            .out);
  };
  const auto result = hunt(folder.path());
  CHECK_THAT(contents_of(result.at("scenario")), Contains("\n# Traceback") && !Contains("\\x0a"));
  CHECK_THAT(shell(result.at("replay")).err, Contains("ValueError: broken"));
  CHECK_THAT(hunt("/proc").at("scenario_text").get<std::string>(), Contains("path:2"));
}
