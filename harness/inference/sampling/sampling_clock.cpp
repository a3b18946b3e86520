#include "locus/harness/inference/sampling/sampling_clock.hpp"

#include <fmt/core.h>
#include <cstdint>
#include <limits>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

SamplingClock::SamplingClock(Monitor& outer, std::optional<double> budget, Warner warn,
                             double patience)
    : outer_(outer),
      budget_(budget),
      deadline_(outer, budget.value_or(std::numeric_limits<double>::infinity())),
      warn_(std::move(warn)),
      patience_(patience) {}

bool SamplingClock::cancelled() const {
  // Whoever has set a budget knows when it ends.
  if (budget_) return deadline_.cancelled();
  if (!has_spoken_ && deadline_.seconds_taken() > patience_)
    speak(fmt::format("still at work after {}", rough_time(patience_)));
  return outer_.cancelled();
}

void SamplingClock::progress(std::string_view activity, double done, double total) {
  outer_.progress(activity, done, total);
  if (activity != "samples" && activity != "iterations") return;
  const Reading now{deadline_.seconds_taken(), done};
  const std::lock_guard lock(mutex_);
  if (activity != activity_ || total != total_ || done < latest_.done) {
    activity_ = activity;
    total_ = total;
    first_ = now;
  }
  latest_ = now;
  const double watched = now.seconds - first_.seconds;
  if (has_spoken_ || watched < patience_ / 10 || done <= first_.done) return;
  const double forecast = now.seconds + watched * (total - done) / (done - first_.done);
  if (forecast > budget_.value_or(patience_)) {
    speak(fmt::format("{} {} may need about {}", with_commas(static_cast<std::uint64_t>(total)),
                      activity, rough_time(forecast)));
  }
}

void SamplingClock::speak(const std::string& news) const {
  if (has_spoken_.exchange(true)) return;
  warn_(news + (budget_ ? ", which is more than --budget"
                        : "; --budget TIME sets a limit, and Ctrl-C stops"));
}

void SamplingClock::run(const std::function<void()>& work) const {
  try {
    work();
  } catch (const Interrupted&) {
    if (outer_.cancelled() || !deadline_.cancelled()) throw;
    const std::lock_guard lock(mutex_);
    const std::string reached =
        activity_.empty() ? "before the work was done"
                          : fmt::format("after {} of {} {}",
                                        with_commas(static_cast<std::uint64_t>(latest_.done)),
                                        with_commas(static_cast<std::uint64_t>(total_)), activity_);
    throw Refusal("--budget ended {}, so there is no result", reached);
  }
}

}  // namespace locus
