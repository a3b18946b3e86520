#include "locus/models/formats/graph_source.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/format_readers.hpp"
#include "locus/models/formats/other_formats.hpp"
#include "locus/models/formats/recognition.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/models/graph/lifts.hpp"

namespace locus {
namespace {

struct Format {
  std::string name;
  /// Besides the name.
  std::vector<std::string> extensions;
  Graph (*read)(GraphText&);
};

const std::vector<Format>& formats() {
  static const std::vector<Format> all{
      {"edgelist", {"txt", "edges", "edge-list"}, read_edge_table},
      {"csv", {}, read_edge_table},
      {"tsv", {}, read_edge_table},
      {"dimacs", {"col", "clq"}, read_dimacs},
      {"gml", {}, read_gml},
      {"graphml", {}, read_graphml},
      {"dot", {"gv"}, read_dot},
      {"json", {"node-link"}, read_node_link},
      {"mtx", {"matrix-market"}, read_matrix_market},
      {"metis", {"graph"}, read_metis},
      {"adjlist", {"adjacency-list"}, read_adjacency_list},
      {"matrix", {"adjacency-matrix"}, read_adjacency_matrix},
      {"graph6", {"g6"}, read_graph6},
  };
  return all;
}

const Format* format_called(std::string_view name) {
  const std::string word = lower_case(trim(name));
  const auto found = std::ranges::find_if(formats(), [&](const Format& format) {
    return format.name == word || std::ranges::count(format.extensions, word) > 0;
  });
  return found == formats().end() ? nullptr : &*found;
}

const Format& choose_format(GraphText& input, std::string_view name, const GraphOptions& options) {
  if (!options.format.empty()) return *format_called(find_graph_format(options.format));
  const std::size_t dot = name.rfind('.');
  const std::string extension = dot == name.npos ? "" : lower_case(name.substr(dot + 1));
  refuse_by_extension(input, extension);
  const Format* format = format_called(extension);
  // Any format may be saved as .txt, and most would pass for a wrong list of edges.
  if (format != nullptr && format->read != read_edge_table) return *format;
  return *format_called(recognise_format(input));
}

/// A source that starts so spells the graph out, which lets a scenario hold one of a file of many.
constexpr std::string_view graph6_prefix = "graph6:";

/// Whether the text reads as a mistyped generator, such as "cyle:5", rather than a missing file.
bool resembles_generator(const std::string& source, const InputSource& input) {
  return source != "-" && Spec(source).name().find_first_of("./") == std::string::npos &&
         !input.exists(source);
}

}  // namespace

Graph load_graph(const std::string& source, const GraphOptions& options, Monitor& monitor) {
  if (const auto base = base_of_lift(source)) {
    return lift_graph(load_graph(std::string(*base), options, monitor), source,
                      options.input.graph_limits);
  }
  if (source.starts_with(graph6_prefix)) {
    return parse_graph(source.substr(graph6_prefix.size()), source,
                       {.format = "graph6", .input = options.input}, monitor);
  }
  if (is_generator(source) || resembles_generator(source, options.input)) {
    return generate_graph(source, monitor, options.input.graph_limits);
  }
  return parse_graph(options.input.read(source, monitor), source_name(source), options, monitor);
}

Graph parse_graph(std::string text, std::string_view name, const GraphOptions& options,
                  Monitor& monitor) {
  const std::string source = printable(name);
  text = clean_text(std::move(text), source);
  if (trim(text).empty()) throw InputError("{}: the file is empty", source);
  GraphText input(text, source, options.notes, monitor, options.input.graph_limits);
  return choose_format(input, name, options).read(input);
}

bool is_generator(std::string_view source) {
  if (const auto base = base_of_lift(source)) return is_generator(*base);
  return source.starts_with(graph6_prefix) || find_generator(source) != nullptr;
}

bool is_random_generator(std::string_view source) {
  return !source.starts_with(graph6_prefix) && is_generator(source) &&
         find_generator(source)->random;
}

std::vector<std::string> graph_format_names() {
  std::vector<std::string> names;
  for (const Format& format : formats()) names.push_back(format.name);
  return names;
}

std::string find_graph_format(std::string_view name) {
  if (const Format* format = format_called(name)) return format->name;
  throw InputError("unknown format {}; the formats are {}", in_quotes(name),
                   join(graph_format_names(), ", "));
}

}  // namespace locus
