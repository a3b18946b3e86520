#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "locus/actors/core/trace.hpp"
#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/options.hpp"

namespace locus {

// What a browser animates smoothly, and what keeps a report small enough to send.
constexpr Vertex most_drawn_vertices = 2'000;
constexpr std::uint32_t most_drawn_edges = 20'000;
constexpr std::size_t most_recorded_events = 400'000;
constexpr std::uint32_t most_plotted_rounds = 5'000;

/// A sentence for the page, if the graph is too large to draw.
std::optional<std::string> why_not_drawn(const Graph& graph);

/// What was sent in one round.
struct RoundTraffic {
  std::uint64_t protocol_messages = 0;
  std::uint64_t control_messages = 0;
  std::uint64_t retransmitted = 0;
  std::uint64_t protocol_bits = 0;
  std::uint64_t control_bits = 0;
};

/// Turns one run into two parts of a page: its traffic by round and, if the graph is small enough
/// to draw, its first events.
class Recorder : public TraceSink {
 public:
  using Publish = std::function<void(std::string_view key, std::string_view json)>;

  Recorder(const Protocol& protocol, const Problem& problem, NetworkOptions network,
           Publish publish);
  /// For record_real_run(). Faults strike the `nodes` alone.
  Recorder(const Graph& graph, const Graph& nodes, NetworkOptions network, Publish publish);

  void record(const TraceEvent& event) override;
  void end(const RunResult& result) override;

  /// Publishes a run in real time, which has no rounds. There must be some events.
  void record_real_run(std::span<const TraceEvent> events, bool is_whole);

  /// If the run turns out long, its start is published ahead of the rest.
  void promise_preview() { owes_preview_ = true; }

  /// Records a run of its own, for one that cannot be watched, and stops when it has seen enough.
  void rerun(const Protocol& protocol, const Problem& problem, RunOptions options,
             Monitor& monitor);

 private:
  RoundTraffic& traffic_in(std::uint32_t round);
  void count(const TraceEvent& event);
  void keep(const TraceEvent& event);
  /// The place of a text in the table of texts, cut to a length that a page can show.
  std::size_t text_index(std::string_view text);
  std::string recording(std::optional<Duration> cut_at) const;
  void publish(bool whole);

  Publish publish_;
  const Graph& graph_;
  const Graph& struck_;
  NetworkOptions network_;
  std::string_view style_;
  bool animated_;
  bool reaches_all_ = false;
  bool is_rerun_ = false;
  bool is_real_ = false;
  std::vector<RoundTraffic> rounds_;
  RoundTraffic unplotted_;
  bool has_later_rounds_ = false;
  /// By vertex, the round of its latest step.
  std::vector<std::optional<std::uint32_t>> latest_step_;
  bool owes_preview_ = false;
  /// Of the events that were kept.
  Duration last_time_{};
  std::uint32_t last_round_ = 0;
  std::size_t events_ = 0;
  /// The time of the first event that was not kept.
  std::optional<Duration> cut_at_;
  std::string steps_;
  std::string causes_;
  std::string packets_;
  std::string overflows_;
  std::string operations_;
  std::unordered_map<std::string, std::size_t> text_indices_;
  std::vector<std::string_view> texts_;
  std::size_t text_bytes_ = 0;
};

}  // namespace locus
