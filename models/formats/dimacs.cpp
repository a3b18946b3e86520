#include <fmt/core.h>

#include "locus/models/base/text.hpp"
#include "locus/models/formats/format_readers.hpp"
#include "locus/models/formats/graph_builder.hpp"
#include "locus/models/formats/word_lines.hpp"

namespace locus {
namespace {

/// The first word of the next line that is no comment, in lower case. Empty at the end.
std::string next_kind(WordLines& lines) {
  while (lines.next_filled_line()) {
    std::string kind = lower_case(lines.word());
    if (kind[0] != 'c') return kind;
  }
  return "";
}

}  // namespace

Graph read_dimacs(GraphText& input) {
  WordLines lines(input);
  if (next_kind(lines) != "p") {
    input.fail("expected the header 'p edge VERTICES EDGES'; comment lines start with c");
  }
  const std::size_t header = input.offset();
  const std::string problem = lower_case(lines.word());
  if (problem != "edge" && problem != "edges" && problem != "col" && problem != "sp") {
    input.fail(
        fmt::format("the header must say edge, edges, col or sp, not {}", in_quotes(problem)));
  }
  const std::uint64_t vertices = lines.count("the number of vertices");
  const std::uint64_t promised = lines.promise("edges", 6);
  lines.end_line();
  input.limits().check(input.place(), vertices, promised);

  GraphBuilder builder(input);
  builder.number_vertices(vertices);
  for (std::string kind = next_kind(lines); !kind.empty(); kind = next_kind(lines)) {
    // These say how a generator made the graph.
    if (kind == "d" || kind == "v" || kind == "x") continue;
    if (kind == "e" || kind == "a") {
      const Vertex from = builder.numbered(lines.word());
      builder.add_edge(from, builder.numbered(lines.word()));
      if (lines.has_word()) builder.set_edge_attribute("weight", lines.number("the weight"));
    } else if (kind == "n") {
      const Vertex v = builder.numbered(lines.word());
      builder.set_vertex_attribute(v, "weight", lines.number("the weight"));
    } else {
      input.fail(
          fmt::format("after the header, lines start with e, n or c, not {}", in_quotes(kind)));
    }
    lines.end_line();
  }

  const std::uint64_t given = builder.edges().size();
  if (given < promised) fail_promise(input, header, "edges", promised, given);
  Graph graph = builder.finish();
  // A file that lists both directions may count each edge once.
  if (graph.edge_count() > promised) fail_promise(input, header, "edges", promised, given);
  return graph;
}

}  // namespace locus
