#include "locus/models/histories/order_search.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace locus::histories {

OrderSearch::OrderSearch(std::span<const Step> steps, Specification& specification, bool is_hasty)
    : specification_(specification), is_hasty_(is_hasty) {
  read_lineages(steps);
  std::unordered_map<std::uint64_t, Index> last_asking;
  for (const Step& step : steps) {
    if (step.call.end != Step::endless) {
      bounded_.push_back(&step);
      continue;
    }
    if (is_unseen(step)) continue;
    const auto [last, is_first] = last_asking.try_emplace(step.request);
    // One that starts at the same instant may be ready when the other is not.
    const bool has_twin = !is_first && endless_[last->second]->call.start < step.call.start;
    twins_.push_back(has_twin ? std::optional(last->second) : std::nullopt);
    last->second = static_cast<Index>(endless_.size());
    endless_.push_back(&step);
  }
  queue_ends_.resize(bounded_.size());
  for (auto i = static_cast<Index>(bounded_.size()); i-- > 0;) {
    const bool goes_on = i + 1 < bounded_.size() &&
                         bounded_[i + 1]->client == bounded_[i]->client &&
                         bounded_[i + 1]->call.start == bounded_[i]->call.start;
    queue_ends_[i] = goes_on ? queue_ends_[i + 1] : i + 1;
  }
}

void OrderSearch::read_lineages(std::span<const Step> steps) {
  for (const Step& step : steps) kin_.resize(std::max(kin_.size(), step.call.id + 1));
  for (const Step& step : steps) {
    const bool has_lineage = !step.is_optional && !step.lineage.empty();
    knows_all_seen_ &= step.is_blind || has_lineage;
    if (!has_lineage) continue;
    // From the back, as far as no other lineage has told already. If the two differ, a result will
    // not fit.
    std::size_t id = step.call.id;
    for (const std::size_t source : std::views::reverse(step.lineage)) {
      if (id >= kin_.size() || kin_[id].source != unknown) break;
      kin_[id].source = source;
      if (source == Step::beginning) ++followers_of_beginning_;
      if (source < kin_.size()) ++kin_[source].followers;
      id = source;
    }
  }
}

std::optional<bool> OrderSearch::run(std::uint64_t& effort) {
  enter({.state = specification_.first_state(),
         .author = followers_of_beginning_ > 0 ? Step::beginning : unknown,
         .owed = followers_of_beginning_});
  while (!path_.empty() && !path_.back().ready.empty() && spent_ <= effort) advance();
  const bool is_spent = spent_ > effort;
  effort -= std::min(effort, spent_);
  return is_spent ? std::nullopt : std::optional(!path_.empty());
}

void OrderSearch::advance() {
  Prefix& prefix = path_.back();
  const std::size_t count = prefix.ready.size();
  ++spent_;
  for (std::size_t i = 0; prefix.tried == 0 && i < count; ++i) {
    const Step& step = *bounded_[prefix.ready[i]];
    if (!is_forced(prefix, step)) continue;
    prefix.tried = 2 * count + endless_.size();
    return try_bounded(prefix, static_cast<Index>(i), step.is_optional);
  }
  const std::size_t way = prefix.tried++;
  if (way < 2 * count) {
    const Step& step = *bounded_[prefix.ready[way / 2]];
    const bool skips = way % 2 == 1;
    const bool may_skip = step.is_optional && !prefix.before && kin_[step.call.id].followers == 0;
    if (step.only_looks || (skips && !may_skip)) return;
    return try_bounded(prefix, static_cast<Index>(way / 2), skips);
  }
  const std::size_t place = way - 2 * count;
  const std::int64_t deadline = bounded_[prefix.ready[0]]->call.end;
  if (place >= endless_.size() || endless_[place]->call.start > deadline) return path_.pop_back();
  try_endless(prefix, static_cast<Index>(place));
}

bool OrderSearch::is_forced(const Prefix& prefix, const Step& step) {
  if (is_unseen(step)) return step.is_optional || prefix.owed == 0;
  if (is_hasty_) return specification_.after(prefix.state, step.call.id, true) == prefix.state;
  const std::size_t source = kin_[step.call.id].source;
  return step.only_looks && (source == unknown || source == prefix.author) &&
         specification_.after(prefix.state, step.call.id, true);
}

