#include "locus/harness/inputs/port_settings.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <iterator>
#include <span>

#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/lifts.hpp"
#include "locus/models/readers/table_file.hpp"

namespace locus {
namespace {

/// Takes each vertex's neighbours in the order of its ports.
class PortRows {
 public:
  explicit PortRows(const Graph& graph)
      : graph_(graph), ports_(plain_numbering(graph)), is_given_(graph.vertex_count()) {}

  std::optional<Vertex> find(std::string_view name) const {
    if (const auto vertex = graph_.find_vertex(unguarded(name))) return vertex;
    if (const auto vertex = graph_.find_vertex(trim(name))) return vertex;
    // A column with gaps is often saved as 5.0 and so on.
    const auto number = to_number(trim(name));
    return number ? graph_.find_vertex(fmt::format("{}", *number)) : std::nullopt;
  }

  /// The vertex's name comes first. Throws an InputError.
  void add(std::span<const std::string> names) {
    const Vertex v = vertex(names[0]);
    if (is_given_[v]) throw InputError("vertex {} is given twice", in_quotes(names[0]));
    is_given_[v] = true;
    const std::span<Port> own = ports_at(graph_, v, ports_);
    std::ranges::fill(own, unnumbered);
    for (Port port = 0; port + 1 < names.size(); ++port) {
      const std::string& name = names[port + 1];
      const std::optional<Arc> arc = graph_.find_arc(v, vertex(name));
      if (!arc) throw InputError("{} is no neighbour of {}", in_quotes(name), in_quotes(names[0]));
      if (ports_[*arc] != unnumbered)
        throw InputError("vertex {} has {} twice", in_quotes(names[0]), in_quotes(name));
      ports_[*arc] = port;
    }
    if (const auto left = std::ranges::find(own, unnumbered); left != own.end()) {
      throw InputError("vertex {} lacks its neighbour {}", in_quotes(names[0]),
                       in_quotes(graph_.name(graph_.neighbours(v)[left - own.begin()])));
    }
  }

  Numbering take() { return std::move(ports_); }

 private:
  static constexpr Port unnumbered = ~Port{0};

  Vertex vertex(const std::string& name) const {
    if (const auto found = find(name)) return *found;
    throw InputError("the graph has no vertex {}", in_quotes(name));
  }

