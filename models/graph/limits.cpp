#include "locus/models/graph/limits.hpp"

#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

thread_local std::uint64_t vertex_limit = most_vertices;
thread_local std::uint64_t edge_limit = most_edges;

}  // namespace

TighterGraphLimits::TighterGraphLimits(std::uint64_t vertices, std::uint64_t edges)
    : outer_vertices_(std::exchange(vertex_limit, vertices)),
      outer_edges_(std::exchange(edge_limit, edges)) {}

TighterGraphLimits::~TighterGraphLimits() {
  vertex_limit = outer_vertices_;
  edge_limit = outer_edges_;
}

void check_graph_size(std::string_view subject, double vertices, double edges) {
  if (vertices > static_cast<double>(vertex_limit)) {
    throw Refusal("{}: past the limit of {} vertices", subject, with_commas(vertex_limit));
  }
  if (edges > static_cast<double>(edge_limit)) {
    throw Refusal("{}: past the limit of {} edges", subject, with_commas(edge_limit));
  }
}

}  // namespace locus
