#include "locus/harness/hosting/library.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

namespace locus {

namespace embedded {
std::string_view python_package();
}  // namespace embedded

namespace {

const std::map<std::string, std::string>& package_sources() {
  static const auto sources =
      nlohmann::json::parse(embedded::python_package()).get<std::map<std::string, std::string>>();
  return sources;
}

std::string module_in(std::string_view folder, std::string_view name) {
  if (name.find_first_of("_/") != std::string_view::npos) return "";
  std::string path = fmt::format("locus/library/{}{}.py", folder, name);
  std::ranges::replace(path, '-', '_');
  return package_sources().contains(path) ? path : "";
}

}  // namespace

std::span<const LibraryProtocol> library_protocols() {
  using enum LibraryProtocol::Need;
  using enum LibraryProtocol::Inputs;
  // clang-format off
  static const std::vector<LibraryProtocol> all{
      {"floodset", "agreement in f + 1 rounds, though f vertices stop", "agreement",
       "--graph complete:4", ids | complete, {{"f"}, {"rounds"}}, whole_numbers},
      {"phase-king", "agreement on a bit despite f traitors, if n > 4f", "agreement",
       "--graph complete:5", ids | complete, {{"f"}}, bits},
      {"ben-or", "agreement on a bit by coins, though a minority stops", "agreement",
       "--graph complete:5", ids | complete, {}, bits},
      {"bracha", "reliable broadcast despite f traitors, if n > 3f", "reliable-broadcast",
       "--graph complete:4", ids | complete},
      {"paxos", "agreement on one value, whatever crashes", "safe-agreement",
       "--graph complete:3", ids | complete,
       {{"proposers", 1}, {"acceptors", 1}, {"tries", 1}, {"forget", 0, "promise"}}},
      {"raft", "leader election and a replicated log", "replicated-log",
       "--graph complete:5 --until 2s", ids | complete | until,
       {{"entries"}, {"timeout_ms", 1}, {"must_commit"}, {"forget", 0, "vote"}}},
      {"swim", "a failure detector that pings, suspects and gossips", "failure-detector",
       "--graph complete:8 --until 3s", ids | complete | until,
       {{"period_ms", 1}, {"helpers"}, {"suspicion", 1}}},
      {"chandy-lamport", "a snapshot of a bank while money moves", "snapshot",
       "--graph grid:3x3 --links fifo", fifo, {{"transfers"}}},
      {"dijkstra-ring", "a ring that gets back to one token from any state", "one-token",
       "--graph cycle:8 --orient ring --until 20", ring | connected | until, {{"k", 2}},
       whole_numbers},
      {"stable-coloring", "a colouring that repairs itself as the graph changes", "degree-coloring",
       "--graph torus:4x4 --until 40", until, {}, whole_numbers},
      {"push-sum", "the average of the inputs, by gossip", "average",
       "--graph complete:16 --until 100", connected | until, {{"digits"}}, numbers},
      {"distance-vector", "shortest routes to all, with the count to infinity", "routes",
       "--graph grid:3x3 --until 10", ids | until, {{"infinity", 1}, {"poison", 0, "reverse"}}},
      {"lcr", "a ring's leader, in at most n(n + 3)/2 messages", "leader",
       "--graph cycle:16 --orient ring", ids | ring},
      {"hirschberg-sinclair", "a ring's leader, in O(n log n) messages", "leader",
       "--graph cycle:16 --orient ring", ids | ring},
      {"chord", "lookups of keys in O(log n) hops", "lookups",
       "--graph cycle:32 --reach all", ids | connected | reach_all,
       {{"lookups", 1}, {"successors", 1}, {"timeout_ms", 1}}},
  };
  // clang-format on
  return all;
}

std::span<const LibraryChecker> library_checkers() {
  static const std::vector<LibraryChecker> all{
      {"safe-agreement", "decisions never differ, and are valid for the inputs"},
      {"agreement", "the same, and every correct vertex decides"},
      {"reliable-broadcast", "all deliver the same or none does; an honest sender's value arrives"},
      {"replicated-log", "one leader in a term, and committed entries agree"},
      {"failure-detector", "a list of ids: just those that have failed"},
      {"snapshot", "the balances and the money in transit add up"},
      {"one-token", "0 or 1, with a single 1 at the end"},
      {"degree-coloring", "colours from 0 to the vertex's degree, and neighbours differ"},
      {"average", "the mean of the inputs, to 6 digits"},
      {"routes", "by id, the distance and a port on a shortest path"},
      {"lookups", "a list of keys, each with the first id at or after it"},
  };
  return all;
}

const LibraryProtocol* find_library_protocol(std::string_view name) {
  const auto found = std::ranges::find(library_protocols(), name, &LibraryProtocol::name);
  return found == library_protocols().end() ? nullptr : &*found;
}

std::string library_module(std::string_view name) {
  return module_in("", name);
}

std::string library_checker_module(std::string_view name) {
  return module_in("checks/", name);
}

const std::string& module_source(const std::string& module) {
  return package_sources().at(module);
}

}  // namespace locus
