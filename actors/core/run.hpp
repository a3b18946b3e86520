#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "locus/actors/core/load.hpp"
#include "locus/actors/core/time.hpp"
#include "locus/protocols/interface/checker.hpp"
#include "locus/protocols/interface/operations.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

class Network;
class TraceSink;
struct TurnLog;

enum class Engine : std::uint8_t { actors, simulated, lockstep };
enum class RunStatus : std::uint8_t {
  complete,
  blocked,
  round_limit,
  protocol_error,
  message_limit,
  /// An invariant was broken, or a condition has stayed false for too long.
  violated,
  /// The budget of real time ran out.
  out_of_time,
};

const char* name_of(Engine engine);
const char* name_of(RunStatus status);

constexpr std::uint32_t no_limit = std::numeric_limits<std::uint32_t>::max();

/// What ends a run that has not ended by itself.
struct RunLimits {
  /// The run is complete after this round, or at this time.
  std::uint32_t last_round = no_limit;
  Time end_time = never;
  /// More of the protocol's messages than this are its failure. Without it, only messages that
  /// multiply without end are.
  std::optional<std::uint64_t> max_messages;
  /// Real time.
  std::optional<Duration> budget;

  bool sets_end() const { return last_round != no_limit || end_time != never; }
  /// Whether these, and not the protocol, may have ended a complete run at RunResult::end.
  bool cuts_off(Moment end, Style style) const {
    return style == Style::rounds ? end >= last_round || end_time != never
                                  : end_time != never && end >= end_time;
  }
};

/// Who looks at a run, and how often.
struct Checking {
  const Checker* checker = nullptr;
  /// The time or the rounds between two measurements. With 0 there is one after each round, and in
  /// the event style only one at the end.
  Moment every = 0;
  bool keeps_series = false;
  /// For so long, or so many rounds, no condition may stay false while no fault is in force.
  Moment within = never;

  bool watches() const {
    return checker != nullptr && (checker->duties().watches() || within != never);
  }
};

struct RunOptions {
  Engine engine = Engine::lockstep;
  std::uint64_t seed = 0;
  std::uint64_t network_seed = 0;
  std::uint32_t sample = 0;
  unsigned threads = 1;
  /// Small graphs get fewer threads, since meeting after every round or window would cost more.
  Vertex min_vertices_per_thread = 4096;
  std::uint32_t max_rounds = no_limit;
  /// The longest message allowed, in bits.
  std::uint32_t congest = no_limit;
  RunLimits limits;
  /// Null stands for a faultless network with the engine's default delay. `lockstep` takes only its
  /// faults and changes by round.
  const Network* network = nullptr;
  /// Unused by `lockstep`, which has no events.
  TraceSink* trace = nullptr;
  TurnLog* turn_log = nullptr;
  /// Runs at the Byzantine vertices instead of the protocol.
  const Protocol* adversary = nullptr;
  Checking checking;
  /// Whether a vertex that must halt is blocked if it has crashed for good. A sample needs them
  /// all.
  bool needs_every_vertex = false;
  /// Where the graph is a part of a larger one: how much higher the numbers of the hosted vertices'
  /// arcs are there. The network's randomness follows those.
  Arc arc_offset = 0;
  /// Rules out the shortcuts that cannot follow a vertex which is busy. See NeedsTime.
  bool keeps_time = false;
};

/// What was sent. The protocol's share is what it handed over, and is the same on every engine.
struct Traffic {
  std::uint64_t protocol_messages = 0;
  std::uint64_t protocol_bits = 0;
  std::uint64_t largest_message = 0;
  /// Packets of the synchronizer and the link layer that carry no protocol message.
  std::uint64_t control_messages = 0;
  /// Those of the control messages that are the link layer's bare acknowledgements.
  std::uint64_t link_acknowledgements = 0;
  /// Every other bit that was sent: headers, checksums, control packets and retransmissions.
  std::uint64_t control_bits = 0;
  std::uint64_t retransmitted = 0;
  std::uint64_t corrupted = 0;
  /// Those of the dropped packets that found a queue full.
  std::uint64_t overflowed = 0;

  // Packets: sent + duplicated = delivered + dropped + in_flight.
  std::uint64_t sent = 0;
  std::uint64_t duplicated = 0;
  std::uint64_t delivered = 0;
  std::uint64_t dropped = 0;
  std::uint64_t in_flight = 0;

  void count_protocol_message(std::uint32_t bits) {
    ++protocol_messages;
    protocol_bits += bits;
    if (bits > largest_message) largest_message = bits;
  }
  Traffic& operator+=(const Traffic& more);
  bool operator==(const Traffic&) const = default;
};

struct RunCost {
  /// For an event-style protocol, the longest chain of messages and timers.
  std::uint32_t rounds = 0;
  Traffic traffic;
  /// When the last vertex finished. Only `simulated` has virtual time.
  Duration virtual_time{};
  MarkCounts marks{};

  /// Sums the counts, and keeps the longer of the rounds and of the times.
  RunCost& operator+=(const RunCost& more);
};

struct BlockedVertex {
  Vertex vertex = 0;
  /// In words, such as "round 3 from 7, 9".
  std::string waits_for;
};

/// The measures at one moment: seconds, or a round.
struct SeriesRow {
  double now = 0;
  Measures measures;
};

/// How a run's operations fared. Times are rounds in the round style.
struct OperationFigures {
  std::uint64_t invoked = 0;
  /// Of those that were answered.
  std::vector<Moment> latencies;
  /// How long the run took.
  Moment span = 0;
};

struct RunResult {
  RunStatus status = RunStatus::complete;
  /// Empty unless the run is complete, or has broken an invariant.
  std::vector<Output> outputs;
  RunCost cost;
  std::vector<BlockedVertex> blocked;
  /// Why the run is not complete.
  std::string error;
  /// The last round, or the time: `never` if nothing was left to happen.
  Moment end = 0;

  /// Whether the options' checker has seen the run. It then has left the rest.
  bool is_checked = false;
  Complaint complaint;
  /// The condition that has stayed false for too long, if that is why the run is `violated`.
  std::optional<std::string> overdue;
  /// Whether the conditions were put to any test: at the run's own end, or under `within`.
  bool has_tried_conditions = false;
  /// Only the last, unless the options ask for all.
  std::vector<SeriesRow> series;

  OperationFigures operations;
  /// If the complaint is about operations: the few that it names.
  std::vector<Operation> contradiction;
  Load load;
  Pace pace;
};

}  // namespace locus
