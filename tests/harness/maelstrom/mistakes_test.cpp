#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>

#include "harness/maelstrom/trials.hpp"
#include "locus/harness/commands/command_line.hpp"
#include "locus/harness/maelstrom/node_process.hpp"
#include "locus/harness/maelstrom/store.hpp"
#include "locus/models/base/text.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

using Symptom = std::pair<std::string, std::string>;

}  // namespace

TEST_CASE("a node that breaks the protocol is told how") {
  const Symptom symptom = GENERATE(values<Symptom>({{"logs", "logs go to standard error: got a"},
                                                    {"pretty", "exactly one line"},
                                                    {"unanswering", R"("in_reply_to":1)"},
                                                    {"nameless", "lacks a name in src"},
                                                    {"misdirected", "no node, client or service"},
                                                    {"decorated", "outside its body"},
                                                    {"endless", "over 8 MiB"},
                                                    {"deep", "nested over"}}));
  const auto result =
      try_node(fmt::format("-w echo --node-count 1 {}", patiently), "beginner.py " + symptom.first);
  CHECK(result["exit"] == 1);
  CHECK_THAT(result.value("error", ""), Contains("n0 ") && Contains(symptom.second));
}

TEST_CASE("a node that sends no init_ok is told the likely reason") {
  const Symptom symptom = GENERATE(values<Symptom>({{"unflushed", "output is not flushed"},
                                                    {"unended", "must end in a newline"},
                                                    {"silent", "must answer the first message"}}));
  const auto result =
      try_node("-w echo --node-count 1 --init-timeout 0.2", "beginner.py " + symptom.first);
  CHECK(result["valid"] == false);
  CHECK_THAT(result.value("error", ""), Contains("no init_ok") && Contains(symptom.second));
}

TEST_CASE("a crash shows the node's last words, and a malformed reply what it lacks") {
  const std::string options = fmt::format("-w echo --node-count 1 {}", patiently);
  const auto crashed = try_node(options, "beginner.py crashes");
  CHECK(crashed["valid"] == false);
  CHECK_THAT(crashed.value("stderr", ""), Contains("KeyError"));
  CHECK_THAT(try_node(options, "node.py echo empty").value("error", ""),
             Contains("it has no echo"));
}

TEST_CASE("a program that cannot be started is explained") {
  const ScratchFolder folder;
  const auto complaint = [&](const char* content, bool has_run_bit) {
    const std::string path = folder.write("node", content);
    if (has_run_bit) std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    const auto result =
        locus_json(fmt::format("maelstrom test --store {} --bin {}", folder.path("store"), path));
    CHECK(result["exit"] == 2);
    return result.value("error", "");
  };
  CHECK_THAT(complaint("#!/bin/sh\n", false), Contains("chmod +x"));
  CHECK_THAT(complaint("print(1)\n", true), Contains("#!/usr/bin/env"));
  CHECK_THAT(complaint("#!/bin/sh\r\n", true), Contains("Windows"));
  CHECK_THAT(complaint("#!/no/such/python\n", true), Contains("interpreter"));
}

TEST_CASE("what Locus does not check is refused by name") {
  const Symptom symptom = GENERATE(values<Symptom>(
      {{"-w txn-list-append --consistency-models read-committed,serialisable", "mean serializable"},
       {"-w txn-rw-register --consistency-models causal", "single operations"},
       {"-n", "--node needs a value"},
       {"--nemesis clock", "clock"},
       {"--concurrency 0n", "2n"},
       {"--nodes ../n1", "../n1"},
       {"--latency 5 --delay 5ms", "--delay"}}));
  const auto result = try_node(symptom.first, "node.py echo");
  CHECK(result["exit"] == 2);
  CHECK_THAT(result.value("error", ""), Contains(symptom.second));
}

