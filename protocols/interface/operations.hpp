#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "locus/protocols/interface/checker.hpp"

namespace locus {

/// What a vertex was asked, and what it answered.
struct Operation {
  /// Where in a run it was invoked, or responded to.
  struct Point {
    /// The round, or in the event style the time.
    std::int64_t moment = 0;
    std::uint32_t turn = 0;
    /// How many invocations and responses the vertex had made before.
    std::uint64_t place = 0;
  };

  Vertex vertex = 0;
  std::uint64_t number = 0;
  std::string name;
  std::vector<Output> arguments;
  Point start;
  /// Without one, it may or may not have happened.
  std::optional<Output> result;
  Point end;
  /// For how long the turn of its response kept the vertex busy. That is part of its latency.
  std::int64_t overtime = 0;
};

/// As in "write(1)".
std::string call_in_words(const std::string& name, std::span<const Output> arguments);

/// What is wrong with a history.
struct Contradiction {
  std::string reason;
  /// The places in the history of the few operations that show it.
  std::vector<std::size_t> operations;
};

/// A Checker that may judge operations derives from this too.
class MayJudgeOperations {
 public:
  virtual ~MayJudgeOperations() = default;
  virtual bool judges_operations() const = 0;
  /// Throws Refusal if it cannot tell.
  virtual std::optional<Contradiction> judge(std::span<const Operation> history) const = 0;
};

/// Null unless it judges operations.
const MayJudgeOperations* operations_judge(const Checker* checker);

}  // namespace locus
