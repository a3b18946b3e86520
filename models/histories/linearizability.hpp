#pragma once

#include <optional>
#include <span>

#include "locus/models/histories/verdict.hpp"

namespace locus::histories {

/// An operation on one object.
struct TimedOperation {
  static constexpr std::int64_t nothing = -2;

  /// In a lineage: the object's first state, and an operation that there is not.
  static constexpr std::size_t beginning = ~std::size_t{0};
  static constexpr std::size_t phantom = beginning - 1;

  /// Its id is its place in the history. One whose outcome is unknown has no end.
  Call call;
  /// Of two operations that meet at an instant, one precedes the other only if they are one
  /// client's, and these places say so.
  std::uint32_t client = 0;
  std::uint64_t start_place = 0;
  std::uint64_t end_place = 0;
  /// With its result, it changes no state.
  bool only_looks = false;
  /// It can happen in any state, and its result says nothing.
  bool is_blind = false;
  /// Where its result can have come about in just one way: the last few that changed the state
  /// before it, in order. That spares the search nearly all of its guesses.
  std::span<const std::size_t> lineage;
  /// Equal for operations that ask the same of the object.
  std::uint64_t request = 0;
  /// For explanations: numbers for the value that it saw, and the one that it stored.
  std::int64_t saw = nothing;
  std::int64_t wrote = nothing;
};

/// An object that takes one operation at a time. It numbers its states as it likes.
class Specification {
 public:
  using State = std::int64_t;

  virtual ~Specification() = default;
  virtual State first_state() const { return 0; }
  /// Nothing if the operation with this id cannot happen there, or if it `minds_result` and would
  /// have another.
  virtual std::optional<State> after(State state, std::size_t id, bool minds_result) = 0;
};

/// Whether some order of the operations fits both their times and the specification. The problem
/// is NP-complete, so the verdict has a doubt once the search has spent its `effort`, of which a
/// unit is about four bytes and a few nanoseconds. It may search twice, and then explain.
Verdict check_linearizable(std::span<const TimedOperation> history, Specification& specification,
                           std::uint64_t effort);

}  // namespace locus::histories
