#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/protocols/interface/protocol.hpp"

namespace locus {

struct RunResult;

/// Tells the copies of one message from those of others between the same two vertices.
struct Ticket {
  Vertex peer = 0;
  std::uint32_t number = 0;
  bool is_direct = false;
  bool is_sequenced = false;

  auto operator<=>(const Ticket&) const = default;
};

/// What made an event-style vertex take a step.
struct Cause {
  Stimulus::Kind kind = Stimulus::Kind::start;
  /// A message's sender, or the other end of a link.
  Vertex peer = 0;
  /// The sender's turn that sent the message, or the vertex's own that set the timer.
  std::uint32_t turn = 0;
  /// The message or the timer.
  std::string words;
  Ticket ticket;
};

/// What a protocol handed over in one step of a round. The packets do not tell that, since a
/// message for a neighbour that has halted never sets off.
struct StepLoad {
  std::uint32_t messages = 0;
  std::uint32_t bits = 0;
};

/// One thing that happened at a vertex.
struct TraceEvent {
  enum class Kind : std::uint8_t {
    /// The protocol ran: a round's step, or a reaction.
    step,
    /// A packet set off for `peer`. Its fate is decided now, and recorded here.
    packet,
    crash,
    recovery,
    stop,
    join,
    leave,
    /// It starts afresh.
    amnesia,
    corrupt,
    /// The adversary runs there from now on.
    takeover,
    // These concern the link to `peer`.
    link_up,
    link_down,
    /// A fault by round has lost the `payload`.
    omit,
    /// A packet from `peer` has found the downlink's queue full.
    overflow,
    /// A message of a `turn` that took time sets off, with these `tickets`. CauseTracker keeps it.
    release,
  };
  enum class Fate : std::uint8_t { delivered, lost, cut, receiver_down };

  Kind kind = Kind::step;
  Duration time{};
  Vertex vertex = 0;
  /// The step's number, or the step whose message or signal the packet carries. For an event-style
  /// protocol, the length of the chain of messages and timers that led to it.
  std::uint32_t round = 0;

  // For a step.
  Output value;
  std::string state;
  /// Where its sequential code then waits.
  std::string waiting_line;
  std::vector<MarkRecord> marks;
  std::vector<OperationEvent> operations;
  bool halted = false;
  StepLoad load;
  /// How long it is until the turn is over.
  Duration busy{};
  /// In the event style: how many steps the vertex has taken before, and why it takes this one.
  std::uint32_t turn = 0;
  std::optional<Cause> cause;
  /// Under which tickets its messages may arrive.
  std::vector<Ticket> tickets;

  // For a packet.
  Vertex peer = 0;
  /// "data" for a protocol's message, else what the control packet says.
  const char* label = "";
  /// The protocol's message in words.
  std::string payload;
  std::uint32_t payload_bits = 0;
  std::uint32_t bits = 0;
  /// When it arrives, or would have.
  Duration arrival{};
  Fate fate = Fate::delivered;
  bool retransmission = false;
  bool duplicate = false;
  bool corrupted = false;
  /// It is lost because the queue of its uplink or its link is full.
  bool overflowed = false;
  /// It goes to an identifier, not along a link.
  bool addressed = false;
};

const char* name_of(TraceEvent::Kind kind);
const char* name_of(TraceEvent::Fate fate);
const char* name_of(Mark mark);

/// Receives a run's events, one call at a time. On `simulated` they come in order of time, then of
/// vertex, whatever the number of threads. It may throw to end the run.
class TraceSink {
 public:
  virtual ~TraceSink() = default;

  virtual void begin(std::uint32_t /*sample*/) {}
  virtual void record(const TraceEvent& event) = 0;
  virtual void end(const RunResult& /*result*/) {}
};

}  // namespace locus
