#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "locus/actors/core/time.hpp"
#include "locus/protocols/interface/many_timers.hpp"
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
    /// How many of the noted cancels came before it.
    std::uint32_t cancels_before = 0;
  };

  void set(Timer timer) {
    timer.cancels_before = noted_ ? noted_->count : 0;
    heap_.push_back(std::move(timer));
    std::ranges::push_heap(heap_, is_later);
  }

  void cancel(const Message& value) {
    if (heap_.size() > few_timers) return note_cancel(value);
    if (std::erase_if(heap_, [&](const Timer& timer) { return timer.value == value; }) > 0) {
      std::ranges::make_heap(heap_, is_later);
    }
  }

  void clear() {
    heap_.clear();
    noted_.reset();
  }
  /// In no order.
  const std::vector<Timer>& all() {
    sweep();
    return heap_;
  }

  /// Removes one with this value, and says whether there was any.
  bool take(const Message& value) {
    sweep();
    const auto found = std::ranges::find(heap_, value, &Timer::value);
    if (found == heap_.end()) return false;
    heap_.erase(found);
    std::ranges::make_heap(heap_, is_later);
    return true;
  }

  /// Removes the first, if it is due.
  std::optional<Timer> take(Time now) {
    while (!heap_.empty() && heap_.front().due <= now) {
      std::ranges::pop_heap(heap_, is_later);
      Timer timer = std::move(heap_.back());
      heap_.pop_back();
      if (!noted_ || !noted_->cancel(timer)) return timer;
    }
    return std::nullopt;
  }

 private:
  /// Cancels whose timers may still be in the heap.
  struct Noted {
    bool cancel(const Timer& timer) const {
      const auto found = latest.find(timer.value);
      return found != latest.end() && found->second > timer.cancels_before;
    }

    std::uint32_t count = 0;
    /// By value, the number of its latest cancel, from 1.
    std::unordered_map<Message, std::uint32_t, TimerHash> latest;
  };

  [[gnu::noinline]] void note_cancel(const Message& value) {
    if (!noted_) noted_ = std::make_unique<Noted>();
    noted_->latest[value] = ++noted_->count;
    // So each cancel pays for a look at two timers.
    if (noted_->count > heap_.size() / 2) sweep();
  }

  void sweep() {
    if (!noted_) return;
    std::erase_if(heap_, [&](const Timer& timer) { return noted_->cancel(timer); });
    for (Timer& timer : heap_) timer.cancels_before = 0;
    std::ranges::make_heap(heap_, is_later);
    noted_.reset();
  }

  static bool is_later(const Timer& a, const Timer& b) {
    return std::tie(a.due, a.turn, a.place) > std::tie(b.due, b.turn, b.place);
  }

  std::vector<Timer> heap_;
  std::unique_ptr<Noted> noted_;
};

}  // namespace locus
