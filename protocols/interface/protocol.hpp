#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "locus/protocols/interface/local.hpp"
#include "locus/protocols/interface/turn.hpp"

namespace locus {

/// A protocol broke at a vertex. The run ends as `protocol-error`.
struct ProtocolFailure : std::runtime_error {
  ProtocolFailure(Vertex where, const std::string& cause)
      : std::runtime_error(cause), vertex(where) {}
  Vertex vertex;
};

/// Call in a catch block: rethrows as a ProtocolFailure, unless it is one of Locus's own Errors.
[[noreturn]] void blame(Vertex vertex);

/// The state machines of the vertices in a RunSetup, for one run.
/// Different vertices may be called from different threads at once; one vertex never is.
class Program {
 public:
  virtual ~Program() = default;

  /// Round style: one step of each of several vertices.
  virtual void step(std::span<Round> rounds);
  /// Event style.
  virtual void react(const Stimulus& stimulus, Reaction& reaction);

  /// Replaces the vertex by a new one, which has only what the old one kept as stable.
  virtual void restart(Vertex vertex);

  /// A hint: no message has more bits. Engines then keep smaller inboxes.
  virtual std::optional<std::uint32_t> message_width() const { return std::nullopt; }
  /// A hint that the vertex is about to run.
  virtual void prefetch(Vertex /*vertex*/) const {}

  /// The vertex's present answer.
  virtual Output output(Vertex vertex) = 0;
  /// Appends the vertex's columns of the result: its output, unless it hosts several variables.
  virtual void collect(Vertex vertex, std::vector<Output>& row) { row.push_back(output(vertex)); }
  /// The vertex's state in words, for traces.
  virtual std::string describe(Vertex /*vertex*/) { return {}; }
};

/// A Program whose vertices may run sequential code derives from this too.
class SequentialProgram {
 public:
  virtual ~SequentialProgram() = default;
  /// As in "abd.py:12: await self.receive()". Empty if none of the vertex's code waits.
  virtual std::string waiting_line(Vertex vertex) = 0;
};

/// Empty for any other Program.
std::string waiting_line(Program& program, Vertex vertex);

enum class Style : std::uint8_t {
  rounds,
  /// A run is complete once nothing is left to happen.
  events,
  /// The same, but a vertex that has not halted by then is blocked.
  events_until_halt,
};

/// Whether an event-style vertex is blocked if it has not halted when all is quiet.
bool must_halt(Style style, const Problem& problem, Vertex vertex);

/// An algorithm with its options. Immutable, so that many runs can share it.
class Protocol {
 public:
  virtual ~Protocol() = default;

  virtual std::string name() const = 0;
  /// What runs it, if that is not this program, as in "Python 3.11.7".
  virtual std::string runtime() const { return {}; }
  virtual Style style() const { return Style::rounds; }
  virtual std::unique_ptr<Program> instantiate(const RunSetup& setup) const = 0;

  /// What a Byzantine vertex sends instead of `honest`: well-formed, but random. The default,
  /// random bits of the same length, suits every encoding with fields of fixed width.
  virtual Message forge(const Message& honest, Random& random) const;
  /// The same for a liar that changes more than numbers, and may draw on what it has `heard`.
  virtual Message lie(const Message& honest, std::span<const Message> /*heard*/,
                      Random& random) const {
    return forge(honest, random);
  }
  /// Whether a vertex can scramble its own state, as a `corrupt` fault asks it to.
  virtual bool is_corruptible() const { return false; }

  /// A message in words, for traces. The default gives its bits.
  virtual std::string describe(const Message& message) const;
  virtual std::string describe_timer(const Message& timer) const;
};

}  // namespace locus
