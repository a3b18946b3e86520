#include "locus/harness/checking/explore/breadth_first.hpp"

#include <algorithm>
#include <numeric>

#include "locus/harness/checking/explore/endless.hpp"
#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/models/base/budget_clock.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus::exploring {
namespace {

/// Collects the new states that follow one, beside other threads and so without changing anything.
class Scout final : public Visitor {
 public:
  struct Finds {
    /// Each state after its length.
    std::vector<Word> states;
    std::uint64_t work = 0;
    bool is_reduced = false;
  };

  explicit Scout(const WordTable& seen) : Visitor(false, false), seen_(seen) {}

  /// Nothing if the work has to be done again, by one thread.
  std::optional<Finds> scout(Space& space, Words state) {
    ticks_ = 0;
    finds_.states.clear();
    finds_.work = 0;
    try {
      finds_.is_reduced = space.expand(state, *this);
    } catch (const Unlearnt&) {
      return std::nullopt;
    } catch (const Flaw&) {
      return std::nullopt;
    }
    return finds_;
  }

  void reach(Words state, const Moves& /*moves*/) override {
    tick();
    finds_.work += state.size();
    if (seen_.find(state) != no_word) return;
    finds_.states.push_back(static_cast<Word>(state.size()));
    finds_.states.insert(finds_.states.end(), state.data(), state.data() + state.size());
  }
  /// Only the one thread looks at the bounds, so it gets whatever is large.
  void tick() override {
    if (++ticks_ > 100'000 || finds_.states.size() > 4096) throw Unlearnt();
  }

 private:
  const WordTable& seen_;
  Finds finds_;
  std::uint32_t ticks_ = 0;
};

/// Finds the moves that first lead to one state.
class Tracer final : public Visitor {
 public:
  explicit Tracer(Words goal) : Visitor(true, true), goal_(goal) {}

  void reach(Words state, const Moves& moves) override {
    if (!found && std::ranges::equal(state, goal_)) found = moves;
  }

  std::optional<Moves> found;

 private:
  Words goal_;
};

/// Only parents are kept, so the moves are found by taking those steps again. With `is_flawed`, a
/// Flaw follows the last state.
Trail retrace(Space& space, const Reached& reached, Word last, bool is_flawed) {
  // The moves that were chosen at the time may not be those of today.
  const bool reduces = std::exchange(space.reduces, false);
  Trail trail;
  Words goal = is_flawed ? Words() : reached.states[last];
  for (Word from = is_flawed ? last : reached.parents[last];; from = reached.parents[from]) {
    Tracer tracer(goal);
    try {
      from == no_word ? space.begin(tracer) : void(space.expand(reached.states[from], tracer));
    } catch (const Flaw& flaw) {
      tracer.found = flaw.moves;
      trail = {.reason = flaw.reason, .at_end = flaw.at_end};
    }
    if (!tracer.found) throw Refusal("the protocol failed, but not when that step was repeated");
    trail.steps.push_back(std::move(*tracer.found));
    if (from == no_word) break;
    goal = reached.states[from];
  }
  std::ranges::reverse(trail.steps);
  trail.is_shortest = !reduces;
  space.reduces = reduces;
  return trail;
}

class BreadthFirst final : public Visitor {
 public:
  BreadthFirst(Space& space, Reached& reached, const Bounds& bounds, unsigned threads,
               Monitor& monitor)
      : Visitor(true, false),
        space_(space),
        reached_(reached),
        bounds_(bounds),
        threads_(threads),
        pulse_(pulse_for(space, reached, bounds, monitor)) {}

  Coverage run() {
    try {
      visit_all();
      if (!coverage_.trail) look_for_loops();
    } catch (const Cutoff& cutoff) {
      coverage_.cutoff = std::max(coverage_.cutoff, cutoff);
    }
    coverage_.states = seen_.size();
    coverage_.is_reduced = space_.reduces;
    return std::move(coverage_);
  }

  void reach(Words state, const Moves& /*moves*/) override {
    work_ += state.size();
    file(state);
  }

  void tick() override { pulse_(sizeof(Word) * (depths_.capacity() + reduced_.capacity())); }

 private:
  static constexpr std::size_t block = 4096;
  static constexpr std::size_t share = 64;

  void visit_all() {
    try {
      space_.begin(*this);
      // Where there is no end of states, a loop or a wrong outlook must still be found.
      std::size_t next_review = 1U << 10U;
      std::size_t next_look = 1U << 18U;
      for (bool is_done = false; !is_done && !coverage_.trail;) {
        expand_next_block();
        is_done = reached_.expanded == seen_.size();
        if (space_.reduces && (is_done || seen_.size() >= next_review)) {
          next_review = 2 * std::size_t{seen_.size()};
          is_done &= !expand_again();
        }
        if (is_done || seen_.size() < next_look) continue;
        next_look *= 4;
        look_for_loops();
      }
    } catch (const Cutoff& cutoff) {
      if (cutoff != Cutoff::depth) throw;
      coverage_.cutoff = cutoff;
    } catch (const Flaw&) {
      if (is_past_depth()) {
        coverage_.cutoff = Cutoff::depth;
      } else {
        coverage_.trail = retrace(space_, reached_, present_, true);
      }
    }
  }

