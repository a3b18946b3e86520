#pragma once

#include <string>
#include <vector>

#include "locus/actors/core/run_input.hpp"
#include "locus/actors/remote/archive.hpp"

namespace locus {

/// What a worker needs of a graph to run some of its vertices. All keep their numbers, but the arcs
/// do not, so packets travel between workers by their two vertices.
struct GraphPart {
  Vertex vertex_count = 0;
  /// The two ends of each edge at those vertices, and at one of the largest degree, so that the
  /// part has that degree too.
  std::vector<Vertex> ends;
  /// As in GraphLabels.
  std::vector<std::string> names;
  Vertex first_number = 0;
  /// The first of those vertices, and its first arc in the whole graph.
  Vertex first = 0;
  Arc first_arc = 0;
  // As in the Problem; the roots as a list.
  std::vector<Vertex> roots;
  std::vector<std::string> inputs;
};

/// Whether nothing in the run is kept by edge, or worked out from the whole graph. That the
/// protocol was not made from it is for the caller to know.
bool can_run_on_parts(const RunInput& input);

/// For the vertices from `first` up to `last`.
GraphPart part_of_problem(const Problem& problem, Vertex first, Vertex last);

/// These throw a Refusal if the part is malformed. The first uses up its edges and names.
Graph graph_of(GraphPart& part);
void adopt_part(GraphPart part, Problem& problem);

}  // namespace locus
