#include "locus/actors/vertex/round_stepper.hpp"

#include <algorithm>

#include "locus/actors/network/network.hpp"
#include "locus/actors/vertex/medium.hpp"
#include "locus/actors/vertex/outages.hpp"
#include "locus/actors/vertex/take_turns.hpp"

namespace locus {

RoundStepper::RoundStepper(const RunInput& input, VertexRange range, Programs& programs)
    : input_(input),
      graph_(input.graph()),
      range_(range),
      programs_(programs),
      honest_(programs.honest()),
      schedule_(input.options.network->schedules().by_round),
      liars_(input, schedule_, input.options.seed),
      timed_liars_(input, input.options.network->faults(), input.options.network_seed),
      medium_(input.problem.medium),
      is_plain_(medium_ == Medium::links && schedule_.empty() &&
                programs.setup().ports == nullptr && timed_liars_.empty() &&
                !input.has_global_view() && !input.problem.reach_all &&
                input.options.limits.last_round == no_limit),
      may_step_in_place_(medium_ == Medium::links && programs.setup().ports == nullptr &&
                         timed_liars_.empty() && !input.problem.reach_all &&
                         input.options.turn_log == nullptr),
      states_(is_plain_ ? 0 : range.size()) {}

void RoundStepper::step_with_faults(Context& context, std::span<Round> rounds) {
  if (std::ranges::all_of(rounds, [&](const Round& it) { return is_spared(it); }))
    return step_in_place(context, rounds);
  if (context.turn_inputs.size() < rounds.size()) {
    context.turn_inputs.resize(rounds.size());
    context.turn_effects.resize(rounds.size());
  }
  std::size_t count = 0;
  for (const Round& round : rounds) {
    const Step step = prepare(context, round, context.turn_inputs[count]);
    states_[round.index() - range_.first].step = step;
    if (step == Step::taken) ++count;
  }
  programs_.take_turns(context, count);
  for (TurnEffects* effects = context.turn_effects.data(); Round& round : rounds) {
    if (State& state = states_[round.index() - range_.first]; state.step == Step::taken) {
      close_round(state.life, *effects);
      if (medium_ != Medium::links) go_on_air(round, *effects);
      fill_outbox(round, *effects++);
      edit_messages(context, round);
    }
    tell_lies(round);
    close(context, round);
  }
}

bool RoundStepper::is_spared(const Round& round) const {
  const VertexFaults& faults = schedule_.at(round.index());
  const Life& life = states_[round.index() - range_.first].life;
  return may_step_in_place_ && life.listens() && life.wake_round <= round.number() &&
         faults.down.all().empty() && faults.byzantine.all().empty() && faults.incidents.empty();
}

void RoundStepper::step_in_place(Context& context, std::span<Round> rounds) {
  // Copies, since the engine is not to hear of a halt or a sleep that a fault may end.
  std::vector<Round> own(rounds.begin(), rounds.end());
  honest_.step(own);
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    State& state = states_[own[i].index() - range_.first];
    state.step = Step::taken;
    close_round(state.life, {.halted = own[i].halted(), .wake_round = own[i].wake_round()});
    edit_messages(context, rounds[i]);
    tell_lies(rounds[i]);
    close(context, rounds[i]);
  }
}

