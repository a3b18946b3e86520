#include "locus/harness/hosting/library.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

namespace locus {

namespace embedded {
std::string_view python_package();
std::string_view library_needs();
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

std::vector<LibraryProtocol> with_needs(std::vector<LibraryProtocol> all) {
  const auto by_module = nlohmann::json::parse(embedded::library_needs());
  for (LibraryProtocol& it : all) it.needs = parse_needs(by_module.at(module_in("", it.name)));
  return all;
}

}  // namespace

std::span<const LibraryProtocol> library_protocols() {
  static const std::vector<LibraryProtocol> all = with_needs({
      {"floodset", "agreement in f + 1 rounds, though f vertices stop", "agreement"},
      {"phase-king", "agreement on a bit despite f traitors, if n > 4f", "agreement"},
      {"ben-or", "agreement on a bit by coins, though a minority stops", "agreement"},
      {"bracha", "reliable broadcast despite f traitors, if n > 3f", "reliable-broadcast"},
      {"paxos", "agreement on one value, whatever crashes", "safe-agreement"},
      {"raft", "leader election and a replicated log", "replicated-log"},
      {"raft-kv", "a key-value store on Raft, with exactly-once requests", "linearizable:kv"},
      {"pbft", "one order of clients' requests despite f traitors, if n > 3f", "total-order"},
      {"abd", "an atomic register on a majority of replicas", "linearizable:register"},
      {"two-phase-commit", "all commit or all abort, but it can block", "atomic-commit"},
      {"ricart-agrawala", "mutual exclusion in 2(n - 1) messages an entry", "mutual-exclusion"},
      {"lamport-clocks", "stamps that rise from cause to effect", "clock-condition"},
      {"causal-broadcast", "delivery in causal order, by vector clocks", "causal-order"},
      {"dijkstra-scholten", "detects that a diffusing computation is over", "termination"},
      {"ghs", "a minimum spanning tree in O(m + n log n) messages, without rounds", "mst"},
      {"swim", "a failure detector that pings, suspects and gossips", "failure-detector"},
      {"chandy-lamport", "a snapshot of a bank while money moves", "snapshot"},
      {"dijkstra-ring", "a ring that gets back to one token from any state", "one-token"},
      {"stable-coloring", "a colouring that repairs itself as the graph changes",
       "degree-coloring"},
      {"push-sum", "the average of the inputs, by gossip", "average"},
      {"gossip", "spreads a rumour to a few neighbours at a time", "informed"},
      {"decay", "broadcast by radio, in O((D + log n) log n) rounds", "informed"},
      {"beeping-mis", "a maximal independent set, by beeps alone", "mis"},
      {"distance-vector", "shortest routes to all, with the count to infinity", "routes"},
      {"lcr", "a ring's leader, in at most n(n + 3)/2 messages", "leader"},
      {"hirschberg-sinclair", "a ring's leader, in O(n log n) messages", "leader"},
      {"chord", "lookups of keys in O(log n) hops", "lookups"},
      {"bipartite-matching", "a maximal matching of a 2-coloured graph, with no identifiers",
       "maximal-matching"},
      {"vertex-cover", "a vertex cover of at most 3 times the least size, with no identifiers",
       "vertex-cover"},
      {"apsp", "all-pairs shortest paths in CONGEST, in 2n rounds", "routes"},
      {"decomposition", "O(log n) colours of clusters with radius O(log n)", "decomposition"},
      {"sinkless-orientation", "Moser-Tardos: an edge out of each vertex of degree 3 or more",
       "sinkless"},
  });
  return all;
}

std::span<const LibraryChecker> library_checkers() {
  static const std::vector<LibraryChecker> all{
      {"safe-agreement", "decisions never differ, and are valid for the inputs"},
      {"agreement", "the same, and every correct vertex decides"},
      {"reliable-broadcast", "all deliver the same or none does; an honest sender's value arrives"},
      {"replicated-log", "one leader in a term, and committed entries agree"},
      {"total-order", "replicas execute requests in one order, which clients learn"},
      {"atomic-commit", "all commit or all abort, and an input of 0 bars a commit"},
      {"mutual-exclusion", "no two are inside at once, and all get in"},
      {"clock-condition", "stamps rise at each vertex and along each message"},
      {"causal-order", "all deliver each message once, and after its causes"},
      {"termination", "the end is announced, but not while a message is under way"},
      {"failure-detector", "a list of ids: just those that have failed"},
      {"snapshot", "the balances and the money in transit add up"},
      {"one-token", "0 or 1, with a single 1 at the end"},
      {"degree-coloring", "colours from 0 to the vertex's degree, and neighbours differ"},
      {"average", "the mean of the inputs, to 6 digits"},
      {"informed", "every correct vertex has the root's input, or 1"},
      {"routes", "by id, the distance and a port on a shortest path"},
      {"lookups", "a list of keys, each with the first id at or after it"},
      {"decomposition", "a colour and a centre's id: small clusters, apart in each of few colours"},
      {"sinkless", "the ports that lead out: some, at each vertex of degree 3 or more"},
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
