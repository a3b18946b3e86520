#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/actors/faults/schedule.hpp"

namespace locus {

/// How a kind of fault may be timed.
struct Timing {
  /// With `at` in the round style too: the network hides it, or it does not wait for a step.
  bool timed_in_rounds = false;
  bool by_round = true;
  /// Whether it takes `for`.
  bool lasts = true;
  /// Whether, in the round style, it is by round when its table says neither `at` nor `round`.
  bool prefers_rounds = true;
};

/// The keys of a `[[fault]]` table. A fault names each of its keys to this once, which serves to
/// read it, to write it, to put it in words and to list what a table may hold.
class FaultKeys {
 public:
  virtual ~FaultKeys() = default;

  /// `at` or `round`, and `for`.
  virtual void when(When& value, Timing timing) = 0;
  virtual void vertex(const char* key, Vertex& value) = 0;
  /// `from` and `to`: two vertices of which one can send to the other.
  virtual void link(Vertex& from, Vertex& to) = 0;
  /// A list that must be given.
  virtual void vertices(const char* key, std::vector<Vertex>& value) = 0;
  /// A list, empty by default, of vertices to which `sender` can send.
  virtual void receivers(const char* key, Vertex sender, std::vector<Vertex>& value) = 0;
  /// False by default.
  virtual void flag(const char* key, bool& value) = 0;
  /// From `least` to `most`. It must be given unless it has a `usual` value.
  virtual void number(const char* key, double& value, double least, double most,
                      std::optional<double> usual = std::nullopt) = 0;
  /// Zero by default, and it may be negative.
  virtual void time(const char* key, Duration& value) = 0;
  /// The value's place among the `names`.
  virtual void choice(const char* key, std::size_t& value, const std::vector<std::string>& names,
                      std::size_t usual) = 0;
  /// Any text, if it is given.
  virtual void text(const char* key, std::optional<std::string>& value) = 0;
  /// JSON text, which must be given, and the message that it stands for.
  virtual void message(const char* key, std::string& text, Message& value) = 0;

  /// Where a fault is being read, refuses it unless the condition holds.
  virtual void require(bool /*condition*/, const char* /*key*/, const char* /*otherwise*/) {}
  /// The protocol that a fault is being read for, if any.
  virtual const Protocol* protocol() const { return nullptr; }
  virtual bool reaches_all() const { return true; }
};

}  // namespace locus
