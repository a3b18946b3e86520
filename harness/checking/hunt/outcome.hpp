#pragma once

#include <string>

#include "locus/actors/core/run.hpp"

namespace locus {

/// How one run ended, as far as a search cares.
struct Outcome {
  enum class Kind : std::uint8_t { sound, invalid, blocked, round_limit, protocol_error };

  Kind kind = Kind::sound;
  RunStatus status = RunStatus::complete;
  /// In the words of `locus run`.
  std::string reason;
  Duration length{};
  std::uint32_t rounds = 0;
  bool is_overdue = false;
  /// Whether some operation was answered.
  bool has_responses = false;

  bool failed() const { return kind != Kind::sound; }
  bool is_endless() const {
    return status == RunStatus::round_limit || status == RunStatus::message_limit;
  }
  bool operator==(const Outcome&) const = default;
};

const char* name_of(Outcome::Kind kind);
/// What a failing run does, as in "breaks the invariant".
const char* verb_of(const Outcome& outcome);

/// Throws Refusal if the run's own budget ended it.
Outcome outcome_of(const RunResult& result, Style style);

}  // namespace locus
