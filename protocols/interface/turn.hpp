#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "locus/models/base/random.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/protocols/interface/message.hpp"
#include "locus/protocols/interface/output.hpp"
#include "locus/protocols/interface/ports.hpp"

namespace locus {

/// Things worth showing and counting that a protocol's messages do not tell.
enum class Mark : std::uint8_t {
  winner,                 ///< It was chosen to move.
  proposal,               ///< The detail is the proposed value.
  accepted,               ///< The proposal was taken.
  failed_check,           ///< The detail is the port of the edge that said no.
  undefined_conditional,  ///< No value was possible, so it kept its own.
};
constexpr std::size_t mark_kinds = 5;
using MarkCounts = std::array<std::uint64_t, mark_kinds>;

struct MarkRecord {
  Mark mark = Mark::winner;
  std::uint32_t detail = 0;
};

/// A vertex begins an operation, or responds to it.
struct OperationEvent {
  Vertex vertex = 0;
  /// The round, or in the event style how many turns the vertex has taken before.
  std::uint32_t turn = 0;
  /// By which the vertex knows the operation.
  std::uint64_t number = 0;
  /// A response has these two only in a trace.
  std::string name;
  std::vector<Output> arguments;
  /// Set in a response.
  std::optional<Output> result;

  bool operator==(const OperationEvent&) const = default;
};

/// Where an engine collects marks and operations. It keeps each mark only while tracing.
struct MarkLog {
  MarkCounts counts{};
  bool keeps_records = false;
  std::vector<MarkRecord> records;
  std::vector<OperationEvent> operations;
  /// The nanoseconds of Turn::busy that the engine has yet to take.
  std::uint64_t busy = 0;
};

using Duration = std::chrono::nanoseconds;

/// What wakes a vertex of an event-style protocol. The kinds from `link_up` on reach the round
/// style.
struct Stimulus {
  enum class Kind : std::uint8_t {
    start,
    message,
    timer,
    recovery,
    receive,  ///< A message that was sent to the vertex's identifier.
    link_up,
    link_down,
    corrupt,
    noise,  ///< Only in rounds; see Round::noise.
  };
  Kind kind = Kind::start;
  Port port = 0;
  /// The identifier of an addressed message's sender.
  std::uint64_t sender = 0;
  /// The message, or the timer.
  Message message;
};

const char* name_of(Stimulus::Kind kind);

/// A message to or from an identifier.
struct Addressed {
  std::uint64_t id = 0;
  Message message;
  /// For engines: who has that identifier.
  Vertex vertex = 0;
};

struct RunSetup;

/// For engines and adapters: the parts of a turn that few runs have.
struct TurnExtras {
  /// Set under `--reach all`, to look identifiers up.
  const RunSetup* reach = nullptr;
  std::span<const Addressed> received;
  std::vector<Addressed> sent;
  /// Set on a network that changes.
  const PortTable* ports = nullptr;
  /// What a round-style vertex is told before its step.
  std::span<const Stimulus> notices;
};

/// What a vertex can do whenever it runs, in either style of protocol.
class Turn {
 public:
  /// How many ports it has. On a network that changes some may be down, and lose what is sent.
  Port degree() const { return degree_; }
  bool is_up(Port port) const {
    return extras_ == nullptr || extras_->ports == nullptr || extras_->ports->at(port).up;
  }

  /// Under `--reach all`: sends to any vertex. In rounds, once for each identifier.
  void send_to(std::uint64_t id, Message message);

  /// Fresh randomness for this turn.
  Random& random() {
    if (!random_) random_ = stream_.at(step_);
    return *random_;
  }
  /// The vertex's whole stream, for protocols that number their own steps instead.
  const RandomStream& stream() const { return stream_; }

  /// This turn is the vertex's last. What it sends in this turn is still delivered.
  void halt() { halted_ = true; }
  bool halted() const { return halted_; }

  /// The turn takes so much longer. What it sends leaves when it is over, and other turns wait.
  void busy(Duration length);

  void mark(Mark mark, std::uint32_t detail = 0) {
    ++marks_->counts[static_cast<std::size_t>(mark)];
    if (marks_->keeps_records) marks_->records.push_back({mark, detail});
  }

  /// Begins an operation, such as a client's read. Returns the number by which to respond to it.
  std::uint64_t invoke(std::string name, std::vector<Output> arguments = {});
  /// Ends one of this vertex's operations.
  void respond(std::uint64_t operation, Output result = {});
  /// For adapters, whose vertices number their operations themselves.
  void invoke_as(std::uint64_t operation, std::string name, std::vector<Output> arguments);

