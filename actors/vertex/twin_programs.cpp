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
    copies_[v] = {};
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

bool TwinPrograms::claims(PeerMessage& letter, Copy& copy, bool& is_claimed) const {
  std::vector<Message>& own = copy.own_letters;
  // A round has room for one such letter, which stands for those of both.
  if (style_ == Style::rounds && !own.empty()) letter.message = own.back();
  const auto found = std::ranges::find(own, letter.message);
  if (found == own.end() || is_claimed) return false;
  own.erase(found);
  is_claimed = style_ != Style::rounds;
  return true;
}

std::optional<TurnInput> TwinPrograms::share_of(TurnInput input, bool is_second, Copy& copy,
                                                bool& is_claimed) const {
  const Vertex v = input.vertex;
  Life& life = copy.life;
  const auto letter = std::ranges::find(input.received, v, &PeerMessage::peer);
  const bool is_its_own = letter != input.received.end() && claims(*letter, copy, is_claimed);
  if (style_ == Style::rounds) copy.own_letters.clear();
  const std::size_t unheard = std::erase_if(input.received, [&](const PeerMessage& it) {
    if (it.peer == v) return !is_its_own;
    return !schedule_.at(v).twin->hears_all && !deals_with(v, is_second, it.peer);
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
  bool is_claimed = false;
  for (const bool is_second : {false, true}) {
    Copy& copy = copies_.at(input.vertex)[is_second ? 1 : 0];
    Life& life = copy.life;
    if (const std::optional<TurnInput> share = share_of(input, is_second, copy, is_claimed)) {
      TurnEffects own;
      take_turns(is_second ? *second_ : first_, style_, setup_, {&*share, 1}, {&own, 1}, marks);
      close_round(life, own);
      for (PeerMessage& sent : own.sent) {
        bool goes = deals_with(input.vertex, is_second, sent.peer);
        if (sent.peer == input.vertex) {
          copy.own_letters.push_back(sent.message);
          goes = style_ != Style::rounds ||
                 std::ranges::count(effects.sent, sent.peer, &PeerMessage::peer) == 0;
        }
        if (goes) effects.sent.push_back(std::move(sent));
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
