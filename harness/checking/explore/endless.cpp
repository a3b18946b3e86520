#include "locus/harness/checking/explore/endless.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "locus/harness/checking/explore/components.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus::exploring {
namespace {

struct Way {
  /// None if a run cannot stay there.
  Word target = no_word;
  /// Whether it is another outcome of the same move as the way before it.
  bool is_other_fall = false;
  std::array<Duty, 2> duties{};
};

/// The ways on from each state, once all faults are over.
class Ways final : public Visitor {
 public:
  Ways(Space& space, const Reached& reached, const Pulse& pulse)
      : Visitor(true, true), space_(space), reached_(reached), pulse_(pulse) {
    is_calm = true;
    for (Word state = 0; state < reached.expanded; ++state) {
      if (space.may_recur(reached.states[state])) space.expand(reached.states[state], *this);
      first.push_back(all.size());
    }
  }

  void reach(Words state, const Moves& moves) override {
    pulse_(3 * sizeof(Way) * all.capacity());
    const Word target = reached_.states.find(state);
    const auto choice =
        moves.empty() || space_.world().in_rounds()
            ? std::tuple<Move::Kind, Word, Word, Word>()
            : std::tuple(moves[0].kind, moves[0].vertex, moves[0].detail, moves[0].lie);
    const bool is_same = std::exchange(last_choice_, choice) == choice && all.size() > first.back();
    all.push_back({target < reached_.expanded ? target : no_word,
                   is_same && groups_falls(space_.world()), space_.duties_done(moves)});
  }

  /// In rounds, the ways do not tell a traitor's choices from those of the coins.
  static bool groups_falls(const World& world) {
    return world.rules.each_coin && (!world.in_rounds() || world.rules.powers.lies.empty());
  }

  std::vector<Way> all;
  /// By state, and one more.
  std::vector<std::size_t> first{0};

 private:
  Space& space_;
  const Reached& reached_;
  const Pulse& pulse_;
  std::tuple<Move::Kind, Word, Word, Word> last_choice_;
};

/// Finds the moves of a state's so-manieth way.
class WayTracer final : public Visitor {
 public:
  explicit WayTracer(std::size_t place) : Visitor(true, true), left_(place) { is_calm = true; }

  void reach(Words /*state*/, const Moves& moves) override {
    if (left_-- == 0) found = moves;
  }

  Moves found;

 private:
  std::size_t left_;
};

/// The largest sets of states in which a run can stay for ever, whatever its coins do.
class Traps {
 public:
  Traps(Space& space, const Reached& reached, const Ways& ways, const std::vector<bool>& is_allowed,
        const Pulse& pulse)
      : space_(space), reached_(reached), ways_(ways), is_inside_(ways.all.size()) {
    for (Word state = 0; state < reached.expanded; ++state) {
      for (std::size_t i = ways.first[state]; is_allowed[state] && i < ways.first[state + 1]; ++i) {
        is_inside_[i] = ways.all[i].target != no_word && is_allowed[ways.all[i].target];
      }
    }
    do {
      pulse(0);
    } while (shrink());
  }

  /// The states of those in which a fair run can, in order.
  std::vector<Word> fair_states() const {
    std::unordered_map<Word, std::pair<Word, std::set<Duty>>> done;
    std::vector<Word> states;
    for_each_way([&](Word state, std::size_t i) {
      if (states.empty() || states.back() != state) states.push_back(state);
      std::set<Duty>& duties =
          done.try_emplace(components_[state], state, std::set<Duty>()).first->second.second;
      duties.insert(ways_.all[i].duties.begin(), ways_.all[i].duties.end());
    });
    // A duty that some state lacks has been done on the way there, so any one state tells.
    std::erase_if(done, [&](const auto& it) {
      const auto& [state, duties] = it.second;
      return !std::ranges::all_of(space_.duties_in(reached_.states[state]),
                                  [&](Duty duty) { return duties.contains(duty); });
    });
    std::erase_if(states, [&](Word state) { return !done.contains(components_[state]); });
    return states;
  }

  /// A fair one, from one of those states and back to it.
  std::vector<Moves> loop_from(Word start) const {
    const std::vector<Duty> listed = space_.duties_in(reached_.states[start]);
    std::set<Duty> duties(listed.begin(), listed.end());
    std::vector<Moves> loop;
    for (Word state = start; !duties.empty() || state != start || loop.empty();) {
      const auto is_wanted = [&](const Way& it) {
        return duties.empty() ? it.target == start
                              : duties.contains(it.duties[0]) || duties.contains(it.duties[1]);
      };
      for (const std::size_t i : path_from(state, is_wanted)) {
        WayTracer tracer(i - ways_.first[state]);
        space_.expand(reached_.states[state], tracer);
        loop.push_back(std::move(tracer.found));
        for (const Duty duty : ways_.all[i].duties) duties.erase(duty);
        state = ways_.all[i].target;
      }
    }
    return loop;
  }

