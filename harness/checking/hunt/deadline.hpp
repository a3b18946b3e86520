#pragma once

#include <atomic>
#include <chrono>

#include "locus/models/base/budget_clock.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus {

/// Cancels work once its time is up. Code that is loaded with it stops even in the middle of a
/// step.
class DeadlineMonitor final : public Monitor {
 public:
  explicit DeadlineMonitor(Monitor& outer) : outer_(outer) {}

  void start(std::chrono::nanoseconds budget) { end_ = Clock::now() + budget; }
  /// Whether the time, and not the user, has ended the work.
  bool has_run_out() const { return !outer_.cancelled() && budget_time() > end_.load(); }

  void progress(std::string_view activity, double done, double total) override {
    outer_.progress(activity, done, total);
  }
  bool cancelled() const override { return outer_.cancelled() || budget_time() > end_.load(); }

 private:
  using Clock = std::chrono::steady_clock;

  Monitor& outer_;
  std::atomic<Clock::time_point> end_ = Clock::time_point::max();
};

}  // namespace locus
