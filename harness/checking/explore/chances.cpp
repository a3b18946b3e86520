#include "locus/harness/checking/explore/chances.hpp"

#include <algorithm>
#include <numeric>

#include "locus/harness/checking/explore/components.hpp"

namespace locus::exploring {
namespace {

/// The states as a Markov chain.
class Chain final : public Visitor {
 public:
  /// Where the probability has come to rest.
  struct Flow {
    /// By state at which runs stop.
    std::vector<double> stopped;
    double endless = 0;
    /// On average.
    double steps = 0;
  };

  Chain(Space& space, const Reached& reached, const Pulse& pulse)
      : Visitor(true, true), reached_(reached), pulse_(pulse) {
    is_calm = true;
    space.begin(*this);
    for (Word state = 0; state < size(); ++state) {
      first_.push_back(ways_.size());
      space.expand(reached.states[state], *this);
    }
    first_.push_back(ways_.size());
  }

  void reach(Words state, const Moves& moves) override {
    pulse_(2 * sizeof(Way) * ways_.capacity());
    double probability = 1;
    for (const Move& move : moves)
      probability *= move.kind == Move::Kind::toss ? move.probability : 1;
    ways_.push_back({reached_.states.find(state), probability});
  }

  Word size() const { return reached_.states.size(); }
  bool is_end(Word state) const { return first_[state] == first_[state + 1]; }

  /// Pushes the probability on from state to state, until what is left no longer shows in a double.
  Flow flow_until(const std::vector<bool>& stops) const {
    const std::vector<bool> may_stop = can_reach(stops);
    Flow flow{std::vector<double>(size())};
    std::vector<double> mass(size());
    for (std::size_t i = 0; i < first_[0]; ++i) mass[ways_[i].target] += ways_[i].probability;
    while (std::reduce(mass.begin(), mass.end()) > 1e-19) {
      for (Word state = 0; state < size(); ++state) {
        if (mass[state] == 0) continue;
        pulse_(0);
        double here = std::exchange(mass[state], 0);
        if (stops[state] || !may_stop[state]) {
          (stops[state] ? flow.stopped[state] : flow.endless) += here;
          continue;
        }
        double leaving = 0;
        for (const Way& it : ways_from(state)) leaving += it.target == state ? 0 : it.probability;
        here /= leaving;
        flow.steps += here;
        for (const Way& it : ways_from(state))
          mass[it.target] += it.target == state ? 0 : here * it.probability;
      }
    }
    return flow;
  }

 private:
  struct Way {
    Word target;
    double probability;
  };

  std::span<const Way> ways_from(Word state) const {
    return std::span(ways_).subspan(first_[state], first_[state + 1] - first_[state]);
  }

  /// With a way from each goal to one more node, and from there to all, those are one component.
  std::vector<bool> can_reach(const std::vector<bool>& goals) const {
    std::vector<Arrow> arrows;
    for (Word state = 0; state < size(); ++state) {
      arrows.emplace_back(size(), state);
      if (goals[state]) arrows.emplace_back(state, size());
      for (const Way& it : ways_from(state)) arrows.emplace_back(state, it.target);
    }
    const std::vector<Word> components = strong_components(size() + 1, arrows);
    std::vector<bool> can(size());
    for (Word state = 0; state < size(); ++state)
      can[state] = components[state] == components.back();
    return can;
  }

  const Reached& reached_;
  const Pulse& pulse_;
  /// The first ones lead to the first states.
  std::vector<Way> ways_;
  std::vector<std::size_t> first_;
};

}  // namespace

Chances find_chances(Space& space, const Reached& reached, const Pulse& pulse) {
  const Chain chain(space, reached, pulse);
  std::vector<bool> stops(chain.size());
  for (Word state = 0; state < chain.size(); ++state) stops[state] = chain.is_end(state);
  Chain::Flow flow = chain.flow_until(stops);
  Chances chances{.endless = flow.endless};
  for (Word state = 0; state < chain.size(); ++state) {
    if (!stops[state]) continue;
    const Words words = reached.states[state];
    chances.outputs[space.judge().outputs_in(words)] += flow.stopped[state];
    if (space.judge().check(words, true).complaint) chances.failure += flow.stopped[state];
  }
  if (has_conditions(space.world().rules.checker)) {
    for (Word state = 0; state < chain.size(); ++state) {
      pulse(0);
      const Words words = reached.states[state];
      stops[state] = words[field::round] > 0 && space.judge().unmet(words).empty();
    }
    flow = chain.flow_until(stops);
  }
  // A run whose last step is step t has taken t rounds.
  if (flow.endless == 0) chances.rounds = flow.steps - 1;
  return chances;
}

}  // namespace locus::exploring