Step RoundStepper::prepare(Context& context, const Round& round, TurnInput& input) {
  const Vertex v = round.index();
  const Moment now = round.number();
  const VertexFaults& faults = schedule_.at(v);
  State& state = states_[v - range_.first];
  state.was_awaited = !programs_.is_hostile(v);
  const bool is_down = faults.down.contains(now);
  if (context.tracing &&
      is_down != (now > 0 ? faults.down.contains(now - 1) : faults.absent.contains(0))) {
    using enum TraceEvent::Kind;
    const bool moves = faults.absent.contains(is_down ? now : now - 1);
    context.record(is_down ? (moves ? leave : TraceEvent::Kind::crash) : (moves ? join : recovery),
                   v);
  }
  if (is_down) return Step::none;

  input.reset(v);
  input.number = round.number();
  for (const Incident& incident : programs_.incidents().take(v, now)) {
    programs_.record(context, v, incident);
    if (incident.kind == Incident::Kind::amnesia) forget(state.life);
    if (auto notice = programs_.incidents().apply(v, incident)) input.notices.push_back(*notice);
  }
  if (programs_.is_due_for_takeover(v, now)) {
    programs_.take_over(context, v);
    hand_over(state.life);
    // The run has waited for this round, though no honest step may come in it.
    context.rounds = std::max(context.rounds, round.number());
    input.notices.clear();
  }
  if (only_lies(v, now) || state.life.has_halted()) return Step::none;
  read_inbox(round, input);
  if (medium_ != Medium::links) listen(medium_, state.deaf_in != now, input);
  return open_round(state.life, input);
}

void RoundStepper::read_inbox(const Round& round, TurnInput& input) {
  const Vertex v = round.index();
  const Moment now = round.number();
  const Arc first = graph_.first_arc(v);
  const auto* tables = programs_.setup().ports;
  const auto read = [&](Arc arc, Port port) {
    const Message& message = round.inbox()[arc - first];
    // What is on a link when it goes is lost, also if the link is back at once.
    if (!message || (tables != nullptr && schedule_.missing(arc).overlaps(now - 1, now))) return;
    input.received.emplace_back(graph_.head(arc), message, port);
  };
  if (const UsedPlaces* used = used_places(v)) {
    for (const Port place : used->inbox) {
      if (const auto port = programs_.incidents().port_of(first + place))
        read(first + place, *port);
    }
    std::ranges::sort(input.received, {}, &PeerMessage::port);
  } else {
    for (Port port = 0, ports = Local(programs_.setup(), v).degree(); port < ports; ++port) {
      read(tables != nullptr ? (*tables)[v][port].arc : first + port, port);
    }
  }
  for (const Addressed& letter : round.received()) {
    input.received.emplace_back(letter.vertex, letter.message, std::nullopt);
  }
  for (Liars* liars : {&liars_, &timed_liars_}) {
    if (liars->empty()) continue;
    for (const PeerMessage& it : input.received) liars->hear(v, it.message);
  }
}

void RoundStepper::go_on_air(const Round& round, const TurnEffects& effects) {
  const Vertex v = round.index();
  if (!effects.sent.empty()) states_[v - range_.first].deaf_in = Moment{round.number()} + 1;
  const Local local(programs_.setup(), v);
  std::size_t ports = 0;
  for (Port port = 0; port < local.degree(); ++port) ports += local.is_up(port) ? 1 : 0;
  // Each of two twins speaks to its own side.
  if (!only_broadcasts(effects, ports) && !schedule_.at(v).twin)
    throw ProtocolFailure(v,
                          "under --medium all neighbours hear the same; use broadcast, not send");
}

void RoundStepper::fill_outbox(Round& round, TurnEffects& effects) {
  const Vertex v = round.index();
  const RunSetup& setup = programs_.setup();
  for (PeerMessage& sent : effects.sent) {
    if (!sent.port) {
      round.extras()->sent.push_back({setup.id_of(sent.peer), std::move(sent.message), sent.peer});
    } else if (const std::optional<Channel> arc = way_out(setup, v, sent)) {
      put(round, *arc, std::move(sent.message));
    }
  }
  if (UsedPlaces* used = used_places(v)) std::ranges::sort(used->outbox);
}

void RoundStepper::put(Round& round, Arc arc, Message message) {
  const Port place = arc - graph_.first_arc(round.index());
  round.outbox()[place] = std::move(message);
  if (UsedPlaces* used = used_places(round.index())) used->outbox.push_back(place);
}

