#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

constexpr std::size_t most_sites = 2500;

/// Measured times between sites, in milliseconds.
struct LatencyMatrix {
  double& at(std::size_t from, std::size_t to) { return times[from * names.size() + to]; }
  double at(std::size_t from, std::size_t to) const { return times[from * names.size() + to]; }

  /// Without any in the file, numbers from 0.
  std::vector<std::string> names;
  /// Infinite for a gap.
  std::vector<double> times;
};

/// With or without names above and beside it. Throws an InputError that names `source`.
LatencyMatrix parse_latency_matrix(std::string_view text, const std::string& source);

}  // namespace locus
