#include <sys/prctl.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>

#include "locus/actors/engines/actor_block.hpp"
#include "locus/actors/engines/actor_crew.hpp"
#include "locus/actors/engines/actor_group.hpp"
#include "locus/actors/engines/delay_line.hpp"
#include "locus/actors/engines/engines.hpp"
#include "locus/actors/engines/run_clock.hpp"
#include "locus/actors/engines/shard.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/actors/synchronizers/stacks.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

/// How late an event may be: a tenth of a delay, but no less than it takes to wake a thread.
Time tolerance_on(const Network& network) {
  return std::clamp<Time>(network.typical_delay() / 10, 100'000, 1'000'000);
}

bool depends_on_time(const RunInput& input) {
  const Network& network = *input.options.network;
  return input.options.keeps_time || input.has_global_view() || network.has_host_queues() ||
         network.hosts().limits(Resource::processor) || network.has_distant_laws() ||
         network.typical_delay() > 0 || network.usual_law().mean > 0 || network.has_rate_limits() ||
         network.has_periodic_laws() || input.options.limits.end_time != never ||
         network.link_layer_start() != never || !network.faults().empty() ||
         network.synchronizer() == SynchronizerKind::none ||
         input.protocol.style() != Style::rounds || input.options.trace != nullptr;
}

bool is_worth_sharing(std::uint32_t actors, Duration each) {
  constexpr std::chrono::microseconds to_change_cores(2);
  constexpr std::chrono::microseconds to_wake_a_thread(100);
  return actors >= Crew::many_actors || (each - to_change_cores) * actors > to_wake_a_thread;
}

/// A run with an actor for each vertex, in real time. The calling thread only looks on.
class RealTimeRun {
 public:
  RealTimeRun(const RunInput& input, Monitor& monitor)
      : input_(input),
        monitor_(monitor),
        network_(*input.options.network),
        bounds_(split_vertices(input.graph(), input.options)),
        plan_{input.options.threads, static_cast<unsigned>(bounds_.size() - 1),
              depends_on_time(input), tolerance_on(network_), input.options.limits.end_time},
        stack_(make_stack(input, {input.graph(), 0, bounds_.back()}, monitor)),
        clocks_(plan_.has_clock ? bounds_.back() : 0),
        unfinished_(bounds_.back()),
        threads_(plan_.threads, plan_.threads, [this](ShardOrder& order) { work(order.shard); }),
        workers_(plan_.threads),
        crew_(plan_, [this](unsigned thread) { threads_.send(thread, {thread}); }) {}

  RunResult run() {
    parallel_for(plan_.blocks, plan_.blocks, [&](std::size_t block) { set_up(block); });
    crew_.start();
    do {
      guarded([&] {
        monitor_.progress("round", rounds_.load(std::memory_order_relaxed), 0);
        input_.check_time(monitor_);
      });
    } while (!crew_.wait_for_end(std::chrono::milliseconds(50)));
    if (error_) std::rethrow_exception(error_);

    RunResult result = sum_up();
    // The outputs are about to need memory.
    workers_.clear();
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
  /// What one thread has to itself.
  struct alignas(64) Worker {
    Worker(unsigned number, const Crew::Plan& plan)
        : thread(number), parcels(plan.blocks), lateness(plan.tolerance) {}

    unsigned thread;
    /// Its block, if it has one. Helpers use the actors too.
    Vertex first = 0;
    Vertex size = 0;
    std::optional<ActorBlock> actors;
    alignas(64) std::optional<DelayLine> line;

    Context context;
    std::vector<Parcel> parcels;
    Lateness lateness;
    /// The run's time, as of the start of the job.
    Time now = 0;
    /// How long the last actor took that was timed.
    Duration actor_time{};
    /// Of the protocol's messages: its own that are in the run's count, and the others' by then.
    std::uint64_t counted_messages = 0;
    std::uint64_t other_messages = 0;
  };

  void set_up(unsigned thread) {
    Worker& worker = *(workers_[thread] = std::make_unique<Worker>(thread, plan_));
    worker.context.tracing = worker.context.marks.keeps_records = input_.options.trace != nullptr;
    if (thread >= plan_.blocks) return;
    const Vertex first = worker.first = bounds_[thread];
    const Vertex last = bounds_[thread + 1];
    worker.size = last - first;
    worker.actors.emplace(threads_.system(), first, last);
    worker.line.emplace(RunClock::slice_of(plan_.tolerance), first, last);
    for (Vertex v = first; v < last; ++v) worker.line->push_prompt(Event{.vertex = v});
  }

  void work(unsigned thread) {
    // By default Linux would wake the thread half a tolerance late.
    prctl(PR_SET_TIMERSLACK, 1);
    guarded([&] {
      if (!workers_[thread]) set_up(thread);
      do_jobs(*workers_[thread]);
    });
    // After this the run may be gone.
    crew_.leave();
  }

  void do_jobs(Worker& worker) {
    const ActorBlock::Handler handler = [&](Event& event) { handle(worker, event); };
    std::vector<Parcel> mail;
    while (const std::optional<Crew::Job> job = crew_.next_job(
               worker.thread, worker.line ? worker.line->outline() : DelayLine::Outline(),
               worker.parcels, mail)) {
      worker.now = job->now;
      for (Parcel& parcel : mail) {
        for (Event& event : parcel.prompt) worker.line->push_prompt(std::move(event));
        for (Event& event : parcel.delayed) worker.line->push_delayed(std::move(event));
      }
      mail.clear();
      if (job->is_new_wave) begin_wave(worker);
      resume_actors(worker, *workers_[job->block]->actors, handler);
      guarded([&] { report(worker, *job); });
    }
  }

  void begin_wave(Worker& worker) {
    // A small wave stays in the cache, and a large one is worth sharing.
    const unsigned portions = crew_.has_idle_thread() ? 32 : 2;
    worker.line->release(worker.now);
    worker.actors->begin_wave();
    for (unsigned i = 0; i < portions; ++i) {
      std::vector<Event> events = worker.line->take();
      if (events.empty()) break;
      stack_->prefetch(events);
      if (plan_.has_clock) {
        for (const Event& event : events) __builtin_prefetch(&clocks_[event.vertex]);
      }
      worker.actors->deliver(events);
    }
    crew_.offer(worker.thread, worker.actors->woken_count());
  }

  /// While some thread is idle, it times the actors, to call for help if the rest will take long.
  void resume_actors(Worker& worker, ActorBlock& actors, const ActorBlock::Handler& handler) {
    using Clock = std::chrono::steady_clock;
    std::optional<Clock::time_point> last_began;
    for (Crew::Places left; (left = crew_.claim(worker.thread)).size() > 0;) {
      const auto began = crew_.has_idle_thread() ? std::optional(Clock::now()) : std::nullopt;
      if (began && last_began) worker.actor_time = *began - *last_began;
      last_began = began;
      if (began && is_worth_sharing(left.size() - 1, worker.actor_time))
        crew_.call_for_help(worker.thread);
      actors.resume(left.first, handler);
    }
    if (last_began) worker.actor_time = Clock::now() - *last_began;
  }

  /// Adds a job to the run's counts, and checks them.
  void report(Worker& worker, const Crew::Job& job) {
    Context& context = worker.context;
    if (input_.options.limits.max_messages) {
      const std::uint64_t own = context.traffic.protocol_messages;
      const std::uint64_t all = messages_ += own - std::exchange(worker.counted_messages, own);
      worker.other_messages = all - own;
      input_.check_message_count(all);
    }
    if (context.rounds > rounds_.load(std::memory_order_relaxed)) rounds_ = context.rounds;
    const Vertex finished = std::exchange(context.finished, 0);
    if (finished > 0 && unfinished_.fetch_sub(finished) == finished) return crew_.stop();
    input_.check_backlog(job.backlog);
  }

  void handle(Worker& worker, Event& event) {
    Context& context = worker.context;
    if (crew_.is_stopping() || event.time > plan_.end) return abandon(context, event);
    guarded([&] {
      if (plan_.has_clock) context.now = clock_for(worker, event);
      stack_->handle(context, event);
      if (!plan_.has_clock && context.earliest_timer != never) throw NeedsTime();
      input_.check_message_count(worker.other_messages + context.traffic.protocol_messages);
    });
    if (!context.trace.empty()) guarded([&] { record_trace(context); });
    if (!context.emitted.empty()) guarded([&] { file_emitted(worker); });
    context.emitted.clear();
  }

  static void abandon(Context& context, const Event& event) {
    if (event.kind == Event::Kind::packet) ++context.traffic.in_flight;
  }

  void file_emitted(Worker& worker) {
    Context& context = worker.context;
    for (Event& event : context.emitted) {
      // Among faults, a link without delay takes a nanosecond.
      const bool is_prompt = event.time <= context.now + 1 || !plan_.has_clock;
      if (context.now >= plan_.end) {
        // Otherwise events without delay could follow each other for ever, at the last instant.
        abandon(context, event);
      } else if (event.vertex - worker.first >= worker.size) {
        Parcel& parcel = worker.parcels[part_of(event.vertex, bounds_)];
        parcel.oldest = std::min(parcel.oldest, event.time);
        (is_prompt ? parcel.prompt : parcel.delayed).push_back(std::move(event));
      } else if (is_prompt) {
        worker.line->push_prompt(std::move(event));
      } else {
        worker.line->push_delayed(std::move(event));
      }
    }
  }

  void record_trace(Context& context) {
    const std::scoped_lock lock(trace_mutex_);
    for (const TraceEvent& traced : std::exchange(context.trace, {})) {
      input_.options.trace->record(traced);
    }
  }

  /// The run's time, except that an event which is handled late still comes before the next crash.
  Time clock_for(Worker& worker, const Event& event) {
    Time& clock = clocks_[event.vertex];
    if (event.kind == Event::Kind::crash) return event.time;
    worker.lateness.note(event.time, worker.now);
    clock = std::max(clock, event.time);
    const Time next_crash = network_.faults().down(event.vertex).next_from(clock);
    return clock = std::max(clock, std::min({worker.now, next_crash - 1, plan_.end}));
  }

  /// The costs and the pace, once the threads have left.
  RunResult sum_up() {
    RunResult result;
    Lateness lateness(plan_.tolerance);
    for (const std::unique_ptr<Worker>& worker : workers_) {
      if (!worker) continue;
      Context& context = worker->context;
      for (const Parcel& parcel : crew_.unread_mail(worker->thread)) {
        for (const Event& event : parcel.prompt) abandon(context, event);
        for (const Event& event : parcel.delayed) abandon(context, event);
      }
      if (worker->line) context.traffic.in_flight += worker->line->packet_count();
      result.cost += context.cost();
      lateness += worker->lateness;
    }
    result.pace = {crew_.slowdown(), !lateness.empty(), lateness.figures()};
    return result;
  }

  /// Stops the run if `work` throws, and keeps the first cause.
  template <class Work>
  void guarded(const Work& work) {
    try {
      return work();
    } catch (const ProtocolFailure& failure) {
      const std::scoped_lock lock(failure_mutex_);
      if (!failure_ && !error_) failure_ = stack_->explain(failure);
    } catch (const RunFailure& failure) {
      const std::scoped_lock lock(failure_mutex_);
      if (!failure_ && !error_) failure_ = failure;
    } catch (...) {
      const std::scoped_lock lock(failure_mutex_);
      if (!failure_ && !error_) error_ = std::current_exception();
    }
    crew_.stop();
  }

  const RunInput& input_;
  Monitor& monitor_;
  const Network& network_;
  const std::vector<Vertex> bounds_;
  const Crew::Plan plan_;
  std::unique_ptr<Stack> stack_;
  std::vector<Time> clocks_;

  alignas(64) std::atomic<std::uint32_t> rounds_ = 0;
  std::atomic<Vertex> unfinished_;
  /// Counted only where they are limited.
  std::atomic<std::uint64_t> messages_ = 0;

  std::mutex trace_mutex_;
  std::mutex failure_mutex_;
  std::optional<RunFailure> failure_;
  std::exception_ptr error_;

  ActorGroup<ShardOrder> threads_;
  /// A helper's is made when it is first called.
  std::vector<std::unique_ptr<Worker>> workers_;
  Crew crew_;
};

}  // namespace

const bool has_actors = true;

RunResult run_actors(const RunInput& input, Monitor& monitor) {
  return RealTimeRun(input, monitor).run();
}

}  // namespace locus
