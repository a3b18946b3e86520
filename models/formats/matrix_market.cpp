#include <fmt/core.h>

#include <cmath>

#include "locus/models/base/text.hpp"
#include "locus/models/formats/format_readers.hpp"
#include "locus/models/formats/graph_builder.hpp"
#include "locus/models/formats/word_lines.hpp"
#include "locus/models/readers/scanning.hpp"

namespace locus {
namespace {

struct Banner {
  bool dense = false;
  /// Empty without a banner, when entries may have a value or not.
  std::string field;
  std::string symmetry = "general";
};

std::string choice(const GraphText& input, std::string_view word,
                   const std::vector<std::string>& choices) {
  if (std::ranges::count(choices, word) == 0) {
    input.fail(fmt::format("the banner has {} where one of these should be: {}", in_quotes(word),
                           join(choices, ", ")));
  }
  return std::string(word);
}

Banner read_banner(GraphText& input) {
  for (std::string_view rest = input.text(); !rest.empty();) {
    input.move_to(rest);
    const std::string lowered = lower_case(trim(take_line(rest)));
    std::string_view line = lowered;
    if (!line.empty() && line[0] != '%' && line[0] != '#') break;
    take_while(line, [](char letter) { return letter == '%'; });
    if (take_word(line) != "matrixmarket" || take_word(line) != "matrix") continue;
    return {
        choice(input, take_word(line), {"coordinate", "array"}) == "array",
        choice(input, take_word(line),
               {"pattern", "real", "double", "integer", "unsigned-integer", "complex"}),
        choice(input, take_word(line), {"general", "symmetric", "skew-symmetric", "hermitian"})};
  }
  return {};
}

/// The rest of an entry's line. Of a complex value, that is the modulus.
std::optional<double> read_value(WordLines& lines, const Banner& banner) {
  const bool optional = !banner.dense && (banner.field == "pattern" || banner.field.empty());
  if (optional && !lines.has_word()) return std::nullopt;
  double value = lines.number("the entry's value");
  if (banner.field == "complex") value = std::hypot(value, lines.number("the imaginary part"));
  lines.end_line();
  return value;
}

std::uint64_t read_coordinates(WordLines& lines, const Banner& banner, GraphBuilder& builder) {
  while (lines.next_filled_line()) {
    const Vertex row = builder.numbered(lines.word());
    builder.add_edge(row, builder.numbered(lines.word()));
    if (const auto value = read_value(lines, banner)) builder.set_edge_attribute("weight", *value);
  }
  return builder.edges().size();
}

/// Columns are listed in turn; of a symmetric matrix, only the lower triangle.
std::uint64_t first_listed_row(const Banner& banner, std::uint64_t column) {
  if (banner.symmetry == "general") return 0;
  return banner.symmetry == "skew-symmetric" ? column + 1 : column;
}

std::uint64_t read_array(WordLines& lines, const Banner& banner, GraphBuilder& builder) {
  const Vertex n = builder.vertex_count();
  std::uint64_t entries = 0;
  std::uint64_t column = 0;
  for (std::uint64_t row = first_listed_row(banner, 0); lines.next_filled_line();
       ++row, ++entries) {
    if (row >= n) row = first_listed_row(banner, ++column);
    const double value = *read_value(lines, banner);
    if (value == 0 || row >= n || column >= n) continue;
    builder.add_edge(row, column);
    builder.set_edge_attribute("weight", value);
  }
  return entries;
}

}  // namespace

Graph read_matrix_market(GraphText& input) {
  const Banner banner = read_banner(input);
  WordLines lines(input);
  if (!lines.next_filled_line()) input.fail("the file ends before the line with the matrix's size");
  const std::size_t header = input.offset();
  const std::uint64_t n = lines.count("the number of rows");
  if (const std::uint64_t columns = lines.count("the number of columns"); columns != n) {
    input.fail(fmt::format("the matrix is {} by {}, but a graph's must be square", n, columns));
  }
  std::uint64_t promised = banner.dense ? 0 : lines.promise("entries", 4);
  lines.end_line();
  input.limits().check(input.place(), n, promised);
  if (banner.dense) {
    promised =
        banner.symmetry == "general" ? n * n : n * (n + 1) / 2 - n * first_listed_row(banner, 0);
  }

  GraphBuilder builder(input);
  builder.number_vertices(n);
  const std::uint64_t given =
      (banner.dense ? read_array : read_coordinates)(lines, banner, builder);
  if (given != promised) fail_promise(input, header, "entries", promised, given);
  return builder.finish();
}

}  // namespace locus
