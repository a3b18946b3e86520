#include "locus/harness/maelstrom/routes.hpp"

#include <algorithm>

namespace locus::maelstrom {
namespace {

std::uint32_t word_from(Random& random) {
  return static_cast<std::uint32_t>(random.bits());
}

}  // namespace

Routes::Routes(const Plan& plan)
    : usual_(plan.network.link),
      network_(*plan.links, plan.network),
      nodes_(plan.node_count()),
      seed_(derive_seed(plan.seed, "network")),
      service_random_(derive_seed(plan.seed, "service delays")),
      routes_(std::size_t{nodes_} * nodes_) {
  for (Vertex from = 0; from < nodes_; ++from) {
    for (Vertex to = 0; to < nodes_; ++to) {
      route(from, to).arc = plan.links->find_arc(from, to);
    }
  }
  if (std::ranges::count(plan.network.from_graph, "delay") > 0) find_detours(*plan.links);
}

/// Floyd and Warshall.
void Routes::find_detours(const Graph& graph) {
  for (Arc arc = 0; arc < graph.arc_count(); ++arc) {
    route(graph.tail(arc), graph.head(arc)).detour = network_.law(arc).mean;
  }
  for (Vertex via = 0; via < nodes_; ++via) {
    for (Vertex from = 0; from < nodes_; ++from) {
      for (Vertex to = 0; to < nodes_ && route(from, via).detour; ++to) {
        if (from == to || !route(via, to).detour) continue;
        const Time both = std::min(*route(from, via).detour + *route(via, to).detour, time_horizon);
        route(from, to).detour = std::min(route(from, to).detour.value_or(never), both);
      }
    }
  }
}

std::vector<Flight> Routes::fly(Vertex from, Vertex to, std::size_t bytes, Time now) {
  Route& way = route(from, to);
  LinkLaw law = way.arc ? network_.law(*way.arc, now) : network_.usual_law();
  if (from == to || (way.detour && !way.arc)) {
    LinkProfile own = usual_;
    if (from == to) own.loss = own.burst = own.duplicate = 0;
    if (way.detour)
      own = {.delay = Duration(*way.detour),
             .rate = own.rate,
             .loss = own.loss,
             .burst = own.burst,
             .duplicate = own.duplicate};
    law = LinkLaw(own);
  }
  Random random(seed_, from, to, way.history.packets_sent++);
  std::array<RandomBlock, 2> words{};
  for (const std::size_t use : {for_loss, for_duplication, for_delay})
    words[0][use] = word_from(random);
  words[1][for_delay] = word_from(random);
  const PacketFate fate = decide_fate(
      {from, to, std::nullopt, static_cast<std::uint32_t>(8 * bytes), now}, law, network_.faults(),
      way.history, way.free_at, [&](int copy) { return words[copy]; });
  return fate.second ? std::vector{fate.first, *fate.second} : std::vector{fate.first};
}

Time Routes::service_delay() {
  return network_.usual_law().delay(word_from(service_random_));
}

}  // namespace locus::maelstrom
