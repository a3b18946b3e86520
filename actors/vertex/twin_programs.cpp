#include "locus/actors/vertex/twin_programs.hpp"

#include <algorithm>

#include "locus/actors/vertex/take_turns.hpp"

namespace locus {
namespace {

/// Two more bits say whether a timer has a value, and whose it is.
Message tagged(Message timer, bool is_second) {
  const bool has_value = static_cast<bool>(timer);
  return std::move(timer.put_flag(has_value).put_flag(is_second));
}

Message untagged(const Message& timer) {
  const std::uint32_t bits = timer.bits() - 2;
  Message value = timer.peek(bits, 1) != 0 ? Message::signal() : Message();
  for (std::uint32_t offset = 0; offset < bits; offset += 32)
    value.put(timer.peek(offset, 32), std::min(32U, bits - offset));
  return value;
}

}  // namespace

TwinPrograms::TwinPrograms(const Protocol& protocol, Program& first, const RunSetup& setup,
                           const FaultSchedule& schedule)
    : style_(protocol.style()),
      schedule_(schedule),
      second_problem_(*setup.problem),
      has_twin_(setup.problem->graph->vertex_count()),
      setup_(setup),
      first_(first) {
  second_problem_.inputs.resize(has_twin_.size());
  for (const Vertex v : schedule.faulty_vertices()) {
    const std::optional<Twin>& twin = schedule.at(v).twin;
    if (!twin) continue;
    has_twin_[v] = true;
    lives_[v] = {};
    if (twin->input) second_problem_.inputs[v] = *twin->input;
  }
  RunSetup second = setup;
  second.problem = &second_problem_;
  second.only = &has_twin_;
  second_ = protocol.instantiate(second);
}

bool TwinPrograms::deals_with(Vertex v, bool is_second, Vertex peer) const {
  return (std::ranges::count(schedule_.at(v).twin->side, peer) > 0) == is_second;
}

std::optional<TurnInput> TwinPrograms::share_of(TurnInput input, bool is_second, Life& life) const {
  const Vertex v = input.vertex;
  const std::size_t unheard = std::erase_if(input.received, [&](const PeerMessage& it) {
    return !schedule_.at(v).twin->hears_all && it.peer != v && !deals_with(v, is_second, it.peer);
  });
  if (input.restarts) forget(life);
  if (style_ == Style::rounds)
    return open_round(life, input) == Step::taken ? std::optional(std::move(input)) : std::nullopt;
  if (input.stimulus.kind == Stimulus::Kind::start) life = {.phase = Life::Phase::running};
  if (unheard > 0 || !life.listens()) return std::nullopt;
  if (input.stimulus.kind != Stimulus::Kind::timer) return input;
  Message& timer = input.stimulus.message;
  if ((timer.peek(timer.bits() - 1, 1) != 0) != is_second) return std::nullopt;
  timer = untagged(timer);
  return input;
}

void TwinPrograms::take_turn(const TurnInput& input, TurnEffects& effects, MarkLog& marks) {
  effects = {.halted = true};
  for (const bool is_second : {false, true}) {
    Life& life = lives_.at(input.vertex)[is_second ? 1 : 0];
    if (const std::optional<TurnInput> share = share_of(input, is_second, life)) {
      TurnEffects own;
      take_turns(is_second ? *second_ : first_, style_, setup_, {&*share, 1}, {&own, 1}, marks);
      close_round(life, own);
      for (PeerMessage& sent : own.sent) {
        if (deals_with(input.vertex, is_second, sent.peer)) effects.sent.push_back(std::move(sent));
      }
      for (const auto& [delay, value] : own.timers)
        effects.timers.push_back({delay, tagged(value, is_second)});
      for (const Message& value : own.cancelled)
        effects.cancelled.push_back(tagged(value, is_second));
    }
    effects.halted &= life.has_halted();
  }
  std::ranges::stable_partition(effects.sent,
                                [](const PeerMessage& it) { return it.port.has_value(); });
}

}  // namespace locus
