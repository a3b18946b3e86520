#include "locus/protocols/samplers/arrays/chain_run.hpp"
#include "locus/protocols/samplers/network/schedulers.hpp"
#include "locus/protocols/samplers/rules/filter.hpp"

namespace locus {
namespace {

/// A vertex moves one round after the last of its neighbours' moves that it waits for.
std::uint32_t chromatic_rounds(const Chain& chain, Monitor& monitor) {
  const Graph& graph = chain.model->graph();
  std::vector<std::uint32_t> moved = chain.classes->announced;
  for (std::uint32_t sweep = 1; sweep <= chain.iterations; ++sweep) {
    monitor.check();
    std::uint32_t least_gap = ~0U;
    std::uint32_t largest_gap = 0;
    for (const Vertex v : chain.classes->sweep_order) {
      std::uint32_t latest = moved[v];
      for (const Vertex other : graph.neighbours(v)) latest = std::max(latest, moved[other]);
      least_gap = std::min(least_gap, latest + 1 - moved[v]);
      largest_gap = std::max(largest_gap, latest + 1 - moved[v]);
      moved[v] = latest + 1;
    }
    // Once a sweep has taken everybody equally long, so will all later ones.
    if (least_gap == largest_gap) {
      return std::ranges::max(moved) + (chain.iterations - sweep) * least_gap;
    }
  }
  return std::ranges::max(moved);
}

void add_metropolis(const Chain& chain, SampleCost& cost) {
  const LocalModel& model = *chain.model;
  const unsigned move_bits =
      2 * model.value_bits() + (chain.kind == ChainKind::lazy_metropolis ? 1 : 0);
  std::vector<std::uint64_t> sizes;
  for (Variable v = 0; v < model.size(); ++v) {
    const Site site = model.site(v);
    sizes.assign(site.degree(), move_bits);
    for (const Term& term : site.terms()) {
      const Table& table = site.table(term);
      if (term.position != 0 || !needs_coin(table) || chain.flaw == Flaw::separate_coins) continue;
      for (std::uint32_t position = 1; position < table.arity(); ++position) {
        sizes[site.port(term, position)] += coin_bits;
      }
    }
    for (const std::uint64_t size : sizes) cost.add(chain.iterations, size);
  }
}

}  // namespace

SampleCost cost_of(const Chain& chain, std::uint64_t seed, std::uint32_t sample, Monitor& monitor) {
  const Graph& graph = chain.model->graph();
  if (chain.iterations == 0 || graph.vertex_count() == 0) return {};
  const unsigned value_bits = chain.model->value_bits();
  const std::uint64_t arcs = graph.arc_count();
  SampleCost cost{.rounds = chain.iterations};
  if (is_metropolis(chain.kind)) {
    add_metropolis(chain, cost);
  } else if (chain.kind == ChainKind::chromatic) {
    const unsigned common_bits = ChromaticScheduler::tag_bits + value_bits;
    cost.rounds = chromatic_rounds(chain, monitor);
    cost.add(arcs, common_bits + bits_for(graph.vertex_count()));
    cost.add(arcs, common_bits + bits_for(graph.max_degree() + 1));
    cost.add(arcs * chain.iterations, common_bits);
  } else if (chain.kind == ChainKind::glauber) {
    cost.add(arcs, value_bits);
    for (std::uint32_t iteration = 0; iteration + 1 < chain.iterations; ++iteration) {
      if (iteration % 65536 == 0) monitor.check();
      const Variable v = sequential_turn({seed, sample}, iteration, graph.vertex_count());
      cost.add(graph.degree(v), value_bits);
    }
  } else {
    const bool has_priority = chain.kind == ChainKind::luby_glauber;
    cost.add(arcs * chain.iterations, value_bits + (has_priority ? priority_bits : 0));
  }
  return cost;
}

}  // namespace locus
