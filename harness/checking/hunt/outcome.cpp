#include "locus/harness/checking/hunt/outcome.hpp"

#include <array>

#include "locus/models/base/error.hpp"

namespace locus {

const char* name_of(Outcome::Kind kind) {
  constexpr std::array names{"sound", "invalid", "blocked", "round-limit", "protocol-error"};
  return names.at(static_cast<std::size_t>(kind));
}

const char* verb_of(const Outcome& outcome) {
  if (outcome.is_overdue) return "leaves a condition false for too long";
  if (outcome.status == RunStatus::violated) return "breaks the invariant";
  if (outcome.is_endless()) return "does not end";
  if (outcome.kind == Outcome::Kind::invalid) return "fails the check";
  return outcome.kind == Outcome::Kind::blocked ? "is blocked" : "ends in an error";
}

Outcome outcome_of(const RunResult& result, Style style) {
  Outcome outcome{.status = result.status,
                  .reason = result.error,
                  .length = result.cost.virtual_time,
                  .rounds = result.cost.rounds,
                  .is_overdue = result.overdue.has_value(),
                  .has_responses = !result.operations.latencies.empty()};
  switch (result.status) {
    case RunStatus::blocked:
      outcome.kind = Outcome::Kind::blocked;
      break;
    case RunStatus::round_limit:
      outcome.kind = Outcome::Kind::round_limit;
      break;
    case RunStatus::protocol_error:
    case RunStatus::message_limit:
      outcome.kind = Outcome::Kind::protocol_error;
      break;
    case RunStatus::violated:
      outcome.kind = Outcome::Kind::invalid;
      if (style != Style::rounds) outcome.length = Duration(result.end);
      break;
    case RunStatus::out_of_time:
      throw Refusal("{}", result.error);
    case RunStatus::complete:
      if (!result.complaint) break;
      outcome.kind = Outcome::Kind::invalid;
      outcome.reason = "the check failed: " + *result.complaint;
  }
  return outcome;
}

}  // namespace locus
