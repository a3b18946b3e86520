#include "locus/actors/vertex/take_turns.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "locus/protocols/interface/many_timers.hpp"

namespace locus {
namespace {

TurnExtras extras_for(const RunSetup& setup, const TurnInput& input) {
  return {.reach = setup.problem->reach_all ? &setup : nullptr,
          .ports = setup.ports != nullptr ? &(*setup.ports)[input.vertex] : nullptr,
          .notices = input.notices};
}

[[gnu::always_inline]] inline void note_sent(TurnEffects& effects, const RunSetup& setup, Vertex v,
                                             Port port, Message& message) {
  const Graph& graph = *setup.problem->graph;
  const Arc arc = setup.ports != nullptr ? (*setup.ports)[v][port].arc : graph.first_arc(v) + port;
  effects.sent.emplace_back(graph.head(arc), std::move(message), port);
}

/// What both styles have.
[[gnu::always_inline]] inline void note_rest(TurnEffects& effects, Turn& turn, std::uint32_t number,
                                             bool* used_coins) {
  for (Addressed& letter : turn.extras()->sent) {
    effects.sent.emplace_back(letter.vertex, std::move(letter.message), std::nullopt);
  }
  effects.halted = turn.halted();
  // Unless some were drawn, the turn's next random bits are its first.
  if (used_coins != nullptr) *used_coins |= turn.random().bits() != turn.stream().at(number).bits();
}

[[gnu::always_inline]] inline void take_reaction(Program& program, const RunSetup& setup,
                                                 const TurnInput& input, TurnEffects& effects,
                                                 MarkLog& marks, bool* used_coins) {
  const Local local(setup, input.vertex);
  TurnExtras extras = extras_for(setup, input);
  Reaction reaction(local.stream(), input.number, local.degree(), marks, input.now, input.chain);
  reaction.attach(extras);
  program.react(input.stimulus, reaction);
  for (auto& [port, message] : reaction.sent())
    note_sent(effects, setup, input.vertex, port, message);
  if (!reaction.cancelled().empty()) settle_cancels(reaction.timers());
  effects.timers = std::move(reaction.timers());
  effects.cancelled = std::move(reaction.cancelled());
  note_rest(effects, reaction, input.number, used_coins);
}

void empty_outbox(const Round& round, const RunSetup& setup, DownPorts down_ports,
                  TurnEffects& effects) {
  const PortTable* table = down_ports == DownPorts::left_out ? round.extras()->ports : nullptr;
  const PortEnd* const ends = table != nullptr ? table->data() : nullptr;
  const std::span<Message> outbox = round.outbox();
  for (Port port = 0; port < outbox.size(); ++port) {
    if (!outbox[port]) continue;
    Message message = std::move(outbox[port]);
    if (ends == nullptr || ends[port].up) note_sent(effects, setup, round.index(), port, message);
  }
}

/// All in one call, which for a program in another process is far quicker.
[[gnu::noinline]] void take_steps(Program& program, const RunSetup& setup,
                                  std::span<const TurnInput> inputs, std::span<TurnEffects> effects,
                                  MarkLog& marks, bool* used_coins, DownPorts down_ports) {
  std::size_t ports = 0;
  std::size_t received = 0;
  for (const TurnInput& input : inputs) {
    ports += Local(setup, input.vertex).degree();
    received += input.received.size();
  }
  // A call that does not throw leaves its boxes empty, which spares the next one making them.
  thread_local std::vector<Message> spare_boxes;
  // The rounds point into these three, so they must not grow past their first size.
  std::vector<Message> boxes = std::exchange(spare_boxes, {});
  if (boxes.size() < 2 * ports) boxes.resize(2 * ports);
  std::vector<Addressed> letters;
  std::vector<TurnExtras> extras;
  std::vector<Round> rounds;
  letters.reserve(setup.problem->reach_all ? received : 0);
  extras.reserve(inputs.size());
  rounds.reserve(inputs.size());
  for (Message* inbox = boxes.data(); const TurnInput& input : inputs) {
    const Local local(setup, input.vertex);
    const std::size_t first_letter = letters.size();
    for (const auto& [sender, message, port] : input.received) {
      if (port) {
        inbox[*port] = message;
      } else {
        letters.push_back({setup.id_of(sender), message, sender});
      }
    }
    extras.push_back(extras_for(setup, input));
    extras.back().received = std::span(letters).subspan(first_letter);
    const Port degree = local.degree();
    rounds
        .emplace_back(local.stream(), input.number, std::span(inbox, degree), inbox + ports, marks)
        .attach(extras.back());
    inbox += degree;
  }
  program.step(rounds);
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    Round& round = rounds[i];
    empty_outbox(round, setup, down_ports, effects[i]);
    Message* const inbox = round.outbox().data() - ports;
    for (const PeerMessage& it : inputs[i].received) {
      if (it.port) inbox[*it.port] = Message();
    }
    std::vector<Addressed>& sent = extras[i].sent;
    std::ranges::sort(sent, {}, &Addressed::id);
    if (const auto twice = std::ranges::adjacent_find(sent, {}, &Addressed::id);
        twice != sent.end()) {
      throw ProtocolFailure(round.index(), fmt::format("sent twice to {} in one round", twice->id));
    }
    effects[i].wake_round = round.wake_round();
    note_rest(effects[i], round, round.number(), used_coins);
  }
  spare_boxes = std::move(boxes);
}

}  // namespace

void take_turns(Program& program, Style style, const RunSetup& setup,
                std::span<const TurnInput> inputs, std::span<TurnEffects> effects, MarkLog& marks,
                bool* used_coins, DownPorts down_ports) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    effects[i].sent.clear();
    if (inputs[i].restarts) program.restart(inputs[i].vertex);
    if (style == Style::rounds) continue;
    take_reaction(program, setup, inputs[i], effects[i], marks, used_coins);
  }
  if (style == Style::rounds)
    take_steps(program, setup, inputs, effects, marks, used_coins, down_ports);
}

}  // namespace locus
