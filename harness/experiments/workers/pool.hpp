#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "locus/actors/remote/connection.hpp"
#include "locus/harness/experiments/workers/tally.hpp"

namespace locus {

/// The workers that a command may use. One that is lost is logged, and not used again.
class WorkerPool {
 public:
  /// Makes no connection yet. `brief` is the order that tells each worker what the work is about.
  WorkerPool(const std::vector<Address>& addresses, std::optional<Credentials> credentials,
             std::string brief = {});

  /// The same as the brief but for the graph, where a worker could do with a part of that.
  std::optional<std::string> brief_for_parts;

  /// Greets all of them, the first time that it is called. Throws a Refusal if none answers, or if
  /// one is of another version.
  void connect(const Monitor& monitor);

  /// Each worker that is not lost, once, in the order in which they were named.
  std::vector<std::size_t> alive() const;
  /// Up to `most` of those, each as often as it has threads, taking turns.
  std::vector<std::size_t> one_for_each_thread(std::size_t most) const;

  /// Each order is about the brief, and any worker may carry it out, more than once if need be.
  struct Orders {
    WorkUnit unit = WorkUnit::samples;
    /// How many units there are, and how many make one order.
    std::size_t total = 0;
    std::size_t each = 1;
    std::function<std::string(std::size_t first, std::size_t count)> write;
    /// Called on the caller's thread, in order. It returns whether to go on.
    std::function<bool(std::size_t first, std::size_t count, std::string_view answer)> take;
  };
  /// Returns early, with answers not taken, if no worker is left.
  void spread(const Orders& orders, const Monitor& monitor);

  // For work that is not a list of orders. The first two throw WorkerLost.
  /// A connection of the caller's own. Any thread may call this.
  std::unique_ptr<Connection> open(std::size_t worker, const Monitor& monitor);
  /// The connection on which the worker has been briefed.
  Connection& briefed(std::size_t worker, const Monitor& monitor);
  /// Cancels what the worker is doing on that connection.
  void hang_up(std::size_t worker);
  void give_up(std::size_t worker, const WorkerLost& loss);
  /// The same without a word, where the work cannot go on. Returns whether that is news.
  bool mark_lost(std::size_t worker, const WorkerLost& loss);
  void credit(std::size_t worker, WorkUnit unit, std::uint64_t amount);
  void fall_back(WorkUnit unit, std::uint64_t amount);

  WorkTally tally() const;

 private:
  std::vector<Address> addresses_;
  /// Those that have been briefed. One thread at a time uses each.
  std::vector<std::unique_ptr<Connection>> connections_;
  /// Guards the tally, which also says who is lost.
  mutable std::mutex mutex_;
  WorkTally tally_;
  std::optional<Credentials> credentials_;
  std::string brief_;
  bool connected_ = false;
};

}  // namespace locus
