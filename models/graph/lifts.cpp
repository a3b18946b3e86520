#include "locus/models/graph/lifts.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "locus/models/base/error.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/base/spec.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/properties.hpp"

namespace locus {
namespace {

/// Where `of=` begins, or npos.
std::size_t place_of_base(std::string_view source) {
  if (Spec(source).name() != "lift") return std::string_view::npos;
  for (std::size_t at = source.find(':'); at != std::string_view::npos;
       at = source.find(',', at + 1)) {
    const std::string_view rest = source.substr(at + 1);
    if (lower_case(trim(rest.substr(0, rest.find('=')))) == "of" && rest.find('=') != rest.npos)
      return at + 1;
  }
  return std::string_view::npos;
}

/// Without the base, which may hold commas and keys of its own.
Spec own_parameters(std::string_view source) {
  Spec spec(source.substr(0, place_of_base(source) - 1));
  spec.allow({"k", "seed"});
  return spec;
}

/// By edge, whether it leads from a vertex to its parent in a breadth-first forest.
std::vector<bool> forest_of(const Graph& graph) {
  std::vector<std::uint32_t> distance(graph.vertex_count(), unreached);
  std::vector<bool> forest(graph.edge_count());
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (distance[v] == unreached) {
      std::vector<Vertex> order{v};
      distance[v] = 0;
      walk_outwards(graph, order, distance);
      continue;
    }
    Arc arc = graph.first_arc(v);
    while (distance[graph.head(arc)] >= distance[v]) ++arc;
    forest[graph.edge_of(arc)] = true;
  }
  return forest;
}

Attributes repeated(const Attributes& attributes, Vertex copies) {
  Attributes all;
  for (const auto& [name, values] : attributes) {
    std::vector<double>& own = all[name];
    for (const double value : values) own.insert(own.end(), copies, value);
  }
  return all;
}

}  // namespace

std::optional<std::string_view> base_of_lift(std::string_view source) {
  const std::size_t place = place_of_base(source);
  if (place == std::string_view::npos) return std::nullopt;
  std::string_view base = source.substr(source.find('=', place) + 1);
  while (base.starts_with(' ')) base.remove_prefix(1);
  if (Spec(base).name() == "lift") throw InputError("a lift of a lift is a lift; give a larger k");
  return base;
}

Vertex copies_in_lift(std::string_view source) {
  if (!base_of_lift(source)) return 1;
  const Spec spec = own_parameters(source);
  const std::uint64_t copies = spec.count("k");
  if (copies == 0) spec.fail("k must be at least 1");
  // Anything larger is past the limits all the same.
  return static_cast<Vertex>(std::min(copies, most_edges));
}

Graph lift_graph(const Graph& base, std::string_view source, GraphLimits limits) {
  const Vertex copies = copies_in_lift(source);
  limits.check(in_quotes(source), 1.0 * copies * base.vertex_count(),
               1.0 * copies * base.edge_count());
  Random random(derive_seed(own_parameters(source).count("seed", 0), "lift"));
  const std::vector<bool> forest = forest_of(base);
  const Components components = find_components(base);
  std::vector<bool> is_joined(components.sizes.size());
  std::vector<Edge> edges;
  std::vector<Vertex> partner(copies);
  for (std::size_t index = 0; const auto& [from, to] : base.edges()) {
    std::iota(partner.begin(), partner.end(), 0);
    if (!forest[index++]) {
      // The first edge that closes a cycle leads from each copy of the tree to the next.
      auto joined = is_joined[components.of_vertex[from]];
      joined ? random.shuffle(std::span(partner))
             : void(std::ranges::rotate(partner, partner.begin() + 1));
      joined = true;
    }
    for (Vertex i = 0; i < copies; ++i)
      edges.push_back({from * copies + i, to * copies + partner[i]});
  }
  GraphLabels labels{.vertex_attributes = repeated(base.vertex_attributes(), copies),
                     .edge_attributes = repeated(base.edge_attributes(), copies)};
  for (Vertex v = 0; v < base.vertex_count() * copies; ++v)
    labels.names.push_back(fmt::format("{}_{}", base.name(v / copies), v % copies));
  return {base.vertex_count() * copies, edges, std::move(labels)};
}

}  // namespace locus
