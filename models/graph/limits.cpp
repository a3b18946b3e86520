#include "locus/models/graph/limits.hpp"

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

void GraphLimits::check(std::string_view subject, double vertex_count, double edge_count) const {
  if (vertex_count > static_cast<double>(vertices)) {
    throw Refusal("{}: past the limit of {} vertices", subject, with_commas(vertices));
  }
  if (edge_count > static_cast<double>(edges)) {
    throw Refusal("{}: past the limit of {} edges", subject, with_commas(edges));
  }
}

}  // namespace locus