  /// For engines and adapters: whose turn it is, and where its marks go.
  Vertex index() const { return stream_.variable; }
  MarkLog& marks() const { return *marks_; }
  TurnExtras* extras() const { return extras_; }
  void attach(TurnExtras& extras) { extras_ = &extras; }

 protected:
  Turn(const RandomStream& stream, std::uint32_t step, Port degree, MarkLog& marks)
      : stream_(stream), step_(step), degree_(degree), marks_(&marks) {}

  std::uint32_t step() const { return step_; }
  [[noreturn]] void refuse_port(Port port) const;

 private:
  RandomStream stream_;
  std::uint32_t step_;
  Port degree_;
  MarkLog* marks_;
  TurnExtras* extras_ = nullptr;
  bool halted_ = false;
  std::optional<Random> random_;
};

/// One step of a round-style protocol. Step 0 has an empty inbox; step t sees what was sent in
/// step t − 1. A run has taken t rounds if its last vertex halted in step t.
class Round : public Turn {
 public:
  /// `outbox` starts with no messages, and has a place for each port as `inbox` does.
  Round(const RandomStream& stream, std::uint32_t number, std::span<const Message> inbox,
        Message* outbox, MarkLog& marks)
      : Turn(stream, number, static_cast<Port>(inbox.size()), marks),
        inbox_(inbox.data()),
        outbox_(outbox) {}

  std::uint32_t number() const { return step(); }
  /// By port. A neighbour that was silent or has halted leaves an absent message.
  std::span<const Message> inbox() const { return {inbox_, degree()}; }

  /// What was sent to its identifier in the last round, in order of the senders' identifiers.
  std::span<const Addressed> received() const {
    return extras() == nullptr ? std::span<const Addressed>() : extras()->received;
  }

  /// Under `--medium radio:cd` or `beep`: whether it was silent in the last round, and some
  /// neighbour was not.
  bool noise() const;

  /// At most one message for each port and round.
  void send(Port port, Message message) {
    if (port >= degree() || outbox_[port]) refuse_port(port);
    outbox_[port] = std::move(message);
  }
  void broadcast(const Message& message) {
    for (Message& place : outbox()) {
      if (place) refuse_port(static_cast<Port>(&place - outbox_));
      std::construct_at(&place, message);
    }
  }

  /// Skips its steps until a message comes or `round` begins, whichever is first. A change of its
  /// links or a fault that alters its state wakes it too. Each step that runs must ask again.
  void sleep_until(std::uint32_t round) { wake_round_ = round; }
  /// The same, with no round to wake in.
  void sleep() { sleep_until(no_round); }
  static constexpr std::uint32_t no_round = ~std::uint32_t{0};

  /// For engines and adapters.
  std::span<Message> outbox() const { return {outbox_, degree()}; }
  std::uint32_t wake_round() const { return wake_round_; }

 private:
  std::uint32_t wake_round_ = 0;
  const Message* inbox_;
  Message* outbox_;
};

/// What a vertex of an event-style protocol does in answer to one stimulus.
class Reaction : public Turn {
 public:
  struct Sent {
    Port port;
    Message message;
  };
  struct Timer {
    Duration delay;
    Message value;

    bool operator==(const Timer&) const = default;
  };

  /// `turn` counts the vertex's earlier reactions.
  Reaction(const RandomStream& stream, std::uint32_t turn, Port degree, MarkLog& marks,
           Duration now = {}, std::uint32_t round = 0)
      : Turn(stream, turn, degree, marks), now_(now), round_(round) {}

  /// The time since the run started, by the vertex's own clock.
  Duration now() const { return now_; }
  /// The length of the longest chain of messages and timers that has led here.
  std::uint32_t round() const { return round_; }

  void send(Port port, Message message);
  void broadcast(const Message& message);
  /// Calls on_timer with the value after `delay`, unless the vertex crashes or halts first.
  void set_timer(Duration delay, Message value);
  void set_timer(Duration delay, std::uint32_t id = 0) { set_timer(delay, Message().put(id, 32)); }
  /// Removes every pending timer with this value.
  void cancel_timer(const Message& value);
  void cancel_timer(std::uint32_t id = 0) { cancel_timer(Message().put(id, 32)); }

  std::uint32_t turn() const { return step(); }
  std::vector<Sent>& sent() { return sent_; }
  std::vector<Timer>& timers() { return timers_; }
  /// These apply to the timers of earlier turns.
  std::vector<Message>& cancelled() { return cancelled_; }

 private:
  Duration now_;
  std::uint32_t round_;
  std::vector<Sent> sent_;
  std::vector<Timer> timers_;
  std::vector<Message> cancelled_;
};

}  // namespace locus
