#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "locus/models/base/random.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/protocols/interface/message.hpp"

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

/// Where an engine collects marks. It keeps each one only while tracing.
struct MarkLog {
  MarkCounts counts{};
  bool keeps_records = false;
  std::vector<MarkRecord> records;
};

/// What a vertex can do whenever it runs, in either style of protocol.
class Turn {
 public:
  Port degree() const { return degree_; }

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

  void mark(Mark mark, std::uint32_t detail = 0) {
    ++marks_->counts[static_cast<std::size_t>(mark)];
    if (marks_->keeps_records) marks_->records.push_back({mark, detail});
  }

  /// For engines and adapters: whose turn it is, and where its marks go.
  Vertex index() const { return stream_.variable; }
  MarkLog& marks() const { return *marks_; }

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

  std::span<Message> outbox() const { return {outbox_, degree()}; }

 private:
  const Message* inbox_;
  Message* outbox_;
};

using Duration = std::chrono::nanoseconds;

/// What wakes a vertex of an event-style protocol.
struct Stimulus {
  enum class Kind : std::uint8_t { start, message, timer, recovery };
  Kind kind = Kind::start;
  Port port = 0;
  std::uint32_t timer = 0;
  Message message;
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
    std::uint32_t id;
  };

  /// `turn` counts the vertex's earlier reactions.
  Reaction(const RandomStream& stream, std::uint32_t turn, Port degree, MarkLog& marks)
      : Turn(stream, turn, degree, marks) {}

  void send(Port port, Message message);
  void broadcast(const Message& message);
  /// Calls on_timer(id) after `delay`, unless the vertex crashes or halts first.
  void set_timer(Duration delay, std::uint32_t id = 0);

  std::uint32_t turn() const { return step(); }
  std::vector<Sent>& sent() { return sent_; }
  const std::vector<Timer>& timers() const { return timers_; }

 private:
  std::vector<Sent> sent_;
  std::vector<Timer> timers_;
};

}  // namespace locus
