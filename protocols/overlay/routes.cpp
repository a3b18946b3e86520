#include "locus/protocols/overlay/routes.hpp"

#include <algorithm>
#include <stdexcept>

namespace locus {
namespace {

Vertex common_neighbour(const Graph& graph, Vertex u, Vertex v) {
  if (graph.degree(u) > graph.degree(v)) std::swap(u, v);
  for (const Vertex between : graph.neighbours(u)) {
    if (graph.find_arc(v, between)) return between;
  }
  throw std::invalid_argument("the hosts of logical neighbours are more than two hops apart");
}

}  // namespace

Routes::Routes(const Graph& network, const Graph& logical, const std::vector<Vertex>& hosts)
    : relayed(logical.arc_count()) {
  if (hosts.size() != logical.vertex_count() || !std::ranges::is_sorted(hosts)) {
    throw std::invalid_argument("every logical vertex needs a host, in order");
  }
  for (Vertex host = 0; host <= network.vertex_count(); ++host) {
    first_guest.push_back(
        static_cast<Vertex>(std::ranges::lower_bound(hosts, host) - hosts.begin()));
  }
  for (auto& hop : over) hop.resize(network.arc_count());
  for (Arc route = 0; route < logical.arc_count(); ++route) {
    const Vertex from = hosts[logical.tail(route)];
    const Vertex to = hosts[logical.head(route)];
    if (from == to) continue;
    if (const auto direct = network.find_arc(from, to)) {
      over[0][*direct].push_back(route);
      continue;
    }
    const Vertex relay = common_neighbour(network, from, to);
    over[0][*network.find_arc(from, relay)].push_back(route);
    over[1][*network.find_arc(relay, to)].push_back(route);
    relayed[route] = true;
  }
}

}  // namespace locus
