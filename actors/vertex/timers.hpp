#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "locus/actors/core/time.hpp"
#include "locus/protocols/interface/message.hpp"

namespace locus {

/// The timers that one vertex's protocol has set. Those that are due together come in that order.
class Timers {
 public:
  struct Timer {
    Time due = 0;
    /// The turn that set it, its place among that turn's timers, and that turn's round.
    std::uint32_t turn = 0;
    std::uint32_t place = 0;
    std::uint32_t round = 0;
    bool is_instant = false;
    Message value;
  };

  void set(Timer timer) {
    heap_.push_back(std::move(timer));
    std::ranges::push_heap(heap_, is_later);
  }

  void cancel(const Message& value) {
    if (std::erase_if(heap_, [&](const Timer& timer) { return timer.value == value; }) > 0) {
      std::ranges::make_heap(heap_, is_later);
    }
  }

  void clear() { heap_.clear(); }
  /// In no order.
  const std::vector<Timer>& all() const { return heap_; }

  /// Removes one with this value, and says whether there was any.
  bool take(const Message& value) {
    const auto found = std::ranges::find(heap_, value, &Timer::value);
    if (found == heap_.end()) return false;
    heap_.erase(found);
    std::ranges::make_heap(heap_, is_later);
    return true;
  }

  /// Removes the first, if it is due.
  std::optional<Timer> take(Time now) {
    if (heap_.empty() || heap_.front().due > now) return std::nullopt;
    std::ranges::pop_heap(heap_, is_later);
    Timer timer = std::move(heap_.back());
    heap_.pop_back();
    return timer;
  }

 private:
  static bool is_later(const Timer& a, const Timer& b) {
    return std::tie(a.due, a.turn, a.place) > std::tie(b.due, b.turn, b.place);
  }

  std::vector<Timer> heap_;
};

}  // namespace locus
