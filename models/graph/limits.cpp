#include "locus/models/graph/limits.hpp"

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

void check_graph_size(std::string_view subject, double vertices, double edges) {
  if (vertices > most_vertices) {
    throw Refusal("{}: past the limit of {} vertices", subject, with_commas(most_vertices));
  }
  if (edges > most_edges) {
    throw Refusal("{}: past the limit of {} edges", subject, with_commas(most_edges));
  }
}

}  // namespace locus
