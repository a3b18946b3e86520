#include "locus/actors/vertex/processes.hpp"

#include <algorithm>

namespace locus {

Processes::Processes(const RunInput& input, VertexRange range, const Monitor& monitor)
    : input_(input),
      monitor_(monitor),
      first_(range.first),
      programs_(input, range, monitor),
      stepper_(input, range, programs_),
      processors_(input, range),
      progress_(range.size()) {}

std::span<Message> Processes::step(Context& context, Vertex v, std::span<const Message> inbox,
                                   TurnExtras* extras) {
  const std::uint32_t number = progress(v).round;
  // A vertex with nobody to wait for takes step after step without returning to its engine.
  if (number % 256 == 255) check_progress(context.now, v, number);
  if (context.outbox.size() < inbox.size()) context.outbox.resize(inbox.size());
  Round round(input_.stream(v), number, inbox, context.outbox.data(), context.marks);
  if (extras != nullptr) round.attach(*extras);
  if (!sleeps_through(round, progress(v).wake_round)) {
    try {
      stepper_.step(context, {&round, 1});
    } catch (const RunFailure& failure) {
      // The step that breaks an invariant was taken, and is the one that a reader looks for.
      if (failure.status == RunStatus::violated && context.tracing && stepper_.has_run(v)) {
        record_turn(context, v, round.halted());
      }
      throw;
    }
    progress(v).wake_round = round.wake_round();
  }
  count_turn(context, v);
  if (round.halted() || number >= input_.options.max_rounds) {
    finish(context, v, round.halted() ? Phase::halted : Phase::at_limit);
  }
  TraceEvent* const traced =
      context.tracing && stepper_.has_run(v) ? &record_turn(context, v, round.halted()) : nullptr;
  const auto hand_over = [&](const Message& message) {
    count_message(context, v, message);
    if (traced == nullptr) return;
    ++traced->load.messages;
    traced->load.bits += message.bits();
  };
  for (const Message& message : round.outbox()) {
    if (message) hand_over(message);
  }
  if (extras != nullptr) {
    for (const Addressed& letter : extras->sent) hand_over(letter.message);
  }
  return round.outbox();
}

void Processes::check_progress(Time now, Vertex v, std::uint32_t round) {
  input_.check_time(monitor_);
  // Where the run ends at a time, nothing else would stop such a vertex.
  constexpr std::uint32_t most_at_once = 1U << 17U;
  const RunOptions& options = input_.options;
  if (round % most_at_once != most_at_once - 1 || options.limits.end_time == never ||
      options.max_rounds != no_limit || round <= input_.problem.iterations.value_or(0))
    return;
  const std::scoped_lock lock(mutex_);
  const auto [last, is_first] = last_checked_.try_emplace(v, now);
  if (is_first || std::exchange(last->second, now) != now) return;
  throw ProtocolFailure(v,
                        "it has nobody left to wait for and does not halt, so time stands still; "
                        "give --until as a number of rounds");
}

void Processes::occupy(Context& context, Vertex v, Time length) {
  if (length == 0) return;
  progress(v).is_prompt = false;
  processors_.occupy(context, v, length);
  if (programs_.is_hostile(v)) return;
  const Time end = std::min(processors_.free_at(v), input_.options.limits.end_time);
  context.last_step = std::max(context.last_step, end);
}

TraceEvent& Processes::record_turn(Context& context, Vertex v, bool halted) {
  Output value = programs_.output(v);
  std::string state = programs_.at(v).describe(v);
  std::string line = halted ? "" : waiting_line(programs_.at(v), v);
  TraceEvent& event = context.record(TraceEvent::Kind::step, v);
  event.round = progress(v).round;
  event.value = std::move(value);
  event.state = std::move(state);
  event.waiting_line = std::move(line);
  event.operations = std::exchange(context.marks.operations, {});
  event.marks = std::exchange(context.marks.records, {});
  event.halted = halted;
  event.busy = Duration(busy_for(context, v));
  return event;
}

}  // namespace locus
