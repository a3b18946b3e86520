#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "locus/models/formats/graph_text.hpp"

namespace locus {

/// Where a table keeps its edges.
struct EdgeColumns {
  /// The rows before the first edge: titles, and the header if there is one.
  std::size_t skipped_rows = 0;
  /// Empty if there is none.
  std::vector<std::string> header;
  std::size_t source = 0;
  std::size_t target = 1;
  /// What stands between the two, as in `a -> b`, if anything.
  std::string arrow;
};

/// Decides from the first rows, and notes each row that it takes for a title or a guessed header.
EdgeColumns find_edge_columns(GraphText& input);

/// A header's cell as it is compared: "Source_ID" as "sourceid".
std::string plain_word(std::string_view cell);
/// The columns of an edge's two ends, among the plain words of a row that is known to be a header.
std::optional<std::pair<std::size_t, std::size_t>> ends_in_header(
    const std::vector<std::string>& words);

/// Such as -> or --.
bool is_arrow(std::string_view cell);

/// Whether a header would call one end of an edge so, as with "Source" or "to_id".
bool names_an_end(std::string_view cell);

}  // namespace locus
