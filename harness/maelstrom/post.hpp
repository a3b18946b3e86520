#pragma once

#include <chrono>
#include <map>
#include <unordered_map>
#include <vector>

#include "locus/harness/maelstrom/nodes.hpp"
#include "locus/harness/maelstrom/record.hpp"
#include "locus/harness/maelstrom/routes.hpp"
#include "locus/harness/maelstrom/services.hpp"

namespace locus::maelstrom {

/// Carries messages between nodes, services and clients, on the real clock. Those of clients take
/// no time and meet no fault, since either would hide anomalies.
class Post {
 public:
  struct Reply {
    std::uint32_t client;
    /// Whichever sent it, which need not be the one that was asked.
    Vertex node;
    Body body;
  };

  Post(const Plan& plan, Nodes& nodes, Record& record);

  Time now() const { return Duration(std::chrono::steady_clock::now() - origin_).count(); }
  /// Sets the clock to 0. Until then the network is perfect.
  void begin();

  /// Keeps other nodes' messages from one that is starting, and may not know its name yet. That
  /// ends at release(), or when it addresses a node itself.
  void withhold(Vertex node);
  void release(Vertex node);

  void ask(std::uint32_t client, const Body& request);
  /// Moves what is due, waiting no longer than until that time. Returns what has come for clients.
  std::vector<Reply> advance(Time until);

  const Routes& routes() const { return routes_; }

 private:
  /// Nodes come first, then clients, then services.
  using Address = std::uint32_t;

  struct Parcel {
    /// The node that it counts against.
    Vertex owner;
    Address to;
    Envelope envelope;
    bool is_from_service = false;
    /// What it has yet to pass at the node that it goes to, the downlink first.
    bool needs_downlink = false;
    bool needs_processor = false;
  };

  bool is_client(Address address) const {
    return address >= plan_.node_count() && address < first_service_;
  }
  /// `from` is the node, or a service that it has asked in the client's name.
  Reply reply_to(Address client, Address from, Vertex node, const Envelope& envelope);
  void accept(Vertex sender, const Envelope& envelope, std::vector<Reply>& replies);
  Address address_of(Vertex sender, const std::string& name, const Envelope& envelope) const;
  void note(Address from, Address to, const Envelope& envelope, Flight flight,
            bool is_copy = false);
  void hold(Time arrival, Parcel parcel);
  /// Takes a parcel that was due at `time` through its receiver's queues, as far as it gets.
  void arrive(Time time, Parcel parcel, std::vector<Reply>& replies);
  void deliver(Parcel parcel, std::vector<Reply>& replies);
  void hand_over(Vertex node, Envelope envelope);
  /// Whether too much of this node's is under way. The message is then counted as dropped.
  bool overflows(Vertex owner);

  const Plan& plan_;
  Nodes& nodes_;
  Record& record_;
  Routes routes_;
  Services services_;
  std::unordered_map<std::string, Address> addresses_;
  Address first_service_;
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  bool has_begun_ = false;
  /// By time of arrival, and then in the order of sending.
  std::multimap<Time, Parcel> under_way_;
  std::vector<std::size_t> bytes_under_way_;
  std::map<Address, std::vector<Parcel>> withheld_;
  std::uint64_t handed_over_ = 0;
};

}  // namespace locus::maelstrom
