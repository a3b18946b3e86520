#pragma once

#include <span>
#include <utility>
#include <vector>

#include "locus/harness/checking/explore/word_table.hpp"

namespace locus::exploring {

using Arrow = std::pair<Word, Word>;

/// By node, the number of its strongly connected component. No arrow leads to a higher number.
std::vector<Word> strong_components(Word nodes, std::span<const Arrow> arrows);

}  // namespace locus::exploring
