#include "locus/actors/engines/delay_line.hpp"
#include "locus/actors/engines/run_clock.hpp"
#include "locus/protocols/interface/turn.hpp"

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <mutex>

namespace locus {

using Clock = std::chrono::steady_clock;

/// One Asio timer serves a heap of events, which is far cheaper than a timer for each.
struct DelayLine::State {
  explicit State(Time tolerance) : clock(tolerance) {}

  Time next() const { return heap.empty() ? never : heap.front().time; }
  Time real() const { return Duration(Clock::now() - start).count(); }
  Time now() { return clock.read(real(), next()); }

  Clock::time_point start = Clock::now();
  boost::asio::io_context io;
  boost::asio::steady_timer timer{io};
  std::mutex mutex;
  RunClock clock;
  std::vector<Event> heap;
  /// The time that is being waited for; -1 if nobody waits.
  Time alarm = -1;
  /// The clock cannot get there before more events have been handled.
  bool is_stuck = false;
};

DelayLine::DelayLine(Time tolerance) : state_(std::make_unique<State>(tolerance)) {}
DelayLine::~DelayLine() = default;

void DelayLine::start_clock(std::int64_t events) {
  state_->start = Clock::now();
  if (events > 0) state_->clock.release(0, events);
}

Time DelayLine::now() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->now();
}

Pace DelayLine::pace() const {
  const std::scoped_lock lock(state_->mutex);
  state_->now();
  return state_->clock.pace();
}

Time DelayLine::begin(Time due) {
  const std::scoped_lock lock(state_->mutex);
  const Time now = state_->now();
  state_->clock.note_handled(due);
  return now;
}

void DelayLine::finish(Time due, Time now, std::vector<Event>& emitted) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  // The time that the event took may have to be held back.
  state.now();
  for (Event& event : emitted) {
    if (event.time <= now) {
      state.clock.release(event.time);
      continue;
    }
    state.heap.push_back(
        Event{event.time, event.vertex, event.channel, event.kind, std::move(event.packet)});
    std::ranges::push_heap(state.heap, follows);
  }
  std::erase_if(emitted, [&](const Event& event) { return event.time > now; });
  state.clock.retire(due);
  const Time goal = std::min(state.alarm, state.next());
  if (state.alarm >= 0 && (state.is_stuck || goal < state.alarm)) {
    state.alarm = goal;
    state.is_stuck = goal > state.clock.limit(state.next());
    if (state.is_stuck) return;
    state.alarm = -1;
    wake();
  }
}

void DelayLine::wake() {
  boost::asio::post(state_->io, [] {});
}

void DelayLine::wait(Time end, Time patience) {
  State& state = *state_;
  {
    const std::scoped_lock lock(state.mutex);
    const Time now = state.now();
    state.alarm = std::min(end, state.next());
    state.is_stuck = state.alarm > state.clock.limit(state.next());
    if (!state.is_stuck) patience = std::min(patience, state.alarm - now);
    state.timer.expires_at(state.start + Duration(now + state.clock.held() + patience));
  }
  state.timer.async_wait([](const boost::system::error_code& /*cancelled*/) {});
  state.io.restart();
  state.io.run_one();
  state.timer.cancel();
  state.io.poll();
}

std::vector<Event> DelayLine::take(bool all) {
  const std::scoped_lock lock(state_->mutex);
  state_->alarm = -1;
  const Time time = all ? never : state_->now();
  std::vector<Event> due;
  for (auto& heap = state_->heap; !heap.empty() && heap.front().time <= time; heap.pop_back()) {
    std::ranges::pop_heap(heap, follows);
    state_->clock.release(due.emplace_back(std::move(heap.back())).time);
  }
  return due;
}

}  // namespace locus
