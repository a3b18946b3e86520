#include "locus/models/histories/linearizability.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "locus/models/histories/order_search.hpp"

namespace locus::histories {
namespace {

/// Whether the specification has told which operations are reads and writes.
bool are_known(std::span<const Step> steps) {
  return std::ranges::any_of(steps, [](const Step& it) { return it.only_looks || it.is_blind; });
}

/// Finds the few steps that contradict each other, in a history that has no order. It makes steps
/// optional where the rest still has none. That only allows more orders, so those that remain
/// contradict each other whatever the others did.
class Explainer {
 public:
  /// `usual_cost` is what it took to find that there is no order.
  Explainer(std::vector<Step> steps, Specification& specification, std::uint64_t effort,
            std::uint64_t usual_cost)
      : steps_(std::move(steps)),
        specification_(specification),
        effort_(effort),
        most_for_a_try_(2 * usual_cost + 500'000) {
    for (Step& it : steps_) {
      if (!it.is_optional) by_end_.push_back(&it);
    }
    std::ranges::stable_sort(by_end_, {}, [](const Step* it) { return it->call.end; });
  }

  std::vector<std::size_t> explain(const Step& obstacle) {
    const std::size_t count = shortest_failure(obstacle);
    // Each try searches the whole history, and one with many optional steps may be hopeless.
    const std::size_t reach = std::min<std::size_t>(count, are_known(steps_) ? 100 : 16);
    const std::span<Step* const> suspects = std::span(by_end_).subspan(count - reach, reach);
    weaken(suspects.first(reach - 1));
    std::vector<const Step*> needed;
    std::ranges::remove_copy_if(suspects, std::back_inserter(needed), &Step::is_optional);
    std::set<std::size_t> ids;
    for (const Step* step : needed) add_with_source(ids, *step);
    // Then it may contradict steps that are too old to have been tried.
    if (needed.size() == 1 && reach < count &&
        std::ranges::count(needed[0]->lineage, Step::phantom) == 0) {
      add_latest(ids, [&](const Step& other) {
        return !other.only_looks && other.call.end < needed[0]->call.start;
      });
    }
    return {ids.begin(), ids.end()};
  }

 private:
  /// Makes all optional but the first so many to end, of which there are as few as still fail.
  std::size_t shortest_failure(const Step& obstacle) {
    const auto keep = [&](std::size_t count) {
      for (std::size_t i = 0; i < by_end_.size(); ++i) by_end_[i]->is_optional = i >= count;
      horizon_ = by_end_[count - 1]->call.end;
    };
    const auto fails_with = [&](std::size_t count) {
      keep(count);
      return fails();
    };
    // The search may have got stuck early, on what a later step saw.
    const auto id_of = [](const Step* it) { return it->call.id; };
    std::size_t passing = std::ranges::find(by_end_, obstacle.call.id, id_of) - by_end_.begin();
    std::size_t failing = passing + 1;
    for (std::size_t stride = 1; failing < by_end_.size() && !fails_with(failing); stride *= 2)
      passing = std::exchange(failing, std::min(by_end_.size(), failing + stride));
    while (passing + 1 < failing) {
      const std::size_t middle = (passing + failing) / 2;
      (fails_with(middle) ? failing : passing) = middle;
    }
    keep(failing);
    return failing;
  }

  bool fails() {
    std::vector<Step> weaker;
    std::ranges::copy_if(steps_, std::back_inserter(weaker), [&](const Step& it) {
      return it.call.start <= horizon_ && !(it.is_optional && it.only_looks);
    });
    const std::uint64_t share = std::min(effort_, most_for_a_try_);
    std::uint64_t left = share;
    const std::optional<bool> has_order = OrderSearch(weaker, specification_).run(left);
    effort_ -= share - left;
    return has_order == false;
  }

  void weaken(std::span<Step* const> steps) {
    for (Step* it : steps) it->is_optional = true;
    if (steps.empty() || fails()) return;
    for (Step* it : steps) it->is_optional = false;
    if (steps.size() == 1) return;
    weaken(steps.first(steps.size() / 2));
    weaken(steps.subspan(steps.size() / 2));
  }

  /// Where the value that it saw came from is part of the story, and so is what it saw twice.
  void add_with_source(std::set<std::size_t>& ids, const Step& step) const {
    ids.insert(step.call.id);
    std::set<std::size_t> seen;
    for (const std::size_t id : step.lineage) {
      if (!seen.insert(id).second) ids.insert(id);
    }
    if (step.saw == Step::nothing) return;
    add_latest(ids, [&](const Step& other) {
      return other.wrote == step.saw && other.call.start <= step.call.end;
    });
  }

  template <class Wanted>
  void add_latest(std::set<std::size_t>& ids, const Wanted& wanted) const {
    const auto found = std::find_if(steps_.rbegin(), steps_.rend(), wanted);
    if (found != steps_.rend()) ids.insert(found->call.id);
  }

  std::vector<Step> steps_;
  /// Those that were not optional at first.
  std::vector<Step*> by_end_;
  /// What starts later could explain nothing.
  std::int64_t horizon_ = Step::endless;
  Specification& specification_;
  std::uint64_t effort_;
  std::uint64_t most_for_a_try_;
};

}  // namespace

Verdict check_linearizable(std::span<const TimedOperation> history, Specification& specification,
                           std::uint64_t effort) {
  std::vector<Step> steps;
  for (const TimedOperation& entry : history) {
    Step step{entry, entry.call.outcome == Outcome::unknown};
    if (entry.call.outcome == Outcome::failed || (step.is_optional && step.only_looks)) continue;
    if (step.is_optional) step.call.end = Step::endless;
    steps.push_back(step);
  }
  std::ranges::stable_sort(steps, {}, [](const Step& it) {
    return std::tuple(it.call.start, it.client, it.start_place);
  });

  Verdict verdict;
  std::uint64_t left = effort;
  if (!are_known(steps) && OrderSearch(steps, specification, true).run(left) == true)
    return verdict;
  OrderSearch search(steps, specification);
  left = effort;
  const std::optional<bool> has_order = search.run(left);
  if (!has_order) {
    verdict.doubt = "too many operations overlap, or have no known outcome, to try every order";
  } else if (!*has_order) {
    verdict.add(
        {"not-linearizable", "no order of these operations fits both their times and their results",
         Explainer(steps, specification, 2 * effort, effort - left).explain(search.obstacle())});
  }
  return verdict;
}

}  // namespace locus::histories
