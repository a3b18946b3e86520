#include "locus/models/readers/graph_source.hpp"

#include <filesystem>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/models/readers/table_file.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {

Graph load_graph(const std::string& source, const GraphOptions& options, Monitor& monitor) {
  if (is_generator(source)) return generate_graph(source, monitor);
  return parse_graph(read_text(source, monitor), source_name(source), options, monitor);
}

Graph parse_graph(std::string text, std::string_view name, const GraphOptions&, Monitor&) {
  const TextTable table = parse_table(std::move(text), std::string(name));
  std::map<std::string, Vertex> numbers;
  GraphLabels labels;
  const auto vertex = [&](const std::string& id) {
    const auto [place, added] = numbers.emplace(id, numbers.size());
    if (added) labels.names.push_back(id);
    return place->second;
  };
  std::vector<Edge> edges;
  for (const TableRow& row : table.rows) {
    if (row.cells.size() < 2) table.fail(row, "an edge needs two ends");
    edges.push_back({vertex(row.cells[0]), vertex(row.cells[1])});
  }
  return {static_cast<Vertex>(numbers.size()), std::move(edges), std::move(labels)};
}

std::string find_graph_format(std::string_view name) {
  if (name != "edgelist") throw InputError("unknown format {}", in_quotes(name));
  return "edgelist";
}

bool is_generator(std::string_view source) {
  return find_generator(source) != nullptr;
}

bool is_random_generator(std::string_view source) {
  return is_generator(source) && find_generator(source)->random;
}

std::vector<std::string> graph_format_names() {
  return {"edgelist"};
}

}  // namespace locus
