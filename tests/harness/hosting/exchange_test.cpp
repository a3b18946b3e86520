#include <catch2/catch.hpp>

#include "locus/harness/hosting/payload.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

/// A shell script for one vertex: it starts well, and then does `at_step`.
std::string script_that(const std::string& at_step) {
  return R"(read -r _; echo '{"version":1,"style":"rounds"}'; read -r _; echo '{}'
            read -r _; echo '{"vertex":0}'; read -r _
)" + at_step +
         '\n';
}

json run_script(const std::string& script, const std::string& options = "") {
  const ScratchFolder folder;
  return locus_json("run --graph path:1 --protocol 'exec:sh " + folder.write("script", script) +
                    "' " + options);
}

/// Waits up to five seconds for the process whose number is in the file to end.
bool ends(const std::string& file) {
  return shell("id=$(cat " + file + R"sh() && test -n "$id" || exit 2
      for _ in $(seq 100); do grep -qs '^State:.[^Z]' /proc/$id/status || exit 0; sleep 0.05; done
      exit 1)sh")
             .status == 0;
}

TEST_CASE("a protocol in another language runs under faults") {
  const json result = locus_json(
      "run --graph grid:4x4 --protocol 'exec:perl examples/exec/bfs.pl' --check bfs --loss 10% "
      "--audit");
  CHECK(result["exit"] == 0);
  CHECK(result["valid"] == true);
}

TEST_CASE("a child's mistake is named") {
  CHECK(run_script(script_that(R"(echo '{"vertex":0,"halt":true,"output":5}')"))["outputs"] ==
        json::parse("[[5]]"));
  for (const auto& [script, message] : std::vector<std::pair<std::string, const char*>>{
           {script_that("exit 4"), "vertex 0, round 0: the program exited with status 4"},
           {script_that("kill -s KILL $$"), "killed by signal 9"},
           {script_that("echo Hello; read -r _"), "not a JSON object"},
           {script_that(R"(echo '{"vertex":0,"send":[[0,1]]}')"), "leads to no neighbour"},
           {script_that(R"(echo '{"vertex":0,"send":3}')"), "a list of [port, message]"},
           {script_that(R"(echo '{"vertex":0,"hallt":true}')"), "unknown key"},
           {script_that(R"(echo '{"vertex":1}')"), "does not repeat"},
           {script_that(R"(echo '{"error":"out of ideas"}')"), "out of ideas"},
           {R"(read -r _; echo '{"version":2,"style":"rounds"}')", "version 2 of the exchange"}}) {
    CAPTURE(script);
    const json result = run_script(script);
    CHECK(result["exit"] == 1);
    CHECK(result["status"] == "protocol-error");
    CHECK_THAT(result["error"], Contains(message));
  }
  CHECK(locus_json("run --graph path:1 --protocol exec:./absent")["exit"] == 2);
}

TEST_CASE("a child may sleep until a round") {
  const std::string then_show_request = R"(
      read -r line; echo '{"vertex":0,"halt":true,"output":'"$line"'}')";
  const json result =
      run_script(script_that(R"(echo '{"vertex":0,"sleep":7}')" + then_show_request));
  CHECK(result["outputs"][0][0]["round"] == 7);
  CHECK_THAT(run_script(script_that(R"(echo '{"vertex":0,"sleep":-1}')"))["error"],
             Contains("true or the number of a round"));
}

TEST_CASE("a child that hangs is given up on, and nothing that it started is left running") {
  const ScratchFolder folder;
  const std::string file = folder.path("id");
  const json result = run_script(
      script_that("trap '' INT TERM; sleep 60 & echo $! >" + file + "; wait"), "--timeout 1s");
  CHECK(result["exit"] == 1);
  CHECK_THAT(result["error"], Contains("no answer within 1s"));
  CHECK(ends(file));
}

TEST_CASE("a child ends even when Locus is killed") {
  const ScratchFolder folder;
  const std::string file = folder.path("id");
  const std::string script = folder.write("script", "echo $$ >" + file + "; exec sleep 60\n");
  shell("locus run --graph path:1 --protocol 'exec:sh " + script + "' &\n" +
        "for _ in $(seq 200); do test -s " + file + " && break; sleep 0.05; done; kill -s KILL $!");
  CHECK(ends(file));
}

TEST_CASE("a message has the documented length, and reads back") {
  for (const auto& [text, bits] : {std::pair{"0", 2U},
                                   {"1", 4},
                                   {"1000", 17},
                                   {"4294967295", 43},
                                   {"true", 3},
                                   {"-1", 7},
                                   {"0.5", 70},
                                   {R"("hello")", 51},
                                   {"[0,null]", 17},
                                   {R"({"a":1})", 24},
                                   {R"({"$tuple":[1,1]})", 17}}) {
    CAPTURE(text);
    const Message message = encode_payload(json::parse(text));
    CHECK(message.bits() == bits);
    std::string decoded;
    decode_payload(message, decoded);
    CHECK(decoded == text);
  }
  CHECK(!encode_payload(nullptr));
}

TEST_CASE("garbled bits still decode to JSON") {
  Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    Message message = Message().put(3, 2);
    for (auto left = random.below(5); left > 0; --left) {
      message.put(random.bits(), random.below(65));
    }
    std::string decoded;
    decode_payload(message, decoded);
    CAPTURE(message.to_string());
    REQUIRE(json::accept(decoded));
  }
}

}  // namespace
}  // namespace locus::test
