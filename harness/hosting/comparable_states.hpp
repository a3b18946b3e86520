#pragma once

#include <optional>
#include <string>

#include "locus/models/graph/graph.hpp"

namespace locus {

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
};

/// A Program whose vertices can be compared, and started over one by one, derives from this too.
class ComparableStates {
 public:
  virtual ~ComparableStates() = default;

  /// Nothing if the program's language has no way to.
  virtual std::optional<StateDigest> digest(Vertex vertex) = 0;
  /// Makes it as it was before its first turn, or returns false if the language has no way to.
  virtual bool renew(Vertex vertex) = 0;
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