  bool is_past_depth() const { return present_ != no_word && depths_[present_] == bounds_.depth; }

  void file(Words state) {
    tick();
    if (is_past_depth() && seen_.find(state) == no_word) throw Cutoff(Cutoff::depth);
    if (seen_.add(state) < depths_.size()) return;
    reached_.parents.push_back(present_);
    depths_.push_back(present_ == no_word ? 0 : depths_[present_] + 1);
  }

  void expand_next_block() {
    std::vector<Word> states(std::min<std::size_t>(block, seen_.size() - reached_.expanded));
    std::iota(states.begin(), states.end(), reached_.expanded);
    expand(states);
  }

  /// Those for which moves were left out, if the reason may no longer hold.
  bool expand_again() {
    is_stale_ |= space_.review();
    if (!std::exchange(is_stale_, false)) return false;
    const std::vector<Word> all = std::exchange(reduced_, {});
    for (std::size_t first = 0; first < all.size(); first += block) {
      expand(Words(all).subspan(first, std::min(block, all.size() - first)));
    }
    return true;
  }

  /// Threads do what needs nothing new; one then does the rest, and files all in order.
  void expand(Words states) {
    std::vector<std::optional<Scout::Finds>> finds(states.size());
    if (threads_ > 1 && states.size() > share) {
      parallel_for((states.size() + share - 1) / share, threads_, [&](std::size_t part) {
        Scout scout(seen_);
        for (std::size_t i = part * share; i < std::min(states.size(), (part + 1) * share); ++i) {
          finds[i] = scout.scout(space_, seen_[states[i]]);
        }
      });
    }
    for (std::size_t i = 0; i < states.size(); ++i) {
      present_ = states[i];
      coverage_.depth = std::max(coverage_.depth, depths_[present_]);
      if (work_ > bounds_.work) throw Cutoff(Cutoff::work);
      if (finds[i] ? finds[i]->is_reduced : space_.expand(seen_[present_], *this))
        reduced_.push_back(present_);
      if (finds[i]) {
        work_ += finds[i]->work;
        for (Words rest = finds[i]->states; !rest.empty(); rest = rest.subspan(1 + rest[0]))
          file(rest.subspan(1, rest[0]));
      }
      reached_.expanded = std::max(reached_.expanded, present_ + 1);
    }
  }

  void look_for_loops() {
    if (space_.world().rules.safety_only) return;
    is_stale_ |= space_.review();
    if (!space_.may_loop()) return;
    try {
      find_endless_run(space_, reached_, pulse_, coverage_);
    } catch (const Flaw&) {
      // One of the moves that were left out, under an outlook that has since changed.
      if (!space_.reduces) throw;
    }
    if (coverage_.trail) coverage_.cutoff = Cutoff::none;
  }

  Space& space_;
  Reached& reached_;
  WordTable& seen_ = reached_.states;
  const Bounds& bounds_;
  unsigned threads_;
  Pulse pulse_;
  Coverage coverage_;
  std::vector<Word> depths_;
  /// The states for which moves were left out, and whether there has been a review since.
  std::vector<Word> reduced_;
  bool is_stale_ = false;
  /// The state that is being expanded; none at the start.
  Word present_ = no_word;
  std::uint64_t work_ = 0;
};

}  // namespace

Pulse pulse_for(Space& space, const Reached& reached, const Bounds& bounds, Monitor& monitor) {
  return [&, ticks = std::uint64_t{0}](std::uint64_t bytes) mutable {
    if (ticks++ % 64 != 0) return;
    if (budget_time() > bounds.deadline) throw Cutoff(Cutoff::budget);
    bytes += reached.states.bytes() + 2 * reached.parents.capacity() * sizeof(Word) + space.bytes();
    // The margins are for what is added until the next look.
    if (bytes > bounds.memory || reached.states.size() > no_word / 2 ||
        space.machines().state_count() > entry::most_states / 2) {
      throw Cutoff(Cutoff::memory);
    }
    monitor.check();
    if (ticks % 4096 == 1) monitor.progress("states", reached.states.size(), 0);
  };
}

Coverage search_breadth_first(Space& space, Reached& reached, const Bounds& bounds,
                              unsigned threads, Monitor& monitor) {
  return BreadthFirst(space, reached, bounds, threads, monitor).run();
}

Trail trail_to(Space& space, const Reached& reached, Word state) {
  return retrace(space, reached, state, false);
}

}  // namespace locus::exploring
