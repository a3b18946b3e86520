#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "locus/actors/engines/actor_group.hpp"
#include "locus/actors/engines/delay_line.hpp"
#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/actors/synchronizers/stacks.hpp"

namespace locus {
namespace {

/// How late an event may be: a tenth of a delay, but no less than it takes to wake a thread.
Time tolerance_on(const Network& network) {
  return std::clamp<Time>(network.typical_delay() / 10, 100'000, 1'000'000);
}

/// A run with an actor for each vertex, in real time. The calling thread only keeps the clock.
class RealTimeRun {
 public:
  RealTimeRun(const RunInput& input, Monitor& monitor)
      : input_(input),
        monitor_(monitor),
        network_(*input.options.network),
        vertex_count_(input.graph().vertex_count()),
        stack_(make_stack(input, {input.graph(), 0, vertex_count_}, monitor)),
        line_(tolerance_on(network_)),
        reads_clock_(input.options.keeps_time || input.has_global_view() ||
                     network_.has_host_queues() || network_.hosts().limits(Resource::processor) ||
                     network_.has_distant_laws() || network_.typical_delay() > 0 ||
                     network_.usual_law().mean > 0 || network_.has_rate_limits() ||
                     network_.has_periodic_laws() || input.options.limits.end_time != never ||
                     network_.link_layer_start() != never || !network_.faults().empty() ||
                     network_.synchronizer() == SynchronizerKind::none ||
                     input.protocol.style() != Style::rounds || input.options.trace != nullptr),
        clocks_(reads_clock_ ? vertex_count_ : 0),
        unfinished_(vertex_count_),
        actors_(input.options.threads, vertex_count_, [this](Event& event) { handle(event); }) {}

  RunResult run() {
    line_.start_clock(reads_clock_ ? vertex_count_ : 0);
    pending_ = std::int64_t{vertex_count_} + 1;
    for (Vertex v = 0; v < vertex_count_; ++v) actors_.send(v, Event{.vertex = v});
    settle();
    keep_time();
    if (error_) std::rethrow_exception(error_);

    RunResult result{.pace = stopping_ ? pace_ : line_.pace()};
    for (const auto& [thread, context] : contexts_) result.cost += context.cost();
    if (failure_) {
      set_failure(result, *failure_);
      result.load = stack_->leftovers().load;
      result.load.close(result.cost.virtual_time.count());
    } else if (judge_leftovers(input_, stack_->leftovers(), unfinished_ == 0, result)) {
      stack_->collect(result.outputs);
    }
    return result;
  }

 private:
  void keep_time() {
    constexpr Time between_polls = 50'000'000;
    while (!is_idle()) {
      const bool has_stopped = stopping_;
      for (Event& event : line_.take(has_stopped)) {
        deliver(std::move(event));
      }
      guarded([&] {
        monitor_.progress("round", rounds_.load(std::memory_order_relaxed), 0);
        input_.check_time(monitor_);
      });
      const Time end = input_.options.limits.end_time;
      if (line_.now() >= end) stop();
      line_.wait(has_stopped ? never : end, between_polls);
    }
  }

  void deliver(Event&& event) const {
    const Vertex receiver = event.vertex;
    actors_.send(receiver, std::move(event));
  }

  bool is_idle() {
    const std::scoped_lock lock(mutex_);
    return idle_;
  }

  void handle(Event& event) {
    Context& context = own_context();
    if (!stopping_.load(std::memory_order_relaxed) &&
        event.time <= input_.options.limits.end_time) {
      guarded([&] { react(context, event); });
      if (!context.trace.empty()) guarded([&] { record_trace(context); });
    } else if (event.kind == Event::Kind::packet) {
      ++context.traffic.in_flight;
    }
    for (const Event& emitted : context.emitted) actors_.prefetch(emitted.vertex);
    // The new events are counted before any can be handled, and this one until it is done with.
    const auto count = static_cast<std::int64_t>(context.emitted.size());
    if (count > 0) {
      const std::int64_t pending = pending_ += count;
      guarded([&] { input_.check_backlog(pending); });
    }
    if (reads_clock_) line_.finish(event.time, stopping_ ? never : context.now, context.emitted);
    for (Event& emitted : context.emitted) deliver(std::move(emitted));
    context.emitted.clear();
    settle();
  }

  void react(Context& context, Event& event) {
    if (reads_clock_) context.now = clock_for(event);
    const std::uint64_t messages_before = context.traffic.protocol_messages;
    stack_->handle(context, event);
    if (!reads_clock_ && context.earliest_timer != never) throw NeedsTime();
    if (input_.options.limits.max_messages) {
      input_.check_message_count(messages_ += context.traffic.protocol_messages - messages_before);
    }
    if (context.rounds > rounds_.load(std::memory_order_relaxed)) rounds_ = context.rounds;
    const Vertex finished = std::exchange(context.finished, 0);
    if (finished > 0 && unfinished_.fetch_sub(finished) == finished) stop();
  }

  void record_trace(Context& context) {
    const std::scoped_lock lock(trace_mutex_);
    for (const TraceEvent& traced : std::exchange(context.trace, {})) {
      input_.options.trace->record(traced);
    }
  }

  /// The run's time, except that an event which is handled late still comes before the next crash.
  Time clock_for(const Event& event) {
    Time& clock = clocks_[event.vertex];
    if (event.kind == Event::Kind::crash) return event.time;
    clock = std::max(clock, event.time);
    const Time next_crash = network_.faults().down(event.vertex).next_from(clock);
    return clock = std::max(clock, std::min({line_.begin(event.time), next_crash - 1,
                                             input_.options.limits.end_time}));
  }

  /// Stops the run if `work` throws, and keeps the first cause.
  template <class Work>
  void guarded(const Work& work) {
    try {
      return work();
    } catch (const ProtocolFailure& failure) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ && !error_) failure_ = stack_->explain(failure);
    } catch (const RunFailure& failure) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ && !error_) failure_ = failure;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ && !error_) error_ = std::current_exception();
    }
    stop();
  }

  void stop() {
    if (stopping_.exchange(true)) return;
    pace_ = line_.pace();
    line_.wake();
  }

  /// Counts off one event. After this the run may be gone.
  void settle() {
    if (--pending_ > 0) return;
    const std::scoped_lock lock(mutex_);
    idle_ = true;
    line_.wake();
  }

  Context& own_context() {
    thread_local std::pair<std::uint64_t, Context*> last_used;
    if (last_used.first != serial_) {
      const std::scoped_lock lock(mutex_);
      Context& context = contexts_[std::this_thread::get_id()];
      context.tracing = context.marks.keeps_records = input_.options.trace != nullptr;
      last_used = {serial_, &context};
    }
    return *last_used.second;
  }

  static inline std::atomic<std::uint64_t> runs_started = 0;

  const std::uint64_t serial_ = ++runs_started;
  const RunInput& input_;
  Monitor& monitor_;
  const Network& network_;
  Vertex vertex_count_;
  std::unique_ptr<Stack> stack_;
  DelayLine line_;
  /// False where nothing depends on the time.
  bool reads_clock_;
  std::vector<Time> clocks_;
  /// When the run was stopped.
  Pace pace_;

  std::atomic<bool> stopping_ = false;
  std::atomic<std::uint32_t> rounds_ = 0;
  std::atomic<Vertex> unfinished_;
  /// Counted only where they are limited.
  std::atomic<std::uint64_t> messages_ = 0;
  /// Events in mailboxes, in the delay line or being handled.
  alignas(64) std::atomic<std::int64_t> pending_ = 0;

  alignas(64) std::mutex mutex_;
  std::mutex trace_mutex_;
  bool idle_ = false;
  std::map<std::thread::id, Context> contexts_;
  std::optional<RunFailure> failure_;
  std::exception_ptr error_;

  ActorGroup<Event> actors_;
};

}  // namespace

const bool has_actors = true;

RunResult run_actors(const RunInput& input, Monitor& monitor) {
  return RealTimeRun(input, monitor).run();
}

}  // namespace locus
