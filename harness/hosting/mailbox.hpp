#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace locus {

/// Memory shared with a Python child, which holds a request and then its answer. The other side is
/// python/locus/mailbox.py.
///
/// Whoever waits yields its core for a while before it sleeps. With a core to spare that sees the
/// answer at once, and on a shared core it is the cheapest way to let the other side run.
class Mailbox {
 public:
  /// How to wake the child, and how to sleep until it may have answered.
  struct Bell {
    std::function<void()> ring;
    std::function<void()> await;
  };

  /// `patience` is how often the child yields, waiting for a request, before it sleeps. With 0,
  /// neither side ever does.
  explicit Mailbox(std::uint32_t patience);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  int descriptor() const { return descriptor_; }
  /// The vertex whose code the child is running.
  std::atomic<std::uint32_t>& speaker() const;

  /// The answer is valid until the next call.
  std::string_view exchange(std::string_view request, const Bell& bell);

 private:
  struct Shared;

  void put(std::string_view request);
  std::string_view take();

  std::uint32_t patience_;
  int descriptor_ = -1;
  Shared* shared_ = nullptr;
  /// What yielding has saved, less what it has lost. Both sides sleep at once while it is negative.
  std::chrono::nanoseconds credit_;
  std::string long_answer_;
};

}  // namespace locus
