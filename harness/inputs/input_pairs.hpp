#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "locus/harness/options/settings.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Both a name and an input may hold an equals sign, so there may be several ways to read a pair.
/// Each is a vertex, and the place of the sign after its name.
std::vector<std::pair<Vertex, std::size_t>> split_input(std::string_view pair, const Graph& graph);

/// Splits a sweep's KEY=VALUE where its rows will. For an input with several equals signs that
/// takes a graph, so it loads the sweep's until one has the vertex.
class PairSplitter {
 public:
  PairSplitter(const Settings& settings, const std::vector<Settings>& cases);

  /// The key and the value.
  std::pair<std::string_view, std::string_view> split(std::string_view option,
                                                      std::string_view pair);

 private:
  struct Source {
    Settings settings;
    std::optional<Graph> graph;
  };

  std::vector<Source> sources_;
};

}  // namespace locus
