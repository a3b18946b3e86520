#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "locus/actors/core/event.hpp"
#include "locus/actors/engines/delay_line.hpp"
#include "locus/actors/engines/run_clock.hpp"

namespace locus {

/// Events on their way to another thread's DelayLine.
struct Parcel {
  std::vector<Event> prompt;
  std::vector<Event> delayed;
  Time oldest = never;
};

/// All that the threads of a run on `actors` share: the clock, each other's mail, and who works on
/// what. The first threads each own a block of actors, and the rest only help.
///
/// A thread comes here between two jobs. A job is a new wave of its own block, or half of what
/// another thread has left of its job. A block's next wave waits until all jobs of the last are
/// done and their mail is posted, so a vertex's packets cannot overtake each other between threads.
class Crew {
 public:
  struct Plan {
    unsigned threads = 1;
    unsigned blocks = 1;
    /// Without a clock the time is always 0.
    bool has_clock = false;
    Time tolerance = 0;
    /// The run stops once all that is due by then has been handled.
    Time end = never;
  };
  struct Job {
    unsigned block = 0;
    /// Then the thread must fill the mailboxes, and call offer().
    bool is_new_wave = false;
    Time now = 0;
    /// How many events wait in the whole run.
    std::uint64_t backlog = 0;
  };

  /// So many are worth sharing, however quick they are.
  static constexpr std::uint32_t many_actors = 4096;

  /// `launch` starts a thread, when there is first work for it. That must end with leave().
  Crew(const Plan& plan, std::function<void(unsigned)> launch);

  /// Sets the clock to 0, when each block has events that are due.
  void start();
  /// Waits no longer than this, and says whether the run is over and its threads have left.
  bool wait_for_end(std::chrono::milliseconds patience);
  void stop();
  bool is_stopping() const { return is_stopping_.load(std::memory_order_relaxed); }
  /// For when it is over.
  double slowdown() const { return clock_.slowdown(); }
  std::span<const Parcel> unread_mail(unsigned thread) const { return desks_[thread].mail; }

  /// Ends the thread's job, and posts its parcel for each block. Sleeps until there is another job,
  /// before which the thread must file the `mail`. There is none once the run is over.
  std::optional<Job> next_job(unsigned thread, const DelayLine::Outline& line,
                              std::span<Parcel> parcels, std::vector<Parcel>& mail);
  void leave();

  /// Its new wave has so many actors.
  void offer(unsigned thread, std::uint32_t count) { desks_[thread].places = Places{0, count}; }

  /// The part of a wave that a thread has yet to begin.
  struct alignas(8) Places {
    std::uint32_t size() const { return last - first; }

    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };
  /// Returns what was left of the thread's job, of which the first place is now its own for good.
  Places claim(unsigned thread) {
    std::atomic<Places>& places = desks_[thread].places;
    Places left = places;
    while (left.size() > 0 && !places.compare_exchange_weak(left, {left.first + 1, left.last})) {
    }
    return left;
  }

  bool has_idle_thread() const { return asleep_.load(std::memory_order_relaxed) > 0; }
  /// Wakes a thread to share this one's job.
  void call_for_help(unsigned thread);

 private:
  struct alignas(64) Desk {
    // Used without the lock, and by other threads only to take over work.
    std::atomic<Places> places;
    std::atomic<bool> wants_help = false;

    /// The block that the thread works on.
    alignas(64) std::optional<unsigned> job;
    bool is_launched = false;
    bool is_asleep = true;
    /// The time at which it will wake by itself.
    Time alarm = never;
    std::condition_variable bell;

    // Of the thread's own block.
    DelayLine::Outline line;
    std::vector<Parcel> mail;
    DelayLine::Outline in_mail;
    /// How many threads work on its wave, and a time before which nothing in that was due.
    unsigned wave_jobs = 0;
    Time wave_oldest = never;
  };

  void read_clock();
  void post(std::span<Parcel> parcels);
  /// Finds `oldest_` and `backlog_`, and wakes those who would now sleep too long.
  void survey();
  std::optional<Job> find_job(unsigned thread);
  bool take_half(Desk& from, Desk& to);
  static Time ready_at(const Desk& desk);
  /// When the thread has something to do. It is `never` while the clock cannot get there.
  Time alarm_for(unsigned thread) const;
  void sleep(unsigned thread, std::unique_lock<std::mutex>& lock);
  void wake(unsigned thread);
  void dismiss();

  const Plan plan_;
  const std::function<void(unsigned)> launch_;
  std::vector<Desk> desks_;
  std::atomic<bool> is_stopping_ = false;
  alignas(64) std::atomic<unsigned> asleep_;

  alignas(64) std::mutex mutex_;
  std::chrono::steady_clock::time_point started_;
  RunClock clock_;
  /// No event that has yet to be handled is due before this.
  Time oldest_ = 0;
  std::uint64_t backlog_ = 0;
  unsigned present_ = 0;
  std::condition_variable all_left_;
};

}  // namespace locus
