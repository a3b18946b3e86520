#include "locus/models/readers/graph_source.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/models/readers/formats/formats.hpp"
#include "locus/models/readers/input_files.hpp"
#include "locus/models/readers/scanning.hpp"
#include "locus/models/readers/text_file.hpp"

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

/// The format that the first words give away. An edge list has no such words.
std::string_view recognised_format(GraphText& input) {
  for (std::string_view rest = input.text(); !rest.empty();) {
    input.move_to(rest);
    const std::string lowered = lower_case(trim(take_line(rest)).substr(0, 200));
    std::string_view line = lowered;
    const std::string_view following = trim(rest.substr(0, 200));
    const auto leads_to = [&](char bracket) {
      return lowered.find(bracket) != std::string::npos || following.starts_with(bracket);
    };
    const std::string_view word =
        take_while(line, [](char c) { return !is_blank(c) && c != '[' && c != '{'; });
    if (word == "%%matrixmarket" || word == "%matrixmarket") return "mtx";
    if (lowered.empty() || word == "c" || word.starts_with('#') || word.starts_with('%') ||
        word.starts_with("//")) {
      continue;
    }
    if (word == "<?xml" || word.starts_with("<graphml") || word.starts_with("<!")) return "graphml";
    if (lowered.starts_with('{') || lowered == "[" || lowered.starts_with("[{") ||
        lowered.starts_with("[["))
      return "json";
    if (word.starts_with("/*")) return "dot";
    if ((word == "graph" || word == "digraph" || word == "strict") && leads_to('{')) return "dot";
    if ((word == "graph" && leads_to('[')) || lowered.starts_with("creator \"")) return "gml";
    if (word == "p" && !to_number(take_word(line)) && to_count(take_word(line)) &&
        to_count(take_word(line)))
      return "dimacs";
    if (word == "*vertices" || word == "*network")
      input.fail("Pajek files cannot be read; export the graph as GraphML");
    if (lowered == "markov" || lowered == "bayes")
      input.fail("this is a UAI model, not a graph; give it as --model");
    break;
  }
  return "edgelist";
}

const Format& choose_format(GraphText& input, std::string_view name, const GraphOptions& options) {
  if (!options.format.empty()) return *format_called(find_graph_format(options.format));
  const std::size_t dot = name.rfind('.');
  const Format* format =
      dot == std::string_view::npos ? nullptr : format_called(name.substr(dot + 1));
  // Any format may be saved as .txt, and most would pass for a wrong list of edges.
  if (format != nullptr && format->read != read_edge_table) return *format;
  return *format_called(recognised_format(input));
}

/// Whether the text reads as a mistyped generator, such as "cyle:5", rather than a missing file.
bool resembles_generator(const std::string& source) {
  return source != "-" && Spec(source).name().find_first_of("./") == std::string::npos &&
         !FileScope::exists(source);
}

}  // namespace

Graph load_graph(const std::string& source, const GraphOptions& options, Monitor& monitor) {
  if (is_generator(source) || resembles_generator(source)) return generate_graph(source, monitor);
  return parse_graph(read_text(source, monitor), source_name(source), options, monitor);
}

Graph parse_graph(std::string text, std::string_view name, const GraphOptions& options,
                  Monitor& monitor) {
  const std::string source = printable(name);
  text = clean_text(std::move(text), source);
  if (trim(text).empty()) throw InputError("{}: the file is empty", source);
  GraphText input(text, source, options.notes, monitor);
  return choose_format(input, name, options).read(input);
}

bool is_generator(std::string_view source) {
  return find_generator(source) != nullptr;
}

bool is_random_generator(std::string_view source) {
  return is_generator(source) && find_generator(source)->random;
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
