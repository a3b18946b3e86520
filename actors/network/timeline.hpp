#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "locus/actors/faults/periods.hpp"

namespace locus {

/// Values that each hold for a period. Of two at once, the one that was added later counts.
template <class Value>
class Timeline {
 public:
  struct Spell {
    Period period;
    Value value;
  };

  void add(Period period, Value value) {
    spells_.push_back({period, std::move(value)});
    edges_.insert({period.start, period.end});
    if (period.start >= period.end) return;
    const std::size_t afterwards = number_at(period.end);
    from_.erase(from_.lower_bound(period.start), from_.upper_bound(period.end));
    from_.insert({{period.start, spells_.size()}, {period.end, afterwards}});
  }

  /// Null if none holds.
  const Value* at(Time now) const {
    const std::size_t number = number_at(now);
    return number == 0 ? nullptr : &spells_[number - 1].value;
  }
  /// When a period next starts or ends after `now`, or `never`.
  Time next_change(Time now) const {
    const auto next = edges_.upper_bound(now);
    return next == edges_.end() ? never : *next;
  }
  std::span<const Spell> all() const { return spells_; }

 private:
  std::size_t number_at(Time now) const {
    const auto next = from_.upper_bound(now);
    return next == from_.begin() ? 0 : std::prev(next)->second;
  }

  std::vector<Spell> spells_;
  /// Which spell counts from each time on, numbered from 1; or 0.
  std::map<Time, std::size_t> from_;
  std::set<Time> edges_;
};

}  // namespace locus
