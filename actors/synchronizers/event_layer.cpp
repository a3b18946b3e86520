#include <cmath>

#include "locus/actors/synchronizers/stacks.hpp"
#include "locus/actors/vertex/life.hpp"
#include "locus/actors/vertex/outages.hpp"
#include "locus/actors/vertex/script_runner.hpp"
#include "locus/actors/vertex/stack_of.hpp"
#include "locus/actors/vertex/storm_guard.hpp"
#include "locus/actors/vertex/take_turns.hpp"

namespace locus {
namespace {

/// Hands an event-style protocol each message, timer and incident as it comes. A vertex's "round"
/// is the length of the longest chain of messages and timers that has reached it.
class EventLayer final : public MiddleLayer {
 public:
  EventLayer(const RunInput& input, VertexRange range, Processes& processes, LinkLayer& links)
      : MiddleLayer(input, range, processes, links),
        programs_(processes.programs()),
        faults_(network_.faults()),
        liars_(input, faults_, input.options.network_seed),
        script_(input),
        storm_guard_(input),
        reactors_(range.size()) {}

  void on_start(Context& context, Vertex v) {
    if (programs_.is_due_for_takeover(v, context.now)) programs_.take_over(context, v);
    note_crashes(v, context.now);
    on_recovery(context, v);
    if (faults_.empty()) return;
    const Time takeover = faults_.at(v).byzantine.next_from(context.now);
    if (input_.options.adversary != nullptr && takeover > context.now && takeover != never) {
      context.emit(takeover, v, Event::Kind::incident);
    }
    for (const VertexFaults::ToldLie& lie : faults_.at(v).told) {
      if (lie.at > context.now) context.emit(lie.at, v, Event::Kind::incident);
    }
    catch_up(context, v);
  }

  [[gnu::always_inline]] void prefetch(const Event& event) {
    MiddleLayer::prefetch(event);
    __builtin_prefetch(&reactor(event.vertex));
    __builtin_prefetch(&processes_.progress(event.vertex));
    __builtin_prefetch(graph_.neighbours(event.vertex).data());
  }

  /// In real time an event may come before that of an earlier incident, so each catches up first.
  bool admit(Context& context, const Event& event) {
    if (faults_.empty()) return true;
    // What happens while a vertex is down waits for its recovery.
    if (event.kind == Event::Kind::incident && faults_.down(event.vertex).contains(context.now)) {
      return false;
    }
    catch_up(context, event.vertex);
    const bool is_packet = event.kind == Event::Kind::packet || event.kind == Event::Kind::download;
    return !is_packet || is_direct(graph_, event.channel) ||
           !faults_.missing(event.channel).overlaps(event.time, context.now);
  }

  void on_frame(Context& context, Vertex v, Channel channel, Packet& frame) {
    if (!listens(v) || frame.signal != Signal::data || !frame.payload) return;
    const bool direct = is_direct(graph_, channel);
    const Vertex peer = peer_on(graph_, channel);
    const Origin origin{.ticket = {peer, frame.sequence, direct, frame.sequenced}};
    liars_.hear(v, frame.payload);
    std::optional<Port> port;
    if (!direct) {
      port = programs_.setup().ports != nullptr ? *programs_.incidents().port_of(channel)
                                                : channel - graph_.first_arc(v);
    }
    receive(new_turn(context, v), peer, std::move(frame.payload), port, programs_.setup());
    storm_guard_.note(react(context, frame.round + 1, origin), round_of(v));
  }

  void on_timer(Context& context, Vertex v, Time rang) {
    std::optional<Timers::Timer> timer = reactor(v).timers.take(rang);
    if (!timer) return;
    // Where the run ends at a time, nothing else would stop timers that keep time from passing.
    constexpr std::uint32_t most_at_once = 100'000;
    std::uint32_t& at_once = reactor(v).timers_at_once;
    const bool has_waited = !is_prompt(v) && processes_.processors().free_at(v) > timer->due;
    at_once = timer->is_instant && !has_waited ? at_once + 1 : 0;
    if (at_once > most_at_once && input_.options.max_rounds == no_limit) {
      throw ProtocolFailure(v, "it keeps setting timers of no length, so time stands still");
    }
    new_turn(context, v).stimulus = {.kind = Stimulus::Kind::timer, .message = timer->value};
    react(context, timer->round + 1, {.turn = timer->turn});
  }

  void on_recovery(Context& context, Vertex v) {
    Reactor& it = reactor(v);
    if (running(v) && resume(it.life, it.timers, new_turn(context, v))) react(context, 0);
  }

