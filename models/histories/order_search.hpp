#pragma once

#include <deque>
#include <limits>
#include <map>
#include <string>
#include <unordered_set>

#include "locus/models/histories/linearizability.hpp"

namespace locus::histories {

/// An operation as the search sees it.
struct Step : TimedOperation {
  static constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max();

  /// It need not take effect at all, nor have its result.
  bool is_optional = false;
};

/// Wing and Gong's depth-first search for a linearization, with Lowe's memory of the prefixes that
/// it has seen. A prefix names only the steps that could come next, so where few overlap, time and
/// memory grow as the history does.
class OrderSearch {
 public:
  /// The steps are in order of their starts, then of their clients, and then of their places.
  /// A search that `is_hasty` takes whatever changes nothing for a read, and so may miss an order.
  OrderSearch(std::span<const Step> steps, Specification& specification, bool is_hasty = false);

  /// Whether there is an order. Nothing once the effort is spent.
  std::optional<bool> run(std::uint64_t& effort);
  /// The step that no order gets past.
  const Step& obstacle() const { return *obstacle_; }

 private:
  using State = Specification::State;
  using Index = std::uint32_t;

  static constexpr std::size_t unknown = Step::phantom - 1;

  /// What the lineages say of a step.
  struct Kin {
    /// It must be the last to change the state before this one.
    std::size_t source = unknown;
    /// How many have this one as their source.
    Index followers = 0;
  };

  /// The start of a linearization. Two that are equal have the same futures.
  struct Prefix {
    /// The bounded steps that may come next, in order of their ends.
    std::vector<Index> ready;
    /// Each waits for one of those, and so do its client's later steps of that instant.
    std::vector<Index> queued;
    /// From here on the steps start too late.
    Index later = 0;
    /// The number of the set of endless steps that it has.
    Index taken = 0;
    State state = 0;
    /// The last step that changed the state, if some have to follow it, and how many still do.
    std::size_t author = unknown;
    Index owed = 0;
    /// If its last step is endless, the state before that.
    std::optional<State> before;
    /// How many bounded steps it has, and how many ways on from it have been tried.
    Index length = 0;
    std::size_t tried = 0;
  };

  void read_lineages(std::span<const Step> steps);
  /// Tries the next way on from the last prefix, or gives that up.
  void advance();
  /// Whether the step loses nothing by coming next, or by being skipped now if it is optional.
  bool is_forced(const Prefix& prefix, const Step& step);
  bool is_unseen(const Step& step) const;
  void try_bounded(const Prefix& prefix, Index place, bool skips);
  void try_endless(const Prefix& prefix, Index place);
  /// Lets the step take effect. Returns false if it does not fit, or hides that the endless one
  /// before it ever happened.
  bool take(Prefix& prefix, const Step& step);
  bool must_wait(const Prefix& prefix, const Step& step) const;
  void open_steps(Prefix& prefix) const;
  void enter(Prefix prefix);

  Specification& specification_;
  bool is_hasty_;
  /// By id.
  std::vector<Kin> kin_;
  Index followers_of_beginning_ = 0;
  /// Whether the lineages tell all that any step has seen.
  bool knows_all_seen_ = true;
  std::vector<const Step*> bounded_;
  /// By bounded step, the first after it of another client or instant.
  std::vector<Index> queue_ends_;
  std::vector<const Step*> endless_;
  /// By endless step, the last before it that asks the same.
  std::vector<std::optional<Index>> twins_;
  std::map<std::vector<Index>, Index> set_numbers_{{{}, 0}};
  std::vector<const std::vector<Index>*> sets_{&set_numbers_.begin()->first};

  std::deque<Prefix> path_;
  std::unordered_set<std::u32string> seen_;
  std::uint64_t spent_ = 0;
  const Step* obstacle_ = nullptr;
  Index longest_ = 0;
};

}  // namespace locus::histories
