#include "locus/harness/checking/explore/audit.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <boost/crc.hpp>

#include "locus/harness/checking/explore/journals.hpp"

namespace locus::exploring {
namespace {

class Auditor {
 public:
  Auditor(const std::deque<History>& states, const std::deque<History>& merged, Replayer& replayer)
      : states_(states),
        replayer_(replayer),
        has_merges_(!merged.empty()),
        ways_on_(states.size()) {
    for (const std::deque<History>* group : {&merged, &states}) {
      const std::size_t first = goals_.size();
      for (const History& it : *group) {
        if (it.parent == no_word) continue;
        goals_.push_back(&it);
        ways_on_[it.parent].push_back(&it);
      }
      random_.shuffle(std::span(goals_).subspan(first));
    }
  }

  bool run(const Monitor& monitor) {
    const std::size_t count = goals_.size();
    // A small table is walked through and through, and a large one costs less than it did to learn.
    const std::size_t most_turns =
        has_merges_ ? std::min(24 * count, 3000 + count) : std::min<std::size_t>(count, 1000);
    for (std::size_t i = 0; turns_ < most_turns; ++i) {
      monitor.check();
      if (!walk_through(*goals_[i % count])) return false;
    }
    constexpr std::size_t most_loads = 16;
    for (std::size_t i = 0; i < std::min(count, most_loads); ++i) {
      const History& goal = *goals_[i * count / std::min(count, most_loads)];
      replayer_.unload(goal);
      if (!walk_through(goal)) return false;
    }
    return true;
  }

 private:
  bool walk_through(const History& goal) {
    std::vector<const History*> walk{&goal};
    while (walk.back()->parent != no_word) walk.push_back(&states_[walk.back()->parent]);
    std::ranges::reverse(walk);
    constexpr int longest_sequel = 24;
    for (int i = 0; i < longest_sequel && !ways_on_[walk.back()->number].empty(); ++i) {
      const std::vector<const History*>& ways = ways_on_[walk.back()->number];
      walk.push_back(ways[random_.below(ways.size())]);
    }
    turns_ += walk.size();
    return std::ranges::all_of(walk, [&](const History* step) {
      const bool is_alike = hash_of(replayer_.act(*step)) == step->answer;
      replayer_.note(*step);
      return is_alike;
    });
  }

  const std::deque<History>& states_;
  Replayer& replayer_;
  bool has_merges_;
  /// Every turn, those that were merged first; and by state, the turns that start from it.
  std::vector<const History*> goals_;
  std::vector<std::vector<const History*>> ways_on_;
  Random random_{1};
  std::size_t turns_ = 0;
};

}  // namespace

std::uint64_t hash_of(const Answer& answer) {
  const TurnEffects& effects = answer.effects;
  std::string text =
      fmt::format("{} {} {}", effects.halted, effects.wake_round, to_json_text(answer.output));
  const auto add = [&](char kind, std::int64_t detail, const Message& message) {
    text += fmt::format("{}{} {}", kind, detail, message.bits());
    for (std::uint32_t offset = 0; offset < message.bits(); offset += 32) {
      text += fmt::format(" {:x}", message.peek(offset, 32));
    }
  };
  for (const PeerMessage& it : effects.sent)
    add(it.port ? 'p' : 'v', it.port.value_or(it.peer), it.message);
  for (const Reaction::Timer& it : effects.timers) add('t', it.delay.count(), it.value);
  for (const Message& value : effects.cancelled) add('x', 0, value);
  for (const OperationEvent& it : answer.operations) text += Journals::key_of(it);
  // Not std::hash, which has only 32 bits in a browser.
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> sum;
  sum.process_bytes(text.data(), text.size());
  return sum.checksum();
}

bool audit(const std::deque<History>& states, const std::deque<History>& merged, Replayer& replayer,
           const Monitor& monitor) {
  try {
    return Auditor(states, merged, replayer).run(monitor);
  } catch (const ProtocolFailure&) {
    return false;
  }
}

}  // namespace locus::exploring
