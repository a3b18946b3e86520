#pragma once

#include <cstdint>
#include <string_view>

namespace locus {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// A fuzzer should reach the limits, and not spend its time on huge graphs below them.
constexpr std::uint64_t most_vertices = 2'000;
#else
constexpr std::uint64_t most_vertices = 50'000'000;
#endif
/// Counted as given, before repeated edges are merged.
constexpr std::uint64_t most_edges = 2 * most_vertices;

struct GraphLimits {
  std::uint64_t vertices = most_vertices;
  std::uint64_t edges = most_edges;

  /// Throws a Refusal that starts with `subject` if a graph of this size is past a limit.
  /// The sizes are doubles so that callers can multiply without overflow.
  void check(std::string_view subject, double vertex_count, double edge_count) const;
};

}  // namespace locus
