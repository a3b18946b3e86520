#pragma once

#include "locus/actors/remote/packing.hpp"

// What a client asks of a worker. After the greeting, each request starts with its Order.

namespace locus {

enum class Order : std::uint8_t {
  /// What all later orders but `row` are about.
  brief,
  row,
  runs,
  shards,
  /// Samples that need no engine.
  samples,
  annealing,
  /// In place of a brief: one without the graph, and a part of the graph.
  part,
  /// From another worker of a split run.
  mail,
};
constexpr Order last_value(Order /*of*/) {
  return Order::mail;
}

/// The first request and its answer start with this. Its form is the same in every version.
inline std::string greeting(std::string_view version) {
  return fmt::format("locus {}\n", version);
}

/// What may differ between a run and its brief.
struct RunTerms {
  Engine engine = Engine::lockstep;
  std::uint64_t seed = 0;
  std::uint64_t network_seed = 0;
  std::uint32_t max_rounds = no_limit;
  std::optional<std::uint32_t> iterations;
  /// For the worker to check that it has arrived at the same.
  std::string protocol;

  bool operator==(const RunTerms&) const = default;
};

/// What follows an order of runs, shards or samples.
struct SampleRange {
  RunTerms terms;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

}  // namespace locus
