#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/base/spec.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/models/graph/limits.hpp"

namespace locus {

struct GraphSpec : Spec {
  GraphLimits limits;
};

struct Generator {
  std::string_view name;
  /// As in "grid:RxC".
  std::string_view usage;
  std::string_view summary;
  /// Whether it takes `seed=`.
  bool random = false;
  Graph (*make)(const GraphSpec&, Monitor&) = nullptr;
};

const std::vector<Generator>& generators();

/// The generator that a text such as "torus:8x8" names, or null. Parameters are not checked.
const Generator* find_generator(std::string_view spec);

/// Throws an InputError for a bad spec, and a Refusal at once for a graph past the limits.
Graph generate_graph(std::string_view spec, Monitor& monitor = no_monitor(),
                     GraphLimits limits = {});

/// A line for each generator, for a command's help.
std::string generator_help();

}  // namespace locus
