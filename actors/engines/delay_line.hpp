#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "locus/actors/core/event.hpp"
#include "locus/actors/engines/calendar.hpp"

namespace locus {

/// One thread's timers: holds the events of a range of vertices until their time has come. A
/// delayed event is released at the end of its slice of time, in order with its vertex's others.
class DelayLine {
 public:
  /// What others need to know of the events here.
  struct Outline {
    /// None is due before this.
    Time oldest = never;
    /// From then on there is something to take.
    Time ready_at = never;
    std::uint64_t size = 0;
  };

  /// take() gives at most so many.
  static constexpr std::size_t portion_size = 256;

  DelayLine(Time slice, Vertex first, Vertex last) : slice_(slice), calendar_(slice, first, last) {}

  /// For an event that was due when it was emitted. These keep their order.
  void push_prompt(Event&& event) {
    if (released_.empty() || released_.back().events.size() == portion_size) add_portion();
    if (event.time < released_.back().oldest) lower_oldest(event.time);
    released_.back().events.push_back(std::move(event));
    ++released_count_;
  }
  void push_delayed(Event&& event) {
    event.time < released_until_ ? push_prompt(std::move(event)) : calendar_.push(std::move(event));
  }

  /// Releases the slices that are over.
  void release(Time now);
  /// The next of the released and prompt events. Empty if there are none.
  std::vector<Event> take();

  Outline outline() const;
  std::uint64_t packet_count() const;

 private:
  struct Portion {
    std::vector<Event> events;
    /// No event in this portion or a later one is due before this.
    Time oldest = never;
  };

  void add_portion();
  void lower_oldest(Time due);

  Time slice_;
  Calendar calendar_;
  Time released_until_ = 0;
  std::deque<Portion> released_;
  std::uint64_t released_count_ = 0;
};

}  // namespace locus
