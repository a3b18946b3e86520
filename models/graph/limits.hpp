#pragma once

#include <cstdint>
#include <string_view>

namespace locus {

constexpr std::uint64_t most_vertices = 50'000'000;
/// Counted as given, before repeated edges are merged.
constexpr std::uint64_t most_edges = 100'000'000;

/// Throws a Refusal that starts with `subject` if a graph of this size is past a limit.
/// The sizes are doubles so that callers can multiply without overflow.
void check_graph_size(std::string_view subject, double vertices, double edges);

}  // namespace locus
