#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "locus/actors/core/load.hpp"
#include "locus/actors/network/hosts.hpp"
#include "locus/actors/network/link_law.hpp"

namespace locus {

/// The queue of one direction of a link, or of an uplink or a downlink.
struct Queue {
  /// When all that it holds will have left.
  Time free_at = 0;
  /// The room until then is promised to packets that it has turned away.
  Time promised = 0;
};

/// The uplinks and downlinks of the vertices from `first` up to `last`, and the limit on all their
/// queues. Different vertices may be used from different threads at once, unless it `plots`.
class Queues {
 public:
  struct Wait {
    /// When the packet has passed. For one that is lost, when another try would find room: those
    /// times are so far apart that the tries just keep the queue busy.
    Time until = 0;
    bool overflows = false;
  };

  /// Nothing after `end` counts for the load.
  Queues(const Hosts& hosts, Vertex first, Vertex last, Time end, bool plots);

  /// Through an uplink or a downlink. What is still in it at `emptied_at` is gone then.
  Wait pass(Resource resource, Vertex v, std::uint32_t bits, Time now, bool may_lose = true,
            Time emptied_at = never);
  /// Whether a link of `v` has room. It is for the caller to put the packet into the queue.
  Wait offer(Queue& link, const LinkLaw& law, Vertex v, std::uint32_t bits, Time now);

  void add_to(Load& load) const;

 private:
  /// What is in a queue whose rate changes, and so cannot be told from its end.
  struct Contents {
    /// When each packet has passed, and its bits.
    std::deque<std::pair<Time, std::uint32_t>> packets;
    double bits = 0;
  };
  struct Shared : Queue {
    Time used = 0;
    Time emptied_at = never;
    double longest = 0;
    std::unique_ptr<Contents> contents;

    /// The work that it will not get to do.
    Time forgone() const { return free_at - std::min(free_at, emptied_at); }
  };

  bool is_full(double bits) const {
    return hosts_.queue > 0 && bits >= 8 * static_cast<double>(hosts_.queue);
  }
  /// When a packet has passed that begins to at `start`.
  Time finish(Resource resource, Vertex v, double bits, Time start) const;
  void note(Resource resource, Vertex v, double bits, Time now, Time free_at);

  const Hosts& hosts_;
  Vertex first_;
  Time end_;
  bool plots_;
  /// By vertex. Those for links hold only the longest of a vertex's own.
  ByResource<std::vector<Shared>> shared_;
  QueueSeries series_;
};

}  // namespace locus
