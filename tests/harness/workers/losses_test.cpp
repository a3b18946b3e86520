#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>
#include <thread>

#include "harness/workers/worker_process.hpp"
#include "locus/actors/remote/connection.hpp"
#include "locus/actors/remote/listener.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/workers/service.hpp"
#include "locus/harness/options/version.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

const std::string many_samples =
    "sample --graph torus:8x8 --model coloring:q=9 --seed 1 --loss 10% --protocol luby-glauber "
    "--iterations 200 --samples 96";
const std::string large_run = "run --graph torus:100x100 --protocol mix --seed 1 --jitter 500us";

std::string loss_of(const nlohmann::json& result, std::size_t worker) {
  return result.at("workers").at(worker).at("lost").dump();
}

/// Lets the worker have so many megabytes more than it has now. The sanitizers' allocator would
/// end the process at that limit.
#ifndef __SANITIZE_ADDRESS__
void starve(const WorkerProcess& worker, unsigned megabytes) {
  REQUIRE(shell(fmt::format("prlimit --pid {0} --data=$(( $(awk '/VmData/ {{print $2}}' "
                            "/proc/{0}/status) * 1024 + {1} * 1048576 ))",
                            worker.id(), megabytes))
              .status == 0);
}
#endif

}  // namespace

TEST_CASE("the work of a killed or frozen worker moves to the other") {
  const int signal = GENERATE(SIGKILL, SIGSTOP);
  const WorkerProcess steady;
  const WorkerProcess doomed;
  const auto result = doomed.during(many_samples + on(steady, doomed),
                                    [&](const Background&) { kill(doomed.id(), signal); });
  CHECK((findings(result) == findings(locus_json(many_samples))));
  CHECK(loss_of(result, 0) == "null");
  CHECK_THAT(loss_of(result, 1), Contains(signal == SIGKILL ? "died" : "said nothing"));
  const nlohmann::json& workers = result.at("workers");
  CHECK(workers[0].value("samples", 0) + workers[1].value("samples", 0) == 96);
  CHECK(result.at("fell_back").at("samples") == 0);
}

TEST_CASE("what the last worker leaves is counted as fallen back") {
  const WorkerProcess doomed;
  const auto result = doomed.during(many_samples + " --workers " + doomed.address,
                                    [&](const Background&) { kill(doomed.id(), SIGKILL); });
  CHECK(result.at("exit") == 0);
  const int here = result.at("fell_back").at("samples");
  CHECK(here > 0);
  CHECK(result.at("workers")[0].at("samples") == 96 - here);
}

TEST_CASE("a split run that loses a worker ends with an error, and writes nothing") {
  const int signal = GENERATE(SIGKILL, SIGSTOP);
  const WorkerProcess steady;
  const WorkerProcess doomed;
  const ScratchFolder folder;
  const auto result = doomed.during(
      large_run + " --iterations 90000 --out " + folder.path("out.csv") + on(steady, doomed),
      [&](const Background&) { kill(doomed.id(), signal); });
  CHECK(result["exit"] == 3);
  CHECK_THAT(result["error"].get<std::string>(), Contains(doomed.address));
  CHECK(loss_of(result, 0) == "null");
  CHECK_THAT(loss_of(result, 1), Contains(doomed.address));
  CHECK(std::filesystem::is_empty(folder.path()));
  CHECK(total(shares(locus_json(large_run + " --iterations 1 --workers " + steady.address),
                     "samples")) == 1);
}

TEST_CASE("a client that is suspended keeps its workers") {
  const WorkerProcess worker;
  const auto result =
      worker.during(many_samples + " --workers " + worker.address, [](const Background& client) {
        kill(client.id(), SIGSTOP);
        std::this_thread::sleep_for(longest_silence + std::chrono::seconds(2));
        kill(client.id(), SIGCONT);
      });
  CHECK(total(shares(result, "samples")) == 96);
}

TEST_CASE("a worker that is slow to answer is not taken for frozen") {
  const Listener slow({"127.0.0.1", 0}, std::nullopt, [] {
    return [](std::string_view request, Monitor&) {
      std::this_thread::sleep_for(longest_silence + std::chrono::seconds(1));
      return std::string(request);
    };
  });
  CHECK(Connection(slow.address(), std::nullopt, no_monitor()).ask("echo", no_monitor()) == "echo");
}

TEST_CASE("any kind of work falls back from a worker that fails, and names it") {
  // It greets, and has no memory for anything else.
  const Listener small({"127.0.0.1", 0}, std::nullopt, [] {
    return
        [service = open_service(1, locus_version())](std::string_view request, Monitor& monitor) {
          if (!request.starts_with("locus ")) throw std::bad_alloc();
          return service(request, monitor);
        };
  });
  const ScratchFolder folder;
  const std::string out = folder.path("rows.csv");
  for (const auto& [command, unit] : std::vector<std::pair<std::string, std::string>>{
           {"sample --graph cycle:4 --model coloring:q=9 --samples 4", "samples"},
           {"run --graph cycle:4 --protocol bfs --samples 4", "samples"},
           {"count --graph grid:4x4 --model independent-set --method sandwich", "batches"},
           {"sweep --graph cycle:4 --protocol bfs --repetitions 2 --out " + out, "rows"}}) {
    const auto result = locus_json(command + " --seed 1 --workers " + small.address().text());
    REQUIRE(result.at("exit") == 0);
    CHECK_THAT(loss_of(result, 0), Contains(small.address().text() + " ran out of memory"));
    CHECK(result.at("workers")[0].at(unit) == 0);
    CHECK(result.at("fell_back").at(unit) > 0);
  }
}

#ifndef __SANITIZE_ADDRESS__
TEST_CASE("a worker that runs out of memory hands its work on, and serves again") {
  const WorkerProcess small;
  const WorkerProcess large;
  starve(small, 48);
  const std::string work = "--graph torus:400x400 --protocol mix --iterations 1 --loss 1% --seed 1";

  const auto runs = locus_json("run --samples 3 " + work + on(small, large));
  REQUIRE(runs.at("exit") == 0);
  CHECK_THAT(loss_of(runs, 0), Contains(small.address + " ran out of memory"));
  CHECK(runs.at("workers")[1].at("samples") == 3);

  // A row that is too large says nothing about the next, so the worker stays.
  const ScratchFolder folder;
  const Outcome sweep = shell("locus sweep --json --repetitions 3 --out " +
                              folder.path("rows.csv") + " " + work + on(small, large));
  auto rows = nlohmann::json::parse(sweep.out);
  rows["exit"] = sweep.status;
  CHECK(shares(rows, "rows") == std::vector<std::uint64_t>{0, 3});
  CHECK_THAT(sweep.err, Contains(small.address) && Contains("out of memory"));

  CHECK(total(shares(locus_json("run --graph path:4 --protocol bfs --engine lockstep --workers " +
                                small.address),
                     "samples")) == 1);
}
#endif
