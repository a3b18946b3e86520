#include "locus/protocols/samplers/rules/schedules.hpp"

#include <algorithm>
#include <numbers>

#include "locus/protocols/samplers/rules/heat_bath.hpp"

namespace locus {

std::uint32_t least_missing(std::span<std::uint32_t> taken) {
  std::ranges::sort(taken);
  std::uint32_t least = 0;
  for (const std::uint32_t number : taken) least += number == least ? 1 : 0;
  return least;
}

ColorClasses::ColorClasses(const Graph& graph) : announced(graph.vertex_count()) {
  std::vector<std::uint32_t> color(graph.vertex_count());
  std::vector<std::uint32_t> taken;
  std::vector<Vertex> pending;
  for (Vertex next = 0; next < graph.vertex_count(); ++next) {
    // Depth first, a vertex stays on the stack until its neighbours of higher rank have chosen.
    for (pending.push_back(next); !pending.empty();) {
      const Vertex v = pending.back();
      const std::size_t depth = pending.size();
      if (announced[v] == 0) {
        std::uint32_t latest = 0;
        taken.clear();
        for (const Vertex other : graph.neighbours(v)) {
          if (color_rank(other) < color_rank(v)) continue;
          if (announced[other] == 0) pending.push_back(other);
          latest = std::max(latest, announced[other]);
          taken.push_back(color[other]);
        }
        if (pending.size() > depth) continue;
        color[v] = least_missing(taken);
        announced[v] = latest + 1;
      }
      pending.pop_back();
    }
    if (color[next] >= members.size()) members.resize(std::size_t{color[next]} + 1);
    members[color[next]].push_back(next);
    coloring_rounds = std::max(coloring_rounds, announced[next]);
  }
}

void add_rings(const Site& site, const RandomStream& stream, std::uint32_t unit,
               std::vector<Ring>& rings) {
  Random random = stream.at(unit);
  const auto first = std::ssize(rings);
  // Uniforms are multiplied until they fall below 1/e: their number, less one, is Poisson(1).
  double product = random.uniform();
  while (product >= 1 / std::numbers::e) {
    rings.push_back({.time = join_words(unit, static_cast<std::uint32_t>(random.bits())),
                     .proposal = propose(site.prior(), random.bits()),
                     .threshold = random.uniform()});
    product *= random.uniform();
  }
  std::ranges::stable_sort(rings.begin() + first, rings.end(), {}, &Ring::time);
}

}  // namespace locus
