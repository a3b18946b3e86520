#include "locus/actors/engines/shard.hpp"

#include "locus/actors/network/network.hpp"
#include "locus/models/base/error.hpp"

namespace locus {

Time window_width(const RunInput& input) {
  const bool needs_order = input.has_global_view() && input.protocol.style() != Style::rounds;
  return needs_order ? 1 : input.options.network->shortest_delay();
}

void check_window_end(Time end) {
  if (end > time_horizon) throw Refusal("the run would take over 36 years of virtual time");
}

std::unique_ptr<Shard> make_shard(const RunInput& input, const std::vector<Vertex>& bounds,
                                  std::size_t index, const Monitor& monitor) {
  if (!computes_rounds(input)) return make_event_shard(input, bounds, index, monitor);
  return make_round_shard(input, bounds, {bounds[index], bounds[index + 1]}, monitor);
}

}  // namespace locus
