#pragma once

#include "locus/harness/checking/explore/replayer.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus::exploring {

std::uint64_t hash_of(const Answer& answer);

/// Walks real vertices through the turns that a search has learnt, in other combinations, and says
/// whether each answers as it did. So a merged state is reached by each of its histories and then
/// left in several ways. The last walks are on code that is loaded afresh, and has seen no other.
/// It takes a few turns for each that was learnt.
bool audit(const std::deque<History>& states, const std::deque<History>& merged, Replayer& replayer,
           const Monitor& monitor);

}  // namespace locus::exploring
