#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <filesystem>

#include "harness/workers/worker_process.hpp"
#include "locus/actors/remote/connection.hpp"
#include "locus/actors/remote/listener.hpp"
#include "locus/actors/remote/probe.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

const std::string four_samples = "sample --graph cycle:4 --model coloring:q=9 --samples 4 --seed 1";
/// Both workers must hold a part, so neither can stand in for the other.
const std::string split_run =
    "run --graph torus:100x100 --protocol mix --iterations 2 --seed 1 --delay 1ms";

std::string refusal(const std::string& options) {
  const auto result = locus_json(four_samples + options);
  CHECK(result.at("exit") == 3);
  return result.at("error");
}

/// A network of its own, with loopback up, for as long as this lives.
class NetworkNamespace {
 public:
  NetworkNamespace() : holder_("unshare -n sh -c 'ip link set lo up; echo $?; exec sleep 900'") {
    wait_until([&] { return !holder_.out().empty(); });
    REQUIRE(holder_.out() == "0\n");
  }

  std::string enter() const { return fmt::format("nsenter -t {} -n ", holder_.id()); }

  /// A cable from NET.1 here to NET.2 there.
  void join(const NetworkNamespace& other, const std::string& name, const std::string& net) const {
    const Outcome outcome =
        shell(fmt::format("set -e; {0} ip link add {2} type veth peer name eth0 netns {4}\n"
                          "{0} ip address add {3}.1/24 dev {2}; {0} ip link set {2} up\n"
                          "{1} ip address add {3}.2/24 dev eth0; {1} ip link set eth0 up",
                          enter(), other.enter(), name, net, other.holder_.id()));
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
  }

 private:
  Background holder_;
};

}  // namespace

TEST_CASE("behind TLS, only a client of the same authority is served, and the others learn why") {
  const TlsFolder ours;
  const TlsFolder theirs;
  CHECK(locus_json("worker --make-certificates " + ours.path())["exit"] != 0);
  const WorkerProcess worker(ours.option());
  const std::string there = " --workers " + worker.address;
  CHECK_THAT(refusal(there), Contains("needs --tls"));
  CHECK_THAT(refusal(there + theirs.option()), Contains("a certificate that we do not trust"));

  // A stranger who knows the authority's public certificate accepts the worker, but is refused.
  std::filesystem::copy(ours.path() + "/ca.pem", theirs.path() + "/ca.pem",
                        std::filesystem::copy_options::overwrite_existing);
  CHECK_THAT(refusal(there + theirs.option()), Contains("refused our certificate"));
  CHECK(total(shares(locus_json(four_samples + there + ours.option()), "samples")) == 4);

  const WorkerProcess plain;
  CHECK_THAT(refusal(" --workers " + plain.address + ours.option()), Contains("without --tls"));
}

TEST_CASE("a worker's silence is not blamed on the certificates") {
  const TlsFolder certificates;
  const WorkerProcess worker(certificates.option());
  kill(worker.id(), SIGSTOP);
  CHECK_THAT(refusal(" --workers " + worker.address + certificates.option()),
             Contains("said nothing") && !Contains("--tls") && !Contains("certificate"));
}

TEST_CASE("a bare connect and close does not disturb a session in TLS") {
  const TlsFolder certificates;
  const Listener echo({"127.0.0.1", 0}, load_credentials(certificates.path(), Role::worker), [] {
    return [](std::string_view request, Monitor&) { return std::string(request); };
  });
  Connection connection(echo.address(), load_credentials(certificates.path(), Role::client),
                        no_monitor());
  for (std::size_t size = 1; size < 5'000'000; size *= 4) {
    reach(echo.address());
    const std::string request(size, 'x');
    CHECK((connection.ask(request, no_monitor()) == request));
  }
}

TEST_CASE("a worker 100 ms away does the work") {
  const TlsFolder certificates;
  const std::string tls = GENERATE(false, true) ? certificates.option() : "";
  const WorkerProcess worker(tls);
  const DelayingRelay relay(worker.address);
  CHECK(total(shares(locus_json(four_samples + " --workers " + relay.address + tls), "samples")) ==
        4);
}

TEST_CASE("workers with the same process id, as in containers, are told apart", "[optional]") {
  if (skipped_without("unshare -pf true")) return;
  const WorkerProcess first("", "unshare -pf --kill-child");
  const WorkerProcess second("", "unshare -pf --kill-child");
  const auto open = [](const WorkerProcess& worker) {
    return Connection(parse_address(worker.address), std::nullopt, no_monitor());
  };
  // Each logs the greetings that it gets from another version.
  Connection to_first = open(first);
  Connection to_second = open(second);
  to_first.ask("one", no_monitor());
  to_second.ask("two", no_monitor());
  CHECK_THAT(first.err(), Contains("'one'") && !Contains("'two'"));
  CHECK_THAT(second.err(), Contains("'two'"));
  CHECK(shares(locus_json(split_run + on(first, second)), "vertices") ==
        std::vector<std::uint64_t>{5000, 5000});
}

TEST_CASE("workers in other network namespaces do the work, in TLS and 100 ms away", "[optional]") {
  if (skipped_without("unshare -n ip link add near type veth peer name far")) return;
  const NetworkNamespace home;
  const NetworkNamespace east;
  const NetworkNamespace west;
  home.join(east, "east", "192.0.2");
  home.join(west, "west", "198.51.100");
  const TlsFolder certificates;
  const WorkerProcess first(certificates.option(), east.enter(), "192.0.2.2");
  const WorkerProcess second(certificates.option(), west.enter(), "198.51.100.2");
  const DelayingRelay to_first(first.address, east.enter(), "192.0.2.2");
  const DelayingRelay to_second(second.address, west.enter(), "198.51.100.2");
  const auto from_home = [&](const std::string& command) {
    return Background(home.enter() + program_path() + " " + command + on(to_first, to_second) +
                      certificates.option() + " --json")
        .result();
  };

  const auto split = from_home(split_run);
  CHECK(shares(split, "vertices") == std::vector<std::uint64_t>{5000, 5000});
  // No route leads from east to west, so the client carries their packets.
  CHECK((total(shares(split, "packets")) == 0 && split["fell_back"]["packets"] > 0));
  CHECK((findings(split) == findings(locus_json(split_run))));
  const auto dealt = from_home(four_samples);
  CHECK(total(shares(dealt, "samples")) == 4);
  CHECK((findings(dealt) == findings(locus_json(four_samples))));
}
