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

/// Throws a Refusal that starts with `subject` if a graph of this size is past a limit.
/// The sizes are doubles so that callers can multiply without overflow.
void check_graph_size(std::string_view subject, double vertices, double edges);

/// Lowers the limits on this thread for as long as it lives.
class TighterGraphLimits {
 public:
  TighterGraphLimits(std::uint64_t vertices, std::uint64_t edges);
  TighterGraphLimits(const TighterGraphLimits&) = delete;
  TighterGraphLimits& operator=(const TighterGraphLimits&) = delete;
  ~TighterGraphLimits();

 private:
  std::uint64_t outer_vertices_;
  std::uint64_t outer_edges_;
};

}  // namespace locus
