#include <fmt/core.h>

#include <bit>

#include "locus/models/base/random.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/format_readers.hpp"
#include "locus/models/formats/graph_builder.hpp"
#include "locus/models/formats/word_lines.hpp"

namespace locus {
namespace {

struct Header {
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  bool vertex_sizes = false;
  std::uint64_t vertex_weights = 0;
  bool edge_weights = false;
};

Header read_header(GraphText& input, WordLines& lines) {
  if (!lines.next_filled_line()) input.fail("the file ends before the header 'VERTICES EDGES'");
  Header header{lines.promise("vertices", 1), lines.promise("edges", 4)};
  input.limits().check(input.place(), header.vertices, header.edges);
  const std::uint64_t code = lines.has_word() ? lines.count("the header's code") : 0;
  if (code > 111 || code / 10 % 10 > 1 || code % 10 > 1) {
    input.fail(fmt::format("the header's code must be up to three digits 0 or 1, not {}", code));
  }
  const std::uint64_t weights = lines.has_word() ? lines.count("the number of vertex weights") : 1;
  lines.end_line();
  header.vertex_sizes = code >= 100;
  header.vertex_weights = code / 10 % 10 == 1 ? std::max<std::uint64_t>(weights, 1) : 0;
  header.edge_weights = code % 10 == 1;
  return header;
}

void read_vertex_weights(WordLines& lines, const Header& header, Vertex v, GraphBuilder& builder) {
  if (header.vertex_sizes)
    builder.set_vertex_attribute(v, "size", lines.number("the vertex's size"));
  for (std::uint64_t i = 1; i <= header.vertex_weights; ++i) {
    builder.set_vertex_attribute(v, i == 1 ? "weight" : fmt::format("weight{}", i),
                                 lines.number("the vertex's weight"));
  }
}

std::uint64_t fingerprint(Vertex lower, double weight) {
  const RandomBlock block = philox(std::bit_cast<std::uint64_t>(weight), {lower, 0, 0, 0});
  return join_words(block[0], block[1]);
}

}  // namespace

Graph read_metis(GraphText& input) {
  WordLines lines(input);
  const Header header = read_header(input, lines);
  const std::size_t header_offset = input.offset();
  std::uint64_t line_count = 0;
  for (WordLines ahead = lines; line_count < header.vertices && ahead.next_line();) ++line_count;
  if (line_count < header.vertices) {
    fail_promise(input, header_offset, "vertex lines", header.vertices, line_count);
  }

  GraphBuilder builder(input);
  builder.number_vertices(header.vertices);
  // Both ends list an edge. The lower adds its fingerprint here, and the upper takes it away.
  std::vector<std::uint64_t> unanswered(header.vertices);
  std::uint64_t loops = 0;
  for (Vertex v = 0; v < header.vertices; ++v) {
    lines.next_line();
    read_vertex_weights(lines, header, v, builder);
    while (lines.has_word()) {
      const Vertex other = builder.numbered(lines.word());
      const double weight = header.edge_weights ? lines.number("the edge's weight") : 0;
      if (other < v) {
        unanswered[v] -= fingerprint(other, weight);
        continue;
      }
      other == v ? ++loops : unanswered[other] += fingerprint(v, weight);
      builder.add_edge(v, other);
      if (header.edge_weights) builder.set_edge_attribute("weight", weight);
    }
    if (unanswered[v] != 0) {
      input.fail(
          fmt::format("vertex {} and the lines above disagree on its edges; both ends must "
                      "list an edge alike, and a blank line is a vertex too",
                      v + 1));
    }
  }
  if (lines.next_filled_line()) {
    input.fail(
        fmt::format("the header promises {}, but here is one more; a blank line is a vertex too",
                    counted(header.vertices, "vertex", "vertices")));
  }
  // Writers differ on whether a self-loop counts.
  const std::uint64_t given = builder.edges().size();
  if (header.edges > given || header.edges < given - loops) {
    fail_promise(input, header_offset, "edges", header.edges, given);
  }
  return builder.finish();
}

}  // namespace locus