  const Graph& graph_;
  Numbering ports_;
  std::vector<bool> is_given_;
};

/// People also write "0: 1 2", and put all the neighbours in one cell.
std::vector<std::string> names_in(const TableRow& row, const PortRows& rows) {
  std::vector<std::string> names;
  for (std::string cell : row.cells) {
    if (rows.find(cell)) {
      names.push_back(cell);
      continue;
    }
    std::ranges::replace_if(
        cell, [](char c) { return std::string_view(":,;[]").find(c) != std::string_view::npos; },
        ' ');
    for (const std::string_view word : split(cell, ' ')) {
      if (!word.empty()) names.emplace_back(word);
    }
  }
  return names.empty() ? row.cells : names;
}

/// A header may call the columns 0, 1 or port0, port1.
void require_ports_in_order(const TextTable& table, const TableRow& header) {
  std::vector<std::uint64_t> numbers;
  for (const std::string_view cell : std::span(header.cells).subspan(1)) {
    if (const auto number = to_count(cell.substr(cell.find_last_not_of("0123456789") + 1)))
      numbers.push_back(*number);
  }
  if (!std::ranges::is_sorted(numbers))
    table.fail(header, "the columns must be in the order of the ports");
}

Numbering numbering_in(const TextTable& table, const Graph& graph) {
  PortRows rows(graph);
  bool has_rows = false;
  for (const TableRow& row : table.rows) {
    // Such a header has only the ports' numbers.
    if (row.cells[0].empty() && &row == table.rows.data()) {
      require_ports_in_order(table, row);
      continue;
    }
    if (row.cells[0].empty()) table.fail(row, "the row does not start with a vertex");
    const std::vector<std::string> names = names_in(row, rows);
    // A header's other cells may be the ports' numbers.
    const std::string first = lower_case(names[0]);
    const bool is_header = first == "vertex" || first == "node" || first == "name" ||
                           first == "id" || std::ranges::none_of(names, [&](const std::string& it) {
                             return rows.find(it).has_value();
                           });
    if (!has_rows && is_header && !rows.find(names[0])) {
      require_ports_in_order(table, row);
      continue;
    }
    try {
      rows.add(names);
      has_rows = true;
    } catch (const InputError& error) {
      table.fail(row, error.what());
    }
  }
  if (!has_rows) throw InputError("{}: no row starts with a vertex of the graph", table.source);
  return rows.take();
}

std::string source_of_graph(const Settings& settings) {
  return settings.has("graph") ? settings.entries().at("graph").values.back() : "";
}

/// For a lift, the table is about the graph that was lifted.
Numbering read_port_table(Settings& settings, const std::string& path, const Graph& graph) {
  const TextTable table = read_table(path, settings.environment.input);
  const std::string source = source_of_graph(settings);
  if (!base_of_lift(source)) return numbering_in(table, graph);
  const Vertex copies = copies_in_lift(source);
  if (graph.vertex_count() % copies != 0)
    settings.fail("ports", "the changes add vertices to the lift");
  GraphLabels labels;
  std::vector<Edge> edges;
  for (Vertex v = 0; v < graph.vertex_count(); v += copies) {
    labels.names.push_back(graph.name(v).substr(0, graph.name(v).rfind('_')));
    for (const Vertex u : graph.neighbours(v)) edges.push_back({v / copies, u / copies});
  }
  const Graph base(graph.vertex_count() / copies, edges, std::move(labels));
  Numbering below = numbering_in(table, base);
  Numbering ports;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (graph.degree(v) != base.degree(v / copies))
      settings.fail("ports", "the changes add edges to the lift");
    std::ranges::copy(ports_at(base, v / copies, below), std::back_inserter(ports));
  }
  return ports;
}

/// In a value of --ports-of, a backslash makes the next character part of a name.
std::string escaped(std::string_view name) {
  std::string text;
  for (const char c : name)
    text += (c == ',' || c == '=' || c == '\\' ? "\\" : "") + std::string(1, c);
  return text;
}

std::vector<std::string> names_in(std::string_view pair) {
  std::vector<std::string> names(1);
  for (std::size_t i = 0; i < pair.size(); ++i) {
    if (pair[i] == (names.size() == 1 ? '=' : ',')) {
      names.emplace_back();
    } else {
      names.back() += pair[pair[i] == '\\' && i + 1 < pair.size() ? ++i : i];
    }
  }
  if (names.size() == 1) throw InputError("{} is not VERTEX=NEIGHBOUR,...", in_quotes(pair));
  return names;
}

}  // namespace

std::optional<Vertex> copies_with_random_ports(const Settings& settings) {
  if (!settings.has("ports") || settings.entries().at("ports").values.back() != "random")
    return std::nullopt;
  return copies_in_lift(source_of_graph(settings));
}

Numbering read_ports(Settings& settings, const Graph& graph) {
  const std::string kind = settings.text("ports").value_or("sorted");
  if (kind != "sorted") {
    if (settings.has("ports-of")) settings.fail("ports-of", "--ports has numbered them");
    if (const auto copies = copies_with_random_ports(settings))
      return random_numbering(graph, read_seed(settings), *copies);
    if (kind != "-" && !settings.environment.input.exists(kind))
      settings.fail("ports", fmt::format("{} is not sorted, random or a file", in_quotes(kind)));
    return read_port_table(settings, kind, graph);
  }
  if (!settings.has("ports-of")) return {};
  PortRows rows(graph);
  for (const std::string& pair : settings.texts("ports-of")) {
    try {
      rows.add(names_in(pair));
    } catch (const InputError& error) {
      settings.fail("ports-of", error.what());
    }
  }
  return rows.take();
}

std::vector<std::string> ports_as_options(const Problem& problem) {
  const Graph& graph = *problem.graph;
  std::vector<std::string> rows;
  for (Vertex v = 0; v < graph.vertex_count() && !problem.arc_ports.empty(); ++v) {
    const PortTable table = problem.port_table(v);
    if (std::ranges::is_sorted(table, {}, &PortEnd::arc)) continue;
    std::vector<std::string> names;
    for (const PortEnd& end : table) names.push_back(escaped(graph.name(graph.head(end.arc))));
    rows.push_back(escaped(graph.name(v)) + '=' + join(names, ","));
  }
  return rows;
}

}  // namespace locus