TEST_CASE("an option with a dash from a word processor is refused by every command") {
  const std::string word = GENERATE("\u2013-nemesis", "\u2014nemesis=kill", "-\u2212nemesis",
                                    "\u00a0--nemesis", "\u2011\u2011nemesis");
  std::vector<std::string> starts{"", "maelstrom test --bin true", "maelstrom test --bin true --"};
  for (const Command& command : commands()) starts.push_back(command.name);
  for (const std::string& start : starts) {
    std::vector<std::string> words;
    for (const std::string_view part : split(start, ' ')) words.emplace_back(part);
    words.insert(words.end(), {word, "partition"});
    CHECK_THROWS_WITH(parse_command_line(words), Contains("type --nemesis by hand"));
  }
  CHECK_THROWS_WITH(parse_command_line({"run", "--node\u2013count"}), Contains("--node-count"));
  CHECK_NOTHROW(parse_command_line({"info", "--graph", "\u2014old\u2013new.gml"}));
}

TEST_CASE("a log that passes its limit keeps its beginning and its end") {
  const ScratchFolder folder;
  const maelstrom::Plan plan{.names = {"n0"}, .workload = {"echo"}, .store = folder.path("store")};
  maelstrom::Store store(plan);
  const std::string path = store.log_path(0);
  std::ofstream log(path, std::ios::app);
  log << "first\n" << std::flush;
  for (const char* line : {"middle\n", "late\n"}) {
    std::filesystem::resize_file(path, 300'000'000);
    log << line << std::flush;
    store.tend_logs();
    CHECK(std::filesystem::file_size(path) < 20'000'000);
  }
  log << "last\n" << std::flush;
  CHECK(store.close_logs().size() == 1);
  const std::string text = contents_of(path);
  const std::vector<bool> found{text.starts_with("first\n"), text.ends_with("late\nlast\n"),
                                text.find("cut out the middle") != std::string::npos};
  CHECK(found == std::vector{true, true, true});
}

TEST_CASE("a scenario cannot name the program") {
  const ScratchFolder folder;
  const auto result =
      locus_json("maelstrom test --scenario " + folder.write("s.toml", "bin = \"true\"\n"));
  CHECK_THAT(result.value("error", ""), Contains("only the command line"));
}

TEST_CASE("a node that floods or stops reading does not hang the test, and does not pass it") {
  const std::string mistake = GENERATE("floods", "sleeps");
  const auto result =
      try_node("-w echo --node-count 1 --time-limit 0.3 --reply-timeout 0.2 --init-timeout 120",
               "beginner.py " + mistake);
  CHECK(result["exit"] == 1);
  CHECK_THAT(result.value("error", ""), Contains("no reply"));
}

TEST_CASE("what waits for a node that does not read is bounded") {
  maelstrom::NodeProcess deaf({"sleep", "600"}, "/dev/null");
  const std::string line(std::size_t{1} << 20U, 'x');
  int taken = 0;
  for (; taken < 100 && deaf.offer(line); ++taken) deaf.write_some();
  CHECK(taken <= 18);
  CHECK(deaf.is_behind());
}

TEST_CASE("no process outlives a test, even if Locus is killed while it is paused") {
  const bool is_killed = GENERATE(false, true);
  const ScratchFolder folder;
  const std::string frozen =
      folder.write("s.toml", "[[fault]]\nkind = \"crash\"\nvertex = \"n0\"\n");
  const std::string options = fmt::format("-w echo --node-count 1 {} {}", patiently,
                                          is_killed ? "--scenario " + frozen : "--operations 3");
  const Outcome outcome = shell(fmt::format(
      R"sh(locus {} & test=$!
      eventually() {{ for _ in $(seq 1200); do "$@" && return; sleep 0.05; done; exit 1; }}
      state() {{ cut -d' ' -f3 /proc/$1/stat; }}
      is_stopped() {{ test "$(state $1)" = T; }}
      is_gone() {{ case $(state $1) in Z|'') true;; *) false;; esac; }}
      log={}
      eventually grep -q '[0-9] [0-9]' $log
      read -r node child < $log
      if {}; then eventually is_stopped $child; kill -9 $test; fi
      wait $test
      eventually is_gone $node
      eventually is_gone $child)sh",
      trial_command(folder, options, "beginner.py forks"),
      folder.path("store/latest/node-logs/n0.log"), is_killed));
  CAPTURE(outcome.out, outcome.err);
  CHECK(outcome.status == 0);
}
