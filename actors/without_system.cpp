#include "locus/actors/engines/engines.hpp"
#include "locus/actors/engines/shard_threads.hpp"
#include "locus/models/base/error.hpp"

namespace locus {

// What stands in for CAF and threads, in a build that has neither.

const bool has_actors = false;

RunResult run_actors(const RunInput& /*input*/, Monitor& /*monitor*/) {
  throw Refusal("this build of Locus has no engine actors, which needs threads");
}

std::function<void()> on_shard_threads(std::uint32_t /*count*/,
                                       const std::function<void(std::uint32_t)>& /*work*/) {
  return nullptr;
}

}  // namespace locus