bool OrderSearch::is_unseen(const Step& step) const {
  return knows_all_seen_ && step.is_blind && kin_[step.call.id].followers == 0;
}

void OrderSearch::try_bounded(const Prefix& prefix, Index place, bool skips) {
  Prefix next = prefix;
  if (!skips && !take(next, *bounded_[prefix.ready[place]])) return;
  next.before.reset();
  next.ready.erase(next.ready.begin() + place);
  ++next.length;
  enter(std::move(next));
}

void OrderSearch::try_endless(const Prefix& prefix, Index place) {
  const Step& step = *endless_[place];
  const std::vector<Index>& taken = *sets_[prefix.taken];
  const auto is_taken = [&](Index it) { return std::ranges::binary_search(taken, it); };
  if (is_taken(place) || (twins_[place] && !is_taken(*twins_[place])) || must_wait(prefix, step))
    return;
  Prefix next = prefix;
  if (!take(next, step) || next.state == prefix.state) return;
  std::vector<Index> more = taken;
  more.insert(std::ranges::upper_bound(more, place), place);
  spent_ += more.size();
  const auto [set, is_new] = set_numbers_.try_emplace(std::move(more), sets_.size());
  if (is_new) sets_.push_back(&set->first);
  next.taken = set->second;
  next.before = prefix.state;
  enter(std::move(next));
}

bool OrderSearch::take(Prefix& prefix, const Step& step) {
  const Kin& kin = kin_[step.call.id];
  if (kin.source != unknown && kin.source != prefix.author) return false;
  prefix.owed -= kin.source != unknown ? 1 : 0;
  if (step.only_looks) return true;
  if (prefix.owed > 0) return false;
  const auto after = [&](State state) {
    return specification_.after(state, step.call.id, !step.is_optional);
  };
  const std::optional<State> state = after(prefix.state);
  if (!state || (prefix.before && after(*prefix.before) == state)) return false;
  prefix.state = *state;
  prefix.author = kin.followers > 0 ? step.call.id : unknown;
  prefix.owed = kin.followers;
  return true;
}

bool OrderSearch::must_wait(const Prefix& prefix, const Step& step) const {
  for (const Index place : prefix.ready) {
    const Step& other = *bounded_[place];
    if (other.call.end > step.call.start) break;
    if (other.client == step.client && other.end_place < step.start_place) return true;
  }
  return false;
}

void OrderSearch::open_steps(Prefix& prefix) const {
  const auto open_queue = [&](Index first) {
    const auto end_of = [&](Index it) { return std::pair(bounded_[it]->call.end, it); };
    for (Index it = first; it < queue_ends_[first]; ++it) {
      if (must_wait(prefix, *bounded_[it])) return prefix.queued.push_back(it);
      prefix.ready.insert(std::ranges::upper_bound(prefix.ready, end_of(it), {}, end_of), it);
    }
  };
  for (const Index first : std::exchange(prefix.queued, {})) open_queue(first);
  for (Index& later = prefix.later; later < bounded_.size(); later = queue_ends_[later]) {
    if (!prefix.ready.empty() && bounded_[later]->call.start > bounded_[prefix.ready[0]]->call.end)
      break;
    open_queue(later);
  }
}

void OrderSearch::enter(Prefix prefix) {
  open_steps(prefix);
  prefix.tried = 0;
  std::u32string key{prefix.later, prefix.taken, static_cast<Index>(prefix.author),
                     static_cast<Index>(prefix.ready.size())};
  for (const State state : {prefix.state, prefix.before.value_or(prefix.state)})
    key += {static_cast<Index>(state), static_cast<Index>(state >> 32)};
  key.append(prefix.ready.begin(), prefix.ready.end());
  key.append(prefix.queued.begin(), prefix.queued.end());
  constexpr std::size_t cost_of_an_entry = 20;
  spent_ += cost_of_an_entry + key.size();
  if (!seen_.insert(std::move(key)).second) return;
  if (!prefix.ready.empty()) {
    const Step* const next = bounded_[prefix.ready[0]];
    if (obstacle_ == nullptr ||
        std::pair(next->call.end, prefix.length) > std::pair(obstacle_->call.end, longest_)) {
      obstacle_ = next;
      longest_ = prefix.length;
    }
  }
  path_.push_back(std::move(prefix));
}

}  // namespace locus::histories
