#pragma once

#include <cstdint>
#include <memory>

#include "locus/protocols/samplers/rules/local_model.hpp"
#include "locus/protocols/samplers/rules/schedules.hpp"
#include "locus/protocols/samplers/start.hpp"

namespace locus {

enum class ChainKind : std::uint8_t {
  luby_glauber,
  local_metropolis,
  lazy_metropolis,
  chromatic,
  glauber,
  async_metropolis,
  hogwild,
};

inline const char* name_of(ChainKind kind) {
  constexpr std::array names{"luby-glauber", "local-metropolis", "lazy-metropolis", "chromatic",
                             "glauber",      "async-metropolis", "hogwild"};
  return names.at(static_cast<std::size_t>(kind));
}

inline bool is_metropolis(ChainKind kind) {
  return kind == ChainKind::local_metropolis || kind == ChainKind::lazy_metropolis ||
         kind == ChainKind::async_metropolis;
}

/// Mistakes in LocalMetropolis on pairwise models, to learn from and to test `verify` with.
enum class Flaw : std::uint8_t {
  none,
  /// A vertex does not check its own value against the neighbour's proposal.
  no_third_filter,
  /// Each end of an edge flips a coin of its own.
  separate_coins,
};

constexpr std::uint32_t max_iterations = 1U << 31U;

/// A Markov chain on a model, with its start and its length. Its vertex form and its array forms
/// give the same states.
struct Chain {
  ChainKind kind = ChainKind::luby_glauber;
  std::shared_ptr<const LocalModel> model;
  std::uint32_t iterations = 0;
  std::shared_ptr<const Start> start = std::make_shared<Start>();
  /// For `lazy_metropolis`, the probability that a variable is active.
  double activity = 1;
  Flaw flaw = Flaw::none;
  /// For the array forms of `chromatic`.
  std::shared_ptr<const ColorClasses> classes;
};

}  // namespace locus