  void release(Context& context, Vertex v, HeldFrame& held) {
    if (!is_direct(graph_, held.channel) &&
        faults_.missing(held.channel).overlaps(held.since, context.now))
      return;
    if (context.tracing) context.record(TraceEvent::Kind::release, v).turn = held.turn;
    transmit(context, v, held.channel, std::move(held.frame.payload), held.frame.round,
             context.trace.size() - 1);
  }

  bool misses_crashed_vertices() const {
    return input_.options.needs_every_vertex && input_.protocol.style() == Style::events_until_halt;
  }
  std::string waits_for(Vertex v) const {
    return listens(v) && must_halt(input_.protocol.style(), input_.problem, v)
               ? "has not halted, and no message or timer will come"
               : "";
  }

 private:
  using Phase = Processes::Phase;

  struct Reactor {
    std::uint32_t turns = 0;
    std::uint32_t timers_at_once = 0;
    /// How many of its spells of being down are over.
    std::uint32_t crashes = 0;
    std::uint32_t lies_told = 0;
    Life life;
    /// When its next `incident` event is.
    Time alarm = -1;
    Timers timers;
  };

  /// For traces: where a stimulus came from.
  struct Origin {
    Ticket ticket;
    std::uint32_t turn = 0;
  };

  Reactor& reactor(Vertex v) { return reactors_[v - range_.first]; }
  bool listens(Vertex v) const { return running(v) && reactors_[v - range_.first].life.listens(); }

  static TurnInput& new_turn(Context& context, Vertex v) {
    context.turn_inputs[0].reset(v);
    return context.turn_inputs[0];
  }

  /// Going down is no event, so a crash is noted once it is over.
  void note_crashes(Vertex v, Time now) {
    Reactor& it = reactor(v);
    const std::span<const Period> spells = faults_.down(v).all();
    for (; it.crashes < spells.size() && spells[it.crashes].end <= now; ++it.crashes) {
      crash(it.life, it.timers);
    }
  }

  /// Takes the vertex through the incidents that are due.
  void catch_up(Context& context, Vertex v) {
    Life& life = reactor(v).life;
    Incidents& incidents = programs_.incidents();
    const std::span<const Incident> due = incidents.take(v, context.now);
    note_crashes(v, context.now);
    // All at first, so that nothing which the protocol sends below is forgotten with them.
    for (const Incident& incident : due) {
      if (incident.kind == Incident::Kind::link_down) links_.reset(v, incident.arc);
      if (incident.kind == Incident::Kind::amnesia) forget(life);
    }
    for (const Incident& incident : due) {
      programs_.record(context, v, incident);
      const std::optional<Stimulus> notice = incidents.apply(v, incident);
      if (!notice || !listens(v)) continue;
      new_turn(context, v).stimulus = *notice;
      react(context, 0, {.ticket = {incident.is_of_link() ? graph_.head(incident.arc) : v}});
    }
    const bool is_taken = running(v) && programs_.is_due_for_takeover(v, context.now);
    if (is_taken) {
      programs_.take_over(context, v);
      hand_over(life);
    }
    if (is_taken || life.is_blank) on_recovery(context, v);
    tell_lies(context, v);
    const Time next = incidents.next(v);
    if (next != never && std::exchange(reactor(v).alarm, next) != next) {
      context.emit(next, v, Event::Kind::incident);
    }
  }

  void tell_lies(Context& context, Vertex v) {
    const VertexFaults& faults = faults_.at(v);
    std::uint32_t& told = reactor(v).lies_told;
    for (; told < faults.told.size() && faults.told[told].at <= context.now; ++told) {
      const auto& [at, to, addressed, message] = faults.told[told];
      if (!message || faults.down.contains(at)) continue;
      const Channel direct = direct_channel(graph_, to);
      const Channel channel = addressed ? direct : graph_.find_arc(v, to).value_or(direct);
      if (channel != direct && faults_.missing(channel).contains(at)) continue;
      processes_.count_message(context, v, message);
      links_.send(context, v, channel, {message, round_of(v), Signal::data});
    }
  }

  /// Takes the context's new turn. Returns how many messages the vertex has sent.
  std::size_t react(Context& context, std::uint32_t chain, const Origin& origin = {{}, 0}) {
    TurnInput& turn = context.turn_inputs[0];
    TurnEffects& effects = context.turn_effects[0];
    const Vertex v = turn.vertex;
    if (chain > input_.options.max_rounds) {
      processes_.finish(context, v, Phase::at_limit);
      return 0;
    }
    Reactor& it = reactor(v);
    turn.number = it.turns++;
    turn.chain = round_of(v) = std::max(round_of(v), chain);
    turn.now = Duration(clock_of(v, context.now));
    programs_.take_turns(context, 1);
    processes_.count_turn(context, v);
    programs_.log_operations(context, processes_.busy_for(context, v));
    if (effects.halted && !programs_.will_wake(v)) processes_.finish(context, v, Phase::halted);
    if (context.tracing) record(context, turn, effects.halted, origin);
    send_messages(context, turn, effects.sent);
    close_reaction(it.life, it.timers, turn, effects, context.now,
                   [&](const Reaction::Timer& timer) { return wind_up(context, v, timer); });
    if (input_.listener != nullptr) {
      input_.listener->reacted(v, context.now, turn.stimulus.kind, programs_.output(v));
    }
    return effects.sent.size();
  }

