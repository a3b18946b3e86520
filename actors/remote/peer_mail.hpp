#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "locus/actors/remote/archive.hpp"
#include "locus/actors/remote/connection.hpp"

namespace locus {

/// Names one worker's part in one split run. The run's number is random, so that mail for it
/// reaches no other, also if an address means another machine to the sender than to the client.
struct MailboxName {
  std::uint64_t run = 0;
  std::uint64_t host = 0;

  auto operator<=>(const MailboxName&) const = default;
};

/// Where the other workers of a split run leave the packets for this one.
class PeerInbox {
 public:
  explicit PeerInbox(MailboxName name);
  PeerInbox(const PeerInbox&) = delete;
  PeerInbox& operator=(const PeerInbox&) = delete;
  ~PeerInbox();

  /// What a host has posted in a step. Throws a Refusal if it has not.
  std::string take(std::uint64_t step, std::uint64_t sender);

  /// Answers a request that PeerPost has made, after its heading. Any thread may call it.
  static void receive(Unpacker& request);

 private:
  MailboxName name_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> posts_;
};

/// How a worker reaches another: the connection, and what each request on it must start with.
struct PeerDialler {
  std::function<std::unique_ptr<Connection>(const Address&, const Monitor&)> dial;
  std::string heading;
};

/// Sends a worker's packets straight to the other workers. One that cannot be reached, as behind a
/// firewall, is given up, and its packets are then for the client to carry.
class PeerPost {
 public:
  /// `addresses` are by host. The mailboxes there must exist.
  PeerPost(MailboxName own, const std::vector<Address>& addresses, const PeerDialler& dialler,
           const Monitor& monitor);

  bool reaches(std::size_t host) const { return connections_[host] != nullptr; }
  /// Posts those that are not empty, all at once, and returns by host whether it has arrived.
  std::vector<std::uint8_t> post(std::uint64_t step, const std::vector<std::string>& parcels);

 private:
  MailboxName own_;
  std::string heading_;
  const Monitor& monitor_;
  std::vector<std::unique_ptr<Connection>> connections_;
};

}  // namespace locus
