#pragma once

#include <cstddef>
#include <optional>

#include "locus/harness/inputs/change_columns.hpp"

namespace locus {

/// The columns of a list of contacts without a header, from all its rows below the titles. The time
/// is first, or follows the two vertices. Fails where the values do not tell which. `state` is a
/// column that is known to be neither, and `graph` may be null.
ChangeColumns read_unnamed_columns(GraphText& input, std::size_t titles,
                                   std::optional<std::size_t> state, const Graph* graph);

}  // namespace locus
