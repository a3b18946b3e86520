#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace locus {

/// What Locus and a Python child must be able to tell each other while that is stuck or at work.
struct Vitals {
  /// The vertex whose code is running. python/locus/host.py writes it as the first word.
  std::atomic<std::uint32_t> speaker;

  // The rest is for a run that the child carries out by itself.
  /// Grows whenever the child's engine begins or ends some work of its own, and is odd meanwhile.
  std::atomic<std::uint32_t> beats;
  /// Set before Python is interrupted, for taking too long.
  std::atomic<bool> timed_out;
  /// Nanoseconds at a debugger, of which the child's budget has yet to learn.
  std::atomic<std::int64_t> excused;
  /// When Locus last looked. If it has been suspended, as by Ctrl-Z, the run waits too.
  std::atomic<std::chrono::steady_clock::time_point> last_look;
  /// How far the run has got.
  std::atomic<double> round;
};

/// A file in memory that holds the Vitals.
class VitalsFile {
 public:
  VitalsFile();
  VitalsFile(const VitalsFile&) = delete;
  VitalsFile& operator=(const VitalsFile&) = delete;
  ~VitalsFile();

  int descriptor() const { return descriptor_; }
  Vitals& vitals() const { return *vitals_; }

 private:
  int descriptor_ = -1;
  Vitals* vitals_ = nullptr;
};

}  // namespace locus