 private:
  template <class Use>
  void for_each_way(const Use& use) const {
    for (Word state = 0; state < reached_.expanded; ++state) {
      for (std::size_t i = ways_.first[state]; i < ways_.first[state + 1]; ++i) {
        if (is_inside_[i]) use(state, i);
      }
    }
  }

  /// Leaves out the moves that may leave their component. Returns whether that can split one.
  bool shrink() {
    std::vector<Arrow> arrows;
    for_each_way(
        [&](Word state, std::size_t i) { arrows.emplace_back(state, ways_.all[i].target); });
    components_ = strong_components(reached_.expanded, arrows);
    for_each_way([&](Word state, std::size_t i) {
      is_inside_[i] = components_[state] == components_[ways_.all[i].target];
    });
    bool may_split = false;
    for (std::size_t first = 0, last = 0; first < is_inside_.size(); first = last) {
      bool stays = is_inside_[first];
      for (++last; last < is_inside_.size() && ways_.all[last].is_other_fall; ++last)
        stays = stays && is_inside_[last];
      for (std::size_t i = first; i < last && !stays; ++i) {
        may_split = may_split || is_inside_[i];
        is_inside_[i] = false;
      }
    }
    return may_split;
  }

  /// The fewest ways of which the last is wanted.
  template <class Wanted>
  std::vector<std::size_t> path_from(Word start, const Wanted& is_wanted) const {
    std::unordered_map<Word, std::pair<Word, std::size_t>> came_by{{start, {no_word, 0}}};
    std::vector<Word> queue{start};
    for (std::size_t next = 0;; ++next) {
      Word state = queue.at(next);
      for (std::size_t i = ways_.first[state]; i < ways_.first[state + 1]; ++i) {
        if (!is_inside_[i]) continue;
        if (is_wanted(ways_.all[i])) {
          std::vector<std::size_t> path{i};
          for (; state != start; state = came_by[state].first)
            path.push_back(came_by[state].second);
          return {path.rbegin(), path.rend()};
        }
        if (came_by.try_emplace(ways_.all[i].target, state, i).second)
          queue.push_back(ways_.all[i].target);
      }
    }
  }

  Space& space_;
  const Reached& reached_;
  const Ways& ways_;
  std::vector<bool> is_inside_;
  std::vector<Word> components_;
};

Trail lasso(Space& space, const Reached& reached, const Traps& traps, Word start, Endless kind,
            const std::string& words) {
  if (space.world().rules.each_coin && !Ways::groups_falls(space.world())) {
    throw Refusal(
        "--each-coin cannot tell whether a traitor can keep these rounds going for ever; give "
        "--until or --safety-only");
  }
  Trail trail = trail_to(space, reached, start);
  if (!trail.reason.empty()) return trail;
  trail.reason = "a fair run never ends, and " + words;
  trail.endless = kind;
  trail.loop = traps.loop_from(start);
  return trail;
}

}  // namespace

void find_endless_run(Space& space, const Reached& reached, const Pulse& pulse,
                      Coverage& coverage) {
  const Ways ways(space, reached, pulse);
  const Traps traps(space, reached, ways, std::vector<bool>(reached.expanded, true), pulse);
  const std::vector<Word> states = traps.fair_states();
  coverage.has_loop |= !states.empty();
  // By condition, the states in which it is false.
  std::map<std::string, std::vector<Word>> failing;
  for (const Word state : states) {
    pulse(0);
    const Words words = reached.states[state];
    if (const Complaint& complaint = space.judge().check_midway(words)) {
      coverage.trail = lasso(space, reached, traps, state, Endless::check,
                             "the check fails in its loop: " + *complaint);
    } else if (const std::optional<Vertex> v = space.find_unhalted(words)) {
      coverage.trail =
          lasso(space, reached, traps, state, Endless::halting,
                fmt::format("vertex {} never halts", printable(space.world().graph().name(*v))));
    }
    if (coverage.trail) return;
    for (const std::string& name : space.judge().unmet(words)) failing[name].push_back(state);
  }
  for (const auto& [name, listed] : failing) {
    std::vector<bool> is_false(reached.expanded);
    for (const Word state : listed) is_false[state] = true;
    const Traps without(space, reached, ways, is_false, pulse);
    const std::vector<Word> starts = without.fair_states();
    if (starts.empty()) continue;
    coverage.trail = lasso(space, reached, without, starts[0], Endless::condition,
                           condition_in_words(name) + " is never true in its loop");
    return;
  }
}

}  // namespace locus::exploring
