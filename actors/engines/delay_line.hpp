#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "locus/actors/core/event.hpp"
#include "locus/actors/core/load.hpp"

namespace locus {

/// Holds events until their time comes on a RunClock. One thread waits; any may handle events.
class DelayLine {
 public:
  explicit DelayLine(Time tolerance);
  ~DelayLine();

  /// Sets the clock to 0. So many events are due then, which never were in the line.
  void start_clock(std::int64_t events);
  Time now() const;
  Pace pace() const;

  /// An event that was `due` then is about to be handled. Returns the time.
  Time begin(Time due);
  /// It has been. Takes those of the `emitted` that are due after `now`, and leaves the others for
  /// the caller to deliver.
  void finish(Time due, Time now, std::vector<Event>& emitted);

  /// Ends a wait early.
  void wake();
  /// Waits until an event is due, until `end` or for wake(), but no longer than `patience`.
  void wait(Time end, Time patience);
  /// The events that are due, or all, in order.
  std::vector<Event> take(bool all);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace locus
