#include "locus/harness/checking/explore/orders.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace locus::exploring {
namespace {

/// Leaves the events that led to the last one, or to an output, and the faults.
void cut_to_causes(Trail& trail, const Machines& machines, bool keeps_outputs) {
  std::vector<std::vector<std::size_t>> causes(trail.steps.size());
  std::vector<bool> is_kept(trail.steps.size());
  std::map<Word, std::deque<std::size_t>> senders;
  std::map<Vertex, std::size_t> latest;
  for (std::size_t i = 0; i < trail.steps.size(); ++i) {
    for (const Move& move : trail.steps[i]) {
      causes[i].push_back(std::exchange(latest[move.vertex], i));
      if (move.kind == Move::Kind::deliver && !senders[move.detail].empty()) {
        causes[i].push_back(senders[move.detail].front());
        senders[move.detail].pop_front();
      }
      // The letters of a lie, a copy or a loss are not followed up.
      if (i > 0 && move.kind != Move::Kind::toss &&
          (move.kind != Move::Kind::deliver || move.lie != no_word) &&
          move.kind != Move::Kind::fire) {
        std::fill_n(is_kept.begin(), i + 1, true);
      }
      if (move.effect == nullptr || !move.effect->error.empty() || move.effect->from == no_word)
        continue;
      for (const Word letter : move.effect->sent) senders[letter].push_back(i);
      if (keeps_outputs &&
          machines.state(move.effect->from).output != machines.state(move.effect->state).output)
        is_kept[i] = true;
    }
  }
  is_kept.front() = is_kept.back() = true;
  for (std::size_t i = trail.steps.size(); i-- > 0;) {
    for (const std::size_t cause : causes[i]) is_kept[cause] = is_kept[cause] || is_kept[i];
    if (!is_kept[i]) trail.steps.erase(trail.steps.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace

Coverage search_orders(Space& space, Orders orders, Bounds bounds, unsigned threads,
                       Monitor& monitor) {
  const auto search = [&](bool reduces, std::uint64_t work) {
    Reached reached;
    space.reduces = reduces;
    bounds.work = work;
    return search_breadth_first(space, reached, bounds, threads, monitor);
  };
  const std::uint64_t any_work = bounds.work;
  if (orders == Orders::every || space.world().in_rounds() || space.world().rules.powers.churn)
    return search(false, any_work);
  // Counted and not timed, so that no result depends on the machine: milliseconds, and seconds.
  constexpr std::uint64_t little_work = 500'000;
  constexpr std::uint64_t much_work = 500'000'000;
  Coverage first = search(false, orders == Orders::fewer ? 0 : little_work);
  if (first.cutoff != Cutoff::work) return first;
  space.review();
  Coverage fewer = search(true, any_work);
  // Only a search of every order can say that no run of some length fails.
  if (fewer.cutoff == Cutoff::depth) return search(false, any_work);
  if (fewer.cutoff != Cutoff::none) fewer.depth = first.depth;
  if (!fewer.trail || fewer.trail->endless != Endless::no) return fewer;
  Trail& trail = *fewer.trail;
  const bool is_error = trail.steps.back().back().kind == Move::Kind::toss;
  if (!trail.at_end) cut_to_causes(trail, space.machines(), !is_error);
  if (orders == Orders::fewer) return fewer;
  bounds.depth = static_cast<std::uint32_t>(trail.steps.size() - 1);
  Coverage shortest = search(false, much_work);
  return shortest.trail && shortest.trail->endless == Endless::no ? std::move(shortest)
                                                                  : std::move(fewer);
}

}  // namespace locus::exploring
