#pragma once

#include <cstddef>
#include <string_view>

#include "locus/models/base/monitor.hpp"
#include "locus/models/gibbs/model_builder.hpp"
#include "locus/models/graph/limits.hpp"

namespace locus {

/// A clause with literals of both signs is a dense table, which doubles with each.
constexpr std::size_t widest_mixed_clause = 20;

/// Whether the text begins as a DIMACS file does, which no UAI file can.
bool looks_like_cnf(std::string_view text);

/// Reads DIMACS CNF. A satisfying assignment weighs 1, and the file's variable 1 is variable 0.
/// Refuses the dialects that ask for something else. `source` names the file in messages.
ModelBuilder parse_cnf(std::string_view text, std::string_view source,
                       const GraphLimits& limits = {}, Monitor& monitor = no_monitor());

}  // namespace locus
