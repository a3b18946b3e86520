#include "locus/models/formats/graph6.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "locus/models/formats/format_readers.hpp"
#include "locus/models/formats/word_lines.hpp"
#include "locus/models/readers/text_file.hpp"

// In graph6 each character from ? to ~ holds six bits. First comes the number of vertices, and then
// the upper triangle of the adjacency matrix, column by column.

namespace locus {
namespace {

constexpr std::string_view graph6_header = ">>graph6<<";

struct Graph6Code {
  std::uint64_t vertices = 0;
  std::string_view triangle;
};

unsigned six_bits(char letter) {
  return static_cast<unsigned>(letter - '?');
}

std::optional<Graph6Code> split_graph6(std::string_view line) {
  if (line.empty() || !std::ranges::all_of(line, [](char c) { return c >= '?' && c <= '~'; })) {
    return std::nullopt;
  }
  const std::size_t start = line.starts_with("~~") ? 2 : line.starts_with('~') ? 1 : 0;
  const std::size_t end = start == 0 ? 1 : 4 * start;
  if (line.size() < end) return std::nullopt;
  std::uint64_t n = 0;
  for (std::size_t at = start; at < end; ++at) n = n * 64 + six_bits(line[at]);
  if (n >> 32U != 0) return std::nullopt;
  const std::uint64_t pairs = n * (n - 1) / 2;
  if (line.size() - end != (pairs + 5) / 6) return std::nullopt;
  const std::uint64_t padding = (line.size() - end) * 6 - pairs;
  if (six_bits(line.back()) % (1U << padding) != 0) return std::nullopt;
  return Graph6Code{n, line.substr(end)};
}

Graph decode_graph6(const GraphText& input, std::string_view line) {
  const auto code = split_graph6(line);
  if (!code) {
    input.fail(line.starts_with(':') || line.starts_with('&')
                   ? "this is sparse6 or digraph6; convert it to graph6, as with nauty's copyg -g"
                   : "this is not a graph in graph6; is the line cut off?");
  }
  if (code->vertices == 0) input.fail("the graph has no vertices");
  std::uint64_t count = 0;
  for (const char letter : code->triangle) count += std::popcount(six_bits(letter));
  // Naming the place takes time, which a file of many graphs would pay for each.
  input.limits().check(input.source(), static_cast<double>(code->vertices),
                       static_cast<double>(count));
  std::vector<Edge> edges;
  edges.reserve(count);
  std::uint64_t bit = 0;
  for (Vertex to = 1; to < code->vertices; ++to) {
    input.monitor().check();
    for (Vertex from = 0; from < to; ++from, ++bit) {
      if ((six_bits(code->triangle[bit / 6]) >> (5 - bit % 6) & 1U) != 0)
        edges.push_back({from, to});
    }
  }
  return {static_cast<Vertex>(code->vertices), edges};
}

/// Empty at the end.
std::string_view next_graph6(WordLines& lines) {
  while (lines.next_filled_line()) {
    std::string_view code = lines.word();
    lines.end_line();
    if (code.starts_with(graph6_header)) code.remove_prefix(graph6_header.size());
    if (!code.empty()) return code;
  }
  return {};
}

}  // namespace

bool is_graph6(std::string_view line) {
  return line.starts_with(graph6_header) || split_graph6(line);
}

Graph read_graph6(GraphText& input) {
  WordLines lines(input);
  Graph graph = decode_graph6(input, next_graph6(lines));
  if (!next_graph6(lines).empty()) {
    input.fail("a second graph; pick one line of this graph6 file, as with sed -n 2p");
  }
  return graph;
}

void for_each_graph6(std::string_view text, const std::string& path,
                     const std::function<bool(Graph graph, std::string_view code)>& visit,
                     Monitor& monitor) {
  GraphText input(text, source_name(path), nullptr, no_monitor());
  WordLines lines(input);
  for (std::string_view code = next_graph6(lines); !code.empty(); code = next_graph6(lines)) {
    monitor.check();
    if (!visit(decode_graph6(input, code), code)) return;
  }
}

}  // namespace locus
