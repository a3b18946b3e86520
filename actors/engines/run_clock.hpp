#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "locus/actors/core/load.hpp"
#include "locus/actors/core/time.hpp"

namespace locus {

/// The clock of a run in real time. It follows the real one, but stands still while some event
/// that has not been handled is `tolerance` overdue.
class RunClock {
 public:
  explicit RunClock(Time tolerance) : slice_(tolerance / slices) {}

  /// The event is on its way to an actor.
  void release(Time due, std::int64_t count = 1) { released_[due / slice_] += count; }
  void retire(Time due) {
    const auto slice = released_.find(due / slice_);
    if (--slice->second == 0) released_.erase(slice);
  }

  /// How far it can go, if the first event that is not released is due at `next`.
  Time limit(Time next) const {
    const Time first =
        std::min(next / slice_, released_.empty() ? never : released_.begin()->first);
    return std::max(now_, (std::min(first, 4 * time_horizon / slice_) + slices) * slice_);
  }
  Time read(Time real, Time next) {
    now_ = std::min(real - held_, limit(next));
    held_ = real - now_;
    return now_;
  }
  /// For how long it has stood still.
  Time held() const { return held_; }

  /// An event is handled at the time last read.
  void note_handled(Time due) {
    const Time late = std::max<Time>(0, now_ - due);
    latest_ = std::max(latest_, late);
    ++counts_[std::min<Time>(late * bins / (slices * slice_), bins)];
    ++handled_;
  }
  Pace pace() const {
    const double slowdown =
        1 + static_cast<double>(held_) / static_cast<double>(std::max<Time>(1, now_));
    return {slowdown, handled_ > 0, {lateness(0.5), lateness(0.99), latest_}};
  }

 private:
  /// Events are counted by slices of the tolerance, and their lateness by finer bins.
  static constexpr Time slices = 4;
  static constexpr Time bins = 1000;

  Time lateness(double quantile) const {
    std::uint64_t seen = 0;
    for (Time bin = 0; bin < bins; ++bin) {
      seen += counts_[bin];
      if (static_cast<double>(seen) >= quantile * static_cast<double>(handled_))
        return std::min(latest_, (bin + 1) * slices * slice_ / bins);
    }
    return latest_;
  }

  Time slice_;
  Time now_ = 0;
  Time held_ = 0;
  std::map<Time, std::int64_t> released_;
  std::array<std::uint64_t, bins + 1> counts_{};
  std::uint64_t handled_ = 0;
  Time latest_ = 0;
};

}  // namespace locus
