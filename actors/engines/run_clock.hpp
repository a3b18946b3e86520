#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "locus/actors/core/time.hpp"

namespace locus {

/// The clock of a run in real time. It follows the real one, but stands still while some event
/// that has not been handled is `tolerance` overdue.
class RunClock {
 public:
  explicit RunClock(Time tolerance) : slice_(slice_of(tolerance)) {}

  /// It takes an event to be due from the start of its slice.
  static Time slice_of(Time tolerance) { return tolerance / slices; }

  /// How far it can go, if the oldest event that has not been handled is due then.
  Time limit(Time oldest) const {
    return std::max(now_, (std::min(oldest, 4 * time_horizon) / slice_ + slices) * slice_);
  }
  Time read(Time real, Time oldest) {
    now_ = std::min(real - held_, limit(oldest));
    held_ = real - now_;
    return now_;
  }

  /// As last read.
  Time now() const { return now_; }
  double slowdown() const {
    return 1 + static_cast<double>(held_) / static_cast<double>(std::max<Time>(1, now_));
  }

 private:
  static constexpr Time slices = 4;

  Time slice_;
  Time now_ = 0;
  /// For how long it has stood still.
  Time held_ = 0;
};

/// How late events were handled, on a RunClock.
class Lateness {
 public:
  explicit Lateness(Time tolerance) : tolerance_(tolerance) {}

  void note(Time due, Time now) {
    const Time late = std::max<Time>(0, now - due);
    latest_ = std::max(latest_, late);
    ++counts_[std::min(late * bins / tolerance_, bins)];
    ++count_;
  }
  Lateness& operator+=(const Lateness& more) {
    for (Time bin = 0; bin <= bins; ++bin) counts_[bin] += more.counts_[bin];
    count_ += more.count_;
    latest_ = std::max(latest_, more.latest_);
    return *this;
  }

  bool empty() const { return count_ == 0; }
  /// The median, the 99th percentile and the most.
  std::array<Time, 3> figures() const { return {quantile(0.5), quantile(0.99), latest_}; }

 private:
  static constexpr Time bins = 1000;

  Time quantile(double share) const {
    std::uint64_t seen = 0;
    for (Time bin = 0; bin < bins; ++bin) {
      seen += counts_[bin];
      if (static_cast<double>(seen) >= share * static_cast<double>(count_))
        return std::min(latest_, (bin + 1) * tolerance_ / bins);
    }
    return latest_;
  }

  Time tolerance_;
  std::array<std::uint64_t, bins + 1> counts_{};
  std::uint64_t count_ = 0;
  Time latest_ = 0;
};

}  // namespace locus
