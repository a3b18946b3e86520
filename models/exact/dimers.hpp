#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// The weighted perfect matchings of a planar graph. Their sum Z is the Pfaffian of Kasteleyn's
/// matrix K, and the edge uv is in the share K(v, u)·K⁻¹(u, v) of them.
///
/// The terms of a Pfaffian cancel, so all is computed twice, with different rounding, and again
/// with longer numbers until the two agree. What runs throws a Refusal if that does not fit the
/// options. Any number of threads may share one.
struct PlanarDimers {
  Graph graph;
  /// By edge.
  std::vector<double> log_weights;
  /// By arc, whether its entry is the positive one.
  std::vector<bool> is_forward;

  /// Why not even ordinary numbers fit, in one line. Empty if they do.
  static std::string obstacle(double vertices, const EliminationOptions& options);

  /// log_zero if there is no perfect matching.
  double log_z(const EliminationOptions& options, Monitor& monitor) const;
  /// The number of perfect matchings, given its logarithm. Nothing if that would take long.
  std::optional<std::string> digits(double log_count, const EliminationOptions& options,
                                    Monitor& monitor) const;
  /// By edge, whether it is in. There must be a perfect matching.
  std::vector<bool> sample(std::uint64_t seed, std::uint32_t index,
                           const EliminationOptions& options, Monitor& monitor) const;
};

}  // namespace locus
