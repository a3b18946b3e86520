#include "locus/models/histories/linearizability.hpp"

#include <algorithm>
#include <tuple>

#include "locus/models/histories/order_search.hpp"

namespace locus::histories {
namespace {

/// Finds the few steps that contradict each other, in a history that has no order.
class Explainer {
 public:
  Explainer(std::vector<Step> steps, const Step& obstacle, Specification& specification,
            std::uint64_t effort)
      : steps_(std::move(steps)),
        obstacle_(obstacle),
        specification_(specification),
        effort_(effort) {
    std::erase_if(steps_, [&](const Step& it) { return it.call.start > obstacle_.call.end; });
    // What could explain an operation that ends later is gone now.
    for (Step& it : steps_) it.is_optional |= it.call.end > obstacle_.call.end;
  }

  std::vector<std::size_t> explain() {
    const std::vector<std::size_t> suspects = steps_near_obstacle();
    weaken(suspects);
    std::vector<const Step*> needed;
    for (const std::size_t place : suspects) {
      if (!steps_[place].is_optional) needed.push_back(&steps_[place]);
    }
    if (needed.empty()) needed.push_back(&obstacle_);
    std::vector<std::size_t> ids;
    for (const Step* step : needed) {
      ids.push_back(step->call.id);
      if (step->saw == TimedOperation::nothing) continue;
      // Where the value that it saw came from is part of the story.
      add_latest(ids, [&](const Step& other) {
        return other.wrote == step->saw && other.call.start <= step->call.end;
      });
    }
    // Then it contradicts steps that are too old to have been tried.
    if (needed.size() == 1) {
      add_latest(ids, [&](const Step& other) {
        return !other.only_looks && other.call.end < needed[0]->call.start;
      });
    }
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
  }

 private:
  /// Each try searches the whole history, so only so many steps on each side are tried.
  std::vector<std::size_t> steps_near_obstacle() const {
    constexpr std::ptrdiff_t reach = 100;
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (!steps_[i].is_optional) places.push_back(i);
    }
    std::ranges::stable_sort(places, {}, [&](std::size_t i) { return steps_[i].call.end; });
    const auto middle = std::ranges::find(places, obstacle_.call.id,
                                          [&](std::size_t i) { return steps_[i].call.id; });
    return {middle - std::min(reach, middle - places.begin()),
            middle + std::min(reach, places.end() - middle)};
  }

  /// Makes each optional where the rest still has no order. That only allows more orders, so those
  /// that remain contradict each other whatever the others did.
  void weaken(std::span<const std::size_t> places) {
    for (const std::size_t i : places) steps_[i].is_optional = true;
    std::vector<Step> weaker = steps_;
    std::erase_if(weaker, [](const Step& it) { return it.is_optional && it.only_looks; });
    // One hopeless try must leave some effort for the others.
    const std::uint64_t share = effort_ / 4;
    std::uint64_t left = share;
    const std::optional<bool> has_order = OrderSearch(weaker, specification_).run(left);
    effort_ -= share - left;
    if (has_order == false) return;
    for (const std::size_t i : places) steps_[i].is_optional = false;
    if (places.size() < 2) return;
    weaken(places.first(places.size() / 2));
    weaken(places.subspan(places.size() / 2));
  }

  template <class Wanted>
  void add_latest(std::vector<std::size_t>& ids, const Wanted& wanted) const {
    const auto found = std::find_if(steps_.rbegin(), steps_.rend(), wanted);
    if (found != steps_.rend()) ids.push_back(found->call.id);
  }

  std::vector<Step> steps_;
  Step obstacle_;
  Specification& specification_;
  std::uint64_t effort_;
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
  OrderSearch search(steps, specification);
  std::uint64_t left = effort;
  const std::optional<bool> has_order = search.run(left);
  if (!has_order) {
    verdict.doubt = "too many operations overlap, or have no known outcome, to try every order";
  } else if (!*has_order) {
    verdict.add({"not-linearizable",
                 "no order of these operations fits both their times and their results",
                 Explainer(steps, search.obstacle(), specification, effort).explain()});
  }
  return verdict;
}

}  // namespace locus::histories
