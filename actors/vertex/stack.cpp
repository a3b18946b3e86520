#include "locus/actors/vertex/stack.hpp"

#include "locus/actors/vertex/middle_layers.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

Stack::Stack(const RunInput& input, Vertex first, Vertex last, const Monitor& monitor)
    : input_(input),
      graph_(input.graph()),
      network_(*input.options.network),
      first_(first),
      last_(last),
      first_arc_(graph_.first_arc(first)),
      arc_count_(graph_.first_arc(last) - first_arc_),
      program_(input.protocol.instantiate(input.setup(first, last))),
      links_(input, first, last),
      monitor_(monitor),
      lives_(last - first) {}

void Stack::handle_own(Context& context, Event& event) {
  const Vertex v = event.vertex;
  switch (event.kind) {
    case Event::Kind::start:
      schedule_crashes(context, v);
      if (life(v).phase == Phase::unstarted && !network_.faults().down(v).contains(0)) {
        begin(context, v);
      }
      return;
    case Event::Kind::link_timer:
      return links_.on_timer(context, event);
    case Event::Kind::timer:
      if (running(v)) on_timer(context, event);
      return;
    case Event::Kind::recovery:
      if (context.tracing) context.record(TraceEvent::Kind::recovery, v);
      if (life(v).phase == Phase::unstarted) return begin(context, v);
      links_.recover(context, v);
      if (running(v)) on_recovery(context, v);
      return;
    default:
      context.record(TraceEvent::Kind::crash, v);
  }
}

void Stack::schedule_crashes(Context& context, Vertex v) const {
  // A crash needs no event but for the trace: packets and timers consult the schedule.
  for (const Period& down : network_.faults().down(v).all()) {
    if (context.tracing) context.emit(down.start, v, Event::Kind::crash);
    if (down.end != never) context.emit(down.end, v, Event::Kind::recovery);
  }
}

void Stack::begin(Context& context, Vertex v) {
  life(v).phase = Phase::running;
  on_start(context, v);
}

std::span<Message> Stack::step(Context& context, Vertex v, std::span<const Message> inbox) {
  const std::uint32_t number = life(v).round;
  // A vertex with nobody to wait for takes step after step without returning to its engine.
  if (number % 256 == 255) monitor_.check();
  if (context.outbox.size() < inbox.size()) context.outbox.resize(inbox.size());
  Round round(input_.stream(v), number, inbox, context.outbox.data(), context.marks);
  program_->step({&round, 1});
  close_turn(context, round);
  if (!round.halted() && number >= input_.options.max_rounds) finish(context, v, Phase::at_limit);

  std::optional<Random> lies;
  if (!network_.faults().empty()) lies = lies_of(v, context.now, number);
  for (Message& message : round.outbox()) {
    if (message) hand_over(context, v, message, lies);
  }
  return round.outbox();
}

void Stack::close_turn(Context& context, const Turn& turn) {
  const Vertex v = turn.index();
  context.rounds = std::max(context.rounds, life(v).round);
  context.last_step = std::max(context.last_step, context.now);
  if (turn.halted()) finish(context, v, Phase::halted);
  if (!context.tracing) return;
  Output value = program_->output(v);
  TraceEvent& event = context.record(TraceEvent::Kind::step, v);
  event.round = life(v).round;
  event.value = std::move(value);
  event.state = program_->describe(v);
  event.marks = std::exchange(context.marks.records, {});
  event.halted = turn.halted();
}

std::optional<Random> Stack::lies_of(Vertex v, Time now, std::uint32_t turn) const {
  if (!network_.faults().byzantine(v).contains(now)) return std::nullopt;
  const RunOptions& options = input_.options;
  return Random(derive_seed(options.network_seed, "byzantine"), options.sample, v, turn);
}

Event* Stack::set_timer(Context& context, Vertex v, Time delay) const {
  const Time due = context.now + network_.faults().stretched(v, context.now, delay);
  if (network_.faults().down(v).overlaps(context.now, due)) return nullptr;
  return &context.emit(due, v, Event::Kind::timer);
}

std::string Stack::explain(const ProtocolFailure& failure) const {
  const bool is_here = first_ <= failure.vertex && failure.vertex < last_;
  return input_.explain(failure, is_here ? life(failure.vertex).round : 0);
}

std::string Stack::neighbours_where(Vertex v, const std::function<bool(Arc)>& chosen) const {
  constexpr std::size_t most_named = 8;
  std::vector<std::string> names;
  std::size_t count = 0;
  for (Arc arc = graph_.first_arc(v); arc < graph_.first_arc(v + 1); ++arc) {
    if (chosen(arc) && ++count <= most_named) names.push_back(graph_.name(graph_.head(arc)));
  }
  return join(names, ", ") +
         (count > most_named ? fmt::format(" and {} more", count - most_named) : "");
}

Leftovers Stack::leftovers() const {
  Leftovers left;
  for (Vertex v = first_; v < last_; ++v) {
    std::string cause;
    if (life(v).phase == Phase::at_limit) {
      ++left.at_limit;
    } else if (life(v).phase != Phase::halted &&
               network_.faults().down(v).lasts_for_good_from(never) &&
               (life(v).phase == Phase::unstarted || is_missed(v))) {
      cause = "has crashed for good";
    } else {
      cause = waits_for(v);
    }
    if (!cause.empty()) left.blocked.push_back({v, std::move(cause)});
  }
  return left;
}

void Stack::collect(std::vector<Output>& outputs) const {
  for (Vertex v = first_; v < last_; ++v) program_->collect(v, outputs);
}

std::unique_ptr<Stack> make_stack(const RunInput& input, Vertex first, Vertex last,
                                  const Monitor& monitor) {
  if (input.protocol.style() != Style::rounds) return make_event_stack(input, first, last, monitor);
  switch (input.options.network->synchronizer()) {
    case SynchronizerKind::alpha:
      return make_alpha_stack(input, first, last, monitor);
    case SynchronizerKind::none:
      return make_drifting_stack(input, first, last, monitor);
    default:
      return make_cluster_stack(input, first, last, monitor);
  }
}

bool judge_leftovers(const RunInput& input, Leftovers leftovers, bool all_finished,
                     RunResult& result) {
  if (leftovers.at_limit > 0) {
    result.status = RunStatus::round_limit;
    result.error = input.explain_round_limit(leftovers.at_limit);
  } else if (!all_finished && !leftovers.blocked.empty()) {
    result.status = RunStatus::blocked;
    result.blocked = std::move(leftovers.blocked);
    const BlockedVertex& first = result.blocked.front();
    result.error =
        fmt::format("the run is blocked: {} cannot finish; vertex {} {}",
                    counted(result.blocked.size(), "vertex", "vertices"),
                    printable(input.graph().name(first.vertex)), printable(first.waits_for));
  }
  return result.status == RunStatus::complete;
}

}  // namespace locus
