#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "locus/models/graph/graph.hpp"

namespace locus {

/// One random choice of a vertex.
struct Toss {
  std::uint32_t outcomes = 0;
  /// Empty if all are as likely.
  std::vector<double> probabilities;

  double probability_of(std::uint32_t fall) const {
    return probabilities.empty() ? 1.0 / outcomes : probabilities[fall];
  }
};

/// All rounds after `horizon` that are a multiple of `period` apart look alike to a protocol.
struct RoundPattern {
  std::uint32_t horizon = 0;
  /// 0 if there are no such rounds.
  std::uint32_t period = 1;
};

/// Stands for all that a vertex holds between two turns.
struct StateDigest {
  /// Equal for states that behave alike. Empty if this one cannot be read, as a generator cannot.
  std::string digest;
  /// Whether the vertex has taken up its random numbers.
  bool used_coins = false;
  /// Whether a vertex has read `now` or `round` in the event style, since the first digest.
  bool read_clock = false;
  /// Whether any vertex has read an identifier.
  bool read_ids = false;
  /// Where its coins are told how to fall: those of its last turn.
  std::vector<Toss> tosses;
  /// After watch_rounds: what all its vertices have made of their rounds.
  RoundPattern rounds;
};

/// A Program whose vertices can be compared, and started over one by one, derives from this too.
class ComparableStates {
 public:
  virtual ~ComparableStates() = default;

  /// Nothing if the program's language has no way to.
  virtual std::optional<StateDigest> digest(Vertex vertex) = 0;
  /// Makes it as it was before its first turn, or returns false if the language has no way to.
  virtual bool renew(Vertex vertex) = 0;
  /// These two are for Python alone. The first is for the vertex's next turn, or its renewal, and
  /// needs code that was loaded with UserCode::falls.
  virtual void give_falls(Vertex vertex, std::span<const std::uint32_t> falls) = 0;
  virtual void watch_rounds() = 0;
};

/// An Inspector that can tell what it remembers derives from this too.
class ComparableMemory {
 public:
  virtual ~ComparableMemory() = default;

  /// After it has seen a scene: equal for inspectors that will judge alike. Nothing if unknown.
  virtual std::optional<std::string> memory_digest() = 0;
  /// Before its first scene. Returns whether it will be able to tell that it uses the time.
  virtual bool watch_clock() = 0;
  virtual bool has_read_clock() const = 0;
};

}  // namespace locus
