#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "locus/protocols/annealing/estimation.hpp"

namespace locus {

/// Ends sampling when `--budget` does, and says once that it is taking long.
class SamplingClock final : public Monitor {
 public:
  using Warner = std::function<void(std::string_view)>;

  /// Without a forecast, it speaks after `patience` seconds. One that is longer than that, or than
  /// the budget, it gives sooner.
  SamplingClock(Monitor& outer, std::optional<double> budget, Warner warn, double patience = 20);

  bool cancelled() const override;
  void progress(std::string_view activity, double done, double total) override;

  /// Throws a Refusal in place of the Interrupted that the end of the budget causes.
  void run(const std::function<void()>& work) const;

 private:
  struct Reading {
    double seconds = 0;
    double done = 0;
  };

  void speak(const std::string& news) const;

  Monitor& outer_;
  std::optional<double> budget_;
  Deadline deadline_;
  Warner warn_;
  double patience_;
  mutable std::atomic<bool> has_spoken_ = false;

  mutable std::mutex mutex_;
  /// The latest work whose length is known.
  std::string activity_;
  double total_ = 0;
  Reading first_;
  Reading latest_;
};

}  // namespace locus
