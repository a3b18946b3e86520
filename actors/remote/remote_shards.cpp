#include "locus/actors/remote/remote_shards.hpp"

#include <algorithm>
#include <random>

#include "locus/actors/remote/packing.hpp"
#include "locus/actors/remote/split_run.hpp"

namespace locus {

RemoteShards::RemoteShards(const Graph& graph, const std::vector<Vertex>& bounds,
                           std::vector<Host> hosts, std::string heading, const Monitor& monitor)
    : graph_(graph),
      hosts_(std::move(hosts)),
      heading_(std::move(heading)),
      monitor_(monitor),
      has_posted_(hosts_.size(), std::vector<std::uint8_t>(hosts_.size())) {
  std::random_device entropy;
  SplitLayout layout{join_words(entropy(), entropy()), bounds};
  for (const Host& host : hosts_) {
    firsts_.push_back(firsts_.back() + host.shards);
    layout.addresses.push_back(host.connection->address());
  }
  layout.firsts = firsts_;
  const auto read_nothing = [](std::size_t, Unpacker&) {};
  ask_all([&](std::size_t host, Packer& out) { out(SplitStep::open, layout, host); }, read_nothing);
  ask_all([](std::size_t, Packer& out) { out(SplitStep::meet); }, read_nothing);
}

void RemoteShards::ask_all(const std::function<void(std::size_t, Packer&)>& write,
                           const std::function<void(std::size_t, Unpacker&)>& read) {
  for (std::size_t host = 0; host < hosts_.size(); ++host) {
    Packer request;
    request.append(heading_);
    write(host, request);
    hosts_[host].connection->send(request.take());
  }
  for (std::size_t host = 0; host < hosts_.size(); ++host) {
    const std::string answer = hosts_[host].connection->receive(monitor_);
    Unpacker in(answer);
    read(host, in);
  }
}

std::vector<std::uint64_t> RemoteShards::senders_to(std::size_t host) const {
  std::vector<std::uint64_t> senders;
  for (std::size_t sender = 0; sender < hosts_.size(); ++sender) {
    if (has_posted_[sender][host] != 0) senders.push_back(sender);
  }
  return senders;
}

void RemoteShards::advance(Window window, std::span<Exchange> exchanges) {
  const auto write = [&](std::size_t host, Packer& out) {
    out(SplitStep::advance, senders_to(host), window);
    for (Exchange& exchange : exchanges.subspan(firsts_[host], hosts_[host].shards)) {
      exchange.mail.resize(shard_count());
      for (std::vector<Event>& packets : exchange.mail) {
        pack_packets(out, graph_, packets);
        packets.clear();
      }
    }
  };
  const auto read = [&](std::size_t host, Unpacker& in) {
    in(has_posted_[host]);
    Unpacker::require(has_posted_[host].size() == hosts_.size());
    hosts_[host].posted += in.get<std::uint64_t>();
    for (Exchange& exchange : exchanges.subspan(firsts_[host], hosts_[host].shards)) {
      in(exchange);
      Unpacker::require(exchange.next_window >= 0);
      for (std::vector<Event>& packets : exchange.mail) {
        unpack_packets(in, graph_, packets);
        relayed_ += packets.size();
      }
    }
  };
  ask_all(write, read);
}

std::vector<ShardSummary> RemoteShards::summarise() {
  std::vector<ShardSummary> summaries;
  ask_all([&](std::size_t host, Packer& out) { out(SplitStep::summarise, senders_to(host)); },
          [&](std::size_t host, Unpacker& in) {
            while (summaries.size() < firsts_[host + 1]) {
              in(summaries.emplace_back());
              require_in_graph(summaries.back().leftovers.blocked, graph_);
              require_in_graph(summaries.back().leftovers.load, graph_);
            }
          });
  return summaries;
}

void RemoteShards::collect(std::vector<Output>& outputs) {
  ask_all([](std::size_t, Packer& out) { out(SplitStep::collect); },
          [&](std::size_t, Unpacker& in) {
            while (!in.empty())
              std::ranges::move(in.get<std::vector<Output>>(), std::back_inserter(outputs));
          });
  Unpacker::require(outputs.size() == graph_.vertex_count());
}

}  // namespace locus