  Time clock_of(Vertex v, Time now) const {
    const VertexFaults& faults = faults_.at(v);
    return faults.clock_offset +
           (faults.clock_rate == 1
                ? now
                : to_time(std::round(faults.clock_rate * static_cast<double>(now))));
  }

  void record(Context& context, const TurnInput& turn, bool halted, const Origin& origin) {
    const Stimulus& stimulus = turn.stimulus;
    TraceEvent& step = processes_.record_turn(context, turn.vertex, halted);
    step.turn = turn.number;
    step.cause = {stimulus.kind, origin.ticket.peer, origin.turn, "", origin.ticket};
    if (stimulus.kind == Stimulus::Kind::timer) {
      step.cause->words = input_.protocol.describe_timer(stimulus.message);
    } else if (stimulus.message) {
      step.cause->words = input_.protocol.describe(stimulus.message);
    }
  }

  void send_messages(Context& context, const TurnInput& turn, std::span<PeerMessage> all) {
    const Vertex v = turn.vertex;
    const std::size_t step_in_trace = context.trace.size() - 1;
    std::optional<Liars::Liar> liar = liars_.at(v, context.now, turn.number);
    for (PeerMessage& sent : all) {
      const std::optional<Channel> channel = way_out(programs_.setup(), v, sent);
      const bool may_be_gone = channel && sent.port && faults_.has_changes();
      if (!channel || (may_be_gone && faults_.missing(*channel).contains(context.now))) continue;
      if (liar) sent.message = liar->instead_of(sent.message);
      if (!sent.message) continue;
      for (auto copies = liar ? liar->copies() : 1; copies > 1; --copies) {
        send(context, v, *channel, Message(sent.message), step_in_trace);
      }
      send(context, v, *channel, std::move(sent.message), step_in_trace);
    }
  }

  [[gnu::always_inline]] void send(Context& context, Vertex v, Channel channel, Message&& message,
                                   std::size_t step_in_trace) {
    processes_.count_message(context, v, message);
    if (!faults_.empty() && faults_.at(v).omits(peer_on(graph_, channel), context.now)) {
      return record_omission(context, input_.protocol, {v, peer_on(graph_, channel)}, round_of(v),
                             message);
    }
    if (!is_prompt(v) && hold_back(context, v, channel, message)) return;
    transmit(context, v, channel, std::move(message), round_of(v), step_in_trace);
  }

  [[gnu::noinline]] bool hold_back(Context& context, Vertex v, Channel channel, Message& message) {
    HeldFrame held{channel, {std::move(message), round_of(v)}, reactor(v).turns - 1};
    if (processes_.processors().hold_back(context, v, held)) return true;
    message = std::move(held.frame.payload);
    return false;
  }

  [[gnu::always_inline]] void transmit(Context& context, Vertex v, Channel channel,
                                       Message&& message, std::uint32_t round,
                                       std::size_t step_in_trace) {
    if (!script_.is_idle()) {
      Frame frame{std::move(message), round, Signal::data};
      if (script_.carry(context, v, channel, frame, step_in_trace)) return;
      message = std::move(frame.payload);
    }
    if (context.tracing) {
      links_.list_tickets(context.now, v, channel, context.trace[step_in_trace].tickets);
    }
    links_.send(context, v, channel, {std::move(message), round, Signal::data});
  }

  /// Returns when the timer runs out.
  Time wind_up(Context& context, Vertex v, const Reaction::Timer& timer) {
    const double rate = faults_.at(v).clock_rate;
    Time length = timer.delay.count();
    if (rate != 1) length = to_time(std::round(static_cast<double>(length) / rate));
    if (!script_.is_idle()) length = script_.length_of(context.now, v, timer.value, length);
    return wake_after(context, v, length);
  }

  Programs& programs_;
  const FaultSchedule& faults_;
  Liars liars_;
  ScriptRunner script_;
  StormGuard storm_guard_;
  std::vector<Reactor> reactors_;
};

}  // namespace

std::unique_ptr<Stack> make_event_stack(const RunInput& input, VertexRange range,
                                        const Monitor& monitor) {
  return std::make_unique<StackOf<EventLayer>>(input, range, monitor);
}

}  // namespace locus
