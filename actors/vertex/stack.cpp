#include "locus/actors/vertex/stack.hpp"

#include <fmt/core.h>

#include "locus/models/base/text.hpp"

namespace locus {

bool judge_leftovers(const RunInput& input, Leftovers leftovers, bool all_finished,
                     RunResult& result) {
  const Time end_time = input.options.limits.end_time;
  if (!all_finished && end_time != never) result.cost.virtual_time = Duration(end_time);
  result.end = all_finished ? result.cost.virtual_time.count() : end_time;
  if (input.protocol.style() == Style::rounds) result.end = result.cost.rounds;
  result.load = std::move(leftovers.load);
  result.load.close(result.cost.virtual_time.count());

  if (leftovers.at_limit > 0) {
    set_failure(result, input.explain_round_limit(leftovers.at_limit));
  } else if (!all_finished && end_time == never && !leftovers.blocked.empty()) {
    result.blocked = std::move(leftovers.blocked);
    const BlockedVertex& first = result.blocked.front();
    set_failure(result, {RunStatus::blocked,
                         fmt::format("the run is blocked: {} cannot finish; vertex {} {}",
                                     counted(result.blocked.size(), "vertex", "vertices"),
                                     printable(input.graph().name(first.vertex)),
                                     printable(first.waits_for))});
  }
  return result.status == RunStatus::complete;
}

}  // namespace locus
