// What works without an operating system. scripts/test-core runs this in a build that has none.
#include <catch2/catch.hpp>
#include <deque>
#include <nlohmann/json.hpp>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/hosting/host.hpp"
#include "locus/models/base/text.hpp"
#include "support/files.hpp"

namespace locus::test {
namespace {

/// Speaks the exchange in this very process. Each vertex outputs the first message that it gets.
class FirstHeard final : public Host {
 public:
  explicit FirstHeard(int& turns) : turns_(turns) {}

  std::string_view exchange(std::string_view requests) override {
    for (const std::string_view line : split(requests, '\n')) {
      if (!line.empty()) answers_.push_back(answer(Json::parse(line)).dump());
    }
    last_ = answers_.front();
    answers_.pop_front();
    return last_;
  }

 private:
  Json answer(const Json& request) {
    if (request["type"] == "hello") return {{"version", 1}, {"style", "events"}};
    if (request["type"] == "run") return Json::object();
    Json answer{{"vertex", request["vertex"]}};
    if (request["type"] == "create") return answer;
    ++turns_;
    if (request["type"] == "start") answer["broadcast"] = request["vertex"];
    if (request["type"] == "message")
      answer.update({{"output", request["message"]}, {"halt", true}});
    return answer;
  }

  int& turns_;
  std::deque<std::string> answers_;
  std::string last_;
};

struct InProcess final : Hosting {
  std::unique_ptr<Host> start(const UserCode& /*code*/, const char* /*role*/) const override {
    return std::make_unique<FirstHeard>(turns);
  }
  mutable int turns = 0;
};

Json result_of(const char* command, Settings settings, ExitStatus status = ExitStatus::done) {
  settings.set("seed", "1");
  const Report report = run_command(find_command(command), settings);
  INFO(report.error());
  CHECK(report.status() == status);
  return report.json();
}

}  // namespace

TEST_CASE("the core runs, hunts, explores, samples and verifies") {
  const Settings mis{{"graph", "torus:80x80"}, {"protocol", "luby-mis"}, {"threads", "2"}};
  Settings lossy = mis;
  lossy.set("loss", "10%");
  CHECK(result_of("run", mis)["valid"] == true);
  CHECK(result_of("run", lossy)["valid"] == true);

  const ScratchFolder folder;
  const Settings stops{{"graph", "path:3"},
                       {"protocol", "bfs"},
                       {"faults", "stop"},
                       {"max-rounds", "20"},
                       {"out", folder.path("found.toml")}};
  for (const char* search : {"hunt", "explore"}) {
    CHECK(result_of(search, stops, ExitStatus::check_failed)["replays"] == true);
  }
  const Settings model{{"graph", "cycle:4"}, {"model", "coloring:q=9"}};
  CHECK(result_of("sample", model)["outputs"][0].size() == 4);
  CHECK(result_of("verify", model)["verdict"] == "pass");
}

TEST_CASE("a protocol can be hosted in this process") {
  const InProcess hosting;
  Settings settings{{"graph", "path:3"}, {"protocol", "exec:no-such-program"}, {"threads", "1"}};
  settings.environment.hosting = &hosting;
  CHECK(result_of("run", settings)["outputs"] == Json::parse("[[1, 0, 1]]"));
  CHECK(hosting.turns == 6);
  CHECK(result_of("explore", settings)["outcomes"] == Json::parse("[[1, 2, 1], [1, 0, 1]]"));
}

}  // namespace locus::test
