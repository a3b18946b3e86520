#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/models/formats/graph_text.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

struct TimeColumn {
  std::size_t place = 0;
  /// The seconds that a plain 1 stands for, if the header says.
  std::optional<double> unit;
  /// The header says so.
  bool has_dates = false;
};

/// Where a file of changes or contacts keeps what.
struct ChangeColumns {
  enum class Dialect : std::uint8_t {
    plain,
    /// The ONE simulator's events. Only those with CONN are contacts, each of one interface.
    one,
    /// KONECT's additions and removals, of each direction by itself.
    directed,
  };

  /// The rows before the data: titles, and the header if it is no comment.
  std::size_t skipped_rows = 0;
  /// Empty if there is none.
  std::vector<std::string> header;
  TimeColumn time;
  std::vector<std::size_t> names{1, 2};
  /// Only a table of changes has a kind. Its rows may name more vertices, from `further_names` on.
  std::optional<std::size_t> kind;
  std::size_t further_names = 0;
  /// A list of contacts has at most one of these three.
  std::optional<std::size_t> state;
  std::optional<TimeColumn> duration;
  std::optional<TimeColumn> end;
  Dialect dialect = Dialect::plain;
};

/// Notes what it has decided, and fails where two readings fit. `graph` may be null. With
/// `has_three_columns`, as in scenarios before version 3, a contact is just a time and two
/// vertices, in that order unless there is a header.
ChangeColumns find_change_columns(GraphText& input, const Graph* graph, bool has_three_columns);

}  // namespace locus
