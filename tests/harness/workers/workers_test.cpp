#include <catch2/catch.hpp>
#include <filesystem>

#include "harness/workers/worker_process.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/worker_brief.hpp"
#include "locus/harness/commands/workers/service.hpp"
#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/experiments/workers/packed_results.hpp"
#include "locus/harness/options/version.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

TEST_CASE("workers do each kind of work, and give what one machine gives") {
  const TlsFolder certificates;
  const std::string tls = GENERATE(false, true) ? certificates.option() : "";
  const WorkerProcess first(tls);
  const WorkerProcess second(tls);
  const ScratchFolder folder;
  const std::string graph = folder.write("graph.txt", "a b\nb c\nc a\nc d\n");
  struct Case {
    std::string command;
    std::string unit;
    /// 0 where the command decides.
    std::uint64_t amount = 0;
  };
  for (const Case& each : std::vector<Case>{
           {"sample --model hardcore --samples 300 --graph " + graph, "samples", 300},
           {"sample --model hardcore --samples 9 --protocol cftp --loss 9% --graph " + graph,
            "samples", 9},
           {"verify --model hardcore:lambda=0.3 --curve --graph " + graph, "samples"},
           {"marginals --model coloring:q=9 --samples 500 --graph " + graph, "samples", 500},
           {"run --graph grid:5x5 --protocol mst --weight random --samples 5 --loss 10%", "samples",
            5},
           {"run --graph torus:100x100 --protocol luby-mis --loss 5% --jitter 500us", "vertices",
            10000},
           {"count --graph grid:4x4 --model independent-set --method sandwich", "batches"},
           {"count --graph grid:3x3 --model independent-set --method jvv --epsilon 0.3",
            "batches"}}) {
    CAPTURE(each.command, tls);
    const auto alone = locus_json(each.command + " --seed 1");
    CHECK(!alone.contains("workers"));
    const auto helped = locus_json(each.command + " --seed 1" + on(first, second) + tls);
    const std::vector<std::uint64_t> done = shares(helped, each.unit);
    CHECK((each.amount == 0 ? total(done) > 0 : total(done) == each.amount));
    if (each.unit == "vertices") CHECK((done.at(0) > 4000 && done.at(1) > 4000));
    CHECK((findings(helped) == findings(alone)));
  }

  const std::string sweep =
      "sweep --protocol luby-mis --loss 0% --loss 9% --repetitions 3 --seed 1 --graph " + graph +
      " --out ";
  CHECK(total(shares(locus_json(sweep + folder.path("there.csv") + on(first, second) + tls),
                     "rows")) == 6);
  REQUIRE(locus_json(sweep + folder.path("here.csv"))["exit"] == 0);
  const auto timeless = [&](const std::string& name) {
    return shell("rev " + folder.path(name) + " | cut -d, -f1,4-").out;
  };
  CHECK(timeless("there.csv") == timeless("here.csv"));
}

TEST_CASE("the workers of a split run send to each other, and hold only their part of the graph") {
  const TlsFolder certificates;
  const std::string tls = GENERATE(false, true) ? certificates.option() : "";
  const WorkerProcess first(tls);
  const WorkerProcess second(tls);
  const WorkerProcess third(tls);
  const std::string all = on(first, second) + "," + third.address + tls;
  const std::string sparse = "--graph scale-free:n=12501,m=1 --jitter 900us --protocol ";
  for (const auto& [options, has_parts] : std::vector<std::pair<std::string, bool>>{
           {sparse + "random-coloring", true},
           {sparse + "async-bfs --root 12000 --loss 10%", true},
           {"--graph grid:111x113 --jitter 900us --protocol mix --until 3ms --check none", true},
           {sparse + "mix --iterations 1 --synchronizer beta", false},
           {sparse + "cole-vishkin", false}}) {
    CAPTURE(options, tls);
    const auto helped = locus_json("run --seed 1 " + options + all);
    CHECK((total(shares(helped, "packets")) > 0 && helped["fell_back"]["packets"] == 0));
    const auto edges = helped["graph"]["edges"].get<std::uint64_t>();
    for (const std::uint64_t held : shares(helped, "edges"))
      CHECK((has_parts ? held < edges * 2 / 3 : held == edges));
    CHECK((findings(helped) == findings(locus_json("run --seed 1 " + options))));
  }
}

TEST_CASE("the summary says what each worker did") {
  const WorkerProcess worker;
  CHECK_THAT(
      shell("locus run --graph path:4 --protocol bfs --samples 3 --workers " + worker.address).out,
      Contains(worker.address + " did 3 samples") && !Contains("fell back"));
}

TEST_CASE("no address but loopback is served without TLS") {
  CHECK_THROWS_WITH(require_tls_off_loopback(parse_address("0.0.0.0:7400"), false),
                    Contains("--tls"));
  CHECK_NOTHROW(require_tls_off_loopback(parse_address("127.0.0.1:7400"), false));
}

TEST_CASE("a worker of another version is refused by name") {
  const Listener old({"127.0.0.1", 0}, std::nullopt, [] { return open_service(1, "0.0.1"); });
  const auto result =
      locus_json("run --graph path:4 --protocol bfs --workers " + old.address().text());
  CHECK(result["exit"] == 3);
  CHECK_THAT(result["error"].get<std::string>(), Contains("0.0.1") && Contains(locus_version()));
}

TEST_CASE("a worker runs no code, and opens no file of its own, for a client that asks it to") {
  const ScratchFolder folder;
  const auto row_with = [](const Settings& settings) {
    const Listener::Session service = open_service(1, locus_version());
    service(greeting(locus_version()), no_monitor());
    const std::string order = pack(Order::row, std::string("run"), Brief{settings});
    return Unpacker(service(order, no_monitor())).get<Measurement>().cells.front();
  };
  CHECK(row_with({{"graph", "path:2"}, {"protocol", "bfs"}}) == "complete");
  CHECK(row_with({{"graph", folder.write("own.txt", "a b\n")}, {"protocol", "bfs"}}) != "complete");
  CHECK_THROWS_WITH(
      row_with({{"graph", "path:2"}, {"protocol", "exec:touch " + folder.path("ran")}}),
      Contains("no code"));
  CHECK(!std::filesystem::exists(folder.path("ran")));
}
