#include "locus/harness/checking/hunt/priority_drawer.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace locus {

PriorityDrawer::PriorityDrawer(const TrialRunner& runner, const TurnLog& log) {
  const Scenario& scenario = runner.request();
  keeps_order_ = scenario.execution.network.links == LinkMode::fifo;
  std::map<std::pair<Vertex, Vertex>, std::uint32_t> counts;
  bool minds_time = scenario.execution.limits.sets_end() ||
                    !runner.freedom().unset_link_options.contains("jitter");
  for (const LoggedTurn& turn : log.turns) {
    minds_time |= !turn.effects.timers.empty();
    for (const PeerMessage& sent : turn.effects.sent) {
      messages_.push_back(
          {.from = turn.vertex, .to = sent.peer, .number = ++counts[{turn.vertex, sent.peer}]});
      if (turn.received.empty() || turn.effects.sent.size() > 1)
        chains_.push_back(messages_.back());
    }
    const Batch batch{turn.vertex,
                      turn.now.count(),
                      {messages_.end() - std::ssize(turn.effects.sent), messages_.end()}};
    if (batch.messages.size() >= 2) broadcasts_.push_back(batch);
    if (turn.received.empty() && !batch.messages.empty()) openings_.push_back(batch);
  }
  // A protocol with timers may count on a bound, unless links can be cut for any time anyway.
  const SearchOptions& search = runner.search();
  has_bound_ = minds_time && !search.allows("cut") && !search.allows("partition");
  are_allowed_ = !chains_.empty() && search.allows("delay") && scenario.checking.within == never;
}

std::vector<Cue> PriorityDrawer::tear_broadcast(Time length, Time delay, Random& random) const {
  constexpr std::size_t most_holds = 32;
  // The early ones have the shorter stories.
  const std::size_t choices =
      random.chance(0.5) ? broadcasts_.size() : std::min(broadcasts_.size(), most_holds / 2);
  const Batch& torn = broadcasts_[random.below(choices)];
  std::vector<Cue> holds = torn.messages;
  random.shuffle(std::span(holds));
  holds.resize(std::min<std::size_t>(
      most_holds,
      holds.size() - 1 - random.below(std::max<std::size_t>(1, (holds.size() - 1) / 2))));
  for (Cue& it : holds) it.hold = 8 * std::min(length, time_horizon / 64);
  if (random.chance(0.25)) return holds;
  for (const Batch& other : openings_) {
    if (other.sender == torn.sender || other.time > torn.time || holds.size() > 2 * most_holds)
      continue;
    for (const Cue& it : other.messages)
      holds.emplace_back(it).hold = 2 * (torn.time - other.time + delay);
  }
  return holds;
}

std::vector<Cue> PriorityDrawer::draw(Time step, Random& random) const {
  constexpr std::size_t most_ranked = 8;
  std::vector<Cue> holds;
  const auto hold = [&](const Cue& cue) {
    const Time wait = std::min(step, time_horizon / 16) * static_cast<Time>(holds.size() + 1);
    // On a FIFO link all must wait together.
    holds.push_back(keeps_order_
                        ? Cue{.from = cue.from, .to = cue.to, .at = wait}
                        : Cue{.from = cue.from, .to = cue.to, .number = cue.number, .hold = wait});
  };
  std::set<std::size_t> ranked;
  for (auto left = 1 + random.below(std::min(chains_.size(), most_ranked)); left > 0; --left) {
    if (const std::size_t chain = random.below(chains_.size()); ranked.insert(chain).second)
      hold(chains_[chain]);
  }
  // Most failures have a low depth, and each further point can undo one.
  for (int left = 3; left > 0 && random.chance(0.4); --left)
    hold(messages_[random.below(messages_.size())]);
  return holds;
}

}  // namespace locus
