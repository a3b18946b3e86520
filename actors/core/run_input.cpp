#include "locus/actors/core/run_input.hpp"

#include <fmt/core.h>

#include "locus/models/base/budget_clock.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

void RunInput::refuse_size(Vertex sender, const Message& message) const {
  throw ProtocolFailure(
      sender, fmt::format("a message of {} bits is over the --congest limit of {}", message.bits(),
                          options.congest));
}

void RunInput::refuse_backlog(std::uint64_t events) const {
  throw RunFailure{
      RunStatus::message_limit,
      fmt::format("{} sends faster than the network delivers: {} messages and timers are waiting",
                  protocol.name(), with_commas(events))};
}

void RunInput::refuse_message_count() const {
  throw RunFailure{RunStatus::message_limit,
                   fmt::format("{} sent more than {} (--max-messages)", protocol.name(),
                               counted(*options.limits.max_messages, "message"))};
}

void RunInput::check_budget() const {
  if (budget_time() - started <= *options.limits.budget) return;
  throw RunFailure{RunStatus::out_of_time,
                   fmt::format("{} was still running when --budget ran out", protocol.name())};
}

RunFailure RunInput::explain(const ProtocolFailure& failure, std::uint32_t round) const {
  return {RunStatus::protocol_error,
          fmt::format("vertex {}, round {}: {}", printable(graph().name(failure.vertex)), round,
                      failure.what())};
}

RunFailure RunInput::explain_round_limit(std::uint64_t unfinished) const {
  return {RunStatus::round_limit,
          fmt::format("{} did not halt: {} still running at the limit of {} (--max-rounds); if it "
                      "is meant to run for ever, --until ends the run",
                      protocol.name(), counted(unfinished, "vertex was", "vertices were"),
                      counted(options.max_rounds, "round"))};
}

}  // namespace locus
