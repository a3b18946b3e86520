#include "locus/harness/inputs/input_pairs.hpp"

#include <string>

#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

std::vector<std::pair<Vertex, std::size_t>> split_input(std::string_view pair, const Graph& graph) {
  std::vector<std::pair<Vertex, std::size_t>> readings;
  for (auto sign = pair.find('='); sign != std::string_view::npos;
       sign = pair.find('=', sign + 1)) {
    // A name may have blanks of its own.
    std::optional<Vertex> vertex = graph.find_vertex(pair.substr(0, sign));
    if (!vertex) vertex = graph.find_vertex(trim(pair.substr(0, sign)));
    if (vertex) readings.emplace_back(*vertex, sign);
  }
  return readings;
}

PairSplitter::PairSplitter(const Settings& settings, const std::vector<Settings>& cases) {
  for (Settings one : cases.empty() ? std::vector<Settings>(1) : cases) {
    one.inherit(settings);
    const std::string option = one.has("graph") ? "graph" : "changes";
    const std::vector<std::string> formats = one.texts("format");
    for (const std::string& value : one.texts(option)) {
      Settings source;
      source.set(option, value);
      if (!formats.empty()) source.set("format", formats[0]);
      // Standard input can be read only once.
      if (value != "-") sources_.push_back({std::move(source), std::nullopt});
    }
  }
}

std::pair<std::string_view, std::string_view> PairSplitter::split(std::string_view option,
                                                                  std::string_view pair) {
  const std::pair usual(key_of_pair(option, pair), value_of_pair(option, pair));
  if (option != "input" || usual.first.find('=') == std::string_view::npos) return usual;
  for (auto& [settings, graph] : sources_) {
    try {
      Report ignored;
      if (!graph) graph = read_graph(settings, ignored, no_monitor());
      const auto readings = split_input(pair, *graph);
      if (readings.size() != 1) continue;
      const std::size_t sign = readings[0].second;
      return {trim(pair.substr(0, sign)), pair.substr(sign + 1)};
    } catch (const Error&) {
      // The rows on this graph will say what is wrong with it.
      continue;
    }
  }
  return usual;
}

}  // namespace locus
