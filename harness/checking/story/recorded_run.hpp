#pragma once

#include <map>
#include <set>

#include "locus/actors/core/trace.hpp"
#include "locus/actors/core/turn_record.hpp"
#include "locus/harness/runs/scenario.hpp"

namespace locus {

/// A run with its steps, joined to what its trace says of them. Steps are known by their places
/// in the log, where a cause comes before its effect.
class RecordedRun final : private TraceSink {
 public:
  /// Gives up after `most_steps`, and then has no result.
  RecordedRun(const Scenario& request, const Protocol& protocol, std::size_t most_steps,
              const Monitor& monitor);

  const Scenario& request() const { return request_; }
  bool in_rounds() const { return protocol_.style() == Style::rounds; }
  const Protocol& protocol() const { return protocol_; }
  const std::optional<RunResult>& result() const { return result_; }
  const TurnLog& log() const { return log_; }
  const LoggedTurn& step(std::size_t place) const { return log_.turns[place]; }
  /// In order, without those of rounds past the one in which the run failed.
  const std::vector<std::size_t>& steps_of(Vertex v) const { return steps_of_[v]; }
  std::optional<std::size_t> step_before(std::size_t place) const;
  /// Null for a step in which the protocol broke.
  const TraceEvent* traced(std::size_t place) const;
  /// The step that sent one of a step's messages. None if it was forged on the way.
  std::optional<std::size_t> source(std::size_t place, const PeerMessage& received) const;
  /// Event style: whether an earlier step had the same packet.
  bool is_second_copy(std::size_t place) const;
  /// The packets and omissions whose messages never arrived.
  const std::vector<TraceEvent>& losses() const { return losses_; }

 private:
  void record(const TraceEvent& event) override;
  void note_packet(const TraceEvent& packet);

  const Scenario& request_;
  const Protocol& protocol_;
  TurnLog log_;
  std::optional<RunResult> result_;
  std::vector<std::vector<std::size_t>> steps_of_;
  std::map<std::pair<Vertex, std::uint32_t>, TraceEvent> traced_;
  std::vector<TraceEvent> losses_;
  std::set<std::pair<Vertex, Ticket>> arrived_;
  std::set<std::pair<Vertex, std::uint32_t>> second_copies_;
};

}  // namespace locus
