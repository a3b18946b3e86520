#include "locus/actors/vertex/programs.hpp"

#include <algorithm>

#include "locus/actors/core/operation_log.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/actors/vertex/take_turns.hpp"

namespace locus {

Programs::Programs(const RunInput& input, VertexRange range, const Monitor& monitor)
    : style_(input.protocol.style()),
      operations_(input.operations),
      log_(input.options.turn_log),
      schedule_(input.options.network->schedules().seen_by(input.protocol.style())),
      incidents_(input.problem, schedule_, range),
      setup_(input.setup(range.first, range.last)) {
  setup_.monitor = &monitor;
  setup_.ports = incidents_.ports();
  setup_.watched = input.listener != nullptr || input.options.trace != nullptr;
  if (log_ != nullptr && setup_.ports != nullptr) log_->first_ports = *setup_.ports;
  honest_ = input.protocol.instantiate(setup_);
  for (Vertex v = range.first; input.listener != nullptr && v < range.last; ++v) {
    input.listener->created(v, honest_->output(v));
  }
  if (std::ranges::any_of(schedule_.faulty_vertices(),
                          [&](Vertex v) { return schedule_.at(v).twin.has_value(); })) {
    twins_ = std::make_unique<TwinPrograms>(input.protocol, *honest_, setup_, schedule_);
  }
  if (input.options.adversary == nullptr) return;
  ever_hostile_.resize(input.graph().vertex_count());
  for (const Vertex v : schedule_.faulty_vertices()) {
    ever_hostile_[v] = !schedule_.at(v).byzantine.all().empty();
  }
  is_hostile_.resize(range.size());
  RunSetup hostile_setup = setup_;
  hostile_setup.only = &ever_hostile_;
  hostile_ = input.options.adversary->instantiate(hostile_setup);
}

bool Programs::will_wake(Vertex v) const {
  const VertexFaults& faults = schedule_.at(v);
  const bool awaits_takeover = hostile_ && !is_hostile(v) && !faults.byzantine.all().empty();
  return awaits_takeover || incidents_.next(v) <= faults.last_amnesia;
}

void Programs::take_over(Context& context, Vertex v) {
  is_hostile_[v - setup_.first] = 1;
  ++context.finished;
  // It was made with the ports that the vertex had at the start.
  if (schedule_.has_changes()) hostile_->restart(v);
  if (context.tracing) context.record(TraceEvent::Kind::takeover, v);
}

void Programs::take_turns(Context& context, std::size_t count) {
  const std::span<const TurnInput> inputs = context.turn_inputs;
  // On the air, a vertex that speaks to nobody is still deaf.
  const DownPorts down_ports =
      setup_.problem->medium == Medium::links ? DownPorts::left_out : DownPorts::listed;
  for (std::size_t first = 0, last = 0; first < count; first = last) {
    const Vertex v = inputs[last++].vertex;
    if (has_twin(v)) {
      twins_->take_turn(inputs[first], context.turn_effects[first], context.marks);
      continue;
    }
    if (log_ != nullptr && !log_->is_full() && !is_hostile(v)) {
      take_logged_turn(context, first);
      continue;
    }
    while (last < count && is_hostile(inputs[last].vertex) == is_hostile(v) &&
           !has_twin(inputs[last].vertex))
      ++last;
    locus::take_turns(at(v), style_, setup_, inputs.subspan(first, last - first),
                      std::span(context.turn_effects).subspan(first), context.marks, nullptr,
                      down_ports);
  }
}

void Programs::take_logged_turn(Context& context, std::size_t place) {
  const TurnInput& input = context.turn_inputs[place];
  LoggedTurn& logged = log_->turns.emplace_back(input);
  if (setup_.ports != nullptr) logged.ports = (*setup_.ports)[input.vertex];
  try {
    locus::take_turns(*honest_, style_, setup_, {&input, 1}, {&logged.effects, 1}, context.marks);
  } catch (const std::exception& error) {
    logged.error = error.what();
    throw;
  }
  context.turn_effects[place] = logged.effects;
}

void Programs::enter_operations(Context& context, Time overtime) {
  for (OperationEvent& event : context.marks.operations) {
    if (operations_ == nullptr)
      throw ProtocolFailure(event.vertex,
                            "operations need the whole run in one place, without --workers");
    const Moment moment = style_ == Style::rounds ? event.turn : context.now;
    const bool lies = schedule_.at(event.vertex).byzantine.contains(moment);
    // The two copies number their operations alike.
    if (has_twin(event.vertex) && event.result) continue;
    operations_->add(event, moment, context.tracing, !lies, overtime);
  }
  // Otherwise the record of the turn takes them.
  if (!context.tracing) context.marks.operations.clear();
}

std::string Programs::where_it_waits(Vertex v) const {
  const std::string line = waiting_line(*honest_, v);
  return line.empty() ? "" : "; it is at " + line;
}

void Programs::collect(std::vector<Output>& outputs) {
  for (Vertex v = setup_.first; v < setup_.last; ++v) {
    if (is_hostile(v)) {
      outputs.emplace_back();
    } else {
      honest_->collect(v, outputs);
    }
  }
}

void Programs::record(Context& context, Vertex v, const Incident& incident) const {
  if (!context.tracing) return;
  using enum TraceEvent::Kind;
  constexpr std::array kinds{amnesia, link_down, link_up, corrupt};
  TraceEvent& event = context.record(kinds.at(static_cast<std::size_t>(incident.kind)), v);
  if (incident.is_of_link()) event.peer = setup_.problem->graph->head(incident.arc);
}

}  // namespace locus
