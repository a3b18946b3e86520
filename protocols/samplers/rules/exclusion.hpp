#pragma once

#include <algorithm>
#include <array>

#include "locus/models/gibbs/table.hpp"

namespace locus {

/// The table of a hardcore model: it says only that two binary variables are not both 1.
inline bool is_exclusion(const Table& table) {
  constexpr std::array<double, 4> exclusion{1, 1, 1, 0};
  return table.arity() == 2 && table.domain(0) == 2 &&
         std::ranges::equal(table.relatives(), exclusion) && !table.allows(3);
}

}  // namespace locus
