#include "locus/harness/checking/explore/breadth_first.hpp"

#include <algorithm>

#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/models/base/budget_clock.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus::exploring {
namespace {

/// Collects the new states that follow one, beside other threads and so without changing anything.
class Scout final : public Visitor {
 public:
  /// Each state after its length. Nothing if the work has to be done again, by one thread.
  using Finds = std::optional<std::vector<Word>>;

  explicit Scout(const WordTable& seen) : Visitor(false, false), seen_(seen) {}

  Finds scout(Space& space, Words state) {
    work_ = 0;
    finds_.clear();
    try {
      space.expand(state, *this);
    } catch (const Unlearnt&) {
      return std::nullopt;
    } catch (const Flaw&) {
      return std::nullopt;
    }
    return finds_;
  }

  void reach(Words state, const Moves& /*moves*/) override {
    tick();
    if (seen_.find(state) != no_word) return;
    finds_.push_back(static_cast<Word>(state.size()));
    finds_.insert(finds_.end(), state.data(), state.data() + state.size());
  }
  /// Only the one thread looks at the bounds, so it gets whatever is large.
  void tick() override {
    if (++work_ > 100'000 || finds_.size() > 4096) throw Unlearnt();
  }

 private:
  const WordTable& seen_;
  std::vector<Word> finds_;
  std::uint32_t work_ = 0;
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

class BreadthFirst final : public Visitor {
 public:
  BreadthFirst(Space& space, const Bounds& bounds, unsigned threads, Monitor& monitor)
      : Visitor(true, false),
        space_(space),
        bounds_(bounds),
        threads_(threads),
        monitor_(monitor) {}

  Coverage run() {
    Coverage coverage;
    try {
      space_.begin(*this);
      for (Word first = 0; first < seen_.size(); ++coverage.depth) {
        const Word last = seen_.size();
        is_past_depth_ = coverage.depth == bounds_.depth;
        for (; first < last; first += std::min(block, last - first)) {
          expand_block(first, std::min(block, last - first));
        }
        if (seen_.size() == last) break;
      }
    } catch (const Cutoff& cutoff) {
      coverage.cutoff = cutoff;
    } catch (const Flaw&) {
      if (is_past_depth_) {
        coverage.cutoff = Cutoff::depth;
      } else {
        coverage.trail = retrace();
      }
    }
    coverage.states = seen_.size();
    return coverage;
  }

  void reach(Words state, const Moves& /*moves*/) override {
    tick();
    if (is_past_depth_ && seen_.find(state) == no_word) throw Cutoff(Cutoff::depth);
    if (seen_.add(state) == parents_.size()) parents_.push_back(present_);
  }

  void tick() override {
    if (ticks_++ % 64 != 0) return;
    if (budget_time() > bounds_.deadline) throw Cutoff(Cutoff::budget);
    const std::uint64_t bytes =
        seen_.bytes() + 2 * parents_.capacity() * sizeof(Word) + space_.bytes();
    // The margins are for what is added until the next look.
    if (bytes > bounds_.memory || seen_.size() > no_word / 2 ||
        space_.machines().state_count() > entry::most_states / 2) {
      throw Cutoff(Cutoff::memory);
    }
    monitor_.check();
    if (ticks_ % 4096 == 1) monitor_.progress("states", seen_.size(), 0);
  }

 private:
  static constexpr Word block = 4096;
  static constexpr Word share = 64;

  /// Threads do what needs nothing new; one then does the rest, and files all in order.
  void expand_block(Word first, Word count) {
    std::vector<Scout::Finds> finds(count);
    if (threads_ > 1 && count > share) {
      parallel_for((count + share - 1) / share, threads_, [&](std::size_t part) {
        Scout scout(seen_);
        const Word from = static_cast<Word>(part) * share;
        for (Word i = from; i < std::min(count, from + share); ++i) {
          finds[i] = scout.scout(space_, seen_[first + i]);
        }
      });
    }
    const Moves unknown;
    for (Word i = 0; i < count; ++i) {
      present_ = first + i;
      if (!finds[i]) {
        space_.expand(seen_[present_], *this);
        continue;
      }
      for (Words rest = *finds[i]; !rest.empty(); rest = rest.subspan(1 + rest[0])) {
        reach(rest.subspan(1, rest[0]), unknown);
      }
    }
  }

  /// Only parents are kept, so the moves are found by taking those steps again.
  Trail retrace() {
    Trail trail;
    Words goal;
    for (Word from = present_;; from = parents_[from]) {
      Tracer tracer(goal);
      try {
        from == no_word ? space_.begin(tracer) : space_.expand(seen_[from], tracer);
      } catch (const Flaw& flaw) {
        tracer.found = flaw.moves;
        trail.reason = flaw.reason;
        trail.at_end = flaw.at_end;
      }
      if (!tracer.found) throw Refusal("the protocol failed, but not when that step was repeated");
      trail.steps.push_back(std::move(*tracer.found));
      if (from == no_word) break;
      goal = seen_[from];
    }
    std::ranges::reverse(trail.steps);
    return trail;
  }

  Space& space_;
  const Bounds& bounds_;
  unsigned threads_;
  Monitor& monitor_;
  /// In the order of their visits, so it is the queue too.
  WordTable seen_;
  std::vector<Word> parents_;
  /// The state that is being expanded; none at the start.
  Word present_ = no_word;
  bool is_past_depth_ = false;
  std::uint64_t ticks_ = 0;
};

}  // namespace

Coverage search_breadth_first(Space& space, const Bounds& bounds, unsigned threads,
                              Monitor& monitor) {
  return BreadthFirst(space, bounds, threads, monitor).run();
}

}  // namespace locus::exploring
