#include "locus/actors/remote/remote_shards.hpp"

#include <algorithm>

#include "locus/actors/remote/packing.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

enum class Step : std::uint8_t { open, advance, summarise, collect };

}  // namespace

RemoteShards::RemoteShards(const Graph& graph, const std::vector<Vertex>& bounds,
                           std::vector<Host> hosts, std::string heading, const Monitor& monitor)
    : graph_(graph), hosts_(std::move(hosts)), heading_(std::move(heading)), monitor_(monitor) {
  for (const Host& host : hosts_) firsts_.push_back(firsts_.back() + host.shards);
  ask_all(
      [&](std::size_t host, ByteWriter& out) {
        out.put_kind(Step::open).put(bounds.size());
        for (const Vertex bound : bounds) out.put(bound);
        out.put(firsts_[host]).put(hosts_[host].shards);
      },
      [](std::size_t, ByteReader&) {});
}

void RemoteShards::ask_all(const std::function<void(std::size_t, ByteWriter&)>& write,
                           const std::function<void(std::size_t, ByteReader&)>& read) {
  for (std::size_t host = 0; host < hosts_.size(); ++host) {
    ByteWriter request;
    write(host, request.append(heading_));
    hosts_[host].line->send(request.take());
  }
  for (std::size_t host = 0; host < hosts_.size(); ++host) {
    const std::string answer = hosts_[host].line->receive(monitor_);
    ByteReader in(answer);
    read(host, in);
  }
}

void RemoteShards::advance(Window window, std::span<Exchange> exchanges) {
  const auto write = [&](std::size_t host, ByteWriter& out) {
    out.put_kind(Step::advance).put(window);
    for (Exchange& exchange : exchanges.subspan(firsts_[host], hosts_[host].shards)) {
      exchange.mail.resize(shard_count());
      for (std::vector<Event>& packets : exchange.mail) {
        pack(out, packets);
        packets.clear();
      }
    }
  };
  const auto read = [&](std::size_t host, ByteReader& in) {
    for (Exchange& exchange : exchanges.subspan(firsts_[host], hosts_[host].shards)) {
      exchange.next_window = in.get<Window>();
      exchange.unfinished = in.get<Vertex>();
      exchange.rounds = in.get<std::uint32_t>();
      if (in.get_flag()) exchange.failure = in.get_text();
      for (std::vector<Event>& packets : exchange.mail) unpack_packets(in, graph_, packets);
    }
  };
  ask_all(write, read);
}

std::vector<ShardSummary> RemoteShards::summarise() {
  std::vector<ShardSummary> summaries;
  ask_all([](std::size_t, ByteWriter& out) { out.put_kind(Step::summarise); },
          [&](std::size_t host, ByteReader& in) {
            while (summaries.size() < firsts_[host + 1]) {
              summaries.push_back(unpack_summary(in, graph_));
            }
          });
  return summaries;
}

void RemoteShards::collect(std::vector<Output>& outputs) {
  ask_all([](std::size_t, ByteWriter& out) { out.put_kind(Step::collect); },
          [&](std::size_t, ByteReader& in) {
            while (!in.empty()) unpack_outputs(in, outputs);
          });
}

ShardGroup::ShardGroup(const Protocol& protocol, const Problem& problem, const RunOptions& options)
    : options_(options), input_{protocol, problem, options_} {}

std::string ShardGroup::answer(ByteReader& request, const Monitor& monitor) {
  ByteWriter out;
  const Step step = request.get_kind(Step::collect);
  ByteReader::require(shards_.empty() == (step == Step::open));
  if (step == Step::open) open(request, monitor);
  if (step == Step::advance) advance(request, out);
  for (std::size_t i = 0; step == Step::summarise && i < shards_.size(); ++i) {
    ByteReader::require(!exchanges_.empty());
    ShardSummary summary = shards_[i]->summarise();
    for (const auto& packets : exchanges_[i].mail) summary.cost.traffic.in_flight += packets.size();
    pack(out, summary);
  }
  // A shard that has been summarised cannot advance.
  if (step == Step::summarise) exchanges_.clear();
  for (std::size_t i = 0; step == Step::collect && i < shards_.size(); ++i) {
    std::vector<Output> outputs;
    shards_[i]->collect(outputs);
    pack(out, outputs);
  }
  if (step == Step::collect) shards_.clear();
  return out.take();
}

void ShardGroup::open(ByteReader& request, const Monitor& monitor) {
  bounds_.resize(request.get_size());
  for (Vertex& bound : bounds_) bound = request.get(input_.graph().vertex_count());
  ByteReader::require(bounds_.size() >= 2 && bounds_.front() == 0 &&
                      bounds_.back() == input_.graph().vertex_count() &&
                      std::ranges::is_sorted(bounds_));
  first_ = request.get(bounds_.size() - 2);
  std::vector<std::unique_ptr<Shard>> shards(request.get(bounds_.size() - 1 - first_));
  parallel_for(shards.size(), options_.threads, [&](std::size_t i) {
    shards[i] = std::make_unique<Shard>(input_, bounds_, first_ + i, monitor);
  });
  shards_ = std::move(shards);
  exchanges_.assign(shards_.size(), {.mail = std::vector<std::vector<Event>>(bounds_.size() - 1)});
}

void ShardGroup::advance(ByteReader& request, ByteWriter& answer) {
  ByteReader::require(!exchanges_.empty());
  const Time width = options_.network->shortest_delay();
  const auto window = request.get<Window>(4 * time_horizon / width);
  std::uint64_t recent_work = 0;
  for (std::size_t i = 0; i < shards_.size(); ++i) {
    recent_work += exchanges_[i].handled;
    for (std::vector<Event>& packets : exchanges_[i].mail) {
      unpack_packets(request, input_.graph(), packets);
      for (const Event& packet : packets) {
        ByteReader::require(packet.time >= window * width && bounds_[first_ + i] <= packet.vertex &&
                            packet.vertex < bounds_[first_ + i + 1]);
      }
    }
  }
  // Starting threads for a window of a few events would take longer than the events do.
  const bool is_busy = window == 0 || recent_work >= options_.min_vertices_per_thread;
  parallel_for(shards_.size(), is_busy ? options_.threads : 1,
               [&](std::size_t i) { shards_[i]->advance(window, exchanges_[i]); });

  for (Exchange& exchange : exchanges_) {
    answer.put(exchange.next_window).put(exchange.unfinished).put(exchange.rounds);
    answer.put(exchange.failure ? 1 : 0);
    if (exchange.failure) answer.put_text(*exchange.failure);
    for (std::size_t shard = 0; shard < exchange.mail.size(); ++shard) {
      std::vector<Event> leaving;
      if (!is_here(shard)) leaving.swap(exchange.mail[shard]);
      pack(answer, leaving);
    }
  }
  for (std::size_t i = 0; i < shards_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      exchanges_[i].mail[first_ + j].swap(exchanges_[j].mail[first_ + i]);
    }
  }
}

}  // namespace locus
