#include <algorithm>
#include <cmath>
#include <vector>

#include "locus/models/base/error.hpp"
#include "locus/models/exact/feasible.hpp"
#include "locus/protocols/samplers/jvv/jvv.hpp"
#include "locus/protocols/samplers/jvv/patch.hpp"

namespace locus {
namespace {

constexpr Value max_values = 64;
constexpr double good_success_probability = 0.99;
constexpr double least_success_probability = 0.001;
/// Some tens of seconds.
constexpr double most_flooded_bits = 5e10;

/// Every vertex passes on the record of each one within about this distance, on all its links.
bool floods_too_much(const LocalModel& model, const Graph& graph, std::uint32_t distance) {
  constexpr Vertex probes = 16;
  const Vertex count = graph.vertex_count();
  BallFinder balls(graph);
  double bits = 0;
  for (Vertex probe = 0; probe < probes && count > 0; ++probe) {
    const auto centre = static_cast<Vertex>(std::uint64_t{count} * (2 * probe + 1) / probes / 2);
    for (const Vertex v : balls.around({centre}, distance)) {
      // Handling a record costs about as much as 1,000 more bits.
      bits += (1000.0 + SiteRecord::of(model, v, 0, 0).write(count).bits()) *
              model.graph().arc_count() / probes;
      if (bits > most_flooded_bits) return true;
    }
  }
  return false;
}

/// With errors δ, a state's estimated probability over its true one changes in a move by at most
/// exp(2Σδ), summed over the clusters from the mover on. The earlier ones' terms stay as they are.
void set_scales(const LocalModel& model, double wanted, JvvTuning& tuning, Monitor& monitor) {
  const std::vector<std::uint32_t>& ranks = tuning.decomposition.ranks;
  Patch patch(tuning.radius);
  for (Variable v = 0; v < model.size(); ++v) {
    patch.add(SiteRecord::of(model, v, ranks[v], tuning.origin[v]));
  }
  const auto count = static_cast<std::uint32_t>(tuning.decomposition.leaders.size());
  std::vector<double> errors;
  for (std::uint32_t rank = 0; rank < count; ++rank) {
    monitor.check();
    errors.push_back(patch.error(rank));
    tuning.success_probability *= std::exp(-(2.0 * rank + 3) * errors.back());
    if (tuning.success_probability < wanted)
      throw Refusal("it errs so much that attempts would seldom succeed");
  }
  tuning.log_scales.resize(count);
  double later = 0;
  for (std::uint32_t rank = count; rank-- > 0;) {
    monitor.check();
    patch.require_narrow(rank);
    later += errors[rank];
    tuning.log_scales[rank] = -2 * later;
  }
}

/// Clashes between clusters must be mendable, in every component that has several.
void require_mendable(const LocalModel& model, const Graph& graph,
                      const Decomposition& decomposition) {
  std::vector<Vertex> borders;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    const auto differs = [&](Vertex u) { return decomposition.ranks[u] != decomposition.ranks[v]; };
    if (std::ranges::any_of(graph.neighbours(v), differs)) borders.push_back(v);
  }
  BallFinder balls(graph);
  for (const Vertex v : balls.around(borders, graph.vertex_count())) {
    if (!SiteRecord::of(model, v, 0, 0).always_has_a_value()) {
      throw Refusal("a clash at its edge cannot always be mended by changing one variable");
    }
  }
}

}  // namespace

JvvTuning tune_jvv(const LocalModel& model, std::optional<std::uint32_t> radius, Monitor& monitor) {
  if (!model.model().is_pairwise()) throw Refusal("it takes only factors of two variables");
  if (model.model().largest_domain() > max_values)
    throw Refusal("it takes at most {} values", max_values);
  const Graph graph = dependency_graph(model.model());
  const auto too_much = [&](std::uint32_t tried) {
    return floods_too_much(model, graph, 4 * tried + 4);
  };
  if (too_much(radius.value_or(1))) throw Refusal("its balls are too large to be sent");
  const FeasibleSearch search = find_feasible_state(model.model(), monitor);
  if (search.outcome != FeasibleSearch::Outcome::found)
    throw Refusal("no feasible state was found");
  for (std::uint32_t tried = radius.value_or(1);; tried += 1 + tried / 4) {
    JvvTuning tuning{
        .radius = tried, .decomposition = decompose(graph, tried, monitor), .origin = search.state};
    try {
      require_mendable(model, graph, tuning.decomposition);
      set_scales(model, radius ? least_success_probability : good_success_probability, tuning,
                 monitor);
      return tuning;
    } catch (const Refusal& refusal) {
      // With one class, each cluster is a whole component already.
      if (radius || tuning.decomposition.classes.back() == 0 || too_much(tried + 1 + tried / 4)) {
        throw Refusal("a ball of radius {} will not do, since {}{}", tried, refusal.what(),
                      radius ? "" : "; and larger ones are too large");
      }
    }
  }
}

}  // namespace locus