void RoundStepper::edit_messages(Context& context, Round& round) {
  if (schedule_.empty() && timed_liars_.empty()) return;
  const Vertex v = round.index();
  const Moment now = round.number();
  const VertexFaults& faults = schedule_.at(v);
  std::optional<Liars::Liar> liar = liars_.at(v, now, round.number());
  std::optional<Liars::Liar> timed_liar = timed_liars_.at(v, context.now, round.number());
  const auto edit = [&](Vertex to, Message& message, const Periods& cut) {
    if (message && liar) message = liar->instead_of(message);
    if (message && timed_liar) message = timed_liar->instead_of(message);
    if (faults.stop == now && !std::ranges::binary_search(faults.reaches, to)) message = Message();
    if (!message || !cut.contains(now)) return;
    // It was sent, and counts.
    input_.check_size(v, message);
    context.traffic.count_protocol_message(message.bits());
    ++context.omitted;
    record_omission(context, input_.protocol, {v, to}, round.number(), message);
    message = Message();
  };
  const UsedPlaces* used = used_places(v);
  const Arc first = graph_.first_arc(v);
  for (Port i = 0, count = used != nullptr ? used->outbox.size() : round.degree(); i < count; ++i) {
    const Port place = used != nullptr ? used->outbox[i] : i;
    edit(graph_.head(first + place), round.outbox()[place], schedule_.cut(first + place));
  }
  if (round.extras() == nullptr) return;
  for (Addressed& letter : round.extras()->sent) {
    edit(letter.vertex, letter.message, schedule_.cut_between(v, letter.vertex));
  }
  std::erase_if(round.extras()->sent, [](const Addressed& letter) { return !letter.message; });
}

bool RoundStepper::only_lies(Vertex v, Moment now) const {
  const VertexFaults& faults = schedule_.at(v);
  return faults.lies == Lies::scripted && faults.byzantine.contains(now) &&
         !programs_.is_hostile(v);
}

void RoundStepper::tell_lies(Round& round) {
  const Vertex v = round.index();
  const VertexFaults& faults = schedule_.at(v);
  if (faults.told.empty() || faults.down.contains(round.number())) return;
  for (const VertexFaults::ToldLie& lie : std::ranges::equal_range(
           faults.told, Moment{round.number()}, {}, &VertexFaults::ToldLie::at)) {
    if (const auto arc = graph_.find_arc(v, lie.to); arc && !lie.addressed) {
      put(round, *arc, lie.message);
      continue;
    }
    std::vector<Addressed>& sent = round.extras()->sent;
    std::erase_if(sent, [&](const Addressed& letter) { return letter.vertex == lie.to; });
    if (lie.message) sent.push_back({programs_.setup().id_of(lie.to), lie.message, lie.to});
    std::ranges::sort(sent, {}, &Addressed::id);
  }
  if (UsedPlaces* used = used_places(v)) std::ranges::sort(used->outbox);
}

void RoundStepper::close(Context& context, Round& round) {
  const Vertex v = round.index();
  const Moment now = round.number();
  const VertexFaults& faults = schedule_.at(v);
  const State& state = states_[v - range_.first];
  if (only_lies(v, now) && faults.byzantine.lasts_for_good_from(now) &&
      (faults.told.empty() || faults.told.back().at <= now)) {
    round.halt();
  }
  if ((state.life.has_halted() && !programs_.will_wake(v)) || faults.stop == now ||
      faults.down.lasts_for_good_from(now) || round.number() >= input_.options.limits.last_round) {
    round.halt();
  }
  if (context.tracing && faults.stop == now) context.record(TraceEvent::Kind::stop, v);
  if (input_.listener != nullptr && state.was_awaited) {
    input_.listener->stepped(v, round.number(),
                             has_run(v) ? std::optional(programs_.output(v)) : std::nullopt,
                             round.halted() || programs_.is_hostile(v));
  }
}

}  // namespace locus
