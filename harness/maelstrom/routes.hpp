#pragma once

#include <optional>
#include <vector>

#include "locus/actors/core/trace.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/actors/network/packet_fate.hpp"
#include "locus/actors/network/queues.hpp"
#include "locus/harness/maelstrom/plan.hpp"

namespace locus::maelstrom {

/// What the network does to messages. The fate of the i-th from one node to another depends only
/// on the seed and on the faults that it meets.
class Routes {
 public:
  explicit Routes(const Plan& plan);

  /// One for each copy of a message between two nodes.
  std::vector<Flight> fly(Vertex from, Vertex to, std::size_t bytes, Time now);
  /// When a message that arrives at `now` has passed the node's downlink, unless it is lost there.
  std::optional<Time> download(Vertex node, std::size_t bytes, Time now);
  /// When a message that has passed it at `now` has had its time on the node's processor.
  Time process(Vertex node, Time now);
  /// Of a test that ends now.
  Load load(Time now) const;
  std::uint64_t queue_drops() const { return queue_drops_; }
  /// The way to a service, and back, only takes time.
  Time service_delay();
  bool is_down(Vertex node, Time now) const { return network_.faults().down(node).contains(now); }

 private:
  struct Route {
    WireHistory history;
    Queue queue;
    std::optional<Arc> arc;
    /// Without an edge, once it has been used.
    std::optional<LinkLaw> law;
  };

  struct Processor {
    Time free_at = 0;
    Time used = 0;
  };

  Route& route(Vertex from, Vertex to) { return routes_[std::size_t{from} * nodes_ + to]; }

  /// From a node to itself.
  LinkLaw own_law_;
  Network network_;
  Vertex nodes_;
  std::uint64_t seed_;
  Random service_random_;
  std::vector<Route> routes_;
  Queues queues_;
  std::uint64_t queue_drops_ = 0;
  std::vector<Processor> processors_;
};

}  // namespace locus::maelstrom
