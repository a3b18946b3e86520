#include "locus/harness/maelstrom/routes.hpp"

#include <algorithm>
#include <array>

namespace locus::maelstrom {
namespace {

std::uint32_t word_from(Random& random) {
  return static_cast<std::uint32_t>(random.bits());
}

LinkProfile without_mishaps(LinkProfile link) {
  link.loss = link.burst = link.duplicate = 0;
  return link;
}

}  // namespace

Routes::Routes(const Plan& plan)
    : own_law_(without_mishaps(plan.network.link)),
      network_(*plan.links, plan.network),
      nodes_(plan.node_count()),
      seed_(derive_seed(plan.seed, "network")),
      service_random_(derive_seed(plan.seed, "service delays")),
      routes_(std::size_t{nodes_} * nodes_),
      queues_(network_.hosts(), 0, nodes_, never, true),
      processors_(nodes_) {
  for (Vertex from = 0; from < nodes_; ++from) {
    for (Vertex to = 0; to < nodes_; ++to) {
      route(from, to).arc = plan.links->find_arc(from, to);
    }
  }
}

std::vector<Flight> Routes::fly(Vertex from, Vertex to, std::size_t bytes, Time now) {
  Route& way = route(from, to);
  if (!way.arc && !way.law) way.law = from == to ? own_law_ : network_.distant_law(from, to);
  const LinkLaw& law = way.arc ? network_.law(*way.arc, now) : *way.law;
  Random random(seed_, from, to, way.history.packets_sent++);
  std::array<RandomBlock, 2> words{};
  for (const std::size_t use : {for_loss, for_duplication, for_delay})
    words[0][use] = word_from(random);
  words[1][for_delay] = word_from(random);
  const PacketFate fate = decide_fate(
      {from, to, std::nullopt, static_cast<std::uint32_t>(8 * bytes), now}, law, network_.faults(),
      way.history, way.queue, network_.has_host_queues() ? &queues_ : nullptr,
      [&](int copy) { return words[copy]; });
  if (fate.overflowed) ++queue_drops_;
  return fate.second ? std::vector{fate.first, *fate.second} : std::vector{fate.first};
}

std::optional<Time> Routes::download(Vertex node, std::size_t bytes, Time now) {
  const auto [until, overflows] =
      queues_.pass(Resource::downlink, node, static_cast<std::uint32_t>(8 * bytes), now);
  if (overflows) ++queue_drops_;
  return overflows ? std::nullopt : std::optional(until);
}

Time Routes::process(Vertex node, Time now) {
  Processor& it = processors_[node];
  const Time start = std::max(now, it.free_at);
  const Time length = to_time(network_.hosts().value(Resource::processor, node, start));
  it.used += length;
  return it.free_at = start + length;
}

Load Routes::load(Time now) const {
  Load load;
  queues_.add_to(load);
  for (Vertex v = 0; v < nodes_; ++v)
    load.note_work(Resource::processor, v, processors_[v].used, processors_[v].free_at, never);
  load.close(now);
  return load;
}

Time Routes::service_delay() {
  return network_.usual_law().delay(word_from(service_random_));
}

}  // namespace locus::maelstrom
