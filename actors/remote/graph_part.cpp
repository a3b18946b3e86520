#include "locus/actors/remote/graph_part.hpp"

#include <algorithm>

#include "locus/actors/core/channel.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/models/graph/limits.hpp"

namespace locus {

bool can_run_on_parts(const RunInput& input) {
  const Problem& problem = input.problem;
  const Network& network = *input.options.network;
  return problem.weights.empty() && problem.next_ports.empty() && problem.arc_ports.empty() &&
         !problem.reach_all && problem.medium == Medium::links && network.is_same_everywhere();
}

GraphPart part_of_problem(const Problem& problem, Vertex first, Vertex last) {
  const Graph& graph = *problem.graph;
  GraphPart part{.vertex_count = graph.vertex_count(),
                 .first = first,
                 .first_arc = graph.first_arc(first),
                 .inputs = problem.inputs};
  const VertexRange range(graph, first, last);
  const auto add_edges = [&](Vertex v) {
    for (const Vertex u : graph.neighbours(v)) {
      if (!range.contains(u) || (range.contains(v) && v < u))
        part.ends.insert(part.ends.end(), {v, u});
    }
  };
  Vertex hub = 0;
  while (graph.degree(hub) < graph.max_degree()) ++hub;
  if (!range.contains(hub)) add_edges(hub);
  for (Vertex v = first; v < last; ++v) {
    add_edges(v);
    if (problem.roots.empty() ? v == 0 : problem.roots[v]) part.roots.push_back(v);
  }

  part.first_number = graph.name(0) == "1" ? 1 : 0;
  Vertex numbered = 0;
  while (numbered < part.vertex_count &&
         graph.name(numbered) == std::to_string(numbered + part.first_number))
    ++numbered;
  for (Vertex v = 0; numbered < part.vertex_count && v < part.vertex_count; ++v)
    part.names.push_back(graph.name(v));
  return part;
}

Graph graph_of(GraphPart& part) {
  GraphLimits().check("the graph", part.vertex_count, static_cast<double>(part.ends.size()) / 2);
  const auto is_vertex = [&](Vertex v) { return v < part.vertex_count; };
  Unpacker::require(is_vertex(part.first) && std::ranges::all_of(part.ends, is_vertex) &&
                    (part.names.empty() || part.names.size() == part.vertex_count));
  std::vector<Edge> edges(part.ends.size() / 2);
  for (std::size_t i = 0; i < edges.size(); ++i)
    edges[i] = {part.ends[2 * i], part.ends[2 * i + 1]};
  part.ends = std::vector<Vertex>();
  return {part.vertex_count,
          edges,
          {.names = std::move(part.names), .first_number = part.first_number}};
}

void adopt_part(GraphPart part, Problem& problem) {
  Unpacker::require(part.inputs.empty() || part.inputs.size() == part.vertex_count);
  problem.inputs = std::move(part.inputs);
  problem.roots.assign(part.vertex_count, false);
  for (const Vertex root : part.roots) {
    Unpacker::require(root < part.vertex_count);
    problem.roots[root] = true;
  }
}

}  // namespace locus
